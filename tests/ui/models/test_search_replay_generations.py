import threading
from dataclasses import replace

import pytest
import shiboken6

from cochannel_gui.auditory.filterbank import FRAME_RATE
from cochannel_gui.edits.grouping_edits import move_items
from cochannel_gui.io.project.reader import load_project
from cochannel_gui.io.project.writer import save_project
from cochannel_gui.pipeline import sequential_grouping
from cochannel_gui.pipeline.linking import build_separation
from cochannel_gui.ui.context import AppContext
from cochannel_gui.ui.controllers import analysis_controller
from cochannel_gui.ui.controllers.analysis_controller import AnalysisController
from cochannel_gui.ui.services.tasks import TaskKey
from tests.separation_helpers import find_loudest_stream

TIMEOUT_SECONDS = 60  # reached only by a failing test


@pytest.fixture
def context(qapp):
    context = AppContext()
    yield context
    context.search_replay.end_preview()
    context.tasks.shut_down(TIMEOUT_SECONDS)
    context.document.undo_stack.blockSignals(True)  # it emits while it is destroyed
    notice_texts = context.notices.texts
    shiboken6.delete(context)  # the garbage collector could otherwise do so in a worker thread
    assert notice_texts == []


@pytest.fixture(autouse=True)
def controller(context):
    return AnalysisController(context)


@pytest.fixture
def search_thread_names(monkeypatch):
    """For each genetic search, the name of its thread, which is that of its `TaskKey`."""
    names, run_search = [], sequential_grouping.run_genetic_search

    def record_search(*arguments):
        names.append(threading.current_thread().name)
        return run_search(*arguments)

    monkeypatch.setattr(sequential_grouping, "run_genetic_search", record_search)
    return names


@pytest.fixture
def regrouping_gate(context, monkeypatch):
    """An event that each regrouping waits for before it searches."""
    gate, search_section = threading.Event(), analysis_controller.search_section

    def search_after_gate(result, index, check_cancelled):
        assert gate.wait(TIMEOUT_SECONDS)
        check_cancelled()
        return search_section(result, index, check_cancelled)

    monkeypatch.setattr(analysis_controller, "search_section", search_after_gate)
    yield gate
    gate.set()


def wait_until_idle(qtbot, context):
    qtbot.waitUntil(
        lambda: not context.tasks.running_tasks and not context.search_replay.is_running,
        timeout=1000 * TIMEOUT_SECONDS,
    )


def get_displayed_talkers(context):
    return context.document.displayed_result.groupings[0].talker_indices.tolist()


def step_to_last_generation(replay):
    assert replay.generations
    for number in range(1, len(replay.generations) + 1):
        replay.step_forward()
        assert replay.generation_number == number
    assert replay.previewed_number is None


def test_searched_result_is_replayed_without_search(
    qtbot, context, separation, search_thread_names
):
    context.document.open_result(separation)
    wait_until_idle(qtbot, context)
    replay, generations = context.search_replay, separation.groupings[0].generations
    assert replay.generations is generations
    replay.seek_generation(1)
    assert context.document.is_previewing
    assert get_displayed_talkers(context) == generations[0].best_talker_indices.tolist()
    assert search_thread_names == []


def test_analysis_and_automatic_replay_search_once(
    qtbot, context, controller, separation, search_thread_names
):
    document, replay, previewed_numbers = context.document, context.search_replay, set()
    replay.changed.connect(lambda: previewed_numbers.add(replay.previewed_number))
    replay.set_replay_rate(1000)
    document.open_result(build_separation(separation.recording, (), separation.settings))
    controller.start_analysis()
    wait_until_idle(qtbot, context)
    assert search_thread_names == ["REGROUP"]
    assert replay.generations is document.result.groupings[0].generations
    assert previewed_numbers - {None, 0} == set(range(1, len(replay.generations)))
    assert not document.is_modified


