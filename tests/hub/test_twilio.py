"""Twilio's webhooks, signed by its own library, and the backfill."""

import json
from datetime import UTC, datetime, timedelta
from itertools import count
from xml.etree import ElementTree

import pytest
from twilio.request_validator import RequestValidator

from robotmem.errors import RobotmemError
from robotmem.hub import phones
from robotmem.hub.twilio_backfill import MessageList, backfill
from tests.harness import at, wait_until
from tests.hub.twilio_stand_in import ACCOUNT_SID, AUTH_TOKEN, OUR_NUMBER, PUBLIC_URL, StandIn

STRANGER = "+12025550199"
VOICE = "/twilio/voice?then=https%3A%2F%2Fbot.example%2Fanswer%3Fa%3D1%26b%3D2"
numbers = (f"+120255501{n:02}" for n in count(1))


@pytest.fixture
def number(hub, account):
    phones.link(hub.engine, number := next(numbers), account.id)
    return number


@pytest.fixture
def twilio():
    with StandIn() as running:
        yield running


def call(hub, path, secret=AUTH_TOKEN, **form):
    signature = RequestValidator(secret).compute_signature(PUBLIC_URL + path, form)
    return hub.http.post(hub.url + path, data=form, headers={"X-Twilio-Signature": signature})


def sms(hub, sender, body, sid="SM1", **fields):
    return call(hub, "/twilio/sms", MessageSid=sid, From=sender, To=OUR_NUMBER, Body=body, Empty="", **fields)


def answer_call(hub, **form):
    """Returns the path that transcripts go to, if the call is to be transcribed."""
    twiml = ElementTree.fromstring(call(hub, VOICE, CallSid="CA1", **form).text)
    assert twiml.findtext("Redirect") == "https://bot.example/answer?a=1&b=2"
    started = twiml.find("Start/Transcription")
    return None if started is None else started.get("statusCallbackUrl").removeprefix(PUBLIC_URL)


def transcribed(hub, path, sequence, words, **fields):
    form = {
        "TranscriptionEvent": "transcription-content",
        "CallSid": "CA1",
        "TranscriptionSid": "GT1",
        "SequenceId": str(sequence),
        "Timestamp": "2026-06-01T18:00:00.5Z",
        "Track": "inbound_track",
        "Final": "true",
        "TranscriptionData": json.dumps({"transcript": words, "confidence": 0.7}),
    }
    return call(hub, path, **form | fields)


def load(hub, account, twilio):
    pages = backfill(hub.engine, MessageList(twilio.url, ACCOUNT_SID, AUTH_TOKEN), account.id, None)
    return sum(stored for _, stored in pages)


def test_a_text_is_stored_once(hub, account, number):
    for _ in range(2):
        response = sms(hub, number, "Ça va? 2+2=4 & more 🎉")
        assert ElementTree.fromstring(response.text).tag == "Response"
    [text] = account.held().values()
    assert (text.id, text.role, text.channel, text.text) == ("SM1", "user", "text", "Ça va? 2+2=4 & more 🎉")
    assert number not in hub.log.read_text()


def test_a_wrong_or_missing_signature_is_refused(hub, account, number):
    assert sms(hub, number, "Hello.", secret="another secret").status_code == 403
    for path in ("/twilio/sms", VOICE, "/twilio/transcription?link=1"):
        assert (
            hub.http.post(hub.url + path, data={"MessageSid": "SM1", "From": number, "Body": "Hi."}).status_code == 403
        )
    assert account.held() == {}


def test_a_stranger_is_stored_nowhere(hub):
    assert sms(hub, STRANGER, "Wrong number, kumquat.").is_success
    assert answer_call(hub, From=STRANGER, To=OUR_NUMBER) is None
    assert hub.places_holding("kumquat") == hub.places_holding(STRANGER[1:]) == []


def test_without_consent_no_text_is_kept_and_no_call_transcribed(hub, account, number):
    account.consent(False)
    assert sms(hub, number, "I like loganberries.").is_success
    assert answer_call(hub, From=number, To=OUR_NUMBER) is None
    assert hub.places_holding("loganberr") == []


