from os import environ
from uuid import uuid4

import pytest
import sqlalchemy as sql

from tests.hub.harness import Hub
from tests.hub.twilio_stand_in import AUTH_TOKEN, PUBLIC_URL


@pytest.fixture(scope="session")
def postgres():
    """A URL whose tables go in a schema of their own."""
    if not (named := environ.get("ROBOTMEM_TEST_POSTGRES")):
        pytest.skip("set ROBOTMEM_TEST_POSTGRES to a database's URL to run the hub's tests on PostgreSQL")
    url, schema = sql.make_url(named).set(drivername="postgresql+psycopg"), f"test_{uuid4().hex}"
    engine = sql.create_engine(url)
    with engine.begin() as db:
        db.execute(sql.schema.CreateSchema(schema))
    yield url.update_query_dict({"options": f"-csearch_path={schema}"}).render_as_string(hide_password=False)
    with engine.begin() as db:
        db.execute(sql.schema.DropSchema(schema, cascade=True))
    engine.dispose()


@pytest.fixture(scope="session", params=["sqlite", "postgres"])
def hub(request):
    """Two processes over one database: the backend writes through the first, and replicas read from the second."""
    database = request.getfixturevalue("postgres") if request.param == "postgres" else None
    flags = "--rate", "10000", "--public-url", PUBLIC_URL
    with Hub(*flags, database=database, processes=2, env={"TWILIO_AUTH_TOKEN": AUTH_TOKEN}) as running:
        yield running


@pytest.fixture
def account(hub):
    return hub.account()
