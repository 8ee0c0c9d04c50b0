"""Writes this release's folder under `releases/`: `python -m tests.compatibility.record`. Run it once per release."""

import gzip
import json
from pathlib import Path

from robotmem.store import backup
from robotmem.store.files import store_path
from robotmem.version import __version__
from tests.compatibility.surface import surface
from tests.daemon.wire import connected, exchange
from tests.harness import Daemon, at

RELEASES = Path(__file__).with_name("releases")
PERSON = "noor"
LATER = at(20).isoformat()


def live(noor):
    """Leaves one of everything that a store can hold."""

    def say(id, text, role="user", channel="robot", **fields):
        noor.observe(turns=[{"id": id, "role": role, "text": text, **noor.moment(channel), **fields}])

    def learned_from(turn):
        return next(memory.id for memory in noor.settled().memories("semantic") if memory.sources == [turn])

    say("sealed", "I like turnips.")
    noor.settled().purge(scope="memories", confirm=True)
    say("home", "I live in Faro.")
    say("pet", "My rabbit is called Biscotti.", confidence=0.9)
    say("reply", "What a fine name for a rabbit!", role="assistant", speaker="Pip")
    say("sport", "I love badminton.")
    say("private", "I am saving up for a telescope.")
    say("forgotten", "The spare key is under the flowerpot.")
    noor.on(3)
    say("trip", "We went to the tile museum yesterday, olá! 🐇", channel="text")
    say("revised", "I keep my trombone in the addict.", channel="phone")
    say("revised", "I keep my trombone in the attic.", channel="phone", revision=1)
    noor.on(9)
    say("moved", "I live in Braga now.")
    noor.remember(text="Is allergic to kiwis", key="allergy", at=noor.now)
    noor.remember(text="Speak slowly", kind="self", at=noor.now)
    noor.edit(memory=learned_from("sport"), text="Noor loves table tennis.")
    noor.edit(memory="private", private=True)
    noor.forget(ids=["forgotten"])
    noor.settled()


def requests():
    turn = {"id": "new", "role": "user", "text": "I baked a lemon cake.", "at": LATER}
    ask = {"op": "context", "at": LATER, "budget_ms": 60_000}
    return [
        {"op": "status", "id": "first", "v": 1},
        *({"op": "list", "kind": kind, "at": LATER} for kind in ("turn", "semantic", "episodic", "self")),
        {"op": "list", "status": "superseded", "at": LATER},
        {"op": "search", "query": "a brass instrument", "limit": 3, "at": LATER},
        {"op": "prefetch", "text": "What is my rabbit", "at": LATER},
        ask | {"text": "What is my rabbit called?", "id": 7},
        ask | {"text": "Hello", "person": None},
        {"op": "graph"},
        {"op": "observe", "turns": [turn, turn, turn | {"id": "forgotten"}]},
        {"op": "observe", "turns": [turn | {"text": "Other words."}]},
        {"op": "remember", "text": "Is allergic to kiwis", "key": "allergy"},
        {"op": "edit", "memory": "new", "private": True},
        {"op": "forget", "ids": ["new"]},
        {"op": "forget", "ids": ["never said"]},
        {"op": "end_conversation", "conversation": "robot/9"},
        {"op": "reindex"},
        {"op": "consolidate", "at": LATER},
        {"op": "list", "limit": 0},
        {"op": "consent", "enabled": False},
        {"op": "observe", "turns": [turn]},
        {"op": "purge", "scope": "everything", "confirm": True},
        {"op": "list", "kind": "turn"},
    ]


def main():
    folder = RELEASES / __version__
    folder.mkdir(parents=True)  # what a release has promised is never written again
    with Daemon() as daemon, connected(daemon) as socket:
        live(daemon.person("Noor", PERSON))
        backup.copy(store_path(daemon.data, PERSON), copy := daemon.home / "copy.db")
        (folder / "store.db.gz").write_bytes(gzip.compress(copy.read_bytes(), mtime=0))
        sent = [{"person": PERSON} | request for request in requests()]
        lines = [json.dumps({"request": request, "reply": exchange(socket, request)}) for request in sent]
    (folder / "exchange.jsonl").write_text("".join(f"{line}\n" for line in lines))
    (folder / "surface.txt").write_text("".join(f"{line}\n" for line in sorted(surface())))


if __name__ == "__main__":
    main()
