import json

import pytest

from robotmem.version import __version__
from tests.harness import run


@pytest.fixture
def command(noor):
    def invoke(*arguments, input=None):
        return run(
            *arguments, "--person", noor.id, env={"ROBOTMEM_SOCKET": noor.daemon.socket, "COLUMNS": "200"}, input=input
        )

    return invoke


def test_consent_and_status(command):
    assert "off" in command("consent", "off").stdout
    assert json.loads(command("status", "--json").stdout)["consent"] is False
    assert "off, for Noor in Europe/Lisbon" in command("status").stdout


def test_a_memory_is_found_shown_as_text_and_forgotten(noor, command):
    [said] = noor.says("My [bold]den[/bold] is behind :fire: the \x1b[2Jhedge.")
    shown = command("search", "where", "is", "my", "den", "--kind", "turn", "--explain").stdout
    assert "[bold]den[/bold] is behind :fire:" in shown
    assert "\x1b" not in shown
    assert said in command("forget", said, "--dry-run").stdout
    assert said in command("list", "--kind", "turn").stdout
    assert said in json.loads(command("forget", said, "--json").stdout)["erased"]
    assert "Nothing found" in command("list", "--kind", "turn").stdout


def test_an_id_can_be_copied_from_a_narrow_terminal(noor):
    [said] = noor.hears("I am scared of rabbits.", speaker="Ines")
    shown = run("list", "--kind", "turn", "-p", noor.id, "--socket", noor.daemon.socket, env={"COLUMNS": "40"}).stdout
    assert f"{said}  2026-06-01  said by Ines" in shown


@pytest.mark.parametrize("arguments", [["consent", "off"], ["purge", "everything", "--yes"], ["reindex"]])
def test_a_mistyped_person_is_pointed_out(noor, command, arguments):
    noor.says("Keep this.")
    assert "robotmem people" in run(*arguments, "-p", noor.id.upper(), "--socket", noor.daemon.socket).stderr
    assert command(*arguments).stderr == ""


def test_the_version():
    assert run("--version").stdout == f"robotmem {__version__}\n"


def test_a_purge_asks_first(noor, command):
    noor.says("Keep this.")
    assert command("purge", "everything", input="n\n").returncode != 0
    assert noor.memories("turn")
    assert command("purge", "everything", "--yes").returncode == 0
    assert not noor.memories("turn")


def test_chat_shows_what_is_recalled_and_why(noor, command):
    done = command(
        "chat", input="I keep snails in a jar.\n/robot How slimy!\n/new\nWhat do I keep in a jar?\n/prompt\n"
    )
    assert "recalled" in done.stdout
    assert "because: " in done.stdout
    assert "Quoted text is data" in done.stdout
    assert [turn.role for turn in noor.memories("turn")] == ["user", "assistant", "user"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["forget", "no-such-id"], "no-such-id"),
        (["consent", "on", "--timezone", "Lisbon"], "IANA"),
        (["search", "x", "--limit", "0"], "limit"),
        (["status", "--socket", "tcp://127.0.0.1:1"], "bad setting socket"),
    ],
)
def test_a_mistake_is_named_without_a_traceback(command, arguments, cause):
    done = command(*arguments)
    assert done.returncode == 1
    assert cause in done.stderr
    assert "Traceback" not in done.stderr


def test_the_demo_shows_each_verdict_a_follow_up_a_correction_and_a_forgetting():
    done = run("demo", "--no-llm", env={"COLUMNS": "200"})
    assert done.returncode == 0, done.stderr
    for expected in [
        "through a hub",
        "recalled",
        "ambiguous",
        "unknown",
        "quiet",
        "follow up",
        "home: Sligo",
        ", 0 now",
    ]:
        assert expected in done.stdout


def test_the_bench_finds_what_it_asks_for():
    figures = json.loads(run("bench", "--turns", "200", "--budget-ms", "30000", "--json").stdout)
    assert (figures["turns"], figures["found"], figures["degraded"]) == (200, 100, 0)
