"""The separator's losses."""

import pytest

pytest.importorskip("torch")

import torch

from cochannel_gui.tandem.features import BINS_PER_OCTAVE, MIN_PITCH_HERTZ, PITCH_BIN_COUNT
from cochannel_gui.tandem.separator import FRAMES_PER_STEP
from cochannel_gui.training.networks.separator import (
    AUXILIARY_EMBEDDING_SIZE,
    SeparatorNetwork,
    SeparatorOutput,
)
from cochannel_gui.training.tasks.separator import SeparatorTask
from cochannel_gui.training.tasks.separator_losses import compute_separator_losses
from cochannel_gui.training.transform import compute_spectra


def create_ideal_output(batch):
    """Exact spectra and pitch classes, and one orthogonal embedding for each identity."""
    mixture_count, _, frame_count = batch.pitch.shape
    classes = (BINS_PER_OCTAVE * (batch.pitch / MIN_PITCH_HERTZ).log2()).round()
    classes = classes.where(batch.pitch > 0, PITCH_BIN_COUNT)
    logits = -((torch.arange(PITCH_BIN_COUNT + 1) - classes[..., None]) ** 2)
    embeddings = torch.eye(AUXILIARY_EMBEDDING_SIZE)[:mixture_count].view(
        -1, 2, 1, AUXILIARY_EMBEDDING_SIZE
    )
    embeddings = embeddings.repeat(2, 1, frame_count // FRAMES_PER_STEP, 1)
    return SeparatorOutput(compute_spectra(batch.sources), logits, embeddings)


def swap_slots(output):
    return SeparatorOutput._make(values.flip(1) for values in output)


def test_unguided_losses_are_permutation_invariant(pool):
    batch = SeparatorTask().generate_batch(pool, 8)
    batch.guides.zero_()
    output = SeparatorNetwork(32, "L48 B1 L48 T1")(compute_spectra(batch.samples), batch.guides)
    expected = compute_separator_losses(output, batch)
    torch.testing.assert_close(compute_separator_losses(swap_slots(output), batch), expected)


def test_guide_fixes_permutation_of_waveform_loss_only(pool):
    batch = SeparatorTask().generate_batch(pool, 8)
    batch = batch._replace(guides=batch.pitch)
    output = create_ideal_output(batch)
    ordered, swapped = (
        compute_separator_losses(output, batch),
        compute_separator_losses(swap_slots(output), batch),
    )
    assert ordered.pop("waveform") < -26 < -3 < swapped.pop("waveform")
    assert ordered["magnitude"] == 0
    assert ordered["pitch"] < 1.6
    assert ordered["voice"] < 0.01
    torch.testing.assert_close(swapped, ordered)
