from dataclasses import replace
from pathlib import Path

import pytest
import shiboken6

from cochannel_gui.auditory.filterbank import FRAME_RATE
from cochannel_gui.core.annotations import Annotation, build_default_tiers
from cochannel_gui.core.separation import Grouping
from cochannel_gui.edits.grouping_edits import move_items, split_streams
from cochannel_gui.edits.items import Item
from cochannel_gui.pipeline.linking import build_separation, replace_analysis
from cochannel_gui.pipeline.sequential_grouping import search_pending_sections
from cochannel_gui.settings import Settings
from cochannel_gui.ui.models.document import AudioSource, Document
from cochannel_gui.ui.models.selection import Selection
from tests.separation_helpers import find_loudest_stream, get_stream

NAMES = ("Ada", "Ben")
SETTINGS = Settings(lam=0.7)
TIERS = build_default_tiers([Annotation(0.5, 1.0, "word")])


@pytest.fixture
def document(qapp, separation):
    document = Document()
    document.open_result(separation)
    yield document
    shiboken6.delete(document)  # the garbage collector could otherwise do so in a worker thread


@pytest.fixture
def selection(document):
    return Selection(document)


@pytest.fixture
def signal_names(document):
    """The names of the signals that `document` emits, in order."""
    names = []
    for name in ("opened", "items_renumbered", "changed", "result_replaced", "edited"):
        getattr(document, name).connect(lambda *_, name=name: names.append(name))
    return names


@pytest.fixture
def moved_result(separation):
    """`separation` after an edit that leaves its only section pending."""
    return move_items(separation, [find_loudest_stream(separation)])


@pytest.fixture
def inverted_grouping(separation):
    return Grouping(1 - separation.groupings[0].talker_indices, settings=separation.settings)


@pytest.fixture
def unanalyzed_result(separation):
    return build_separation(separation.recording, (), Settings())


