import pytest

from tests.hub.harness import Hub


@pytest.fixture(scope="session")
def hub():
    with Hub("--rate", "10000") as running:
        yield running
