from contextlib import closing

import pytest

from robotmem.store.database import Store
from robotmem.store.profile import set_consent
from tests.harness import ZONE, at


@pytest.fixture
def store(tmp_path):
    with closing(Store(tmp_path / "people" / "noor.db")) as opened:
        with opened.transaction() as db:
            set_consent(db, "noor", True, at().timestamp(), "Noor", ZONE)
        yield opened
