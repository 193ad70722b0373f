"""Random values on torch's default device, which `with torch.device(...)` sets."""

import torch
from torch import Tensor
from torch.nn.functional import interpolate


def draw_uniform(bounds: tuple[float, float], *shape: int) -> Tensor:
    """Draw floats uniformly from `bounds`, which is (minimum, maximum)."""
    return torch.empty(shape).uniform_(*bounds)


def draw_bernoulli(probability: float, *shape: int) -> Tensor:
    """Draw booleans that are each true with `probability`."""
    return torch.rand(shape) < probability


def draw_curves(knot_count: int, *shape: int) -> Tensor:
    """Draw piecewise-linear curves along the last of three axes, through standard normal knots."""
    return interpolate(torch.randn(*shape[:2], knot_count), shape[2], mode="linear")
