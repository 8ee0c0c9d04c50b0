import json
from datetime import UTC, datetime

import pytest

from tests.importers.reading import ZONE, entries, fault, history, ids, lines, said


def dialogue(*texts):
    return [{"role": ("user", "assistant")[index % 2], "content": text} for index, text in enumerate(texts)]


def test_a_turn_keeps_all_its_fields():
    fields = {
        "id": "t1",
        "role": "assistant",
        "text": " Two  spaces\u2028and a separator ",
        "channel": "phone",
        "conversation": "c1",
        "speaker": "Pip",
        "confidence": 0.5,
        "used": ["t0"],
        "revision": 2,
    }
    (turn,) = entries(json.dumps(fields | {"at": "2026-04-17T10:00:00Z", "extra": {}}, ensure_ascii=False))
    assert turn.model_dump(include=set(fields)) == fields
    assert turn.at == datetime(2026, 4, 17, 10, tzinfo=UTC)


def test_the_highest_revision_holds():
    turns = [
        {"id": "a", "role": "user", "text": text, "revision": n} for n, text in ((0, "kit"), (2, "kite"), (1, "k"))
    ]
    assert said(lines(*turns)) == [("user", "kite")]


OPENAI = [
    {"role": "developer", "content": "Be brief."},
    {
        "role": "user",
        "content": [
            {"type": "Text", "text": "Look"},
            {"type": "image_url", "image_url": {"url": "data:,"}},
            {"type": "text", "text": "at my kite"},
        ],
    },
    {
        "role": "assistant",
        "content": None,
        "tool_calls": [{"id": "c", "function": {"name": "wind", "arguments": "{}"}}],
    },
    {"role": "assistant", "tool_calls": []},
    {"role": "tool", "tool_call_id": "c", "content": {"knots": 12}},
    {"type": "function_call_output", "output": "12"},
    {"role": "assistant", "content": [{"type": "refusal", "refusal": "Not near power lines."}]},
]


@pytest.mark.parametrize(
    "file",
    [json.dumps(OPENAI), json.dumps({"model": "any", "messages": OPENAI}, indent=2), lines(*OPENAI)],
    ids=["list", "request", "lines"],
)
def test_openai_messages(file):
    assert said(file) == [("user", "Look\nat my kite"), ("assistant", "Not near power lines.")]
    assert history(file).skipped == {"system or tool messages": 3, "without words": 2}


def test_without_ids_or_times_a_longer_or_trimmed_export_keeps_its_ids():
    chat = dialogue("hi", "Again?", "yes", "Again?", "yes", "Done.")
    whole = ids(json.dumps(chat))
    assert len(set(whole)) == 6
    assert ids(json.dumps(chat[:3])) == whole[:3]
    assert ids(json.dumps(chat[1:]))[1:] == whole[2:]


def test_the_same_word_in_another_chat_is_another_turn():
    assert not set(ids(json.dumps(dialogue("one", "Tea?", "yes")))) & set(
        ids(json.dumps(dialogue("two", "Nap?", "yes")))
    )


def test_each_list_without_times_is_a_conversation():
    file = lines({"messages": dialogue("hi", "Kites?")}, {"messages": dialogue("hi", "Boats?")})
    turns = entries(file, at=datetime(2026, 1, 5))
    assert len({turn.id for turn in turns}) == 4
    assert turns[0].conversation == turns[1].conversation != turns[2].conversation
    assert {turn.at for turn in turns} == {datetime(2026, 1, 5, tzinfo=ZONE)}
    assert history(file).undated == 4


def test_the_recipe_for_ids_never_changes():
    """Stores hold these ids in their graves: with new ones, forgotten turns would come back."""
    assert ids(lines({"role": "user", "text": "hi"}, {"role": "user", "text": "hi", "at": "2026-04-17 16:05"})) == [
        "import:ccbe8b66794329c70fed3ea6-1",
        "import:308e31bf8c5a2a79da1c9b8c-1",
    ]
    assert ids(lines({"id": "0f8fad5b-d9cb-469f", "memory": "Has a kite"})) == ["m:d06dcb18ecff7f6670c27cf7"]


