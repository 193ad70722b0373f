"""Trains the voice network to give similar embeddings to the chunks of one talker."""

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, normalize

from cochannel_gui.tandem.embeddings import EMBEDDING_SIZE
from cochannel_gui.training.data.speech_pool import SpeechPool
from cochannel_gui.training.data.talker_pairs import SPEED_CLASS_COUNT
from cochannel_gui.training.networks.voice import TOKEN_WIDTH, VoiceNetwork
from cochannel_gui.training.tasks.base import Task, use_mixed_precision
from cochannel_gui.training.tasks.voice_batches import VoiceBatch, generate_voice_batch

_PAIR_LOGIT_SCALE = 10
_PAIR_COSINE_THRESHOLD = 0.5
_IDENTITY_LOGIT_SCALE = 14
_IDENTITY_LOSS_WEIGHT = 0.06
_SUBSET_COUNT = 8  # for each source
_SUBSET_INCLUSION_PROBABILITY = 0.12  # for each chunk


class _IdentityHead(nn.Module):
    """Classifies each source among all training identities, from random subsets of its chunks."""

    def __init__(self, identity_count: int) -> None:
        super().__init__()
        self.token_projection = nn.Linear(TOKEN_WIDTH, EMBEDDING_SIZE)
        # The middle axis assigns this parameter to AdamW rather than Muon.
        self.centroids = nn.Parameter(0.05 * torch.randn(identity_count, 1, EMBEDDING_SIZE))

    def forward(self, embeddings: Tensor, tokens: Tensor, batch: VoiceBatch) -> dict[str, Tensor]:
        """Return the weighted classification losses of `embeddings` and of `tokens`."""
        is_in_source = torch.stack([batch.source_signs > 0, batch.source_signs < 0], dim=1)
        subsets = (batch.weights[:, None] * is_in_source).repeat(1, _SUBSET_COUNT, 1)
        subsets *= torch.rand_like(subsets) < _SUBSET_INCLUSION_PROBABILITY
        identities = batch.identities.repeat(1, _SUBSET_COUNT).flatten()
        weights = normalize(subsets.sum(dim=2).flatten(), p=1, dim=0)
        centroids = normalize(self.centroids[:, 0])

        def compute_loss(features: Tensor) -> Tensor:
            pooled_features = normalize((subsets @ features).flatten(0, 1))
            logits = _IDENTITY_LOGIT_SCALE * pooled_features @ centroids.T
            losses = cross_entropy(logits, identities, reduction="none")
            return _IDENTITY_LOSS_WEIGHT * (losses @ weights)

        return {
            "identity": compute_loss(embeddings),
            "token identity": compute_loss(self.token_projection(tokens)),
        }


class VoiceTrainingModel(VoiceNetwork):
    """The voice network with a head that only training uses.

    Checkpoints store the head's parameters by attribute name, so do not rename them.
    """

    def __init__(self, identity_count: int) -> None:
        super().__init__()
        self.identity_head = _IdentityHead(identity_count)


def _run_network(network: VoiceNetwork, batch: VoiceBatch) -> tuple[Tensor, Tensor]:
    with use_mixed_precision(batch.units.device):
        return network(
            batch.units.float(), batch.frames.float(), batch.chunk_rows, batch.pairs.float()
        )


def _score_pairs(embeddings: Tensor, batch: VoiceBatch) -> tuple[Tensor, Tensor]:
    """Return the cross-entropy and error rate of deciding whether two chunks have one source."""
    logits = _PAIR_LOGIT_SCALE * (embeddings @ embeddings.mT - _PAIR_COSINE_THRESHOLD)
    is_same_source = batch.source_signs[:, :, None] == batch.source_signs[:, None]
    targets = is_same_source.float()
    weights = batch.weights[:, :, None] * batch.weights[:, None]
    weights /= weights.sum() + 1e-9
    loss = binary_cross_entropy_with_logits(logits, targets, weights, reduction="sum")
    return loss, (weights * ((logits > 0) != is_same_source)).sum()


class VoiceTask(Task[VoiceTrainingModel, VoiceBatch]):
    """Talker verification on pairs of chunks, with identification as an auxiliary loss."""

    cpu_batch_size = 12
    cuda_batch_size = 12

    def create_network(self, talker_count: int) -> VoiceTrainingModel:
        """Create the voice network, with an identity for each talker in each speed class."""
        return VoiceTrainingModel(talker_count * SPEED_CLASS_COUNT)

    def generate_batch(self, pool: SpeechPool, mixture_count: int) -> VoiceBatch:
        """Generate chunks of simulated and tracked contours."""
        return generate_voice_batch(pool, mixture_count)

    def compute_losses(self, network: VoiceTrainingModel, batch: VoiceBatch) -> dict[str, Tensor]:
        """Return the pair loss and the two identity losses."""
        embeddings, tokens = _run_network(network, batch)
        pair_loss, _ = _score_pairs(embeddings, batch)
        return {"pair": pair_loss, **network.identity_head(embeddings, tokens, batch)}

    def compute_metrics(self, network: VoiceTrainingModel, batch: VoiceBatch) -> dict[str, Tensor]:
        """Return the pair loss and error rate. The identity head lacks the validation talkers."""
        embeddings, _ = _run_network(network, batch)
        pair_loss, error_rate = _score_pairs(embeddings, batch)
        return {"pair": pair_loss, "pair error rate": error_rate}
