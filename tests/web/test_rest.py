from datetime import datetime

import pytest

from tests.harness import at, texts
from tests.web.server import Web, memories_of


@pytest.fixture(scope="module")
def child(daemon):
    child = daemon.person("Noor")
    child.says("My sister Wilma plays the oboe.", "I live in Tavira.")
    child.settled().on(2).says("We moved to Faro.")
    child.remember(text="The kite got stuck in a pine", kind="episodic", at=at(2, 23.9))
    child.remember(text="Thunder made Noor uneasy", kind="emotional", at=at(8))
    child.remember(text="Keep bedtime stories short", kind="self", at=at(40))
    return child.settled()


@pytest.fixture
def get(web, child):
    def get(route="", **parameters):
        reply = web.http.get(memories_of(child.id) + route, params=parameters)
        assert reply.status_code == 200, reply.text
        return reply.json()

    return get


def contents(memories):
    return [memory["content"] for memory in memories]


def test_pages_hold_every_memory_once_newest_first(get, child):
    whole = get()
    assert (whole["limit"], whole["offset"], whole["total"]) == (50, 0, len(whole["memories"]))
    assert contents(whole["memories"])[:2] == ["Keep bedtime stories short", "Thunder made Noor uneasy"]
    pages = [get(limit=2, offset=offset) for offset in range(0, whole["total"] + 2, 2)]
    assert [memory for page in pages for memory in page["memories"]] == whole["memories"]
    assert {page["total"] for page in pages} == {whole["total"]}
    assert get(sort_order="asc")["memories"] == whole["memories"][::-1]
    importance = [memory["importance"] for memory in get(sort_by="importance")["memories"]]
    assert importance == sorted(importance, reverse=True)


def test_a_memory_carries_the_words_that_it_came_from(get, child):
    [memory] = [memory for memory in get(memory_type="relationship")["memories"] if "oboe" in memory["content"]]
    assert memory["sourceQuote"] == "My sister Wilma plays the oboe."
    assert (memory["agentId"], memory["playerId"], memory["memoryType"]) == ("robot", child.id, "semantic")
    assert datetime.fromisoformat(memory["createdAt"]).date() == at(0).date()


@pytest.mark.parametrize(
    ("parameters", "expected"),
    [
        ({"memory_type": "emotional"}, ["Thunder made Noor uneasy"]),
        ({"memory_type": "emotional_state"}, ["Thunder made Noor uneasy"]),
        ({"memoryType": "character_self"}, ["Keep bedtime stories short"]),
        ({"memory_type": "turn", "limit": 1}, ["We moved to Faro."]),
        ({"memory_type": "spatial_change"}, []),
        ({"status": "deleted"}, []),
    ],
)
def test_filters(get, parameters, expected):
    assert contents(get(**parameters)["memories"]) == expected


def test_what_is_no_longer_true_is_history(get):
    assert "Tavira" in get(status="superseded")["memories"][0]["content"]
    facts = {fact["factKey"]: fact for fact in get("/core-facts")["coreFacts"]}
    assert (facts["name"]["factValue"], facts["name"]["sourceMemoryId"]) == ("Noor", None)
    assert "Faro" in facts["home"]["factValue"]
    assert facts["home"]["sourceMemoryId"] in {memory["id"] for memory in get()["memories"]}


def test_stats_agree_with_the_lists(get):
    stats = get("/stats")
    assert stats["totalActive"] == get()["total"] == sum(stats["byType"].values())
    assert (stats["totalSuperseded"], stats["totalTurns"], stats["byType"]["character_self"]) == (1, 3, 1)
    assert stats["coreFacts"] == len(get("/core-facts")["coreFacts"])


def test_search(get):
    found = get("/search", q="kite in a tree", limit=2)
    assert (found["query"], found["total"]) == ("kite in a tree", 2)
    assert found["results"][0]["content"] == "The kite got stuck in a pine"
    assert found["results"][0]["similarity"] > found["results"][1]["similarity"]


