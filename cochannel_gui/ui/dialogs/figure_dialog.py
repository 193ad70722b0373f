"""Asks for a figure's lanes, size and colors, beside a preview."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import QCheckBox, QFormLayout, QLabel, QWidget

from cochannel_gui.ui.dialogs.form_dialog import FormDialog
from cochannel_gui.ui.dialogs.form_fields import ChoiceBox
from cochannel_gui.ui.models.lane_state import Lane
from cochannel_gui.ui.services.tasks import Task, TaskKey, TaskManager
from cochannel_gui.ui.timeline.color_table import ColorScheme
from cochannel_gui.ui.timeline.figure import (
    Figure,
    compute_figure_geometry,
    fit_figure_height,
    render_figure_image,
)
from cochannel_gui.ui.timeline.scene import Scene, get_lane_title
from cochannel_gui.ui.timeline.scene_renderer import SceneRenderer
from cochannel_gui.ui.widgets.controls import set_accessible_text
from cochannel_gui.ui.widgets.formatting import escape_mnemonic, format_time
from cochannel_gui.ui.widgets.layouts import create_column, create_row
from cochannel_gui.ui.widgets.number_field import NumberField

_PREVIEW_SIZE = QSize(560, 340)
_MAX_TITLE_PIXELS = 220


def _render_preview(figure: Figure, renderer: SceneRenderer, size: QSize, task: Task) -> QImage:
    """Return the largest image of `figure` that fits in `size`."""
    renderer.update_caches(figure.scene, task.check_cancelled)
    scale = min(size.width() / figure.size.width(), size.height() / figure.size.height())
    return render_figure_image(figure, renderer, scale)


def _create_size_field(name: str, minimum: int, value: float) -> NumberField:
    field = set_accessible_text(NumberField(minimum, 400, 0, 5), name, f"{name} of the figure")
    field.setSuffix(" mm")
    field.setValue(value)
    return field


class FigureDialog(FormDialog):
    """It starts with `scene` as the window shows it, less the selection and the changes' marks."""

    def __init__(
        self, parent: QWidget, tasks: TaskManager, scene: Scene, size: tuple[float, float]
    ) -> None:
        """`size` is the initial width and height in millimeters."""
        start, end = (format_time(time, 2) for time in (scene.start_seconds, scene.end_seconds))
        description = f"Draws the time in view, {start} to {end}, as PNG at 300 dpi, SVG or PDF."
        super().__init__(parent, "Export figure", description, "Export…")
        self._tasks, self._scene = tasks, replace(scene, selected_items=(), compared_result=None)
        self._renderer = SceneRenderer(scene.separation.recording.frame_count)
        self._is_preview_outdated = False
        self.preview = set_accessible_text(QLabel("Drawing…"), "Preview")
        self.preview.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.preview.setFixedSize(_PREVIEW_SIZE)
        self.lane_boxes = {
            lane: self._create_lane_box(lane)
            for lane in Lane
            if lane != Lane.ANNOTATIONS or scene.tiers
        }
        self.width_field = _create_size_field("Width", 80, size[0])
        self.height_field = _create_size_field(
            "Height", 30, fit_figure_height(Figure(scene, *size))
        )
        titles = {scheme: scheme.title for scheme in ColorScheme}
        self.scheme_box = ChoiceBox("Colours", "Greyscale suits print", titles, scene.scheme)
        options = QFormLayout(horizontalSpacing=14, verticalSpacing=8)
        options.addRow("Lanes", create_column(*self.lane_boxes.values()))
        for control in (self.width_field, self.height_field, self.scheme_box):
            options.addRow(control.accessibleName(), control)
        row = create_row(self.preview, options)
        row.setSpacing(16)
        self.form.addRow(row)
        self.finish_layout()
        for field in (self.width_field, self.height_field):
            field.valueChanged.connect(self._refresh_preview)
            field.rejected.connect(self.message_label.setText)
        self.scheme_box.currentIndexChanged.connect(self._refresh_preview)
        self.finished.connect(lambda: tasks.cancel(TaskKey.FIGURE))
        self._refresh_preview()

    def _create_lane_box(self, lane: Lane) -> QCheckBox:
        scene, mode = self._scene, Qt.TextElideMode.ElideMiddle
        title = get_lane_title(lane, scene.separation.talker_names)
        if lane == Lane.COCHLEAGRAM:
            title = scene.get_lane_name(lane)
        box = QCheckBox(
            escape_mnemonic(self.fontMetrics().elidedText(title, mode, _MAX_TITLE_PIXELS))
        )
        box.setAccessibleName(title)
        box.setChecked(lane in scene.lanes)
        box.toggled.connect(self._refresh_preview)
        return box

    @property
    def figure(self) -> Figure:
        """The figure that the controls describe."""
        lanes = frozenset(lane for lane, box in self.lane_boxes.items() if box.isChecked())
        scene = replace(self._scene, lanes=lanes, scheme=self.scheme_box.value)
        return Figure(scene, self.width_field.value(), self.height_field.value())

    def _refresh_preview(self) -> None:
        figure = self.figure
        geometry = compute_figure_geometry(figure)
        if not geometry.lane_rects:
            self.set_validation_error("Choose at least one lane.")
        elif any(
            r.bottom() > geometry.plot_rect.bottom() + 1 for r in geometry.lane_rects.values()
        ):
            self.set_validation_error("These lanes need more height.")
        else:
            self.set_validation_error("")
        # Only one worker at a time may use the renderer, so a change waits for the running one.
        self._is_preview_outdated = self._tasks.is_running(TaskKey.FIGURE)
        if not self._is_preview_outdated:
            size = _PREVIEW_SIZE * self.devicePixelRatioF()
            work = partial(_render_preview, figure, self._renderer, size)
            self._tasks.start(TaskKey.FIGURE, work, self._show_preview)

    def _show_preview(self, image: QImage) -> None:
        image.setDevicePixelRatio(self.devicePixelRatioF())
        self.preview.setPixmap(QPixmap.fromImage(image))
        if self._is_preview_outdated:
            self._refresh_preview()
