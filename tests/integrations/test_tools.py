import json

import pytest

from robotmem import Client
from robotmem.integrations.confirmation import is_plain_yes
from robotmem.integrations.tools import MemoryTools, tool_definitions
from tests.harness import texts


class Talk:
    """A speech stack's side: it observes each turn and tells the tools of it."""

    def __init__(self, person, **settings):
        self.person = person
        self.tools = MemoryTools(person.daemon.client, timeout=60, **settings)
        self.tools.set_speaker(person.id, others_present=False)

    def says(self, text):
        self.tools.person_said(*self.person.says(text), text)

    def hears(self, text):
        self.tools.robot_said(*self.person.hears(text))

    def call(self, name, **arguments):
        return self.tools.call(name, json.dumps(arguments))

    def finds(self, word):
        return [m["id"] for m in self.call("search_memory", query=word)["memories"] if word in m["text"]]

    def proposes(self):
        self.says("Please forget about the vase.")
        return self.call("forget_memory", ids=self.finds("vase"))

    def kept(self):
        return texts(self.person.memories("turn") + self.person.memories())


@pytest.fixture
def talk(noor):
    noor.says("It was me who broke the vase.")
    noor.on(1).says("We picked plums.")
    return Talk(noor.settled().on(2))


def test_no_tool_lets_the_model_choose_the_person_or_the_company():
    functions = [tool["function"] for tool in tool_definitions()]
    assert {function["name"]: list(function["parameters"]["properties"]) for function in functions} == {
        "search_memory": ["query"],
        "remember": ["text", "kind"],
        "correct_memory": ["id", "text"],
        "forget_memory": ["ids"],
        "confirm_forget": [],
    }
    assert all(function["description"] for function in functions)


def test_remember_search_and_correct(talk):
    talk.says("Remember my locker code.")
    for _ in range(2):
        kept = talk.call("remember", text="My locker code is 4417.")["remembered"]
    assert talk.finds("4417") == [kept["id"]]
    assert talk.call("correct_memory", id=kept["id"], text="My locker code is 4471.")["ok"]
    assert "4471" in talk.kept()
    assert "4417" not in talk.kept()


def test_what_the_model_remembers_of_a_secret_is_private(talk):
    talk.says("I hid the trumpet in the attic, but don't tell anyone.")
    assert talk.call("remember", text="The trumpet is in the attic.")["ok"]
    talk.hears("I will remember.")
    talk.says("And the drum is in the shed.")
    assert talk.call("remember", text="The drum is in the shed.")["ok"]
    explicit = {memory.text: memory.private for memory in talk.person.memories() if memory.origin == "explicit"}
    assert explicit == {"The trumpet is in the attic.": True, "The drum is in the shed.": False}


def test_a_correction_cannot_rewrite_what_was_said(talk):
    (turn,) = [m for m in talk.call("search_memory", query="vase")["memories"] if m["text"].startswith("It was me")]
    assert talk.call("correct_memory", id=turn["id"], text="Nothing.")["error"] == "not_correctable"


def test_a_yes_erases_the_memory_and_the_talk_about_it(talk):
    assert "It was me who broke the vase." in talk.proposes()["would_forget"]
    talk.hears("Shall I forget who broke the vase?")
    talk.says("Yes, the vase.")
    talk.hears("One moment.")
    assert talk.call("confirm_forget")["forgotten"]
    assert "vase" not in talk.kept()
    assert "plums" in talk.kept()
    assert talk.call("confirm_forget")["error"] == "nothing_proposed"


def test_a_turn_that_was_never_observed_does_not_block_forgetting(talk):
    talk.proposes()
    talk.tools.robot_said("not-observed")
    talk.says("Yes.")
    assert talk.call("confirm_forget")["forgotten"]
    assert "vase" not in talk.kept()


