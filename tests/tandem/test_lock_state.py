import pytest

from cochannel_gui.tandem.lock_state import LockState


def test_lock_state_values_match_project_format():
    expected = {"UNLOCKED": -1, "FIRST_TALKER": 0, "SECOND_TALKER": 1, "DISCARDED": 2}
    assert {state.name: state.value for state in LockState} == expected


def test_is_locked_is_true_only_for_talker_states():
    locked_states = [state for state in LockState if state.is_locked]
    assert locked_states == [LockState.FIRST_TALKER, LockState.SECOND_TALKER]


@pytest.mark.parametrize(
    ("state", "expected"),
    [
        (LockState.UNLOCKED, LockState.UNLOCKED),
        (LockState.FIRST_TALKER, LockState.SECOND_TALKER),
        (LockState.SECOND_TALKER, LockState.FIRST_TALKER),
        (LockState.DISCARDED, LockState.DISCARDED),
    ],
)
def test_swap_talker_changes_only_talker_states(state, expected):
    assert state.swap_talker() is expected
