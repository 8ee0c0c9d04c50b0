from datetime import datetime

import pytest

from tests.importers.reading import ZONE, entries, fault, ids, said

ANDROID = """\
17/04/2026, 16:04 - Messages and calls are end-to-end encrypted. Tap to learn more.
17/04/2026, 16:04 - Pip changed the group name from "Kites" to "Kites: the sequel"
17/04/2026, 16:05 - Noor: Packing list:
string

tape: the wide kind
17/04/2026, 16:05 - Noor: <Media omitted>
17/04/2026, 16:06 - Pip: This message was deleted
17/04/2026, 16:06 - Pip: Got it <This message was edited>
17/04/2026, 16:07 - Noor: IMG-20260417-WA0001.jpg (file attached)
our kite
"""
IOS = """\
[4/17/26, 4:04:10\u202fPM] Pip: \u200eMessages and calls are end-to-end encrypted.\r
[4/17/26, 4:05:31\u202fPM] ~\u202fNoor: Packing list:
string

tape: the wide kind\r
\u200e[4/17/26, 4:05:40\u202fPM] ~\u202fNoor: \u200eimage omitted\r
[4/17/26, 4:06:02\u202fPM] Pip: Got it \u200e<This message was edited>\r
[4/17/26, 4:07:59\u202fPM] ~\u202fNoor: our kite\r
"""


@pytest.mark.parametrize("chat", [ANDROID, IOS], ids=["android", "ios"])
def test_words_are_kept_and_notices_are_not(chat):
    turns = entries(chat)
    assert [(turn.role, turn.speaker, turn.text) for turn in turns] == [
        ("user", "Noor", "Packing list:\nstring\n\ntape: the wide kind"),
        ("assistant", "Pip", "Got it"),
        ("user", "Noor", "our kite"),
    ]
    assert turns[0].at.replace(second=0) == datetime(2026, 4, 17, 16, 5, tzinfo=ZONE)
    assert {turn.channel for turn in turns} == {"text"}


def test_either_phone_gives_the_same_ids_even_after_a_contact_is_renamed():
    assert ids(ANDROID) == ids(IOS) == ids(ANDROID.replace("Pip:", "Pip the robot:"))


def test_the_person_is_never_guessed():
    chat = "17/04/2026, 16:05 - +351 910 000 000: hi\n17/04/2026, 16:06 - Pip: hello\n"
    assert "cannot tell which of '+351 910 000 000', 'Pip' is 'p-17'; name them with --speaker" in fault(chat)
    assert said(chat, speaker="+351 910 000 000") == [("user", "hi"), ("assistant", "hello")]
    assert "give --speaker one of" in fault(chat, speaker="Noor")
    assert "--speaker" in fault("17/04/2026, 16:05 - Noor A: hi\n17/04/2026, 16:06 - Noor B: hello\n")


def test_repeats_are_all_kept_and_a_longer_export_keeps_every_id():
    ha = "17/04/2026, 16:05 - Noor: ha\n"
    short, longer = ids(ha * 2), ids("16/04/2026, 09:00 - Noor: ha\n" + ha * 3)
    assert len(set(longer)) == 4
    assert longer[1:3] == short


def test_a_clock_that_cannot_be_read_is_refused_and_not_taken_for_text():
    assert fault("17/04/2026, 16:05 - Noor: hi\n17/04/2026, 4:06 nachm. - Pip: hallo\n").startswith(
        "line 2: cannot read"
    )


def test_a_date_inside_a_message_starts_no_new_one():
    assert len(entries("17/04/2026, 16:05 - Noor: It is on\n20/04/2026, at noon - don't be late\n")) == 1


def test_a_pasted_message_stays_inside_the_one_that_quotes_it():
    pasted = "Look:\n[16/04/2026, 09:00:00] Pip: I ate it"
    assert said(f"17/04/2026, 16:05 - Noor: {pasted}\n") == [("user", pasted)]


def test_no_break_spaces_and_a_title_change_nothing():
    assert ids("Chat with Pip\n\n" + ANDROID.replace(" - ", "\xa0-\xa0")) == ids(ANDROID)


def test_a_damaged_first_message_is_not_taken_for_a_title():
    assert fault("> 17/04/2026, 16:05 - Noor: hi\n17/04/2026, 16:06 - Noor: ho\n").startswith(
        "line 1: cannot read this"
    )
