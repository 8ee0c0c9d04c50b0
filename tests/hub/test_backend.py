"""The routes of the text and phone backend."""

import random
from datetime import UTC, datetime

import pytest

from tests.hub.harness import Reader, turn


def code(response):
    return response.status_code, response.json()["error"]["code"]


def test_nothing_is_stored_without_consent(hub):
    account = hub.account(consent=False)
    assert code(account.post(turn("a", "My locker code is marzipan."))) == (403, "no_consent")
    assert account.consent(False, name="Ottoline").is_success
    assert code(account.post(turn("a", "My locker code is marzipan."))) == (403, "no_consent")
    assert hub.places_holding("marzipan") == hub.places_holding("Ottoline") == []


def test_turns_are_counted_as_the_daemon_counts_them(account):
    batch = turn("a", "Hello."), turn("a", "Hello."), turn("b", " "), turn("c", "{}", role="tool")
    assert account.post(*batch).json() == {"stored": 1, "duplicates": 1, "skipped": 2}
    assert account.post(*batch).json() == {"stored": 0, "duplicates": 2, "skipped": 2}


def test_a_conflict_refuses_the_whole_batch(account):
    account.post(turn("a", "Hello."))
    assert code(account.post(turn("b", "New."), turn("a", "Other words."))) == (409, "conflict")
    assert list(account.held()) == ["a"]


def test_a_revision_replaces_the_words_and_keeps_the_time(hub, account):
    account.post(turn("a", "I play the bazoon.", speaker="Noor"))
    before = account.held()["a"]
    account.post({"id": "a", "role": "user", "text": "I play the bassoon.", "revision": 1})
    assert account.held()["a"] == before.model_copy(update={"text": "I play the bassoon.", "revision": 1})
    assert hub.places_holding("bazoon") == []


def test_a_time_without_an_offset_is_the_persons_own(account):
    account.consent(True, timezone="Asia/Tokyo")
    account.post(turn("a", "Morning.", at="2026-06-01T09:00:00"))
    assert account.held()["a"].at == datetime(2026, 6, 1, tzinfo=UTC)


def test_forgetting_takes_the_replies_that_repeat_or_used_the_turn(hub, account):
    account.post(
        turn("secret", "I hid the gerbil in the wardrobe."),
        turn("echo", "You hid the gerbil in the wardrobe?", role="assistant"),
        turn("hint", "How is our furry stowaway?", role="assistant", used=["secret"]),
        turn("other", "Shall we do some fractions?", role="assistant"),
    )
    assert account.forget("secret", dry_run=True).json() == {"erased": ["echo", "hint", "secret"]}
    assert len(account.held()) == 4
    assert account.forget("secret").json() == {"erased": ["echo", "hint", "secret"]}
    late = turn("late", "Is the stowaway fed?", role="assistant", used=["secret"])
    assert account.post(late, turn("secret", "I hid the gerbil.", revision=3)).json()["skipped"] == 2
    assert list(account.held()) == ["other"]
    assert hub.places_holding("gerbil") == hub.places_holding("stowaway") == []


def test_one_word_gives_a_turn_away_in_the_answer_or_if_it_is_a_name_said_nowhere_else(account):
    lines = [
        ("pool", "user", "The pool was freezing."),
        ("secret", "user", "After the pool I held hands with Casimir behind the library."),
        ("answer", "assistant", "The library, of all places!"),
        ("next", "user", "Anyway."),
        ("unrelated", "assistant", "Is the pool open tomorrow?"),
        ("name", "assistant", "Will Casimir come too?"),
    ]
    account.post(*(turn(id, text, role) for id, role, text in lines))
    assert account.forget("secret").json() == {"erased": ["answer", "name", "secret"]}


def test_a_turn_can_be_forgotten_before_it_arrives(account):
    assert account.forget("early").json() == {"erased": []}
    assert account.post(turn("early", "Too late.")).json()["skipped"] == 1


