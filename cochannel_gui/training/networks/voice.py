"""The network that computes a talker embedding for each chunk of a contour."""

from torch import Tensor, nn
from torch.nn.functional import embedding, normalize

from cochannel_gui.tandem.embedding_inputs import (
    FRAME_INPUT_COUNT,
    FREQUENCY_BIN_COUNT,
    PAIR_INPUT_COUNT,
    UNIT_INPUT_COUNT,
)
from cochannel_gui.tandem.embeddings import EMBEDDING_SIZE
from cochannel_gui.training.networks.layers import MatrixConv, ResidualStack, reshape_frames

TOKEN_WIDTH = 160
_HEAD_COUNT = 4
_LAYER_COUNT = 5


class _TransformerLayer(nn.Module):
    """Self-attention with an additive bias on its logits, then a feed-forward block."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.scale = (width / _HEAD_COUNT) ** -0.5
        self.project = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 3 * width))
        self.merge = nn.Linear(width, width)
        self.mix = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, 2 * width), nn.ReLU(), nn.Linear(2 * width, width)
        )

    def forward(self, tokens: Tensor, bias: Tensor) -> Tensor:
        projections = self.project(tokens).unflatten(2, (3, _HEAD_COUNT, -1))
        query, key, value = projections.permute(2, 0, 3, 1, 4)
        weights = (query @ key.transpose(2, 3) * self.scale + bias).softmax(dim=3)
        tokens = tokens + self.merge((weights @ value).transpose(1, 2).flatten(2))
        return tokens + self.mix(tokens)


class VoiceNetwork(nn.Module):
    """Encodes each chunk as a token. Attention between tokens then reduces their variance."""

    def __init__(self) -> None:
        super().__init__()
        # The bundled model and checkpoints load by these attribute names; do not rename them.
        self.units = nn.Sequential(
            MatrixConv(UNIT_INPUT_COUNT, 32, gain=1.4),
            nn.ReLU(),
            MatrixConv(32, 48, (1, 4), stride=4, gain=1.4),
            ResidualStack(48, (3, 3), (1,)),
            nn.ReLU(),
        )
        self.gather = MatrixConv(12 * FREQUENCY_BIN_COUNT, 192)
        self.frames = MatrixConv(FRAME_INPUT_COUNT, 192, gain=0.5)
        self.along = nn.Sequential(
            ResidualStack(192, (3, 1), (1, 1, 2)), nn.ReLU(), MatrixConv(192, TOKEN_WIDTH)
        )
        self.dropout = nn.Dropout(0.1)
        self.relations = nn.Sequential(
            nn.Linear(PAIR_INPUT_COUNT, 16), nn.ReLU(), nn.Linear(16, 2 * _HEAD_COUNT)
        )
        self.layers = nn.ModuleList(_TransformerLayer(TOKEN_WIDTH) for _ in range(_LAYER_COUNT))
        self.head = nn.Sequential(nn.LayerNorm(TOKEN_WIDTH), nn.Linear(TOKEN_WIDTH, EMBEDDING_SIZE))

    def _encode_chunks(self, units: Tensor, frames: Tensor, chunk_rows: Tensor) -> Tensor:
        """Encode each row, and average over the rows of each chunk."""
        unit_features = self.units(units[None].permute(0, 3, 1, 2))
        rows = reshape_frames(unit_features, 1, 12 * FREQUENCY_BIN_COUNT)
        rows = self.gather(rows) + self.frames(frames[None, :, None].permute(0, 3, 1, 2))
        rows = self.along(rows).permute(0, 2, 3, 1).reshape(-1, TOKEN_WIDTH).float()
        mask = (chunk_rows > 0).float()[..., None]
        return (embedding(chunk_rows, rows) * mask).sum(dim=2) / mask.sum(dim=2).clamp(min=1)

    def forward(
        self, units: Tensor, frames: Tensor, chunk_rows: Tensor, pairs: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Return unit-length embeddings (batch, chunks, EMBEDDING_SIZE), and the input tokens.

        The tokens (batch, chunks, TOKEN_WIDTH) are those before attention. The arguments are fields
        of `EmbeddingInputs`. `chunk_rows` and `pairs` have a batch axis, while `units` and `frames`
        hold the rows of the whole batch.
        """
        # The last input of a pair is 1 where its attention is masked.
        biases = (4 * self.relations(pairs) - 100 * pairs[..., -1:]).permute(0, 3, 1, 2)
        even_bias, odd_bias = biases.contiguous().chunk(2, dim=1)
        input_tokens = self._encode_chunks(units, frames, chunk_rows)
        tokens = self.dropout(input_tokens)
        for index, layer in enumerate(self.layers):
            tokens = layer(tokens, odd_bias if index % 2 else even_bias)
        return normalize(self.head(tokens).float(), dim=2), input_tokens
