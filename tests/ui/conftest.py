import pytest

from tests.ui.player import open_player


@pytest.fixture(scope="session")
def shared_player():
    with open_player() as player:
        yield player


@pytest.fixture
def player(shared_player):
    """The real window, empty and at its usual size."""
    shared_player.reset()
    shared_player.paints = False
    yield shared_player
    shared_player.reset()
