import json
import stat

import pytest

from robotmem import RequestError
from robotmem.importers.archive import export_person
from tests.harness import run, texts
from tests.importers.reading import entries, fault, lines

HEADER = {"format": "robotmem-export", "version": 1, "person": "noor"}


def exported(person):
    return [json.loads(line) for line in b"".join(export_person(person.daemon.client, person.id)).splitlines()]


def sources(person):
    return [entry for entry in exported(person)[2:] if entry.get("origin") != "learned"]


def restore(person, path):
    result = run("import", path, "--person", person.id, "--socket", person.daemon.socket, "--json")
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def export(person, *arguments):
    return run("export", *arguments, "--person", person.id, "--socket", person.daemon.socket)


@pytest.fixture
def lived(noor):
    """Someone to whom everything has happened."""
    noor.says("I collect bottle caps.")
    noor.purge(scope="memories", confirm=True)
    (secret,) = noor.on(1).says("The tin is behind the boiler.", channel="phone", confidence=0.8, speaker="Noor")
    noor.edit(memory=secret, private=True)
    noor.forget(ids=noor.on(2).says("I broke the vase."))
    noor.on(3).hears("Olá!\u2028Two\nlines.")
    kept = noor.remember(text="Call me Captain.", kind="self", at=noor.now).memory
    noor.edit(memory=kept.id, text="Call me Admiral.")
    noor.on(4).says("I love mangoes.")
    noor.on(5).says("I live in Porto.")
    (fact,) = [memory for memory in noor.settled().memories("semantic") if "mango" in memory.text]
    noor.edit(memory=fact.id, text="Noor loves ripe mangoes.")
    return noor.settled()


def test_an_export_restores_to_the_same_memory(daemon, lived, tmp_path):
    file = tmp_path / "noor.jsonl"
    assert export(lived, file).returncode == 0
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    kinds = {entry.get("origin", entry["type"]) for entry in exported(lived)[1:]}
    assert kinds == {"profile", "forgotten", "mark", "turn", "explicit", "edited", "learned", "end"}

    copy = daemon.person(name=None)
    restore(copy, file)
    copy.on(5).settled()
    assert copy.status().name == "Noor"
    assert sources(copy) == sources(lived)
    assert {memory.text for memory in copy.memories()} == {memory.text for memory in lived.memories()}
    assert "bottle caps" not in texts(copy.memories())
    assert "boiler" not in texts(copy.search(query="tin boiler", others_present=True).memories)
    assert restore(copy, file)["stored"] == 0


def test_an_old_export_undoes_no_later_choice(lived, tmp_path):
    file = tmp_path / "noor.jsonl"
    export(lived, file)
    by_text = {memory.text: memory.id for memory in lived.memories() + lived.memories("turn")}
    lived.forget(ids=[by_text["I live in Porto."], by_text["Noor loves ripe mangoes."]])
    lived.edit(memory=by_text["Call me Admiral."], text="Call me Noor.")
    lived.edit(memory=by_text["The tin is behind the boiler."], private=False)
    before = sources(lived.settled())
    assert restore(lived, file)["stored"] == 0
    assert sources(lived.settled()) == before


def test_an_edit_replaces_what_was_learned_from_the_same_turn(daemon, lived, tmp_path):
    file = tmp_path / "noor.jsonl"
    export(lived, file)
    (turn,) = [turn for turn in lived.memories("turn") if "mangoes" in turn.text]
    copy = daemon.person()
    copy.observe(turns=[turn.model_dump(include={"id", "role", "text", "at", "conversation"})])
    assert "mango" in texts(copy.on(5).settled().memories("semantic"))
    restore(copy, file)
    facts = [memory.text for memory in copy.settled().memories("semantic") if "mango" in memory.text]
    assert facts == ["Noor loves ripe mangoes."]


def test_importing_erases_nothing(noor, tmp_path):
    (id,) = noor.says("Still here.")
    file = tmp_path / "other.jsonl"
    file.write_text(lines(HEADER, {"type": "forgotten", "id": id}, {"type": "end"}))
    assert restore(noor, file)["skipped"] == {"forgotten in the file but still kept here": 1}
    assert texts(noor.memories("turn")) == "Still here."


def test_pages_cover_everything_once_even_with_memory_off(noor):
    ids = [id for _ in range(2) for id in noor.hears(*(f"Line {n}." for n in range(300)))]
    noor.consent(enabled=False)
    assert [entry["id"] for entry in exported(noor) if entry.get("type") == "turn"] == ids
    assert [turn.id for turn in entries(export(noor).stdout)[1:]] == ids


def test_nothing_is_overwritten_unasked(noor, tmp_path):
    file = tmp_path / "chat.txt"
    file.write_text("precious")
    assert "--force" in export(noor, file).stderr
    assert file.read_text() == "precious"
    assert export(noor, file, "--force").returncode == 0
    assert "cannot write" in export(noor, tmp_path / "no folder" / "file").stderr
    assert list(tmp_path.iterdir()) == [file]


def test_an_unknown_person_is_refused_before_the_first_byte(daemon):
    with pytest.raises(RequestError, match="nothing is kept"):
        export_person(daemon.client, "nobody at all")


@pytest.mark.parametrize(
    ("file", "message"),
    [
        (lines(HEADER, {"type": "profile"}), "line 2: the export stops here"),
        (lines(HEADER | {"version": 2}, {"type": "end"}), "line 1: the export has version '2'"),
        (lines(HEADER, {"type": "turn", "id": "a"}, {"type": "end"}), "line 2: turn.role: Field required"),
        (lines(HEADER, {"type": "end"}) * 2, "line 3: more follows the end"),
    ],
    ids=["cut short", "newer", "damaged", "joined"],
)
def test_a_damaged_export_is_refused(file, message):
    assert fault(file).startswith(message)


def test_a_newer_wording_from_an_export_leaves_no_old_words(daemon, tmp_path):
    first, second, file = daemon.person(), daemon.person(), tmp_path / "noor.jsonl"
    kept = first.remember(text="Noor lives in Ystradgynlais.").memory
    export(first, file)
    restore(second, file)
    second.settled()
    first.edit(memory=kept.id, text="Somewhere by the sea.")
    export(first, file, "--force")
    restore(second, file)
    assert daemon.files_holding("Ystradgynlais") == []
