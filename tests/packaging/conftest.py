import pytest


@pytest.fixture(scope="session")
def checkout(pytestconfig):
    return pytestconfig.rootpath
