"""Explains the selected stream or segment, above the buttons that play and edit it."""

from html import escape
from typing import override

from PySide6.QtCore import Qt

from cochannel_gui.core.external_separation import ExternalSeparation
from cochannel_gui.ui.context import AppContext
from cochannel_gui.ui.panels.item_explanation import (
    describe_corrections,
    describe_external_stream,
    describe_segment,
    describe_stream,
    describe_ungrouped_item,
    format_heading,
)
from cochannel_gui.ui.widgets.base_panel import Panel
from cochannel_gui.ui.widgets.button_row import ButtonRow
from cochannel_gui.ui.widgets.controls import create_action_button, create_label
from cochannel_gui.ui.widgets.layouts import create_column, wrap_in_scroll_area

_HINT_HTML = (
    "Click a stream to see why it went to its talker, or press <b>N</b> for the most doubtful one."
    "<br><b>H</b> plays it alone and <b>X</b> moves it."
)
_UNGROUPED_HINT_HTML = "Click a stream, and press <b>H</b> to hear it alone."
_BUTTON_ACTIONS = ("hear_alone", "hear_in_context", "move", "lock", "split", "discard")


class InspectorPanel(Panel):
    """It explains one item at a time."""

    def __init__(self, context: AppContext) -> None:
        super().__init__(
            context.document.changed,
            context.selection.items_changed,
            context.score_model.changed,
            context.view.changed,
        )
        self._context = context
        self.label = create_label(is_rich=True)
        self.label.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.label.setAccessibleName("Details of the selection")
        self.buttons = [create_action_button(context.actions[name]) for name in _BUTTON_ACTIONS]
        layout = create_column(
            (wrap_in_scroll_area(self.label), 1), ButtonRow(self.buttons), margin=5
        )
        layout.setSpacing(2)
        self.setLayout(layout)

    @override
    def refresh(self) -> None:
        items, separation = self._context.selection.items, self._context.document.displayed_result
        hides_grouping = self._context.view.hides_grouping
        if len(items) != 1:
            is_external = isinstance(separation, ExternalSeparation)
            hint = _UNGROUPED_HINT_HTML if hides_grouping or is_external else _HINT_HTML
            self.label.setText(f"{len(items)} items selected." if items else hint)
            return
        item, score_model = items[0], self._context.score_model
        if hides_grouping:
            self.label.setText("<br>".join(describe_ungrouped_item(separation, item)))
            return
        heading = format_heading(separation, item)
        if not item.is_segment and score_model.ground_truth:
            section = separation.sections[item.section_index]
            talkers = score_model.ground_truth.find_stream_talkers(section, score_model.is_swapped)
            name = escape(separation.talker_names[talkers[item.index]])
            heading += f" (by the clean sources, {name})"
        if isinstance(separation, ExternalSeparation):
            details = describe_external_stream(separation, item)
        else:
            details = (describe_segment if item.is_segment else describe_stream)(separation, item)
        self.label.setText(
            "<br>".join([heading, *describe_corrections(separation, item), *details])
        )
