"""Creates the window's controllers."""

from PySide6.QtWidgets import QWidget

from cochannel_gui.ui.context import AppContext
from cochannel_gui.ui.controllers.analysis_controller import AnalysisController
from cochannel_gui.ui.controllers.annotation_controller import AnnotationController
from cochannel_gui.ui.controllers.autosave import Autosave
from cochannel_gui.ui.controllers.comparison_controller import ComparisonController
from cochannel_gui.ui.controllers.edit_controller import EditController
from cochannel_gui.ui.controllers.export_controller import ExportController
from cochannel_gui.ui.controllers.import_controller import ImportController
from cochannel_gui.ui.controllers.navigation_controller import NavigationController
from cochannel_gui.ui.controllers.project_controller import ProjectController
from cochannel_gui.ui.controllers.save_controller import SaveController
from cochannel_gui.ui.timeline.widget import Timeline


class Controllers:
    """One of each controller. `window` is only the parent of their dialogs."""

    def __init__(self, context: AppContext, window: QWidget, timeline: Timeline) -> None:
        self.analysis = AnalysisController(context)
        self.autosave = Autosave(context)
        self.save = SaveController(context, window)
        self.project = ProjectController(context, window, self.analysis, self.save, self.autosave)
        self.imports = ImportController(context, window)
        self.comparison = ComparisonController(context, window)
        self.exports = ExportController(context, window)
        self.edit = EditController(context, window)
        self.annotations = AnnotationController(context, window, timeline)
        self.navigation = NavigationController(context, timeline)
