"""The status bar."""

from PySide6.QtWidgets import QStatusBar

from cochannel_gui.ui.context import AppContext
from cochannel_gui.ui.widgets.controls import create_caption, create_label
from cochannel_gui.ui.widgets.formatting import format_time
from cochannel_gui.ui.widgets.notifications import ProgressIndicator

_MESSAGE_TIMEOUT_MILLISECONDS = 15000


class StatusBar(QStatusBar):
    """Shows status messages, progress, the pointer's readout and the recording's format."""

    def __init__(self, context: AppContext) -> None:
        super().__init__(sizeGripEnabled=False)
        self.setContentsMargins(0, 0, 6, 0)
        self._document = context.document
        self.progress_indicator = ProgressIndicator(context.tasks)
        self.readout_label = create_label(word_wrap=False)
        self.readout_label.setMinimumWidth(170)
        self.format_label = create_caption("")
        for widget in (self.progress_indicator, self.readout_label, self.format_label):
            self.addPermanentWidget(widget)
        context.status_message.connect(
            lambda text: self.showMessage(text, _MESSAGE_TIMEOUT_MILLISECONDS)
        )
        context.document.opened.connect(self._on_document_opened)

    def _on_document_opened(self) -> None:
        recording = self._document.result.recording
        self.clearMessage()
        seconds = round(recording.duration_seconds, 1)
        parts = (
            f"{format_time(seconds, 1)} s" if seconds < 60 else f"{format_time(seconds, 0)} min",
            f"{recording.sample_rate / 1000:g} kHz",
            recording.mixdown,
        )
        self.format_label.setText(" · ".join(filter(None, parts)))
        self.format_label.setToolTip(
            "File > Use one channel picks another" * (recording.channel_count > 1)
        )
