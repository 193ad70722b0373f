"""What the menus need from the rest of the window."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from cochannel_gui.ui.context import AppContext
from cochannel_gui.ui.controllers.controller_set import Controllers
from cochannel_gui.ui.timeline.widget import Timeline
from cochannel_gui.ui.widgets.action_registry import Command

if TYPE_CHECKING:  # it is imported after the first paint
    from cochannel_gui.ui.workspace import Workspace


@dataclass(frozen=True, kw_only=True)
class MenuContext:
    """The models, the controllers, and the commands that rearrange the window itself."""

    app: AppContext
    controllers: Controllers
    timeline: Timeline
    window: QWidget  # the parent of dialogs
    has_workspace: Callable[[], bool]
    get_workspace: Callable[[], Workspace]  # only if `has_workspace`
    separate_directory: Command
    evaluate_dataset: Command
    set_appearance: Callable[[bool, bool], None]  # is_dark, is_presenting
    start_tour: Command
    open_laboratory: Command
