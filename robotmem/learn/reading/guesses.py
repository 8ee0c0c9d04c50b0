"""What an asserted clause would claim, should its meaning show that it lasts although its grammar did not."""

from collections.abc import Iterator
from dataclasses import replace

from robotmem.learn.grammar.lexicon import Tag
from robotmem.learn.grammar.phrases import content, has_word
from robotmem.learn.grammar.statements import Statement, link_of
from robotmem.learn.grammar.tidying import in_order, trimmed
from robotmem.learn.grammar.words import spoken
from robotmem.learn.reading.facts import LONGEST_STATEMENT, guessed
from robotmem.learn.reading.lasting import has_content
from robotmem.learn.reading.setting import Guess, Setting
from robotmem.learn.reading.subjects import subject_of
from robotmem.learn.reading.timing import timing_of
from robotmem.learn.reading.topics import GENERAL, category_of
from robotmem.text.claims import Claim

_POINTING = "it its that this these those they their he his she her there".split()


def guesses_at(statement: Statement, claims: list[Claim], setting: Setting) -> Iterator[Guess]:
    """`claims` are those that the grammar made of the statement."""
    if statement.stance != "asserted" or not statement.main.verbs or len(statement.words) > LONGEST_STATEMENT:
        return
    told, statement = [claim for claim in claims if not claim.presupposed], trimmed(statement, setting.listener)
    if any(claim.kind != "episodic" for claim in told) or not _stands_alone(statement):
        return
    subject = subject_of(statement.main.subject, setting)
    timing, said = timing_of(statement, setting.day), spoken(in_order(statement))
    match told:
        case [] if has_content(statement, subject):
            yield Guess(said, guessed(statement, subject, timing, setting))
        case [episode] if timing.when == "undated":
            yield Guess(said, replace(episode, kind="semantic"), instead_of=episode)


def _stands_alone(statement: Statement) -> bool:
    """It can be understood months later, and is about the speaker or about a whole kind of thing."""
    main = statement.main
    assert main.verbs
    if has_word(main.subject[:1], *_POINTING) or link_of(main) in ("since", "when", "while", "that"):
        return False
    if (
        not content(statement.words)
        or has_word(statement.words, "your", "yours", "yourself")
        or has_word(main.body, "you")
    ):
        return False
    of_a_kind = main.subject[0].tag is not Tag.DETERMINER and category_of(main.subject) != GENERAL
    return has_word(statement.words, "i", "me", "my", "we", "our") or (of_a_kind and main.verbs.tense == "present")
