from cochannel_gui.ui.models.lane_state import Lane, LaneState


def test_lane_newer_than_stored_state_keeps_default_visibility():
    lanes, old_state = LaneState(), b'{"visible": ["pitch"], "weights": {"pitch": 3}}'
    for default_lanes in ({Lane.WAVEFORM}, {Lane.WAVEFORM, Lane.TURNS}):
        lanes.reset_lanes(default_lanes)
        lanes.restore_state(old_state)
        assert lanes.visible_lanes == {Lane.PITCH} | default_lanes - {Lane.WAVEFORM}


def test_hidden_turns_lane_stays_hidden():
    lanes = LaneState()
    lanes.reset_lanes({Lane.PITCH})
    state = lanes.save_state()
    lanes.reset_lanes(Lane)
    lanes.restore_state(state)
    assert lanes.visible_lanes == {Lane.PITCH}
