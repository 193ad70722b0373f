"""Muon (Jordan et al., 2024) in float32.

torch.optim.Muon always orthogonalizes in bfloat16, which takes most of a training step on a
processor that emulates that type.
"""

from collections.abc import Iterable

import torch
from torch import Tensor

_MOMENTUM = 0.95
_NEWTON_SCHULZ_STEP_COUNT = 5


def _orthogonalize_matrix(matrix: Tensor) -> Tensor:
    """Move the singular values of `matrix` near 1 by a quintic Newton-Schulz iteration."""
    is_tall = matrix.shape[0] > matrix.shape[1]
    result: Tensor = (matrix.T if is_tall else matrix) / matrix.norm().clamp(min=1e-7)
    for _ in range(_NEWTON_SCHULZ_STEP_COUNT):
        gram = result @ result.T
        polynomial = torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315)
        result = torch.addmm(result, polynomial, result, beta=3.4445)
    return result.T if is_tall else result


class Muon(torch.optim.Optimizer):
    """Momentum SGD with orthogonalized updates.

    Updates are scaled to the RMS of AdamW's, so that both optimizers can use one learning rate.
    """

    def __init__(self, matrices: Iterable[Tensor], weight_decay: float) -> None:
        super().__init__(matrices, {"lr": 1e-3, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        """Update each matrix that has a gradient, with Nesterov momentum and weight decay."""
        for group in self.param_groups:
            for matrix in group["params"]:
                if matrix.grad is None:
                    continue
                momentum = self.state[matrix].setdefault(
                    "momentum_buffer", torch.zeros_like(matrix)
                )
                momentum.lerp_(matrix.grad, 1 - _MOMENTUM)
                update = _orthogonalize_matrix(matrix.grad.lerp(momentum, _MOMENTUM))
                matrix.mul_(1 - group["lr"] * group["weight_decay"])
                matrix.sub_(update, alpha=group["lr"] * 0.2 * max(matrix.shape) ** 0.5)