@pytest.mark.parametrize(
    ("group_by", "dates"),
    [
        ("day", ["2026-07-11", "2026-06-09", "2026-06-03", "2026-06-01"]),
        ("week", ["2026-07-06", "2026-06-08", "2026-06-01"]),
        ("month", ["2026-07-01", "2026-06-01"]),
    ],
)
def test_timeline(get, group_by, dates):
    reply = get("/timeline", group_by=group_by)
    assert [period["date"] for period in reply["timeline"]] == dates
    assert reply["totalMemories"] == sum(len(period["memories"]) for period in reply["timeline"]) == get()["total"]


def test_a_timelines_range_includes_both_its_days(get):
    reply = get("/timeline", startDate="2026-06-03", end_date="2026-06-09")
    assert [period["date"] for period in reply["timeline"]] == ["2026-06-09", "2026-06-03"]


def test_graph(get):
    whole, bare = get("/graph"), get("/graph", include_entities=False, include_character_memories=False)
    assert {node["type"] for node in whole["nodes"]} == {"user", "cluster", "memory", "entity"}
    assert "sister" in {edge["relationshipType"] for edge in whole["edges"]}
    assert whole["stats"]["totalMemories"] == get()["total"] == bare["stats"]["totalMemories"] + 1
    assert bare["stats"]["totalEntities"] == 0
    for graph in (whole, bare):
        ends = {edge[end] for edge in graph["edges"] for end in ("source", "target")}
        assert ends == {node["id"] for node in graph["nodes"]}
        assert graph["stats"]["clusterCount"] == len(graph["stats"]["clusters"])


def test_uses_are_counted(web, noor):
    memory = noor.remember(text="Noor collects bottle tops").memory
    noor.hears("Any new bottle tops?", "I like your collection.", used=[memory.id])
    [listed] = web.http.get(memories_of(noor.id)).json()["memories"]
    assert (listed["accessCount"], datetime.fromisoformat(listed["lastAccessedAt"])) == (2, noor.now)


@pytest.mark.parametrize(
    ("route", "cause"),
    [
        ("?limit=201", "limit"),
        ("?offset=-1", "offset"),
        ("?status=gone", "status"),
        ("/search", "q"),
        ("/search?q=+", "q"),
        ("/timeline?start_date=9999-12-31", "start_date"),
        ("/timeline?group_by=year", "group_by"),
    ],
)
def test_a_bad_parameter_is_named(web, child, route, cause):
    reply = web.http.get(memories_of(child.id) + route)
    assert reply.status_code == 400 and f"query.{cause}:" in reply.json()["error"]["message"]


def test_a_stranger_has_nothing_and_gains_no_file(web, daemon):
    before = set(daemon.data.rglob("*.db"))
    for route in ("", "/core-facts", "/search?q=kite", "/timeline", "/stats", "/graph"):
        assert web.http.get(memories_of("a stranger") + route).status_code == 200
    assert set(daemon.data.rglob("*.db")) == before
    assert web.http.get(memories_of("x" * 129)).status_code == 400


def test_delete_needs_confirming_and_then_leaves_nothing(web, daemon, noor):
    noor.says("Quillonette")
    noor.remember(text="The den is called Quillonette")
    for parameters in ({}, {"confirm": "false"}):
        assert web.http.delete(memories_of(noor.id), params=parameters).status_code == 400
    assert "Quillonette" in texts(noor.memories())
    assert web.http.delete(memories_of(noor.id), params={"confirm": "true"}).json()["deletedCount"] == 2
    assert not noor.status().consent and not daemon.files_holding("quillonette")


def test_the_openapi_file_describes_the_api_and_its_key(web):
    described = web.http.get("/openapi.json").json()
    base = "/api/agents/{agent_id}/players/{player_id}/memories"
    routes = ("", "/core-facts", "/search", "/timeline", "/stats", "/graph")
    assert set(described["paths"]) == {"/healthz", *(base + route for route in routes)}
    assert all(operation["security"] for route in routes for operation in described["paths"][base + route].values())
    assert [scheme["name"] for scheme in described["components"]["securitySchemes"].values()] == ["X-API-Key"]


def test_without_the_daemon_it_says_so(daemon):
    with Web(f"{daemon.socket}-absent") as web:
        reply = web.http.get(memories_of("noor"))
    assert (reply.status_code, reply.json()["error"]["code"]) == (503, "unavailable")