def split_stream(result, item):
    return split_streams(result, [item], sum(item.get_frame_range(result)) // 2)


def find_stream(result, stream_id):
    stream_ids = [stream.stream_id for stream in result.sections[0].streams]
    return Item(0, stream_ids.index(stream_id))


def test_new_document_is_neither_open_nor_editable(qapp):
    document = Document()
    assert not document.is_open
    assert not document.is_analyzed
    assert not document.is_editable
    assert not document.is_modified


def test_open_result_resets_state(document, separation, moved_result, inverted_grouping):
    document.commit_edit("Move", moved_result)
    document.set_preview(0, inverted_grouping)
    document.set_reference(separation, is_shown=True)
    document.alternate_streams_result = separation
    new_result, source = replace(separation), AudioSource(Path("mixture.wav"))
    document.open_result(new_result, source)
    assert document.displayed_result is new_result
    assert document.audio_source == source
    assert document.compared_result is None
    assert document.alternate_streams_result is None
    assert document.undo_stack.count() == 0
    assert document.is_editable
    assert not document.is_modified
    assert not document.is_awaiting_grouping


def test_open_result_emits_opened_first_and_no_edited(document, separation, signal_names):
    document.open_result(separation)
    assert signal_names == ["opened", "items_renumbered", "changed", "result_replaced"]


def test_commit_edit_emits_signals_in_order(document, moved_result, signal_names):
    document.commit_edit("Move", moved_result)
    assert signal_names == ["items_renumbered", "changed", "result_replaced", "edited"]


def test_undo_and_redo_exchange_results(document, separation, moved_result):
    document.commit_edit("Move", moved_result)
    assert document.undo_stack.undoText() == "Move"
    assert (document.result, document.previous_result) == (moved_result, separation)
    document.undo_stack.undo()
    assert (document.result, document.previous_result) == (separation, moved_result)
    document.undo_stack.redo()
    assert (document.result, document.previous_result) == (moved_result, separation)


def test_revision_increments_on_edit_undo_and_redo_only(document, separation, moved_result):
    document.set_result(separation)
    document.set_reference(separation)
    document.apply_regrouping(separation, {0})
    assert document.revision == 0
    document.commit_edit("Move", moved_result)
    assert document.revision == 1
    document.undo_stack.undo()
    assert document.revision == 2
    document.undo_stack.redo()
    assert document.revision == 3


def test_is_modified_compares_with_saved_undo_step(document, moved_result):
    document.commit_edit("Move", moved_result)
    assert document.is_modified
    document.undo_stack.undo()
    assert not document.is_modified
    document.undo_stack.redo()
    document.undo_stack.setClean()
    assert not document.is_modified
    document.undo_stack.undo()
    assert document.is_modified


def test_mark_modified_persists_through_undo(document, moved_result):
    document.mark_modified()
    document.commit_edit("Move", moved_result)
    document.undo_stack.undo()
    assert document.is_modified


def test_displayed_reference_is_read_only(document, separation, moved_result):
    document.set_reference(separation)
    document.commit_edit("Move", moved_result)
    assert (document.displayed_result, document.compared_result) == (moved_result, separation)
    document.show_reference(True)
    assert (document.displayed_result, document.compared_result) == (separation, moved_result)
    assert document.result is moved_result
    assert not document.is_editable
    document.show_reference(False)
    assert document.is_editable


def test_reference_takes_precedence_over_previous_result(document, separation, moved_result):
    reference_result = replace(separation)
    document.commit_edit("Move", moved_result)
    document.set_reference(reference_result)
    assert document.compared_result is reference_result
    document.set_reference(None)
    assert document.compared_result is separation


def test_undo_displays_result_and_keeps_reference(document, separation, moved_result):
    document.commit_edit("Move", moved_result)
    document.set_reference(moved_result, is_shown=True)
    document.undo_stack.undo()
    assert document.displayed_result is separation
    assert document.reference_result is moved_result


def test_preview_changes_only_displayed_result(document, separation, inverted_grouping):
    document.set_preview(0, inverted_grouping)
    assert document.is_previewing
    assert document.displayed_result.groupings == (inverted_grouping,)
    assert document.result is document.displayed_result_without_preview is separation
    assert not document.is_modified
    document.clear_preview()
    assert document.displayed_result is separation


def test_preview_emits_changed_only_if_it_changes(document, inverted_grouping, signal_names):
    document.set_preview(0, inverted_grouping)
    document.clear_preview()
    document.clear_preview()
    assert signal_names == ["changed", "changed"]


def test_edit_clears_preview(document, moved_result, inverted_grouping):
    document.set_preview(0, inverted_grouping)
    document.commit_edit("Move", moved_result)
    assert document.displayed_result is moved_result


def test_displayed_reference_is_compared_with_preview(document, moved_result, inverted_grouping):
    document.set_preview(0, inverted_grouping)
    document.set_reference(moved_result, is_shown=True)
    assert document.displayed_result is moved_result
    assert document.compared_result.groupings == (inverted_grouping,)


@pytest.fixture(params=["settings", "talker_names", "tiers", "sources"])
def property_change(request, document, ground_truth):
    """A field of `Separation`, a new value, and the method of `document` that sets it."""
    changes = {
        "settings": (SETTINGS, lambda value: document.set_settings("Set λ", value)),
        "talker_names": (NAMES, document.set_talker_names),
        "tiers": (TIERS, lambda value: document.set_tiers("Add a label", value)),
        "sources": (ground_truth.sources, document.set_sources),
    }
    return request.param, *changes[request.param]


def test_property_change_after_analysis_is_undo_step(document, separation, property_change):
    field_name, value, set_property = property_change
    set_property(value)
    assert getattr(document.result, field_name) is value
    document.undo_stack.undo()
    assert document.result is separation


def test_property_change_during_analysis_persists_without_undo_step(
    document, separation, unanalyzed_result, property_change
):
    field_name, value, set_property = property_change
    document.open_result(unanalyzed_result)
    assert not document.is_editable
    set_property(value)
    document.set_result(replace_analysis(document.result, separation))
    assert document.is_analyzed
    assert getattr(document.result, field_name) is value
    assert document.undo_stack.count() == 0
    assert document.revision == 1
    assert document.is_modified


@pytest.mark.parametrize("is_modified", [False, True])
@pytest.mark.parametrize("is_analyzed", [False, True])
def test_set_temporary_settings_preserves_is_modified(
    document, unanalyzed_result, is_analyzed, is_modified
):
    if not is_analyzed:
        document.open_result(unanalyzed_result)
    if is_modified:
        document.set_talker_names(NAMES)
    document.set_temporary_settings(SETTINGS)
    assert document.result.settings == SETTINGS
    assert document.is_modified == is_modified


@pytest.mark.parametrize("is_analyzed", [False, True])
def test_restore_settings_discards_temporary_changes(document, unanalyzed_result, is_analyzed):
    if not is_analyzed:
        document.open_result(unanalyzed_result)
    original_result = document.result
    document.set_temporary_settings(SETTINGS)
    document.set_settings("Set b", replace(SETTINGS, b=3))
    assert document.result.settings.b == 3
    assert (document.is_modified, document.undo_stack.count()) == (False, 0)
    document.restore_settings()
    assert document.result is original_result
    document.set_settings("Set λ", SETTINGS)
    assert document.is_modified


def test_edit_with_temporary_settings_is_stored_without_them(document):
    document.set_settings("Set b", Settings(b=3))
    document.set_temporary_settings(SETTINGS)
    document.set_talker_names(NAMES)
    document.undo_stack.undo()
    document.undo_stack.redo()
    assert (document.result.settings, document.result.talker_names) == (SETTINGS, NAMES)
    document.restore_settings()
    assert (document.result.settings.b, document.result.talker_names) == (3, NAMES)
    document.undo_stack.undo()
    assert document.result.settings == Settings(b=3) and document.result.talker_names != NAMES
    document.undo_stack.undo()
    assert document.result.settings == Settings() and not document.is_modified


@pytest.mark.parametrize("moves_stream", [False, True])
def test_edit_with_temporary_settings_preserves_other_groupings(
    document, conversation, moves_stream
):
    original = conversation.separation
    document.open_result(original)
    document.set_temporary_settings(SETTINGS)
    document.set_result(search_pending_sections(document.result))
    if moves_stream:
        document.commit_edit("Move", move_items(document.result, [Item(0, 0)]))
    else:
        document.set_talker_names(NAMES)
    document.set_result(search_pending_sections(document.result))
    document.restore_settings()
    assert document.result.pending_section_indices == [0] * moves_stream
    assert document.result.groupings[moves_stream:] == original.groupings[moves_stream:]
    assert document.result.are_clusters_outdated == moves_stream


def test_temporary_settings_preserve_redo(document):
    document.set_talker_names(NAMES)
    document.undo_stack.undo()
    document.set_temporary_settings(SETTINGS)
    document.restore_settings()
    document.undo_stack.redo()
    assert document.result.talker_names == NAMES


def test_document_opened_with_temporary_settings_regains_its_own(document, separation):
    document.set_temporary_settings(SETTINGS)
    document.open_result(replace(separation, settings=Settings(b=3)))
    document.set_temporary_settings(SETTINGS)
    document.restore_settings()
    assert document.result.settings == Settings(b=3)


def test_is_awaiting_grouping_requires_complete_pending_result(document, conversation):
    recording, sections = conversation.separation.recording, conversation.separation.sections
    document.open_result(build_separation(recording, sections[:1], Settings()))
    assert not document.is_awaiting_grouping
    document.set_result(build_separation(recording, sections, Settings()))
    assert document.is_awaiting_grouping
    document.set_result(conversation.separation)
    assert not document.is_awaiting_grouping


def test_apply_regrouping_amends_undo_step(document, separation, moved_result, signal_names):
    document.commit_edit("Move", moved_result)
    regrouped_result = search_pending_sections(moved_result)
    signal_names.clear()
    document.apply_regrouping(regrouped_result, {0})
    assert signal_names == ["changed"]
    assert document.result is regrouped_result
    assert not document.is_awaiting_grouping
    document.undo_stack.undo()
    assert document.result is separation
    document.undo_stack.redo()
    assert document.result is regrouped_result


def test_apply_regrouping_updates_reference_only_if_it_is_result(
    document, separation, moved_result
):
    regrouped_result = search_pending_sections(moved_result)
    for reference_result, expected in [(moved_result, regrouped_result), (separation, separation)]:
        document.set_result(moved_result)
        document.set_reference(reference_result)
        document.apply_regrouping(regrouped_result, {0})
        assert document.reference_result is expected


def test_apply_regrouping_keeps_preview_of_other_section(document, conversation):
    searched_result = conversation.separation
    document.open_result(
        build_separation(searched_result.recording, searched_result.sections, Settings())
    )
    previewed_grouping = Grouping(1 - searched_result.groupings[0].talker_indices)
    document.set_preview(0, previewed_grouping)
    document.apply_regrouping(searched_result, {1})
    expected = previewed_grouping, searched_result.groupings[1]
    assert document.displayed_result.groupings[:2] == expected


def test_abandon_regrouping_emits_changed_once(document, moved_result, signal_names):
    document.commit_edit("Move", moved_result)
    signal_names.clear()
    document.abandon_regrouping()
    document.abandon_regrouping()
    assert signal_names == ["changed"]
    assert document.result is moved_result
    assert not document.is_awaiting_grouping


@pytest.fixture
def renumbering(separation):
    """`separation` with its first stream split, and its last stream before and after that."""
    old_item = Item(0, len(separation.sections[0].streams) - 1)
    split_result = split_stream(separation, Item(0, 0))
    new_item = find_stream(split_result, get_stream(separation, old_item).stream_id)
    assert new_item != old_item
    return split_result, old_item, new_item


def test_selection_follows_stream_through_edit_undo_and_redo(document, selection, renumbering):
    split_result, old_item, new_item = renumbering
    selection.select_items([old_item])
    emitted_names, items_on_change = [], []
    selection.items_changed.connect(lambda: emitted_names.append("items_changed"))
    document.changed.connect(lambda: items_on_change.append(selection.items))
    document.commit_edit("Split", split_result)
    document.undo_stack.undo()
    document.undo_stack.redo()
    assert items_on_change == [(new_item,), (old_item,), (new_item,)]
    assert emitted_names == []


def test_selection_follows_stream_into_reference(document, selection, renumbering):
    split_result, old_item, new_item = renumbering
    selection.select_items([old_item])
    document.set_reference(split_result, is_shown=True)
    assert selection.items == (new_item,)
    document.show_reference(False)
    assert selection.items == (old_item,)


def test_undo_of_split_merges_selected_parts(document, selection, separation):
    item = find_loudest_stream(separation)
    document.commit_edit("Split", split_stream(separation, item))
    old_streams, streams = separation.sections[0].streams, document.result.sections[0].streams
    old_ranges = {(stream.start, stream.stop) for stream in old_streams}
    selection.select_items(
        Item(0, index)
        for index, stream in enumerate(streams)
        if (stream.start, stream.stop) not in old_ranges
    )
    assert len(selection.items) == 2
    document.undo_stack.undo()
    assert selection.items == (item,)


def test_open_result_resets_selection_before_changed(document, selection, unanalyzed_result):
    selection.select_items([Item(0, 1)])
    selection.select_time(0.5, 1.0)
    states = []
    document.changed.connect(
        lambda: states.append((selection.items, selection.cursor_seconds, selection.time_range))
    )
    document.open_result(unanalyzed_result)
    assert states == [((), 0.0, None)]


def test_select_time_sorts_and_clamps_range(selection, separation):
    duration_seconds = separation.recording.duration_seconds
    selection.select_time(duration_seconds + 1, -1)
    assert (selection.cursor_seconds, selection.time_range) == (0, (0, duration_seconds))
    selection.set_cursor(0.5)
    assert (selection.cursor_frame, selection.time_range) == (FRAME_RATE / 2, None)


def test_section_index_prefers_last_item_to_cursor(document, selection, conversation):
    document.open_result(conversation.separation)
    selection.set_cursor(conversation.separation.sections[1].start / FRAME_RATE)
    assert selection.section_index == 1
    selection.select_items([Item(1, 0), Item(0, 0)])
    assert selection.section_index == 0
