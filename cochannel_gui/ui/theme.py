"""The light and dark themes, and the large font of presentation mode."""

from functools import cache

from PySide6.QtGui import QColor, QFont, QPalette
from PySide6.QtWidgets import QApplication, QToolTip

from cochannel_gui.palette import BACKGROUND_COLORS, TEXT_COLORS
from cochannel_gui.ui.widgets.icons import set_icon_colors

_Role = QPalette.ColorRole
# Each pair is the light theme's color and the dark theme's.
_ROLE_COLORS = {
    _Role.Window: ("#F1F2F4", "#25282D"),
    _Role.Base: BACKGROUND_COLORS,
    _Role.AlternateBase: ("#F6F7F9", "#1D2024"),
    _Role.Text: TEXT_COLORS,
    _Role.WindowText: TEXT_COLORS,
    _Role.ButtonText: TEXT_COLORS,
    _Role.Highlight: ("#475160", "#9FAABA"),  # neutral, since each hue has a meaning
    _Role.Accent: ("#475160", "#AEB7C4"),
    _Role.HighlightedText: ("#FFFFFF", "#101215"),
    _Role.PlaceholderText: ("#6A7078", "#9AA0A8"),
    _Role.Midlight: ("#E2E4E8", "#363A41"),  # under the pointer
    _Role.Mid: ("#C9CDD3", "#484D56"),  # borders and separators
    _Role.Link: ("#2B3442", "#C9D1DC"),
    _Role.LinkVisited: ("#2B3442", "#C9D1DC"),
    _Role.ToolTipBase: ("#FFFFFF", "#363A41"),
    _Role.ToolTipText: TEXT_COLORS,
}
_BUTTON_COLORS = ("#F7F8FA", "#363A41")
_DISABLED_TEXT_COLORS = ("#9AA0A8", "#737982")
_PRESENTATION_FONT_SCALE = 1.4


@cache
def _get_default_font() -> QFont:
    QApplication.setStyle("Fusion")
    return QApplication.font()


def _reapply_style_sheets() -> None:
    """A style sheet reads the application's palette and font only as it is set."""
    for widget in QApplication.allWidgets():
        if style_sheet := widget.styleSheet():
            widget.setStyleSheet(style_sheet)


def apply_theme(is_dark: bool, is_presenting: bool) -> None:
    """Set the application's palette and font."""
    font = QFont(_get_default_font())
    font.setPointSizeF(font.pointSizeF() * (_PRESENTATION_FONT_SCALE if is_presenting else 1))
    palette = QPalette(QColor(_BUTTON_COLORS[is_dark]), QColor(_ROLE_COLORS[_Role.Window][is_dark]))
    for role, colors in _ROLE_COLORS.items():
        palette.setColor(role, QColor(colors[is_dark]))
    for role in (_Role.Text, _Role.WindowText, _Role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, role, QColor(_DISABLED_TEXT_COLORS[is_dark]))
    set_icon_colors(palette.text().color(), QColor(_DISABLED_TEXT_COLORS[is_dark]))
    if (palette, font) != (QApplication.palette(), QApplication.font()):
        QApplication.setPalette(palette)
        QApplication.setFont(font)
        QToolTip.setPalette(palette)
        QToolTip.setFont(font)
        _reapply_style_sheets()
