"""The banner that shows a window's warnings and errors."""

from cochannel_gui.ui.models.notice_list import NoticeList
from cochannel_gui.ui.widgets.notifications import Banner


def create_notice_banner(notices: NoticeList) -> Banner:
    """Create a banner that follows `notices`. Closing it clears them."""
    banner = Banner()
    banner.close_button.clicked.connect(notices.clear)
    notices.changed.connect(lambda: banner.show_messages(notices.texts))
    return banner
