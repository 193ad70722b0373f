"""The network that estimates the salience of each pitch."""

from torch import Tensor, nn

from cochannel_gui.tandem.features import PITCH_BIN_COUNT, PITCH_INPUT_COUNT
from cochannel_gui.training.networks.layers import MatrixConv, ResidualStack, reshape_frames


class PitchNetwork(nn.Module):
    """A convolutional network at three resolutions: each bin, four bins, and the whole frame.

    Its receptive field is at most 45 frames on either side.
    """

    def __init__(self) -> None:
        super().__init__()
        # The bundled model and checkpoints load by these attribute names; do not rename them.
        self.stem = nn.Sequential(
            MatrixConv(PITCH_INPUT_COUNT, 48, gain=1.4), nn.ReLU(), MatrixConv(48, 32, gain=1.4)
        )
        self.fine_in = ResidualStack(32, (3, 3), (1,))
        self.down = MatrixConv(32, 64, (1, 4), stride=4)
        self.coarse_in = ResidualStack(64, (3, 3), (2,))
        self.narrow = MatrixConv(64, 32)
        self.gather = MatrixConv(8 * PITCH_BIN_COUNT, 160)
        self.whole = ResidualStack(160, (3, 1), (1, 2, 4, 8, 16))
        self.spread = MatrixConv(160, 16 * PITCH_BIN_COUNT, gain=0.3)
        self.coarse_out = ResidualStack(64, (3, 3), (4,))
        self.up = MatrixConv(64, 128, gain=0.5)
        self.fine_out = ResidualStack(32, (3, 3), (1,))
        self.head = MatrixConv(32, 1, gain=0.1)
        nn.init.constant_(self.head.bias, -3.5)

    def forward(self, inputs: Tensor) -> Tensor:
        """Return salience logits (batch, frames, PITCH_BIN_COUNT).

        `inputs` is (batch, frames, PITCH_BIN_COUNT, PITCH_INPUT_COUNT).
        """
        fine = self.fine_in(self.stem(inputs.permute(0, 3, 1, 2)))
        coarse = self.coarse_in(self.down(fine.relu()))
        frames = reshape_frames(self.narrow(coarse.relu()), 1, 8 * PITCH_BIN_COUNT)
        frames = self.spread(self.whole(self.gather(frames)).relu())
        coarse = self.coarse_out(coarse + reshape_frames(frames, PITCH_BIN_COUNT // 4, 64))
        fine = self.fine_out(fine + reshape_frames(self.up(coarse.relu()), PITCH_BIN_COUNT, 32))
        return self.head(fine.relu()).permute(0, 2, 3, 1).flatten(2)
