import json

import pytest

from robotmem import RequestError
from robotmem.protocol.archive import Import, TurnEntry
from tests.harness import at, run, texts
from tests.importers.reading import lines

CHAT = """\
17/05/2026, 16:05 - Noor: I hid the spare key under the gnome
17/05/2026, 16:06 - Pip: Noted
17/05/2026, 18:30 - Noor: ha
17/05/2026, 18:30 - Noor: ha
"""


@pytest.fixture
def imports(daemon, noor, tmp_path):
    def command(content, *flags, person=noor.id):
        path = tmp_path / "history"
        path.write_text(content)
        return run("import", path, "--person", person, "--socket", daemon.socket, *flags)

    return command


def counts(result):
    assert result.returncode == 0, result.stderr
    report = json.loads(result.stdout)
    return report["stored"], report["duplicates"], report["forgotten"]


def numbered(count, text="line"):
    return [
        {"id": f"t{n}", "role": "assistant", "text": f"{text} {n}", "at": at(0, n).isoformat()} for n in range(count)
    ]


def test_importing_again_adds_only_what_is_new_and_nothing_forgotten(imports, noor):
    assert imports(CHAT).stdout == "Read a WhatsApp chat: 4 stored, 0 already there.\n"
    (key,) = [turn for turn in noor.memories("turn") if "gnome" in turn.text]
    assert (key.at.isoformat(), key.channel, key.role) == ("2026-05-17T16:05:00+01:00", "text", "user")
    assert counts(imports(CHAT, "--json")) == (0, 4, 0)
    noor.forget(ids=[key.id])
    left = len(noor.memories("turn"))
    assert counts(imports(CHAT + "17/05/2026, 18:30 - Noor: ha\n", "--json")) == (1, left, 4 - left)
    assert "gnome" not in texts(noor.memories("turn") + noor.memories())


def test_a_forgotten_memory_of_a_list_stays_forgotten_and_an_edited_one_edited(imports, noor):
    file = json.dumps({"results": [{"id": "a", "memory": "Has a kite"}, {"id": "b", "memory": "Fears geese"}]})
    assert counts(imports(file, "--json")) == (2, 0, 0)
    ids = {memory.text: memory.id for memory in noor.memories()}
    noor.forget(ids=[ids["Fears geese"]])
    noor.edit(memory=ids["Has a kite"], text="Has two kites")
    assert counts(imports(file, "--json")) == (0, 1, 1)
    assert texts(noor.memories()) == "Has two kites"


def test_a_conflict_in_a_late_batch_stores_nothing(imports, noor):
    noor.observe(turns=[{"id": "t1100", "role": "user", "text": "Something else."}])
    result = imports(lines(*numbered(1200)))
    assert result.returncode == 1
    assert "line 1101: the turn 't1100' is already stored with other words" in result.stderr
    assert "Nothing was stored" in result.stderr
    assert texts(noor.memories("turn")) == "Something else."


def test_batches_keep_to_the_limits_of_a_request(imports):
    huge = [turn | {"id": f"h{n}"} for n, turn in enumerate(numbered(16, "🪁" * 31_000))]
    assert counts(imports(lines(*numbered(501), *huge), "--json", "--dry-run")) == (517, 0, 0)


def test_a_dry_run_stores_nothing(imports, noor):
    assert "4 to store" in imports(CHAT, "--dry-run").stdout
    assert not noor.memories("turn")


def test_an_ambiguous_date_stores_nothing_until_the_order_is_given(imports, noor):
    chat = CHAT.replace("17/05", "04/05")
    refused = imports(chat)
    assert (refused.returncode, noor.memories("turn")) == (1, [])
    assert "line 1: the date '04/05/2026' is ambiguous" in refused.stderr
    assert imports(chat, "--date-order", "mdy", "--timezone", "UTC").returncode == 0
    assert noor.memories("turn")[-1].at.isoformat() == "2026-04-05T17:05:00+01:00"


def test_importing_never_gives_consent(imports, daemon):
    result = imports(CHAT, person="a stranger")
    assert result.returncode == 1
    assert "robotmem consent" in result.stderr
    with pytest.raises(RequestError) as refusal:
        daemon.client.send(Import(person="a stranger", entries=[{"type": "profile", "consent": True}]))
    assert refusal.value.code == "no_consent"
    assert not daemon.client.status(person="a stranger").consent


def test_a_batch_with_a_conflict_is_refused_whole(daemon, noor):
    entries = [TurnEntry(type="turn", id="same", role="user", text=text) for text in ("One.", "Another.")]
    with pytest.raises(RequestError) as refusal:
        daemon.client.send(Import(person=noor.id, entries=entries))
    assert (refusal.value.code, noor.memories("turn")) == ("conflict", [])
