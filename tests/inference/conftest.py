import pytest

from robotmem.config import load_settings


@pytest.fixture(scope="session")
def settings():
    return load_settings()
