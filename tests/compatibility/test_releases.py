"""What any release has shipped keeps working. Additions, and better rankings and wordings, break nothing here."""

import gzip
import json

import pytest

from robotmem.protocol.care import Check
from robotmem.store.files import store_path
from robotmem.version import __version__
from tests.compatibility.record import LATER, PERSON, RELEASES
from tests.compatibility.surface import surface
from tests.daemon.wire import connected, exchange
from tests.harness import Daemon, Person, texts

# These must be there and of the same type, with whatever value.
FREE = set("version score elapsed_ms prompt message since confidence importance category pending nodes edges".split())
FREE_BY_OP = {"context": {"core_facts"}, "purge": {"erased"}, "forget": {"erased"}}

every_release = pytest.mark.parametrize("release", sorted(RELEASES.iterdir()), ids=lambda folder: folder.name)


def opened(release):
    daemon = Daemon()
    path = store_path(daemon.data, PERSON)
    path.parent.mkdir(parents=True)
    path.write_bytes(gzip.decompress((release / "store.db.gz").read_bytes()))
    return daemon


def assert_keeps(old, new, free):
    assert type(new) is type(old), (old, new)
    if isinstance(old, dict):
        for name, value in old.items():
            assert name in new
            if name not in free:
                assert_keeps(value, new[name], free)
            else:
                assert value is None or type(new[name]) is type(value), name
    else:
        assert new == old


def assert_still_holds(old, memories):
    """A source stays as it was. What was learned may be learned better, but from the same turns."""
    if old["origin"] == "learned":
        assert any(set(old["sources"]) & set(memory["sources"]) for memory in memories), old
    else:
        assert_keeps(old, {memory["id"]: memory for memory in memories}.get(old["id"]), FREE)


def test_this_release_is_recorded():
    assert (RELEASES / __version__).is_dir(), "run: python -m tests.compatibility.record"


@every_release
def test_its_store_opens_whole(release):
    with opened(release) as daemon:
        noor = Person(daemon, PERSON)
        noor.consolidate(at=LATER)
        assert [(store.condition, store.set_aside) for store in daemon.client.send(Check()).stores] == [
            ("sound", False)
        ]
        noor.on(20)
        assert {memory.origin for memory in noor.memories()} == {"learned", "explicit", "edited"}
        assert "turnips" not in texts(noor.memories())
        assert "badminton" not in texts(noor.memories("semantic"))
        assert "telescope" in texts(noor.search(query="telescope").memories)
        assert "telescope" not in texts(noor.search(query="telescope", others_present=True).memories)
        noor.forget(ids=["pet"])
        assert daemon.files_holding("Biscotti") == []


@every_release
def test_its_exchange_is_still_answered(release):
    with opened(release) as daemon, connected(daemon) as socket:
        Person(daemon, PERSON).consolidate(at=LATER)
        for line in (release / "exchange.jsonl").read_text().splitlines():
            request, old = json.loads(line).values()
            new, op = exchange(socket, request), request["op"]
            counts = set(old) - {"ok"} if op == "consolidate" else set()
            assert_keeps(old, new, FREE | FREE_BY_OP.get(op, set()) | counts | {"memories"})
            if op == "list":
                for memory in old.get("memories", []):
                    assert_still_holds(memory, new["memories"])
            elif old.get("memories"):
                best = old["memories"][0]
                assert any(set(best["sources"]) & set(memory["sources"]) for memory in new["memories"]), request
                assert best.keys() <= new["memories"][0].keys()


@every_release
def test_nothing_that_it_named_is_gone_or_newly_required(release):
    then, now = set((release / "surface.txt").read_text().splitlines()), surface()
    assert {line for line in then - now if not line.endswith("(required)")} == set()
    for line in now - then:
        if line.endswith("(required)"):
            parent = line.rsplit(" ", 2)[0]
            assert not any(old.startswith(f"{parent} ") for old in then), line
