"""A subject, its verbs and what follows them."""

from dataclasses import dataclass, field
from typing import Literal

from robotmem.learn.grammar.lexicon import Tag
from robotmem.learn.grammar.verbs import Verbs
from robotmem.learn.grammar.words import Word, Words, spoken
from robotmem.learn.vocabulary import CLAUSE_TAKERS

Mood = Literal["statement", "question", "command", "fragment"]


@dataclass(repr=False)
class Clause:
    mood: Mood
    subject: Words = ()
    verbs: Verbs | None = None
    rest: list[Word] = field(default_factory=list)
    lead: Words = ()
    """What comes before the subject: conjunctions, interjections, "on Sundays"."""
    implied: bool = False
    """The subject was left out, as in "and plays chess" or "went swimming"."""
    supplied: int = 0
    """How many of the verbs were left out too."""

    @property
    def verb(self) -> str:
        return self.verbs.main.stem if self.verbs else ""

    @property
    def body(self) -> list[Word]:
        return [*(() if self.implied else self.subject), *(self.verbs.words if self.verbs else ()), *self.rest]

    @property
    def predicate(self) -> list[Word]:
        """The main verb and what follows it, without adverbs."""
        rest = [word for word in self.rest if word.tag is not Tag.ADVERB and word.tag is not Tag.INTERJECTION]
        return [self.verbs.main, *rest] if self.verbs else rest

    @property
    def words(self) -> list[Word]:
        return [*self.lead, *self.body]

    @property
    def takes_clause(self) -> bool:
        """What follows is its object, as after "I think" or "she told me"."""
        rest = [word for word in self.rest if word.tag not in (Tag.ADVERB, Tag.PAUSE)]
        if self.verb == "be":
            if not rest:
                return self.subject[-1].tag is not Tag.PRONOUN if self.subject else False
            return spoken(rest) in ("like", "sure", "afraid", "worried", "scared", "glad", "sad", "happy", "told")
        if self.verb in ("let", "keep", "want", "try", "like", "start") and rest:
            return any(word.stem in CLAUSE_TAKERS for word in rest[-3:])
        addressed = self.verb in ("tell", "ask", "text", "remind", "promis") and len(rest) <= 2
        return self.verb in CLAUSE_TAKERS and (addressed or spoken(rest) in ("", "like", "to me", "me", "after me"))
