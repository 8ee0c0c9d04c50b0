import pytest

from tests.harness import Daemon


@pytest.fixture(scope="session")
def daemon():
    """Shared by all tests that leave it running. It has no LLM."""
    with Daemon() as running:
        yield running


@pytest.fixture(scope="session")
def llm_daemon():
    pytest.importorskip("llama_cpp")
    with Daemon(llm=True) as running:
        status = running.client.status()
        assert status.llm == "ready", status.problems
        yield running


@pytest.fixture
def own_daemon():
    """For tests that stop the daemon or search its files."""
    with Daemon() as running:
        yield running


@pytest.fixture
def noor(daemon):
    return daemon.person("Noor")
