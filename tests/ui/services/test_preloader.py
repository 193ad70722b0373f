from cochannel_gui.ui.services.preloader import Preloader
from cochannel_gui.ui.services.tasks import TaskKey


def test_file_that_is_read_during_preloading_opens_after_the_last_step(empty_window):
    tasks, events = empty_window.tasks, []
    Preloader(tasks, [lambda: events.append("first"), lambda: events.append("second")])
    tasks.start(TaskKey.OPEN, lambda _: "opened", events.append)
    empty_window.wait_until(lambda: "opened" in events)
    assert events == ["first", "second", "opened"]


def test_end_of_preloading_does_not_open_a_file_during_a_dialog(empty_window):
    tasks, events = empty_window.tasks, []
    preloader = Preloader(tasks, [])
    tasks.start(TaskKey.OPEN, lambda _: "opened", events.append)
    with tasks.hold_results(TaskKey.OPEN):
        empty_window.wait_until(lambda: not preloader._timer.isActive())
        empty_window.wait_until_thread_exits(TaskKey.OPEN)
        assert not events
    empty_window.wait_until(lambda: events)


def test_preloaded_workspace_stays_hidden_until_a_file_opens(empty_window, mixture_path):
    driver = empty_window
    workspace = driver.workspace
    driver.window.set_appearance(is_dark=True, is_presenting=True)
    driver.wait_until_idle()
    assert not workspace.isVisible()
    driver.open_file(mixture_path)
    assert workspace.search_panel.isVisible() and workspace.item_table.isVisible()
