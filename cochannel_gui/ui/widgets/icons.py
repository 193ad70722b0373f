"""Icons from the Material Design set, which follow the theme."""

from PySide6.QtGui import QColor, QIcon

# An icon keeps the color objects that it was created with, so a theme changes these in place.
_color, _disabled_color = QColor(), QColor()


def set_icon_colors(color: QColor, disabled_color: QColor) -> None:
    """Recolor all icons, including those that exist already."""
    _color.setRgba(color.rgba())
    _disabled_color.setRgba(disabled_color.rgba())


def get_icon(name: str, color: str = "") -> QIcon:
    """Return the icon `name` of qtawesome's "mdi6" font, by default in the theme's color."""
    import qtawesome  # it takes 0.2 s to load, so nothing before the first paint may call this

    return qtawesome.icon(f"mdi6.{name}", color=color or _color, color_disabled=_disabled_color)