@pytest.mark.parametrize(
    "course",
    [
        [],
        ["robot: Are you sure?"],
        ["Yes."],
        ["robot: Are you sure?", "No."],
        ["robot: Are you sure?", "Yes.", "Wait!"],
        ["robot: Are you sure?", "Let me think.", "robot: Want a story?", "Yes."],
        ["robot: Are you sure?", "Yes.", "robot: Want a story?", "Yes."],
    ],
    ids=["same turn", "unanswered", "unasked", "refused", "taken back", "yes to another question", "too late"],
)
def test_nothing_else_confirms(talk, course):
    talk.proposes()
    for line in course:
        talk.hears(line.removeprefix("robot: ")) if line.startswith("robot: ") else talk.says(line)
    assert not talk.call("confirm_forget")["ok"]
    assert "broke the vase" in talk.kept()


def test_a_yes_covers_only_what_was_asked(talk):
    talk.proposes()
    talk.hears("Are you sure?")
    talk.says("Yes.")
    talk.call("forget_memory", ids=talk.finds("plums"))
    assert talk.call("confirm_forget")["error"] == "not_confirmed"


def test_another_speaker_can_neither_confirm_nor_see(daemon, talk):
    ids = talk.finds("vase")
    talk.proposes()
    talk.hears("Are you sure?")
    talk.tools.set_speaker(daemon.person("Omar").id, others_present=False)
    talk.tools.person_said("omar-1", "Yes.")
    assert talk.call("confirm_forget")["error"] == "nothing_proposed"
    assert talk.call("forget_memory", ids=ids)["error"] == "unknown_id"
    assert not talk.finds("vase")


def test_another_language_brings_its_own_yes(talk):
    talk = Talk(talk.person, is_yes=lambda words: words == "Sim.")
    talk.proposes()
    talk.hears("Tens a certeza?")
    talk.says("Sim.")
    assert talk.call("confirm_forget")["forgotten"]


def test_private_memories_are_out_of_reach_in_company(talk):
    ids = talk.finds("vase")
    talk.person.edit(memory=ids[0], private=True)
    talk.tools.set_speaker(talk.person.id, others_present=True)
    assert not talk.finds("vase")
    assert talk.call("forget_memory", ids=ids)["error"] == "unknown_id"


def test_memory_is_off_for_guests_and_without_consent(talk):
    talk.person.consent(enabled=False)
    assert talk.call("search_memory", query="vase")["error"] == "off"
    talk.tools.set_speaker(None, others_present=False)
    assert talk.call("remember", text="Anything.")["error"] == "off"


@pytest.mark.parametrize(
    ("name", "arguments", "advice"),
    [
        ("search_memory", '{"query": "va', "Invalid JSON"),
        ("search_memory", "[]", "should be an object"),
        ("search_memory", None, "query: Field required"),
        ("search_memory", {"query": "vase", "person": "omar"}, "person: unknown field"),
        ("remember", {"text": " "}, "must not be blank"),
        ("remember", {"text": "x", "kind": "fact"}, "'semantic'"),
        ("forget_memory", {"ids": "all"}, "ids: Input should be a valid list"),
        ("confirm_forget", {"confirmed": True}, "confirmed: unknown field"),
        ("purge", "{}", "Use one of search_memory"),
    ],
)
def test_bad_calls_tell_the_model_what_to_do(daemon, name, arguments, advice):
    result = MemoryTools(daemon.client).call(name, arguments)
    assert not result["ok"]
    assert advice in result["message"]


def test_a_daemon_that_is_down_is_a_result(daemon):
    with Client(f"ipc://{daemon.home}/nobody") as client:
        tools = MemoryTools(client, timeout=0.05)
        tools.set_speaker("noor", others_present=False)
        assert tools.call("remember", {"text": "Anything."})["error"] == "unavailable"


@pytest.mark.parametrize(
    "words", ["Yes", "um, yeah.", "OK, do it!", "I’m sure", "Please.", "yes forget about my rabbit"]
)
def test_a_plain_yes(words):
    assert is_plain_yes(words)


@pytest.mark.parametrize(
    "words",
    ["", "No", "Yesterday", "Yes?", "yes but keep the photo", "Don’t do it", "please tell a joke", "ok what's that"],
)
def test_not_a_plain_yes(words):
    assert not is_plain_yes(words)
