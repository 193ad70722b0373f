"""The main window."""

from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, override

import shiboken6
from PySide6.QtCore import QEvent, QObject, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QFileOpenEvent, QGuiApplication
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QApplication,
    QDockWidget,
    QLineEdit,
    QMainWindow,
    QStackedWidget,
    QToolBar,
    QWidget,
)

from cochannel_gui.errors import escape_undecodable
from cochannel_gui.io.examples import list_examples
from cochannel_gui.tandem.contours import Contour
from cochannel_gui.ui.context import AppContext
from cochannel_gui.ui.controllers.autosave import delete_autosave, find_orphaned_autosaves
from cochannel_gui.ui.controllers.controller_set import Controllers
from cochannel_gui.ui.dialogs.questions import confirm_action
from cochannel_gui.ui.menus.menu_bar import populate_menu_bar
from cochannel_gui.ui.menus.menu_context import MenuContext
from cochannel_gui.ui.panels.notice_banner import create_notice_banner
from cochannel_gui.ui.panels.panel_id import PanelId
from cochannel_gui.ui.panels.status_bar import StatusBar
from cochannel_gui.ui.panels.welcome_page import create_welcome_page
from cochannel_gui.ui.services import preferences
from cochannel_gui.ui.services.tasks import TaskKey, pause_workers
from cochannel_gui.ui.theme import apply_theme
from cochannel_gui.ui.timeline.brush_handler import BrushHandler
from cochannel_gui.ui.timeline.mouse_handler import MouseHandler
from cochannel_gui.ui.timeline.widget import Timeline
from cochannel_gui.ui.widgets.layouts import create_column, wrap_layout
from cochannel_gui.ui.widgets.notifications import Banner
from cochannel_gui.utils.arrays import Bools

if TYPE_CHECKING:  # these are imported on first use, after the first paint
    from cochannel_gui.ui.laboratory.window import LaboratoryWindow
    from cochannel_gui.ui.panels.batch_panel import BatchPanel
    from cochannel_gui.ui.workspace import Workspace

_MAX_DEFAULT_SIZE = QSize(1440, 900)
_FRAME_SIZE = QSize(6, 34)  # an estimate of the title bar and the borders
_SHUTDOWN_TIMEOUT_SECONDS = 0.3


