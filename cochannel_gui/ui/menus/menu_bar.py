"""Builds the menu bar."""

from PySide6.QtWidgets import QMenuBar

from cochannel_gui.ui.menus.annotate import populate_annotate_menu
from cochannel_gui.ui.menus.edit import populate_edit_menu
from cochannel_gui.ui.menus.file import populate_file_menu
from cochannel_gui.ui.menus.grouping import populate_grouping_menu
from cochannel_gui.ui.menus.learn import populate_learn_menu
from cochannel_gui.ui.menus.menu_context import MenuContext
from cochannel_gui.ui.menus.play import populate_play_menu
from cochannel_gui.ui.menus.select import populate_select_menu
from cochannel_gui.ui.menus.view import populate_view_menu
from cochannel_gui.ui.menus.window import populate_window_menu


def populate_menu_bar(menu_bar: QMenuBar, context: MenuContext) -> None:
    """Add every menu, and register its actions."""
    populate_file_menu(menu_bar.addMenu("&File"), context)
    populate_edit_menu(menu_bar.addMenu("&Edit"), context)
    populate_annotate_menu(menu_bar.addMenu("&Annotate"), context)
    populate_select_menu(menu_bar.addMenu("&Select"), context)
    populate_view_menu(menu_bar.addMenu("&View"), context)
    populate_play_menu(menu_bar.addMenu("&Play"), context)
    populate_grouping_menu(menu_bar.addMenu("&Grouping"), context)
    populate_window_menu(menu_bar.addMenu("&Window"), context)
    populate_learn_menu(menu_bar.addMenu("&Learn"), context)
    context.app.actions.refresh_states()
