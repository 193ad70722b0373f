"""Layers of the pitch and voice networks, on tensors (batch, channels, frames, positions)."""

import torch
from torch import Tensor, nn
from torch.nn.functional import conv2d


class MatrixConv(nn.Module):
    """A convolution whose weight is stored as a matrix, which the Muon optimizer requires.

    `dilation` applies to frames and `stride` to positions. `gain` scales the initial weights.
    """

    def __init__(
        self,
        input_width: int,
        output_width: int,
        kernel_size: tuple[int, int] = (1, 1),
        dilation: int = 1,
        stride: int = 1,
        gain: float = 1.0,
    ) -> None:
        super().__init__()
        fan_in = input_width * kernel_size[0] * kernel_size[1]
        self.weight = nn.Parameter(torch.randn(output_width, fan_in) * gain / fan_in**0.5)
        self.bias = nn.Parameter(torch.zeros(output_width))
        self.kernel_shape = (output_width, *kernel_size, input_width)
        self.stride = (1, stride)
        self.dilation = (dilation, 1)
        self.padding = (kernel_size[0] // 2 * dilation, kernel_size[1] // 2 if stride == 1 else 0)

    def forward(self, values: Tensor) -> Tensor:
        """Map `input_width` channels to `output_width`, preserving the frame count."""
        kernel = self.weight.view(self.kernel_shape).permute(0, 3, 1, 2)
        return conv2d(values, kernel, self.bias, self.stride, self.padding, self.dilation)


def flatten_kernel(kernel: Tensor) -> Tensor:
    """Return the weight of a `MatrixConv`, given the kernel that its `forward` derives."""
    return kernel.permute(0, 2, 3, 1).flatten(1)


class ResidualStack(nn.Module):
    """A pre-activation residual convolution for each of `dilations`."""

    def __init__(
        self, width: int, kernel_size: tuple[int, int], dilations: tuple[int, ...]
    ) -> None:
        super().__init__()
        self.layers = nn.ModuleList(
            MatrixConv(width, width, kernel_size, dilation, gain=0.5) for dilation in dilations
        )

    def forward(self, values: Tensor) -> Tensor:
        """Apply the layers in order, preserving the shape of `values`."""
        for layer in self.layers:
            values = values + layer(values.relu())
        return values


def reshape_frames(values: Tensor, position_count: int, width: int) -> Tensor:
    """Regroup the values of each frame as `position_count` positions of `width` channels."""
    frames = values.permute(0, 2, 3, 1).reshape(values.shape[0], -1, position_count, width)
    return frames.permute(0, 3, 1, 2)