@pytest.mark.parametrize(
    ("file", "start"),
    [
        ('{"role": "user", "text": "a"}\n\n{"role": "user", "text": "b"\n', "line 4, column 1: not valid JSON"),
        ('{"role": "user", "text": "a"}\n"b"\n', "line 2: each message or memory must be a JSON object"),
        (
            '[\n {"role": "user", "text": "{\\""},\n {"role": "user",\n  "txt": {}}\n]',
            "line 3: the message has no words",
        ),
        ('[{"role": "user", "text": "a"}, {"role": "cat", "text": "b"}]', "line 1, column 33: the role 'cat'"),
        ('{"role": "user", "text": {"a": 1}}', "line 1: text: must be text"),
        ('{"role": "user", "text": "\\ud800"}', "line 1: text: "),
        ('{"role": "user", "text": "a", "id": "m:1"}', "line 1: id: ids that start with m:"),
        ('{"role": "user", "text": "a", "channel": "fax"}', "line 1: channel: "),
        ('{"role": "user", "content": [{"type": "text"}]}', "line 1: a content part has no text"),
        ('{"id": "a", "memoryType": "fact"}', "line 1: the memory has no words"),
        ("[" * 100_000, "line 1: the JSON nests too deeply"),
    ],
    ids=range(11),
)
def test_a_fault_is_named_by_its_place(file, start):
    assert fault(file).startswith(start)


MEM0 = [
    {"id": "a1", "memory": "Has a red kite", "user_id": "noor", "created_at": "2026-04-17T03:35:00-07:00"},
    {"id": "a2", "memory": "Has a blue kite", "user_id": "noor", "replaced_by": "a1"},
    {"id": "a3", "memory": "Speaks like a pirate", "agent_id": "pip"},
    {"id": "a4", "memory": "Is at camp", "user_id": "noor", "expiration_date": "2026-05-01", "metadata": {"a": 1}},
]


def test_mem0_pages():
    file = "".join(json.dumps({"count": 4, "next": None, "results": page}, indent=1) for page in (MEM0[:2], MEM0))
    kite, camp = entries(file)
    assert (kite.text, kite.origin, kite.kind) == ("Has a red kite", "explicit", "semantic")
    assert kite.at == datetime(2026, 4, 17, 16, 5, tzinfo=ZONE)
    assert camp.expires == datetime(2026, 5, 1)
    assert history(file).skipped == {"no longer current": 2, "the agent's own": 1, "repeated": 1}


def test_one_users_memories_never_go_to_another():
    file = lines(MEM0[0], {"id": "b1", "memory": "Fears geese", "user_id": "omar"})
    assert fault(file) == "line 2: the file holds several users ('noor', 'omar'); choose one with --user-id"
    assert [memory.text for memory in entries(file, user_id="omar")] == ["Fears geese"]
    assert "give --user-id one of 'noor', 'omar'" in fault(file, user_id="nour")


def test_estuary_memories():
    kinds = {"preference": "semantic", "event": "episodic", "emotional_state": "emotional", "brand_new": "semantic"}
    common = {"userId": "studio", "playerId": "noor", "agentId": "pip", "createdAt": "2026-04-17T16:05:00"}
    memories = [{"id": type, "content": type, "memoryType": type, "status": "active"} | common for type in kinds]
    memories.append({"id": "gone", "content": "gone", "memoryType": "fact", "status": "deleted"} | common)
    assert {memory.text: memory.kind for memory in entries(json.dumps({"memories": memories, "total": 5}))} == kinds


def test_estuary_messages():
    message = {"id": "e1", "conversationId": "c", "role": "user", "content": "hi", "timestamp": "2026-04-17T16:05:00"}
    (turn,) = entries(json.dumps({"messages": [message], "pagination": {"page": 1, "hasMore": False}}))
    assert (turn.id, turn.conversation, turn.at.hour) == ("e1", "c", 16)


def test_row_numbers_do_not_make_two_memories_one():
    assert ids(lines({"id": 1, "memory": "Has a kite"})) != ids(lines({"id": 1, "memory": "Fears geese"}))


def test_a_data_frames_gaps_and_decimals():
    gap = float("nan")
    file = lines(
        {"id": 7.0, "role": "user", "text": "hello", "speaker": gap, "session": 12.0, "confidence": gap, "at": gap},
        {"id": 8.0, "role": "user", "text": gap},
    )
    (turn,) = entries(file)
    assert (turn.id, turn.conversation, turn.speaker, turn.confidence) == ("7", "12", None, None)
