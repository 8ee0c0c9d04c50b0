from datetime import datetime

import pytest

from tests.importers.reading import ZONE, entries, fault, ids, said

CLEAN = 'role,text,at\nuser,"Zoë lent me a kite, a red one",2026-04-17 16:05\nassistant,Did it fly?,2026-04-17 16:06\n'

SAVED_AS = {
    "bom": "\ufeff" + CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "semicolons": "sep=;\nrole;text;at\nuser;Zoë lent me a kite, a red one;17.04.2026 16:05\n"
    "assistant;Did it fly?;17.04.2026 16:06\n",
    "tabs": "role\ttext\tat\nuser\tZoë lent me a kite, a red one\t2026-04-17 16:05\n"
    "assistant\tDid it fly?\t2026-04-17 16:06",
    "header case": CLEAN.replace("role,text,at", " Role , MESSAGE ,Created At"),
    "title and empty rows": "Chat log,,\n\n" + CLEAN.replace("\nassistant", "\n,,\n\nassistant") + ",,\n",
    "repeated header": CLEAN.replace("\nassistant", "\nrole,text,at\nassistant"),
    "trailing commas": CLEAN.replace("\n", ",,\n"),
    "other words for roles": CLEAN.replace("user", "Human:").replace("assistant", "BOT"),
    "date and time apart": 'Date,Time,Role,Text,Mood\n4/17/26,4:05 PM,user, "Zoë lent me a kite, a red one",glad\n'
    "4/17/26,4:06 PM,assistant,Did it fly?\n",
    "newest first": "\n".join([CLEAN.split("\n")[index] for index in (0, 2, 1)]),
}


def test_a_clean_table():
    kite, answer = entries(CLEAN)
    assert (kite.role, kite.text) == ("user", "Zoë lent me a kite, a red one")
    assert (answer.role, answer.at) == ("assistant", datetime(2026, 4, 17, 16, 6, tzinfo=ZONE))


@pytest.mark.parametrize("way", SAVED_AS)
def test_however_it_was_saved_the_turns_and_their_ids_are_the_same(way):
    assert entries(SAVED_AS[way]) == entries(CLEAN)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("usr,hello,2026-04-18", "the role 'usr' is unknown"),
        (",hello,2026-04-18", "nothing says who spoke"),
        ("user,hello, you,2026-04-18", "put double quotes around text"),
        ("user", "the row has 1 cells"),
        ('user,"hello,2026-04-18\nuser,more,2026-04-19', "not valid CSV"),
        ("user,hello,last week", "cannot read 'last week'"),
        (f"user,{'la ' * 11_000},2026-04-18", "at most 32000 characters"),
    ],
    ids=range(7),
)
def test_a_bad_row_is_named_by_its_line(row, cause):
    message = fault(f'Title\nrole,text,at\nuser,"two\nlines",2026-04-17\n{row}\n')
    assert message.startswith("line 5: ")
    assert cause in message


def test_names_stand_in_for_roles():
    assert said("sender,message\nPip,Morning!\nNoor Haddad,Hi\n") == [("assistant", "Morning!"), ("user", "Hi")]
    assert said("from,body\nRobot,Morning!\nSprout,Hi\n") == [("assistant", "Morning!"), ("user", "Hi")]


def test_a_table_that_quotes_a_whatsapp_line_is_still_a_table():
    quoted = "She wrote:\n17/04/2026, 16:05 - Zoë: come over"
    assert said(f'role,text\nuser,"{quoted}"\n') == [("user", quoted)]


def test_a_row_without_a_time_takes_that_of_the_row_before():
    first, second = entries("role,text,at\nuser,one,2026-04-17 16:05\nuser,two,\n")
    assert second.at == first.at


def test_the_files_own_ids_are_kept_unless_they_clash():
    table = "id,role,text\n1,user,one\n2,user,two\n"
    assert ids(table + "2,user,two\n") == ["1", "2"]
    assert "line 4: the id '2' has other words on line 3" in fault(table + "2,user,three\n")
    assert len(set(ids(table + "2,user,three\n", ignore_ids=True))) == 3


def test_a_decimal_comma():
    assert entries("role;text;confidence\nuser;hello;0,75\n")[0].confidence == 0.75


def test_two_columns_of_one_name_are_refused():
    assert "two columns are called 'text'" in fault("role,text,text\nuser,a,b\n")


def test_other_encodings_are_refused_with_the_line_and_the_fix():
    assert fault(CLEAN.encode("cp1252")).startswith("line 2: the file is not UTF-8 text; save it as UTF-8")


def test_what_is_no_history_is_refused():
    assert "cannot tell the format" in fault("price,quantity\n3,4\n")
    assert "empty" in fault("\n\n")


@pytest.mark.parametrize("gap", ["NULL", "\\N", "NaN", "NA", "None", "#N/A"])
def test_a_word_for_no_value_is_an_empty_cell_except_in_the_text(gap):
    header = "role,text,id,speaker,conversation,confidence,at\n"
    assert entries(f"{header}user,{gap}{f',{gap}' * 5}\n") == entries(f"{header}user,{gap},,,,,\n")
    assert said(f"role,text\nuser,{gap}\n") == [("user", gap)]
    assert [memory.text for memory in entries(f"id,memory,replaced_by\n1,Likes kites,{gap}\n")] == ["Likes kites"]


def test_a_user_whose_id_looks_like_no_value_is_still_another_user():
    assert said("user_id,role,text\nNH,user,mine\nNA,user,theirs\n", user_id="NH") == [("user", "mine")]


def test_ids_that_were_saved_as_decimals():
    (turn,) = entries("id,session,role,text\n7.0,12.0,user,3.0\n")
    assert (turn.id, turn.conversation, turn.text) == ("7", "12", "3.0")
