"""The About box."""

from PySide6.QtWidgets import QWidget

from cochannel_gui import __version__
from cochannel_gui.ui.dialogs.questions import Button, create_message_box

_ABOUT_HTML = f"""<p><b style="font-size: x-large">cochannel-gui</b><br>Version {__version__}</p>
<p>Separates two talkers on one channel by Hu &amp; Wang's unsupervised sequential grouping
(2011).</p>
<p><b>Licence</b><br>Free software under the GNU General Public License, version 3 or later, with
no warranty.</p>
<p><b>Data</b><br>The models were trained on LibriSpeech (Panayotov, Chen, Povey and Khudanpur),
LibriTTS-R (Koizumi et al.) and speechocean762 (Zhang et al.), all CC BY 4.0, and on AudioMNIST
(Becker et al.; MIT licence). The examples are synthetic, made with Piper.</p>
<p><b>Libraries</b><br>Qt, pyqtgraph, QtAwesome with Material Design Icons, Matplotlib, NumPy,
SciPy, DEAP, ONNX Runtime, FFmpeg, libsndfile, soxr and PortAudio.</p>"""


def show_about(parent: QWidget) -> None:
    """Show the version, the license and the credits."""
    box = create_message_box(parent, {Button.Close: "Close"})
    box.setWindowTitle("About cochannel-gui")
    box.setIconPixmap(parent.windowIcon().pixmap(64))
    box.setText(_ABOUT_HTML)
    box.open()
