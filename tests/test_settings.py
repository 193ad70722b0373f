import pytest

from cochannel_gui import CochannelError
from cochannel_gui.settings import Settings


@pytest.mark.parametrize(
    "keywords",
    [{"lam": 1.1}, {"lam": float("nan")}, {"a": 0.3}, {"b": -1}, {"seed": 0.5}, {"features": "x"}],
)
def test_settings_rejects_invalid_value(keywords):
    with pytest.raises(CochannelError, match="must be"):
        Settings(**keywords)