class MainWindow(QMainWindow):
    """Assembles the menus and the pages, and handles the events of the window as a whole."""

    def __init__(self) -> None:
        super().__init__()
        context = self.context = AppContext(self)
        is_system_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        self._apply_appearance(preferences.get_dark_theme(is_system_dark), is_presenting=False)
        self.timeline = Timeline(context)
        self.controllers = Controllers(context, self, self.timeline)
        self._has_workspace = False
        self.laboratory: LaboratoryWindow | None = None  # created on first use
        populate_menu_bar(self.menuBar(), self._create_menu_context())
        self.notice_banner, self.autosave_banner = create_notice_banner(context.notices), Banner()
        self.pages = QStackedWidget()
        self.pages.addWidget(create_welcome_page(context, self.controllers.project))
        layout = create_column(self.autosave_banner, self.notice_banner, (self.pages, 1))
        self.setCentralWidget(wrap_layout(layout))
        self.status_bar = StatusBar(context)
        self.setStatusBar(self.status_bar)
        self._connect_signals()
        self.setAcceptDrops(True)
        self.setWindowTitle("cochannel-gui")
        self.resize(self._get_default_size())
        self.restoreGeometry(preferences.get_window_geometry())
        self._offer_autosave()

    def _get_default_size(self) -> QSize:
        return (self.screen().availableSize() - _FRAME_SIZE).boundedTo(_MAX_DEFAULT_SIZE)

    def _create_menu_context(self) -> MenuContext:
        return MenuContext(
            app=self.context,
            controllers=self.controllers,
            timeline=self.timeline,
            window=self,
            has_workspace=lambda: self._has_workspace,
            get_workspace=lambda: self.workspace,
            separate_directory=partial(self._start_batch, is_evaluation=False),
            evaluate_dataset=partial(self._start_batch, is_evaluation=True),
            set_appearance=self.set_appearance,
            start_tour=self.start_tour,
            open_laboratory=self.open_laboratory,
        )

    def _connect_signals(self) -> None:
        context, mouse_handler = self.context, MouseHandler(self.context, self.timeline)
        mouse_handler.readout_changed.connect(self.status_bar.readout_label.setText)
        mouse_handler.pitch_drawn.connect(self._on_pitch_drawn)
        BrushHandler(context, self.timeline).stroke_finished.connect(self._on_stroke_finished)
        analysis, timeline = self.controllers.analysis, self.timeline
        timeline.view_changed.connect(
            lambda: analysis.set_visible_time(timeline.start_seconds, timeline.end_seconds)
        )
        self.controllers.save.about_to_save.connect(analysis.flush_analyzed_sections)
        context.input_finished.connect(self._leave_text_field)
        context.actions.command_started.connect(self._commit_typed_text)
        context.document.opened.connect(self._on_document_opened)
        context.document.changed.connect(self._update_title)
        context.document.undo_stack.cleanChanged.connect(self._update_title)

    def _offer_autosave(self) -> None:
        if not (directories := find_orphaned_autosaves()):
            return
        banner, restore_autosave = self.autosave_banner, self.controllers.project.restore_autosave
        banner.add_button(
            "Restore", "Open the recovered work", partial(restore_autosave, directories[0])
        )
        banner.add_button(
            "Discard", "Delete the recovered work", partial(delete_autosave, directories[0])
        )
        banner.show_messages(["cochannel-gui ended with unsaved edits, which can be restored."])

    @cached_property
    def workspace(self) -> Workspace:
        """The page of an open recording. It loads pyqtgraph, which is slow to import."""
        from cochannel_gui.ui.workspace import Workspace

        workspace = Workspace(self.context, self.timeline, lambda: self.batch_panel)
        workspace.items_chosen.connect(self.controllers.navigation.reveal_selection)
        self.pages.addWidget(workspace)
        return workspace

    @cached_property
    def batch_panel(self) -> BatchPanel:
        """A batch's results. They fill the window until a recording is open, then become a dock."""
        from cochannel_gui.ui.panels.batch_panel import BatchPanel

        panel = BatchPanel(self.context)
        panel.open_requested.connect(self.controllers.project.open_audio)
        panel.outputs_requested.connect(self.controllers.comparison.load_outputs)
        return panel

    def _start_batch(self, is_evaluation: bool) -> None:
        if not self.batch_panel.request_batch(self, is_evaluation):
            return
        if self._has_workspace:
            self.workspace.show_panel(PanelId.BATCH)
        else:
            self.pages.setCurrentIndex(self.pages.addWidget(self.batch_panel))

    def _add_tool_bars(self) -> None:
        from cochannel_gui.ui.menus.tool_bar import add_tool_bars

        add_tool_bars(self, self.context)
        for tool_bar in self.findChildren(QToolBar):
            tool_bar.show()  # Qt would do so only after the docks have taken their stored sizes

    def _on_document_opened(self) -> None:
        if not self._has_workspace:
            self._add_tool_bars()
            self.workspace.setCentralWidget(self.workspace.timeline_area)
        self.context.view.set_drawing_pitch(False)
        self.context.view.set_painting(False)
        has_batch_page = not self._has_workspace and self.pages.currentIndex() > 0
        self.pages.setCurrentWidget(self.workspace)
        self._has_workspace = True
        if has_batch_page:
            self.workspace.show_panel(PanelId.BATCH)
        self.workspace.focus_timeline()

    def _on_pitch_drawn(self, contour: Contour) -> None:
        if self.controllers.edit.can_edit():
            self.context.actions.run_command(partial(self.controllers.edit.draw_pitch, contour))

    def _on_stroke_finished(self, start: int, mask: Bools) -> None:
        self.context.actions.run_command(partial(self.controllers.edit.paint_mask, start, mask))

    def _get_focus_widget(self) -> QWidget | None:
        """A floating dock is a window with its own focus widget."""
        window = QApplication.activeWindow()
        return (window if isinstance(window, QDockWidget) else self).focusWidget()

    def _commit_typed_text(self) -> None:
        field = self._get_focus_widget()
        if isinstance(field, QAbstractSpinBox):
            field.interpretText()
        elif isinstance(field, QLineEdit):
            field.editingFinished.emit()

    def _leave_text_field(self) -> None:
        if isinstance(field := self._get_focus_widget(), QAbstractSpinBox | QLineEdit):
            field.clearFocus()  # which commits its text
            self.workspace.focus_timeline()

    def _update_title(self) -> None:
        document = self.context.document
        if document.is_open:
            name = escape_undecodable((document.project_path or document.result.recording).name)
            self.setWindowTitle(f"{name.replace('[*]', '[*][*]')}[*] – cochannel-gui")
            self.setWindowModified(document.is_modified)

    def _apply_appearance(self, is_dark: bool, is_presenting: bool) -> None:
        apply_theme(is_dark, is_presenting)
        self.context.view.set_appearance(is_dark, is_presenting)

    def set_appearance(self, is_dark: bool, is_presenting: bool) -> None:
        """Set the theme and the presentation mode, and store the theme for the next run."""
        preferences.set_dark_theme(is_dark)
        self._apply_appearance(is_dark, is_presenting)

    def start_tour(self) -> None:
        """Start the tour, on the first example if no recording is open."""
        if self.context.document.is_open:
            self.workspace.start_tour()
        else:
            self.controllers.project.open_example(list_examples()[0], on_opened=self.start_tour)

    def open_laboratory(self) -> None:
        """Bring the cue laboratory's window to the front, as the user last left it."""
        from cochannel_gui.ui.laboratory.window import LaboratoryWindow

        if self.laboratory is None:
            # Without a parent, it has its own taskbar entry and can go behind this window.
            laboratory = self.laboratory = LaboratoryWindow(self.context)
            laboratory.setScreen(self.screen())
            laboratory.resize(self._get_default_size())
            self.destroyed.connect(lambda: shiboken6.delete(laboratory))
        self.laboratory.setWindowState(
            self.laboratory.windowState() & ~Qt.WindowState.WindowMinimized
        )
        self.laboratory.show()
        self.laboratory.raise_()
        self.laboratory.activateWindow()

    @override
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """macOS sends a double-clicked file to the application as an event."""
        if isinstance(event, QFileOpenEvent):
            self.controllers.project.open_file(Path(event.file()))
        return False

    @override
    def event(self, event: QEvent) -> bool:
        """An update request paints every outdated child, which the workers would slow."""
        if event.type() != QEvent.Type.UpdateRequest:
            return super().event(event)
        with pause_workers():
            return super().event(event)

    @override
    def changeEvent(self, event: QEvent) -> None:
        """The laboratory's loop stops once this window comes in front of it."""
        if (
            event.type() == QEvent.Type.ActivationChange
            and self.isActiveWindow()
            and self.laboratory
        ):
            self.laboratory.context.player.stop()
        super().changeEvent(event)

    @override
    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    @override
    def dropEvent(self, event: QDropEvent) -> None:
        url = next(url for url in event.mimeData().urls() if url.isLocalFile())
        # toLocalFile would replace the bytes of a name that is not UTF-8.
        self.controllers.project.open_file(Path.from_uri(url.toEncoded().toStdString()))

    def _confirm_quit(self) -> bool:
        tasks, question = self.context.tasks, "An export is not finished. Quit without it?"
        with tasks.hold_results(TaskKey.OPEN):
            if tasks.is_running(TaskKey.EXPORT) and not confirm_action(self, question):
                return False
            return self.controllers.save.confirm_close(self.close)

    @override
    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._confirm_quit():
            event.ignore()
            return
        preferences.set_window_geometry(self.saveGeometry())
        if self._has_workspace:
            self.workspace.save_layout()
        if self.laboratory:
            self.laboratory.close()
            self.laboratory.context.shut_down(_SHUTDOWN_TIMEOUT_SECONDS)
        self.context.shut_down(_SHUTDOWN_TIMEOUT_SECONDS)
        self.controllers.autosave.clear()
