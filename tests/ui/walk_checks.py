"""The invariants that the random walk checks."""

from dataclasses import replace

import numpy as np

from cochannel_gui.edits.item_statistics import build_stream_rows, find_changed_streams
from cochannel_gui.pipeline.sequential_grouping import search_section
from cochannel_gui.pipeline.turns import find_turns
from cochannel_gui.ui.services.tasks import TaskKey
from cochannel_gui.ui.timeline.layers import render_layer_image


class WalkChecker:
    """Follows a `Driver`'s document, and compares what it shows with fresh computations."""

    def __init__(self, driver):
        self._driver = driver
        # By the identity of a fitness curve: the curve, and the first result that held it.
        self._search_origins = {}
        self._notice_texts = set()
        driver.document.changed.connect(self._record_searches)
        self._record_searches()
        self.watch_notices(driver.context.notices)

    def watch_notices(self, notices):
        """The next command may remove a notice within the same iteration of the event loop."""
        notices.changed.connect(lambda: self._notice_texts.update(notices.texts))

    def _record_searches(self):
        result = self._driver.result
        for grouping in result.groupings:
            curve = grouping.best_fitness
            self._search_origins.setdefault(id(curve), (curve, result))

    def assert_no_unexpected_error(self):
        assert not [text for text in self._notice_texts if "Unexpected" in text]

    def _finish_input(self):
        driver = self._driver
        driver.wait_until(lambda: not driver.tasks.is_running(TaskKey.EDIT))
        driver.timeline.setFocus()
        driver.context.search_replay.end_preview()

    def _assert_search_reproducible(self, result, index):
        """Search again, for as many generations as the recorded search had before any stop.

        New clusters leave a section whose streams they do not move with its fitness curve, but
        without its generations. That curve belongs to the clusters that it was searched with.
        """
        grouping = result.groupings[index]
        if len(result.sections) > 1 and not grouping.generations:
            _, origin = self._search_origins[id(grouping.best_fitness)]
            result = replace(
                result,
                talker_clusters=origin.talker_clusters,
                anchors=origin.anchors,
                gfcc_clusters=origin.gfcc_clusters,
            )
        settings = replace(result.settings, generations=len(grouping.best_fitness))
        expected_grouping = search_section(replace(result, settings=settings), index)
        assert np.allclose(expected_grouping.best_fitness, grouping.best_fitness), index

    def _assert_views_current(self):
        driver = self._driver
        driver.press_keys("F")
        result, compared_result = driver.document.displayed_result, driver.document.compared_result
        timeline, all_rows = driver.timeline, driver.context.table_model.rows
        assert driver.context.turn_model.turns.sequence == find_turns(result).sequence
        for index, section in enumerate(result.sections):
            image = timeline.renderer.image_cache.layer_image[section.frame_slice]
            assert np.array_equal(image, render_layer_image(result, index, timeline.render_options))
            is_included = (all_rows["section_index"] == index) & ~all_rows["is_segment"]
            rows = np.sort(all_rows[is_included], order="index")
            assert np.array_equal(rows["talker"], build_stream_rows(result, index)["talker"])
            if compared_result:
                changed_indices = find_changed_streams(result, compared_result, index)
                assert np.array_equal(np.flatnonzero(rows["is_changed"]), changed_indices)

    def assert_caches_consistent(self):
        """Check the turns, the image and the table of both results, and the groupings of B."""
        driver = self._driver
        self._finish_input()
        driver.wait_until_idle()
        if driver.document.reference_result and driver.view.exercise_answers is None:
            driver.document.show_reference(True)
            self._assert_views_current()
        driver.document.show_reference(False)
        self._assert_views_current()
        result = driver.result
        assert not result.pending_section_indices
        for index, section in enumerate(result.sections):
            grouping, is_locked = result.groupings[index], section.is_locked
            assert (grouping.talker_indices[is_locked] == section.lock_states[is_locked]).all()
            if grouping.best_fitness and section.is_active.any():
                self._assert_search_reproducible(result, index)
        self.assert_no_unexpected_error()

    def assert_undo_restores(self, initial_result):
        """End any lesson, undo every step, and compare the result with `initial_result`."""
        driver = self._driver
        self._finish_input()
        driver.workspace.end_lesson()
        for _ in range(driver.document.undo_stack.index()):
            driver.press_keys("Ctrl+Z", wait=False)
        self.assert_caches_consistent()
        result = driver.result
        for name in ("sections", "settings", "tiers", "talker_names"):
            assert getattr(result, name) == getattr(initial_result, name), name
        for grouping, initial in zip(result.groupings, initial_result.groupings, strict=True):
            assert np.array_equal(grouping.talker_indices, initial.talker_indices)
        assert not driver.document.is_modified
