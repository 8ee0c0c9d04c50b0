"""The people, pets and places that memories name."""

from collections import Counter
from dataclasses import dataclass, field

import apsw

from robotmem.store.records import IN_LIST, as_list
from robotmem.text.claims import EntityType, Mention
from robotmem.text.terms import words

_COLUMNS = "name, type, mentions.role, relation, related"


@dataclass(repr=False)
class Entity:
    first_mentioned: float
    mentions: list[Mention] = field(default_factory=list)
    memories: dict[int, list[Mention]] = field(default_factory=dict)
    """The mentions in each memory, by its row; earliest first."""

    @property
    def name(self) -> str:
        return max((mention.name for mention in self.mentions), key=len)

    @property
    def type(self) -> EntityType:
        types = Counter(mention.type for mention in self.mentions if mention.type)
        return types.most_common(1)[0][0] if types else "thing"

    @property
    def role(self) -> str | None:
        return next((mention.role for mention in reversed(self.mentions) if mention.role), None)


def known(db: apsw.Connection, text: str) -> list[Mention]:
    """Everyone with a role in the person's life, and whatever else the text names."""
    found = db.execute(
        f"""SELECT DISTINCT name, type, role FROM mentions WHERE role IS NOT NULL
        UNION SELECT name, type, NULL FROM mentions WHERE key {IN_LIST}""",
        (as_list({word.removesuffix("'s") for word in words(text)}),),
    )
    return [Mention(*values) for values in found]


def everything(db: apsw.Connection) -> dict[str, Entity]:
    """By key."""
    found: dict[str, Entity] = {}
    for key, at, memory, *values in db.execute(
        f"SELECT key, at, memory, {_COLUMNS} FROM mentions JOIN claims ON row = claim WHERE NOT muted ORDER BY at, row"
    ):
        entity = found.setdefault(key, Entity(at))
        entity.mentions.append(mention := Mention(*values))
        entity.memories.setdefault(memory, []).append(mention)
    return found


def first_untyped(db: apsw.Connection, claim: int) -> Mention | None:
    """A name in the claim whose type no mention has told."""
    name = db.execute(
        """SELECT name FROM mentions own WHERE claim = ?
        AND NOT EXISTS (SELECT 1 FROM mentions WHERE key = own.key AND type IS NOT NULL) LIMIT 1""",
        (claim,),
    ).get
    return Mention(name) if name else None


def set_type(db: apsw.Connection, claim: int, mention: Mention, type: EntityType) -> None:
    db.execute("UPDATE mentions SET type = ? WHERE claim = ? AND key = ?", (type, claim, mention.key))
