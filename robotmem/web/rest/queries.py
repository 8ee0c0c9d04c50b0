"""The API's parameters, and what each means in the daemon's terms."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, model_validator
from pydantic.alias_generators import to_snake

from robotmem.protocol.review import Day
from robotmem.protocol.shapes import MemoryStatus, Words

# Estuary has used two sets of types. Replies use the first; filters understand both.
_TYPES: dict[str, dict[str, list[str]]] = {
    "semantic": {"kinds": ["semantic"]},
    "episodic": {"kinds": ["episodic"]},
    "emotional": {"kinds": ["emotional"]},
    "character_self": {"kinds": ["self"]},
    "fact": {"kinds": ["semantic"]},
    "event": {"kinds": ["episodic"]},
    "emotional_state": {"kinds": ["emotional"]},
    "preference": {"kinds": ["semantic"], "categories": ["preference"]},
    "relationship": {"kinds": ["semantic"], "categories": ["family", "friends"]},
    "self": {"kinds": ["self"]},
    "turn": {"kinds": ["turn"]},
}
_STATUSES: dict[str, list[MemoryStatus]] = {
    "active": ["active"],
    "superseded": ["superseded"],
    "decayed": ["expired"],
    "pending": ["pending"],
    "deleted": [],
}


class Parameters(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True)

    @model_validator(mode="before")
    @classmethod
    def _either_case(cls, given: dict[str, Any]) -> dict[str, Any]:
        """Estuary's SDKs send some names in camelCase, and a filter that is ignored gives a wrong answer."""
        return given | {to_snake(name): value for name, value in given.items() if name != to_snake(name)}


class ListQuery(Parameters):
    memory_type: str | None = None
    """`semantic`, `episodic`, `emotional`, `character_self` or `turn`; also `fact`, `event`, `emotional_state`,
    `preference` and `relationship`. An unknown type matches nothing. All but turns by default."""
    status: Literal["active", "superseded", "decayed", "pending", "deleted"] = "active"
    """`deleted` matches nothing, because what is deleted is gone."""
    limit: int = Field(default=50, ge=1, le=200)
    """The size of a page."""
    offset: int = Field(default=0, ge=0, lt=2**31)
    """How many to skip."""
    sort_by: Literal["created_at", "importance", "confidence"] = "created_at"
    """Ties are sorted by time."""
    sort_order: Literal["asc", "desc"] = "desc"
    """Newest or greatest first by default."""

    def for_browse(self) -> dict[str, Any]:
        return (_TYPES.get(self.memory_type, {"kinds": []}) if self.memory_type else {}) | {
            "statuses": _STATUSES[self.status],
            "limit": self.limit,
            "offset": self.offset,
            "sort_by": "at" if self.sort_by == "created_at" else self.sort_by,
            "ascending": self.sort_order == "asc",
        }


class TimelineQuery(Parameters):
    group_by: Literal["day", "week", "month"] = "day"
    """In the person's time zone. Weeks start on Monday."""
    start_date: Day | None = None
    """The first day to include."""
    end_date: Day | None = None
    """The last day to include."""


class GraphQuery(Parameters):
    include_entities: bool = True
    """Include the people, places and things that memories mention."""
    include_character_memories: bool = True
    """Include memories of type `character_self`."""


class SearchQuery(Parameters):
    q: Words
    """What to look for."""
    limit: int = Field(default=20, ge=1, le=200)
    """The most results."""
