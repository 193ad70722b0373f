import pytest

from cochannel_gui import separate


@pytest.fixture(scope="session")
def result(example_sources):
    """The `Result` that corresponds to the fixture `separation`."""
    return separate(sum(example_sources["easy"]), 16000)


@pytest.fixture(scope="session")
def conversation_result(conversation):
    """The `Result` that corresponds to the fixture `conversation`."""
    return separate(sum(conversation.ground_truth.sources), 16000)
