import pytest

from robotmem.text.terms import index_terms, sound, terms
from robotmem.text.traits import Trait, traits


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("She's painting fences", "painted the fence"),
        ("I caught two mice", "catch two mouse"),
        ("Zoë’s café", "ZOE cafe"),
        ("my favourite colour", "favorite color"),
        ("um, Mum", "mother"),
    ],
)
def test_forms_of_a_word_give_one_term(one, other):
    assert terms(one) == terms(other) != []


def test_words_without_meaning_give_no_terms():
    assert terms("Well, I don't... isn't it? We've, uh, been there!") == ["well"]


def test_text_without_spaces_is_cut_into_pairs():
    assert terms("東京タワー") == ["東京", "京タ", "タワ", "ワー"]


def test_a_word_with_vowel_signs_stays_whole():
    assert terms("किताब") == ["किताब"]


@pytest.mark.parametrize(
    ("one", "other"), [("sophia", "sofia"), ("geoff", "jeff"), ("bryan", "brian"), ("erik", "eric")]
)
def test_spellings_of_a_name_share_a_sound(one, other):
    assert sound(one) == sound(other)


def test_different_names_with_the_same_consonants_do_not():
    assert sound("lola") != sound("lily")


def test_only_what_may_be_a_name_is_indexed_by_sound():
    assert sound("sofia") in index_terms("We met Sofia").split()
    assert sound("met") not in index_terms("We met Sofia").split()
    assert sound("sofia") in index_terms("we met sofia").split()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I can't stand olives.", Trait.FIRST_PERSON | Trait.PREFERENCE),
        ("where are my boots", Trait.QUESTION | Trait.TELLS_NOTHING),
        ("We sold the van. Are you surprised?", Trait.FIRST_PERSON | Trait.QUESTION),
        ("Please open the curtains", Trait.TELLS_NOTHING),
        ("Thanks, goodbye!", Trait.TELLS_NOTHING),
        ("Tell Dad that I found the key.", Trait.FIRST_PERSON),
        ("Was that ever a long day.", Trait(0)),
        ("did you know my hamster can swim", Trait.FIRST_PERSON | Trait.QUESTION),
        ("I came second, isn't that good?", Trait.FIRST_PERSON | Trait.QUESTION),
        ("Did I tell you about my hamster?", Trait.QUESTION | Trait.TELLS_NOTHING),
        ("Dance class is at five.", Trait(0)),
        ("", Trait.TELLS_NOTHING),
    ],
)
def test_traits(text, expected):
    assert traits(text) == expected
