"""Whatever a file holds, reading it gives entries that the daemon accepts, or an error that says where and why."""

import csv
import io
import json
import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from robotmem.importers.loading import load
from robotmem.importers.rows import BadFile
from tests.importers.reading import history, lines
from tests.importers.test_export import HEADER
from tests.importers.test_json import MEM0, OPENAI
from tests.importers.test_tables import SAVED_AS
from tests.importers.test_whatsapp import ANDROID, IOS

SEEDED = settings(
    derandomize=True, max_examples=300, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)

EXPORT = lines(
    HEADER,
    {"type": "profile", "name": "Noor", "timezone": "Europe/Lisbon"},
    {"type": "mark", "id": "a", "private": True, "revision": 1},
    {"type": "turn", "id": "a", "role": "user", "text": "hi", "at": "2026-04-17T16:05:00Z", "sealed": True},
    {"type": "memory", "id": "m:1", "origin": "edited", "kind": "self", "text": "hi", "sources": ["a"]},
    {"type": "end"},
)
SAMPLES = [ANDROID, IOS, EXPORT, json.dumps(OPENAI), json.dumps({"results": MEM0}, indent=1), *SAVED_AS.values()]
NAMES = "id speaker content at date time channel conversation confidence used revision user_id agent_id memory"
NAMES += " memoryType status expiration_date messages type refusal"

date_pieces = "0 1 04 13 17 31 99 1900 2026 9999 / . - : , T Z + pm Apr GMT Mon h e nan inf ٣ ²"
stamps = st.lists(st.sampled_from([*date_pieces.split(), " "]), max_size=14).map("".join)
words = (
    st.sampled_from(["user", "assistant", "Noor", "text", "2026-04-17", "\ud800", "\0"]) | stamps | st.text(max_size=8)
)
names = st.sampled_from(NAMES.split())
values = st.recursive(
    words | st.none() | st.booleans() | st.integers() | st.floats(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(names, inner, max_size=3),
    max_leaves=5,
)
bases = st.sampled_from([{"role": "user", "text": "hi"}, {"memory": "Has a kite"}, {}])
objects = st.builds(lambda base, more: base | more, bases, st.dictionaries(names, values, max_size=3))


@st.composite
def damaged_samples(draw):
    content = draw(st.sampled_from(SAMPLES)).encode()
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(content)))
        patch = draw(st.binary(max_size=3) | st.text('{}[]",;:\n\r\\0 9', max_size=3).map(str.encode))
        content = content[:start] + patch + content[start + draw(st.integers(0, 12)) :]
    return content


@st.composite
def tables(draw):
    header = ["role", "text", *draw(st.lists(names, max_size=3))]
    rows = draw(st.lists(st.lists(words, min_size=len(header) - 1, max_size=len(header) - 1), max_size=3))
    file = io.StringIO()
    csv.writer(file, delimiter=draw(st.sampled_from(",;\t"))).writerows([header, *(["user", *row] for row in rows)])
    return file.getvalue().encode(errors="replace")


FILES = {
    "bytes": st.binary() | st.text(),
    "damaged": damaged_samples(),
    "json": st.lists(objects, max_size=3).map(lambda items: lines(*items)),
    "tables": tables(),
    "dates": stamps.map(lambda stamp: lines({"role": "user", "text": "hi", "at": stamp})),
}


@pytest.mark.parametrize("kind", FILES)
@SEEDED
@given(data=st.data())
def test_any_file_gives_entries_or_a_clear_error(daemon, noor, kind, data):
    content, order = data.draw(FILES[kind]), data.draw(st.sampled_from([None, "dmy", "mdy", "ymd"]))
    try:
        found = history(content, date_order=order, ignore_ids=True)
        load(daemon.client, noor.id, found, dry_run=False, advance=lambda step, count: None)
    except BadFile as error:
        assert re.match(r"line \d+(, column \d+)?: \S|the file is empty", str(error))
        assert str(error).isprintable()
        assert len(str(error)) < 1000
