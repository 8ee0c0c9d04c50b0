import pytest

from tests.harness import Daemon
from tests.hub.harness import Hub
from tests.sync.harness import Replica, sync


@pytest.fixture(scope="session")
def hub():
    with Hub("--rate", "10000") as running:
        yield running


@pytest.fixture(scope="session")
def robots():
    """Not the shared daemon, because these are killed and restored."""
    with Daemon() as first, Daemon() as second, Daemon() as third:
        yield first, second, third


@pytest.fixture
def account(hub):
    return hub.account()


@pytest.fixture
def home(robots, account):
    sync(replica := Replica(robots[0], account))
    return replica


@pytest.fixture
def away(robots, account):
    sync(replica := Replica(robots[1], account))
    return replica


@pytest.fixture
def newcomer(robots, account):
    """A robot that has never synced."""
    return Replica(robots[2], account)