def test_a_learned_memory_cannot_be_forgotten_on_the_hub(account):
    assert code(account.forget("m:0123")) == (404, "not_found")


def test_no_bytes_of_erased_text_remain_after_pages_have_split_and_merged(hub, account):
    chance, doomed = random.Random(1), []
    for batch in range(12):
        words = {f"{chance.random()}": chance.choice(["evanescent", "perennial"]) for _ in range(250)}
        account.post(
            *(
                turn(id, f"{word} " * chance.choice([1, 9, 40, 600 * (batch % 4 == 0) + 1]))
                for id, word in words.items()
            )
        ).raise_for_status()
        doomed += [id for id, word in words.items() if word == "evanescent"]
    chance.shuffle(doomed)
    for start in range(0, len(doomed), 100):
        account.forget(*doomed[start : start + 100]).raise_for_status()
    assert hub.places_holding("perennial")
    assert hub.places_holding("evanescent") == []


def test_a_deleted_account_takes_no_retry_even_after_new_consent(hub, account):
    account.consent(True, name="Philippa")
    account.post(turn("sms-to-rosalind", "My aunt breeds axolotls."))
    assert (
        code(account.request("DELETE", "")) == code(account.request("DELETE", "?confirm=false")) == (400, "bad_request")
    )
    assert account.delete().json() == {"erased": 1}
    assert not Reader(account).standing.enabled
    account.consent(True)
    assert account.post(turn("sms-to-rosalind", "My aunt breeds axolotls."), turn("b", "Hi.")).json()["stored"] == 1
    assert [hub.places_holding(word) for word in ("axolotl", "Philippa", "rosalind")] == [[], [], []]


@pytest.mark.parametrize("id", ["a/turns", "..", "line\nbreak", "nul\0", "50% ?#", "李 " * 64])
def test_any_person_id_and_any_text_can_be_kept(hub, id):
    account = hub.account(id)
    account.post(turn(id, f"\0 {id}")).raise_for_status()
    assert account.held()[id].text == f"\0 {id}"
    assert account.delete().json() == {"erased": 1}


@pytest.mark.parametrize(
    ("body", "refusal", "cause"),
    [
        ({"turns": [turn("a", "persimmon", colour=1)]}, (400, "bad_request"), "colour"),
        ({"turns": [turn("m:a", "persimmon")]}, (400, "bad_request"), "daemon's own"),
        ({"turns": [turn("a", "persimmon", at="soon")]}, (400, "bad_request"), "turns.0.at"),
        ({"turns": [turn("a", "persimmon" * 4000)]}, (413, "too_large"), "32000"),
        ({"turns": [turn("a", "persimmon")] * 501}, (413, "too_large"), "500"),
        ({"turns": [turn("a", "persimmon" * 3000)] * 40}, (413, "too_large"), "1048576"),
    ],
)
def test_a_bad_body_is_refused_by_its_cause_and_never_repeated(hub, account, body, refusal, cause):
    response = account.request("POST", "/turns", body)
    assert code(response) == refusal
    assert cause in response.text
    assert "persimmon" not in response.text
    assert hub.places_holding("persimmon") == []


@pytest.mark.parametrize(
    "content", [b"{", b"\xff", b'{"turns": [{"id": "a", "role": "user", "text": "\\ud800"}]}', b'{"\\ud800": 1}']
)
def test_a_body_that_is_not_unicode_json_is_a_bad_request(hub, account, content):
    headers = {"Authorization": f"Bearer {account.token}", "Content-Type": "application/json"}
    response = hub.http.post(f"{hub.url}/v1/people/{account.id}/turns", content=content, headers=headers)
    assert code(response) == (400, "bad_request")


def test_a_missing_content_type_is_named(account):
    assert "Content-Type" in account.request("POST", "/turns", content=b'{"turns": []}').text


def test_a_body_of_undeclared_length_is_limited_too(account):
    assert code(account.request("POST", "/turns", content=(b" " * 65536 for _ in range(17)))) == (413, "too_large")
