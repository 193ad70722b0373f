import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from tests.ui.driver import LEFT_BUTTON, NO_MODIFIER

pytestmark = pytest.mark.inspect


def test_table_sorts_and_shares_selection_with_timeline(example_window):
    driver, table = example_window, example_window.workspace.item_table
    header, energy_column = table.horizontalHeader(), 5
    for _ in range(2):
        point = QPoint(header.sectionViewportPosition(energy_column) + 12, 8)
        QTest.mouseClick(header.viewport(), LEFT_BUTTON, NO_MODIFIER, point)
        driver.wait_until_idle()
    point = table.visualRect(table.model().index(0, 1)).center()
    QTest.mouseClick(table.viewport(), LEFT_BUTTON, NO_MODIFIER, point)
    assert driver.selection.items == (driver.find_loud_stream(),)
    driver.click_item(driver.find_loud_stream(2))
    assert [index.row() for index in table.selectionModel().selectedRows()] == [2]


def test_numeric_columns_have_units_and_align_right(example_window):
    model = example_window.context.table_model
    for column in range(model.columnCount()):
        index = model.index(0, column)
        is_numeric = index.data()[-1:].isdigit() and not index.data()[0].isalpha()
        heading = model.headerData(column, Qt.Orientation.Horizontal)
        alignment = model.data(index, Qt.ItemDataRole.TextAlignmentRole)
        assert heading.endswith(")") == bool(alignment & Qt.AlignmentFlag.AlignRight) == is_numeric
