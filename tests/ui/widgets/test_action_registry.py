from collections import Counter


def test_no_two_actions_share_a_shortcut(empty_window):
    actions = empty_window.context.actions
    counts = Counter(key.toString() for name in actions for key in actions[name].shortcuts())
    assert [key for key, count in counts.items() if count > 1] == []