def test_a_call_becomes_one_conversation_of_its_final_transcripts(hub, account, number):
    path = answer_call(hub, From=number, To=OUR_NUMBER, Direction="inbound")
    assert path == answer_call(hub, From=OUR_NUMBER, To=number, Direction="outbound-api")
    assert number[1:] not in path
    responses = [
        call(hub, path, TranscriptionEvent="transcription-started", CallSid="CA1"),
        transcribed(hub, path, 1, "we had a", Final="false"),
        transcribed(hub, path, 2, "we had a fire drill"),
        transcribed(hub, path, 2, "we had a fire drill"),
        transcribed(hub, path, 3, "was it loud", Track="outbound_track"),
    ]
    assert all(response.is_success for response in responses)
    assert [(it.role, it.text, it.channel, it.conversation, it.confidence) for it in account.held().values()] == [
        ("user", "we had a fire drill", "phone", "CA1", 0.7),
        ("assistant", "was it loud", "phone", "CA1", 0.7),
    ]
    assert "TranscriptionData" in transcribed(hub, path, 4, "", TranscriptionData="{").json()["error"]["message"]


def test_deleting_the_account_unlinks_its_number_and_ends_its_calls(hub, account, number):
    path = answer_call(hub, From=number, To=OUR_NUMBER)
    account.delete()
    assert hub.places_holding(number[1:]) == []
    account.consent(True)
    phones.link(hub.engine, number, account.id)
    transcribed(hub, path, 1, "still talking")
    assert account.held() == {}


def test_the_operator_links_a_number_to_one_person(hub, account):
    number = next(numbers)
    spaced = f"{number[:2]} ({number[2:5]}) {number[5:8]}-{number[8:]}"
    assert hub.command("link", spaced, "--person", account.id).returncode == 0
    with pytest.raises(RobotmemError, match="someone else"):
        phones.link(hub.engine, number, "another")
    with pytest.raises(RobotmemError, match="country code"):
        phones.link(hub.engine, number[2:], "another")
    sms(hub, number, "Kept.")
    assert hub.command("unlink", number).returncode == 0
    sms(hub, number, "Not kept.", sid="SM2")
    assert list(account.held()) == ["SM1"]


def test_a_backfill_pages_through_both_directions_and_adds_nothing_twice(hub, account, number, twilio):
    wanted = {twilio.add(number, f"Text {n}", at(n), inbound=n % 2 == 0): n for n in range(14)}
    twilio.add(number, "Never arrived", at(15), inbound=False, status="undelivered")
    twilio.add(number, "Not yet sent", None, inbound=False, status="scheduled")
    twilio.add(number, "", at(16))
    twilio.add(STRANGER, "Someone else's", at(17))
    twilio.throttled = {2}
    assert [load(hub, account, twilio), load(hub, account, twilio)] == [14, 0]
    assert {id: (it.text, it.role, it.at) for id, it in account.held().items()} == {
        sid: (f"Text {n}", ("user", "assistant")[n % 2], at(n)) for sid, n in wanted.items()
    }


def test_the_backfill_command_takes_a_first_day_and_names_bad_credentials(hub, account, number, twilio):
    for day in range(5):
        twilio.add(number, "Hello.", at(day))
    arguments = "backfill", "--person", account.id, "--twilio-url", twilio.url, "--since", f"{at(3):%Y-%m-%d}"
    env = {"TWILIO_ACCOUNT_SID": ACCOUNT_SID, "TWILIO_AUTH_TOKEN": AUTH_TOKEN}
    assert hub.command(*arguments, env=env).stdout.strip() == "Read 2 messages and stored 2."
    refused = hub.command(*arguments, env=env | {"TWILIO_AUTH_TOKEN": "wrong"})
    assert "auth token" in refused.stderr
    assert number[1:] not in refused.stderr


def test_a_backfill_brings_back_nothing_forgotten_purged_or_sent_without_consent(hub, account, number, twilio):
    now = datetime.now(UTC)
    twilio.add(number, "Before the purge.", now - timedelta(days=9))
    account.delete()
    account.consent(True)
    phones.link(hub.engine, number, account.id)
    account.forget(twilio.add(number, "Forgotten.", now + timedelta(days=1)))
    assert load(hub, account, twilio) == 0

    account.consent(False)
    with pytest.raises(RobotmemError, match="memory is off"):
        load(hub, account, twilio)
    # Twilio's dates are in whole seconds.
    twilio.add(number, "While it was off.", sent := datetime.now(UTC) + timedelta(seconds=1))
    wait_until(lambda: datetime.now(UTC) > sent)
    account.consent(True)
    kept = twilio.add(number, "Afterwards.", now + timedelta(days=1))
    load(hub, account, twilio)
    assert list(account.held()) == [kept]


def test_a_next_page_on_another_host_is_not_followed(hub, account, number, twilio):
    with StandIn() as elsewhere:
        twilio.next_page_prefix = elsewhere.url
        for day in range(5):
            twilio.add(number, "Hello.", at(day))
        with pytest.raises(RobotmemError, match="another host"):
            load(hub, account, twilio)
        assert elsewhere.requests == 0
