"""The training objective for a batch of samples."""

from __future__ import annotations

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from docanalysis.ocr.strip import CUT_LOGITS, FLAG_LOGITS, GEOMETRY, LOOK, STRIDE
from training.alphabet import CLASS
from training.model import LineNetwork
from training.samples import Sample

WEIGHTS = {"text": 1.0, "flags": 0.1, "geometry": 0.25, "cuts": 0.1, "look": 0.03}
LOOK_SCALE = 3.0


def _text_loss(logits: Tensor, samples: list[Sample]) -> tuple[Tensor, float]:
    """CTC per column, over the paths that emit each character where it stands. Also returns the loss to report."""
    count = len(logits)
    labels = [np.unique([0, *(CLASS[c] for c in sample.text or "")], return_inverse=True) for sample in samples]
    used = np.zeros((len(samples), max(len(classes) for classes, _ in labels)), np.int64)
    barrier = np.full((count, *used.shape), -60, np.float32)
    barrier[:, :, 0] = 0
    for line, (sample, (classes, sequence)) in enumerate(zip(samples, labels, strict=True)):
        used[line, : len(classes)] = classes
        for slot, (left, right) in zip(sequence[1:].tolist(), sample.reach, strict=True):
            barrier[max(round(left / STRIDE), 0) : max(round(right / STRIDE), 1), line, slot] = 0
    log_p = logits.float().log_softmax(2).gather(2, torch.from_numpy(used).expand(count, -1, -1))
    allowed = (log_p.detach() + torch.from_numpy(barrier)).requires_grad_()
    targets = torch.from_numpy(np.concatenate([sequence[1:] for _, sequence in labels]))
    lengths = [len(sequence) - 1 for _, sequence in labels]
    losses = functional.ctc_loss(
        allowed, targets, [count] * len(samples), lengths, reduction="none", zero_infinity=True
    )
    # PyTorch's gradient assumes a plain log-softmax, so take the posterior from it and apply that.
    posterior = allowed.detach().exp() - torch.autograd.grad(losses.sum(), allowed)[0]
    known = torch.tensor([sample.text is not None for sample in samples]) & (losses > 0)
    loss = -(posterior * log_p * known[:, None]).sum() / (count * len(samples))
    return loss, float(losses.detach()[known].clamp(max=50).sum()) / max(sum(lengths), 1)


def _where_known(measure: object, predicted: Tensor, truth: np.ndarray) -> Tensor:
    target = torch.from_numpy(truth)
    each = measure(predicted, target.nan_to_num(), reduction="none") * ~target.isnan()
    return each.sum() / (target.shape[0] * target.shape[1])


def _look_loss(network: LineNetwork, looks: Tensor, samples: list[Sample]) -> Tensor:
    words = [(line, *look) for line, sample in enumerate(samples) for look in sample.looks]
    if not words:
        return looks.sum() * 0
    line, start, stop, face = torch.tensor(words).T
    sums = functional.pad(looks.cumsum(0), (0, 0, 0, 0, 1, 0))
    means = (sums[stop.clamp(max=len(looks)), line] - sums[start, line]) / (stop - start)[:, None]
    logits = LOOK_SCALE * means @ functional.normalize(network.faces).T
    return functional.cross_entropy(logits, face, reduction="sum") / (looks.shape[0] * looks.shape[1] / 24)


def batch_loss(network: LineNetwork, samples: list[Sample]) -> tuple[Tensor, dict[str, float]]:
    strips = torch.from_numpy(np.stack([sample.image for sample in samples]).astype(np.float32))[:, None]
    with torch.autocast("cpu", torch.bfloat16):
        logits, traits = network(strips.contiguous(memory_format=torch.channels_last))
    traits = traits.float()
    flags, geometry, cuts = (np.stack([getattr(s, name) for s in samples], 1) for name in ("flags", "geometry", "cuts"))
    cuts = cuts.reshape(-1, STRIDE, len(samples)).transpose(0, 2, 1)
    text, per_character = _text_loss(logits, samples)
    parts = {
        "text": text,
        "flags": _where_known(functional.binary_cross_entropy_with_logits, traits[..., FLAG_LOGITS], flags),
        "geometry": _where_known(functional.smooth_l1_loss, traits[..., GEOMETRY] * 20, geometry * 20) / 20,
        "cuts": _where_known(functional.binary_cross_entropy_with_logits, traits[..., CUT_LOGITS], cuts) / STRIDE,
        "look": _look_loss(network, traits[..., LOOK], samples),
    }
    report = {name: float(part.detach()) for name, part in parts.items()} | {"text": per_character}
    return sum(WEIGHTS[name] * part for name, part in parts.items()), report
