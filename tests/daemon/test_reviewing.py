"""list, edit, forget, purge and reindex."""

import pytest

from tests.daemon.wire import refused
from tests.harness import at, texts


def test_pages_neither_repeat_nor_hide_a_memory_while_others_come_and_go(noor):
    ids = noor.says(*(f"Line {n}" for n in range(10)), at=at(1))
    page = noor.list(kind="turn", limit=4)
    seen = [memory.id for memory in page.memories]
    noor.on(2).says("Newer than all")
    noor.forget(ids=[seen[-1]])
    while page.next:
        page = noor.list(kind="turn", limit=3, cursor=page.next)
        seen += [memory.id for memory in page.memories]
    assert seen == ids[::-1]


def test_list_leaves_out_turns_unless_asked(noor):
    noor.says("Hello")
    noor.remember(text="Has a kite")
    noor.remember(text="Speak slowly", kind="self")
    assert texts(noor.memories()) == "Speak slowly | Has a kite"
    assert texts(noor.memories("self")) == "Speak slowly"
    assert noor.memories(status="superseded") == []


@pytest.mark.parametrize("cursor", ["junk", "nan/1", "1/2/3", "1.0/" + "9" * 30])
def test_a_made_up_cursor_is_refused(noor, cursor):
    with refused("bad_request", "cursor"):
        noor.list(cursor=cursor)


def test_an_edit_replaces_the_words_everywhere(noor, daemon):
    id = noor.remember(text="Keeps a zqferret").memory.id
    edited = noor.settled().edit(memory=id, text="Keeps a hamster").memory
    assert (edited.id, edited.text) == (id, "Keeps a hamster")
    assert noor.indexed().search(query="small pet rodent").memories[0].id == id
    assert daemon.files_holding("zqferret") == []


def test_a_private_memory_is_withheld_only_in_company(noor):
    id = noor.remember(text="Is saving up for a telescope").memory.id
    for private in (True, False):
        assert noor.settled().edit(memory=id, private=private).memory.private is private
        assert bool(noor.search(query="telescope", others_present=True).memories) is not private
        assert noor.search(query="telescope").memories


def test_an_unknown_id_is_not_found_and_nothing_else_is_erased(noor):
    ids = noor.says("Hello")
    with refused("not_found", "nothing"):
        noor.edit(memory="nothing", private=True)
    with refused("not_found", "nothing"):
        noor.forget(ids=[*ids, "nothing"])
    assert texts(noor.memories("turn")) == "Hello"


def test_forgetting_leaves_no_bytes_and_a_resent_turn_stays_away(noor, daemon):
    [id, _] = noor.says("I hid the zqlocket in a boot", "It is sunny")
    would = noor.settled().forget(ids=[id], dry_run=True).erased
    assert daemon.files_holding("zqlocket")
    assert noor.forget(ids=[id]).erased == would
    assert noor.forget(ids=[id]).erased == []
    assert noor.observe(turns=[{"id": id, "role": "user", "text": "The zqlocket", "revision": 1}]).skipped == 1
    assert "zqlocket" not in texts(noor.search(query="zqlocket boot").memories)
    assert daemon.files_holding("zqlocket") == []


def test_purging_memories_keeps_the_turns_and_learns_nothing_from_them_again(noor, daemon):
    noor.says("I love pancakes")
    noor.remember(text="Owns a zqunicycle")
    count = len(noor.settled().memories())
    assert noor.purge(scope="memories", confirm=True).erased == count
    assert noor.settled().memories() == []
    assert texts(noor.memories("turn")) == "I love pancakes"
    assert daemon.files_holding("zqunicycl") == []


def test_purging_the_index_leaves_keyword_search_until_reindex(noor):
    noor.says("Look, a puffin")
    noor.on(1).says("Hello")
    assert noor.settled().purge(scope="index", confirm=True).erased >= 2
    noor.on(2).says("Goodbye")
    assert (noor.settled().status().indexed, noor.status().eligible) == (1, 3)
    assert "puffin" in noor.search(query="puffin").memories[0].text
    noor.reindex()
    assert noor.indexed().status().indexed == 3
    assert "puffin" in noor.search(query="a kind of seabird").memories[0].text


def test_purging_everything_erases_the_person_and_nobody_else(daemon, noor):
    gone = daemon.person("Zqottoline")
    gone.observe(turns=[{"id": "zqturnid", "role": "user", "text": "Hello zqnewt"}])
    noor.says("Hello")
    assert gone.indexed().purge(scope="everything", confirm=True).erased == 1
    assert [word for word in ("Zqottoline", "zqturnid", "zqnewt") if daemon.files_holding(word)] == []
    assert gone.asks("zqnewt").verdict == "off"
    assert noor.memories("turn")
    gone.consent(enabled=True)
    assert gone.search(query="zqnewt").memories == []
    assert gone.observe(turns=[{"id": "zqturnid", "role": "user", "text": "A fresh start"}]).stored == 1