def test_edit_undo_and_redo_search_once(qtbot, context, separation, search_thread_names):
    document, replay = context.document, context.search_replay
    document.open_result(separation)
    document.commit_edit("Move", move_items(separation, [find_loudest_stream(separation)]))
    wait_until_idle(qtbot, context)
    edited_generations = document.result.groupings[0].generations
    assert edited_generations
    assert replay.generations is edited_generations
    document.undo_stack.undo()
    assert replay.generations is separation.groupings[0].generations
    document.undo_stack.redo()
    assert replay.generations is edited_generations
    wait_until_idle(qtbot, context)
    assert search_thread_names == ["REGROUP"]


def test_replay_follows_cursor_between_sections(qtbot, context, conversation, search_thread_names):
    result = conversation.separation
    context.document.open_result(result)
    context.selection.set_cursor(result.sections[-1].start / FRAME_RATE)
    assert context.search_replay.generations is result.groupings[-1].generations
    context.selection.set_cursor(0)
    assert context.search_replay.generations is result.groupings[0].generations
    wait_until_idle(qtbot, context)
    assert search_thread_names == []


def test_stopped_search_keeps_all_generations(qtbot, context, separation, search_thread_names):
    document, replay = context.document, context.search_replay
    document.open_result(separation)
    replay.seek_generation(1)
    replay.stop_search()
    wait_until_idle(qtbot, context)
    grouping = document.result.groupings[0]
    assert len(grouping.best_fitness) == 1
    assert grouping.generations is replay.generations is separation.groupings[0].generations
    assert search_thread_names == []


def test_loaded_grouping_is_searched_again_and_ends_at_stored_grouping(
    qtbot, context, separation, search_thread_names, tmp_path
):
    path = tmp_path / "project.cochannel"
    save_project(separation, path)
    loaded_result = load_project(path)
    stored_grouping, replay = loaded_result.groupings[0], context.search_replay
    assert stored_grouping.generations == ()
    context.document.open_result(loaded_result, project_path=path)
    wait_until_idle(qtbot, context)
    assert search_thread_names == ["REPLAY"]
    best_fitness = [generation.fitness[0] for generation in replay.generations]
    assert best_fitness == pytest.approx(stored_grouping.best_fitness)
    expected_talkers = stored_grouping.talker_indices.tolist()
    assert replay.generations[-1].best_talker_indices.tolist() == expected_talkers
    step_to_last_generation(replay)
    assert context.document.displayed_result is loaded_result
    assert not context.document.is_modified


def test_replay_started_during_regrouping_waits_for_its_generations(
    qtbot, context, separation, search_thread_names, regrouping_gate
):
    document, replay = context.document, context.search_replay
    document.open_result(separation)
    document.set_settings("Set Seed", replace(separation.settings, seed=1))
    replay.step_forward()
    assert (replay.generations, replay.previewed_number) == ((), 0)
    regrouping_gate.set()
    wait_until_idle(qtbot, context)
    assert replay.generations is document.result.groupings[0].generations
    assert replay.previewed_number == 1
    assert search_thread_names == ["REGROUP"]


def test_cancelled_regrouping_leaves_table_and_replay_working(
    qtbot, context, separation, search_thread_names, regrouping_gate
):
    document, table_model, replay = context.document, context.table_model, context.search_replay
    item = find_loudest_stream(separation)
    moved_result = move_items(separation, [item])
    document.open_result(separation)
    document.commit_edit("Move", moved_result)
    assert document.is_awaiting_grouping
    context.tasks.cancel(TaskKey.REGROUP)
    regrouping_gate.set()
    wait_until_idle(qtbot, context)
    assert not document.is_awaiting_grouping
    assert table_model.source_result is moved_result
    (row_index,) = table_model.find_row_indices([item])
    assert table_model.rows["talker"][row_index] == item.get_talker(moved_result)
    assert search_thread_names == ["REPLAY"]
    replay.seek_generation(1)
    assert get_displayed_talkers(context) == replay.generations[0].best_talker_indices.tolist()
    assert document.is_previewing
    assert document.result is moved_result
