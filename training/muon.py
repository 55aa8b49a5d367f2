"""Muon: momentum whose update is made orthogonal, for the hidden weight matrices."""

from __future__ import annotations

import torch
from torch import Tensor


def _orthogonal(matrix: Tensor) -> Tensor:
    """Five Newton-Schulz steps, with the coefficients of Jordan et al. (2024)."""
    tall = matrix.shape[0] > matrix.shape[1]
    x = (matrix.T if tall else matrix).bfloat16()
    x = x / (x.norm() + 1e-7)
    for _ in range(5):
        gram = x @ x.T
        x = torch.addmm(x, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445)
    return x.T if tall else x


class Muon:
    def __init__(self, parameters: list[Tensor], momentum: float, decay: float) -> None:
        self.velocities = {parameter: torch.zeros_like(parameter) for parameter in parameters}
        self.momentum, self.decay = momentum, decay

    @torch.no_grad()
    def step(self, rate: float) -> None:
        for parameter, velocity in self.velocities.items():
            velocity.lerp_(parameter.grad, 1 - self.momentum)
            update = _orthogonal(parameter.grad.lerp(velocity, self.momentum).flatten(1))
            # Scaled to the size of an Adam step, so that both share one rate.
            parameter.mul_(1 - rate * self.decay).sub_(
                update.reshape(parameter.shape), alpha=rate * 0.2 * max(update.shape) ** 0.5
            )
