from cochannel_gui.io.project.reader import load_project
from cochannel_gui.ui.controllers import project_controller, save_controller
from cochannel_gui.ui.services.tasks import TaskKey


def test_unreadable_file_leaves_document_unchanged(example_window, tmp_path):
    initial_result = example_window.result
    (tmp_path / "<b>bad.wav").write_text("invalid")
    example_window.open_file(tmp_path / "<b>bad.wav")
    assert "<b>bad.wav: it is not audio" in example_window.notice_text
    assert example_window.result is initial_result


def test_open_waits_for_running_save(example_window, project_path, mixture_path, gate_function):
    driver = example_window
    read_gate = gate_function(project_controller, "read_recording")
    write_gate = gate_function(save_controller, "save_project")
    driver.open_file(mixture_path, wait=False)
    driver.press_keys("N K Ctrl+S", wait=False)
    read_gate.set()
    driver.wait_until_thread_exits(TaskKey.OPEN)
    write_gate.set()
    driver.wait_until(lambda: driver.result.recording.name == "mixture.wav")
    driver.wait_until_idle()
    assert (driver.document.project_path, driver.questions) == (None, [])
    assert (~load_project(project_path).sections[0].is_unlocked).sum() == 1


def test_open_waits_for_command_that_shows_dialog(
    example_window, mixture_path, tmp_path, gate_function
):
    driver, read_gate = example_window, gate_function(project_controller, "read_recording")
    example_name = driver.result.recording.name

    def finish_reading():
        read_gate.set()
        driver.wait_until_thread_exits(TaskKey.OPEN)
        return tmp_path / "example.cochannel"

    driver.open_file(mixture_path, wait=False)
    driver.trigger_action("save_as", finish_reading)
    assert load_project(tmp_path / "example.cochannel").recording.name == example_name
    assert (driver.result.recording.name, driver.document.project_path) == ("mixture.wav", None)
