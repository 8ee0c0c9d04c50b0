import pytest

from robotmem.protocol import RequestError
from robotmem.store.files import set_aside, store_path
from robotmem.sync.rounds import sync_once
from tests.harness import Daemon, Person, texts, wait_until
from tests.store.filling import overwrite, pages_of

LINES = [f"Zqpebble number {n} went into the jar" for n in range(150)]


@pytest.fixture(scope="module")
def daemon():
    with Daemon(env={"ROBOTMEM_ACTIVE_PEOPLE": "1"}) as running:
        yield running


def put_away(daemon, person):
    """Has the daemon close the person's file, by talking to others."""
    path = store_path(daemon.data, person.id)
    wait_until(lambda: daemon.person() and not path.with_name(f"{path.name}-wal").exists())
    return path


def patiently(request):
    """The request that meets the damage fails, and others are told `busy` during a long repair."""

    def attempt():
        try:
            return request()
        except RequestError as error:
            assert error.code in ("storage", "busy"), error.message

    return wait_until(attempt)


@pytest.mark.parametrize("table", ["words_data", "vectors_rowids", "sqlite_autoindex_memories_1"])
def test_a_damaged_index_is_found_at_start_and_costs_nothing(own_daemon, table):
    noor = own_daemon.person()
    noor.says(*LINES, "I keep my trombone in the attic")
    noor.indexed()
    own_daemon.stop()
    path = store_path(own_daemon.data, noor.id)
    overwrite(path, pages_of(path, table)[0])
    own_daemon.start()
    wait_until(set_aside(path).exists)
    assert len(patiently(lambda: noor.memories("turn"))) == len(LINES) + 1
    assert "attic" in noor.asks("Where do I keep my trombone?").prompt


@pytest.mark.parametrize("part", ["header", "turns"])
def test_a_damaged_file_is_set_aside_refilled_from_the_hub_and_gone_with_a_purge(daemon, hub, part):
    bystander, account = daemon.person(), hub.account()
    bystander.says("Nothing happened to me")
    noor, link = Person(daemon, account.id), account.client()
    sync_once(daemon.client, link)
    mistake, *_ = noor.says("A zqmistake", *LINES)
    noor.forget(ids=[mistake])
    sync_once(daemon.client, link)
    path = put_away(daemon, noor.settled())
    overwrite(path, 1 if part == "header" else pages_of(path, "memories")[1])

    assert patiently(lambda: noor.list(kind="turn", limit=1000))
    assert str(set_aside(path)) in " ".join(noor.status().problems)
    assert (texts(bystander.memories("turn")), bystander.status().problems) == ("Nothing happened to me", [])

    sync_once(daemon.client, link)
    assert sorted(memory.text for memory in noor.memories("turn")) == sorted(LINES)
    assert noor.observe(turns=[{"id": mistake, "role": "user", "text": "A zqmistake"}]).skipped == 1
    assert set_aside(path).exists()
    noor.purge(scope="everything", confirm=True)
    assert daemon.files_holding("zqpebble") == []


def test_a_ruined_store_can_be_purged_before_anything_else_touches_it(daemon):
    noor = daemon.person()
    noor.says("My zqkeepsake")
    overwrite(put_away(daemon, noor.settled()), 1)
    noor.purge(scope="everything", confirm=True)
    assert daemon.files_holding("zqkeepsake") == []
    assert noor.consent(enabled=True).enabled
