"""Train the line network on the CPU for a given time. See docs/training.md."""

from __future__ import annotations

import argparse
import copy
import multiprocessing
import os
import random
import time
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path

import cv2
import torch
from torch.optim.swa_utils import get_ema_multi_avg_fn

from training import weights
from training.compose import Compositor
from training.loss import batch_loss
from training.model import LineNetwork
from training.muon import Muon
from training.real import RealLines, styled_lines, transcribed_lines
from training.samples import Sample, synthetic

SHAPES = {(26, 352): 7, (72, 128): 1, (13, 704): 2}  # (lines, width): how often
Source = Callable[[int], Sample]


def backward(network: LineNetwork, source: Source) -> dict[str, float]:
    lines, width = random.choices(list(SHAPES), list(SHAPES.values()))[0]
    loss, report = batch_loss(network, [source(width) for _ in range(lines)])
    loss.backward()
    return report


class Helper:
    """A process at the lowest priority that adds gradients, so that training takes whatever core is idle."""

    def __init__(self, network: LineNetwork, source: Source) -> None:
        self.network, self.source = network, source
        self.gradients = [torch.zeros_like(parameter).share_memory_() for parameter in network.parameters()]
        self.batches = multiprocessing.RawValue("i", 0)  # in `gradients`; 0 hands them back to the helper
        multiprocessing.get_context("fork").Process(target=self._run, args=(os.getpid(),), daemon=True).start()

    def _run(self, parent: int) -> None:
        os.nice(39)
        random.seed()
        batches = 0
        while os.getppid() == parent:
            started = time.monotonic()
            backward(self.network, self.source)
            batches += 1
            stale = time.monotonic() - started > 4
            if not stale and self.batches.value:
                continue
            if not stale:
                torch._foreach_copy_(self.gradients, [parameter.grad for parameter in self.network.parameters()])
                self.batches.value = batches
            self.network.zero_grad()
            batches = 0

    def collect(self) -> int:
        if batches := self.batches.value:
            torch._foreach_add_([parameter.grad for parameter in self.network.parameters()], self.gradients)
            self.batches.value = 0
        return batches


def train(network: LineNetwork, source: Source, options: argparse.Namespace) -> None:
    network.to(memory_format=torch.channels_last).share_memory()
    average = copy.deepcopy(network)
    network.trunk.compile(dynamic=False)
    helpers = [Helper(network, source) for _ in range(options.helpers)]
    hidden = {
        name: parameter
        for name, parameter in network.named_parameters()
        if parameter.ndim > 1 and name.startswith(("trunk", "memory")) and parameter.shape[1] > 1
    }
    muon = Muon(list(hidden.values()), momentum=0.93, decay=0.04)
    others = [parameter for name, parameter in network.named_parameters() if name not in hidden]
    adam = torch.optim.AdamW(others, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    blend = get_ema_multi_avg_fn(0.97)
    started = logged = time.monotonic()
    totals: Counter[str] = Counter()
    step = 0
    while (progress := (time.monotonic() - started) / 60 / options.minutes) < 1:
        step += 1
        rate = (options.rate + (options.final_rate - options.rate) * progress) * min(step / 60, 1)
        totals.update(backward(network, source))
        batches = 1 + sum(helper.collect() for helper in helpers)
        totals.update(steps=1, batches=batches)
        torch.nn.utils.clip_grad_norm_(network.parameters(), 0.05 * batches)
        adam.param_groups[0]["lr"] = rate * 0.5
        muon.step(rate)
        adam.step()
        network.zero_grad()
        if step % 10 == 0:
            blend(
                *([v for v in model.state_dict().values() if v.is_floating_point()] for model in (average, network)),
                None,
            )
        if time.monotonic() - logged > 60:
            logged, steps, batches = time.monotonic(), totals.pop("steps"), totals.pop("batches")
            losses = " ".join(f"{name} {total / steps:.4f}" for name, total in totals.items())
            print(f"{progress:.0%} rate {rate:.5f} steps {steps} batches {batches} {losses}", flush=True)
            totals.clear()
            weights.save(average, options.output)
    weights.save(average, options.output)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path, help="weights (.npz), rewritten every minute")
    parser.add_argument("--resume", type=Path, help="weights to start from, such as training/weights.npz")
    parser.add_argument("--corpus", type=Path, help="folder with references.jsonl and train/")
    parser.add_argument("--minutes", type=float, default=60)
    parser.add_argument("--rate", type=float, default=2e-3)
    parser.add_argument("--final-rate", type=float, default=0.0)
    parser.add_argument("--helpers", type=int, default=(os.cpu_count() or 1) - 1)
    options = parser.parse_args()
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    compositor = Compositor(options.corpus)
    faces = len(compositor.shapers)
    network = weights.load(options.resume, faces) if options.resume else LineNetwork(faces)
    sources: dict[Source, float] = {partial(synthetic, compositor): 0.79}
    if options.corpus and options.resume:  # placing the real lines' text takes a network that reads
        sources[RealLines(transcribed_lines(options.corpus / "train")).sample] = 0.18
        sources[RealLines(styled_lines(options.corpus / "train/styles")).sample] = 0.03
    train(network, lambda width: random.choices(list(sources), list(sources.values()))[0](width), options)


if __name__ == "__main__":
    main()
