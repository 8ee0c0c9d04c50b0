"""What every format is read into: rows whose fields go by one set of names."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, TypeVar

from pydantic import ValidationError
from pydantic.alias_generators import to_snake

from robotmem.errors import RobotmemError
from robotmem.protocol.envelope import Input, refusal

InputT = TypeVar("InputT", bound=Input)

# Each field's names in other tools, best first, without case or punctuation.
_NAMES = {
    "id": ("id", "messageid", "turnid", "memoryid", "sid"),
    "role": ("role",),
    "speaker": ("speaker", "sender", "sendername", "author", "from", "name", "who"),
    "text": ("text", "content", "message", "body", "utterance", "transcript", "messagetext"),
    "at": ("at", "timestamp", "datetime", "createdat", "created", "sentat", "when"),
    "date": ("date", "datesent", "sentdate", "day"),
    "time": ("time", "timesent", "senttime"),
    "channel": ("channel",),
    "conversation": ("conversation", "conversationid", "sessionid", "session", "chatid", "threadid"),
    "confidence": ("confidence",),
    "used": ("used",),
    "revision": ("revision",),
    "owner": ("person", "playerid", "userid"),
    "agent": ("agentid",),
    "memory": ("memory",),
    "memory_type": ("memorytype",),
    "status": ("status",),
    "replaced_by": ("replacedby",),
    "expires": ("expirationdate",),
}
_ABOUT_TIME = {"date", "time", "datetime", "timestamp", "ts"}


class BadFile(RobotmemError):
    """The file cannot be imported as it is. The message says where, why, and what to do."""

    def __init__(self, place: str | None, problem: str) -> None:
        super().__init__(f"{place}: {problem}" if place else problem)


@dataclass(slots=True)
class Row:
    place: str
    """Where it stands in the file, such as `line 7`."""
    fields: dict[str, Any]
    chat: int = 0
    """Tells the message lists of one file apart."""
    unread_time: str | None = None
    """The name of an unknown field that may say when it was."""

    def words(self, field: str) -> str:
        """A value exactly as it is written."""
        value = self.fields.get(field)
        if isinstance(value, dict | list | bool):
            raise BadFile(self.place, f"{field}: must be text or a number")
        return "" if value is None else str(value)

    def word(self, field: str) -> str | None:
        """A short value, such as an id or a name; None when it is absent or blank."""
        value = self.fields.get(field)
        # A data frame with gaps writes the id 12 as 12.0.
        return str(int(value)) if isinstance(value, float) and value.is_integer() else self.words(field).strip() or None

    def label(self, field: str) -> str:
        """A value from a fixed set, such as a role, however it was typed."""
        return fold(self.words(field))

    def validate(self, model: type[InputT], fields: dict[str, Any]) -> InputT:
        try:
            return model.model_validate({name: value for name, value in fields.items() if value is not None})
        except ValidationError as error:
            other_fix = ", or add --ignore-ids" if error.errors()[0]["loc"] == ("id",) else ""
            raise BadFile(self.place, f"{refusal(error).message}; correct the row{other_fix}") from None


@lru_cache(maxsize=64)
def recognise(names: tuple[str, ...]) -> dict[str, int]:
    """Where each known field stands among a header's or an object's names."""
    plain = [re.sub(r"[\W_]", "", name).casefold() for name in names]
    found = {field: [name for name in known if name in plain] for field, known in _NAMES.items()}
    return {field: plain.index(present[0]) for field, present in found.items() if present}


@lru_cache(maxsize=64)
def unread_time(names: tuple[str, ...]) -> str | None:
    known = recognise(names).values()
    unknown = (name for index, name in enumerate(names) if index not in known)
    return next((name for name in unknown if _ABOUT_TIME & set(re.findall("[a-z]+", to_snake(name)))), None)


def fold(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split()).rstrip(".:")


def quote(value: object) -> str:
    """Enough of a value to find it, with nothing that a terminal would obey."""
    text = str(value)
    return repr(text if len(text) <= 60 else text[:59] + "…")


def quote_all(values: Iterable[str]) -> str:
    ordered = sorted(values)
    return ", ".join(map(quote, ordered[:10])) + (f" and {len(ordered) - 10} more" if ordered[10:] else "")
