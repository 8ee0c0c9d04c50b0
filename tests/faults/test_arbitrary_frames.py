"""Whatever arrives, the reply is an answer or a refusal that blames the request."""

import json
from datetime import datetime
from os import environ
from typing import Any

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from robotmem.protocol import OPERATIONS
from tests.daemon.wire import connected, exchange
from tests.harness import Daemon

EXAMPLES = int(environ.get("FRAMES_PER_TEST", 40))
seeded = settings(
    max_examples=EXAMPLES, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)

AWKWARD = ["", " ", "\0", "'", '"', "%", "*", "m:", "t1", "t2", "1/2", "UTC", "../x", "\u202e", "İß", "9" * 40]
TALK = ["I love my cat Miso", "forget that", "What did I say on 30 February?", "in 99999 years", "yesterday", "Do you?"]
strings = st.text(max_size=20) | st.lists(st.sampled_from(AWKWARD + TALK), min_size=1, max_size=3).map(" ".join)
anything = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | strings,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(strings, inner, max_size=3),
    max_leaves=6,
)
EDGES = ["1900-01-01T00:00:00", "2999-12-31T23:59:59", "1969-12-31T23:59:59.999999", "2026-03-29T01:30:00"]
moments = st.builds(
    str.__add__,
    st.sampled_from(EDGES) | st.datetimes(datetime(1850, 1, 1), datetime(3050, 1, 1)).map(datetime.isoformat),
    st.sampled_from(["", "Z", "+23:59", "-23:59"]),
)


def fitting(schema: dict[str, Any], definitions):
    """Values of roughly the right shape, so that most get past validation and reach the handlers."""
    if "$ref" in schema:
        return fitting(definitions[schema["$ref"].rpartition("/")[2]], definitions)
    if options := schema.get("anyOf") or schema.get("oneOf"):
        return st.one_of([fitting(option, definitions) for option in options])
    if "enum" in schema or "const" in schema:
        return st.sampled_from(schema.get("enum") or [schema["const"]])
    match schema.get("type"):
        case "object":
            fields = {name: fitting(field, definitions) for name, field in schema.get("properties", {}).items()}
            required = {name: fields.pop(name) for name in schema.get("required", [])}
            return st.fixed_dictionaries(required, optional=fields)
        case "array":
            return st.lists(fitting(schema.get("items", {}), definitions), max_size=3)
        case "string":
            return moments if schema.get("format") == "date-time" else st.sampled_from(["t1", "t2"]) | strings
        case "integer":
            return st.integers(0, 9) | st.sampled_from([-1, 2**31 - 1, 2**53 - 1, 2**63, 10**30])
        case "number":
            return st.floats(0, 1) | st.sampled_from([1e-300, 500.0, 1e300])
        case "boolean":
            return st.booleans()
    return st.none()


@pytest.fixture(scope="module")
def daemon():
    with Daemon() as running:
        yield running
        assert ".failed" not in running.log.read_text()


@pytest.fixture
def socket(daemon):
    with connected(daemon) as opened:
        yield opened
        assert exchange(opened, {"op": "status"})["ok"]


def assert_clear(reply, daemon):
    if not reply["ok"]:
        assert reply["error"]["code"] not in ("internal", "storage"), daemon.log.read_text()[-600:]
        assert reply["error"]["message"]


@settings(seeded, max_examples=5 * EXAMPLES)
@given(st.lists(st.binary() | anything.map(json.dumps).map(str.encode), min_size=1, max_size=12))
def test_arbitrary_frames(daemon, socket, frames):
    socket.send_multipart(frames)
    assert json.loads(socket.recv_multipart()[-1])["error"]["code"] == "bad_request"


@pytest.mark.parametrize("op", sorted(OPERATIONS))
@seeded
@given(data=st.data())
def test_arbitrary_fields(daemon, socket, op, data):
    schema = OPERATIONS[op].model_json_schema()
    request = data.draw(fitting(schema, schema.get("$defs", {})))
    if "person" in schema["properties"]:
        person = daemon.person(id=op)
        person.observe(turns=[{"id": "t1", "role": "user", "text": TALK[0]}])
        request["person"] = person.id
    assert_clear(exchange(socket, request | {"op": op}), daemon)
    spoiled = {data.draw(st.sampled_from(list(schema["properties"]))): data.draw(anything)}
    assert_clear(exchange(socket, request | spoiled | {"op": op}), daemon)
