import numpy as np
import pytest

from cochannel_gui import load_project, separate


def get_grouping(result):
    return np.array([stream["talker"] for stream in result.streams])


def list_features(result, kind):
    return [stream.get_features(kind) for stream in result.get_streams()]


def test_learned_features_as_custom_ones_give_the_same_objective(result):
    regrouped = result.regroup(features=list_features(result, "learned"))
    groupings = np.random.default_rng(0).integers(1, 3, (20, len(result.streams)))
    assert regrouped.compute_fitness(groupings) == pytest.approx(result.compute_fitness(groupings))
    assert regrouped.streams == result.streams


def test_gfcc_as_custom_features_give_the_same_grouping_in_every_section(conversation_result):
    expected = conversation_result.regroup(features="gfcc")
    features = list_features(conversation_result, "gfcc")
    regrouped = conversation_result.regroup(features=features, shrinkage=0)
    assert regrouped.streams == expected.streams
    assert regrouped.compute_fitness() == pytest.approx(expected.compute_fitness(), rel=1e-4)


@pytest.mark.parametrize("is_per_frame", [False, True])
@pytest.mark.parametrize(("dimension_count", "scale"), [(1, 1e-12), (8, 1e12), (300, 1)])
def test_custom_features_decide_the_grouping_across_sections(
    conversation_result, dimension_count, scale, is_per_frame
):
    rng = np.random.default_rng(0)
    expected = get_grouping(conversation_result)
    is_moved = rng.random(len(expected)) < 0.2
    expected[is_moved] = 3 - expected[is_moved]
    voice = rng.choice([-1, 1], dimension_count)
    features = [
        scale * rng.normal(talker * voice, 0.1, (len(stream.pitch), dimension_count))
        for talker, stream in zip(expected, conversation_result.get_streams(), strict=True)
    ]
    if not is_per_frame:
        features = np.array([rows[0] for rows in features])
    regrouped = conversation_result.regroup(features=features, lam=1)
    assert is_moved.any() and np.array_equal(get_grouping(regrouped), expected)


def test_one_vector_stands_for_every_frame_at_any_dimension(conversation_result):
    streams = conversation_result.get_streams()
    vectors = np.random.default_rng(0).normal(size=(len(streams), 5))
    frames = [np.tile(v, (len(s.pitch), 1)) for v, s in zip(vectors, streams, strict=True)]
    expected = conversation_result.regroup(features=frames)
    regrouped = conversation_result.regroup(features=np.pad(vectors, ((0, 0), (0, 20000))))
    assert regrouped.streams == expected.streams
    assert regrouped.compute_fitness() == pytest.approx(expected.compute_fitness())


def test_constant_features_give_a_finite_fitness(conversation_result):
    features = np.full((len(conversation_result.streams), 3), 0.1)
    assert np.isfinite(conversation_result.regroup(features=features).compute_fitness())


def test_custom_features_persist_until_others_are_given(result):
    features = np.random.default_rng(0).normal(size=(len(result.streams), 4))
    expected = result.regroup(features=features, lam=1)
    regrouped = result.regroup(features=features)
    features[:] = 0
    regrouped = regrouped.regroup(lam=1)
    assert regrouped.streams == expected.streams != result.streams
    assert regrouped.settings["features"] == "custom"
    restored = result.regroup(features=np.arange(len(features))).regroup(features="learned")
    assert (restored.streams, restored.settings) == (result.streams, result.settings)
    assert np.array_equal(restored.talkers, result.talkers)


def test_custom_features_divide_a_single_talker_only_on_request(example_sources):
    result = separate(example_sources["easy"][0], 16000)
    features = [stream["pitch"] for stream in result.streams]
    assert result.regroup(features=features).talker_count == 1
    assert result.regroup(features=features, talkers="two").talker_count == 2


def test_saved_custom_grouping_keeps_its_sound_and_turns(conversation_result, tmp_path):
    features = np.random.default_rng(0).normal(size=(len(conversation_result.streams), 4))
    regrouped = conversation_result.regroup(features=features)
    regrouped.save_project(tmp_path / "custom.cochannel")
    reloaded = load_project(tmp_path / "custom.cochannel")
    assert reloaded.streams == regrouped.streams != conversation_result.streams
    assert reloaded.regroup(lam=0.9).streams == regrouped.streams
    assert reloaded.get_turns() == regrouped.get_turns()
    assert np.array_equal(reloaded.talkers, regrouped.talkers)
