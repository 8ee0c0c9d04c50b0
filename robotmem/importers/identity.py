"""Ids for rows that have none, such that the same message gets the same id in every export of its chat."""

import hashlib
import json
from collections import Counter
from datetime import UTC, datetime

from robotmem.protocol.archive import wording


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:24]


class TurnIds:
    """Stored turns and graves hold these ids, so the recipe can never change."""

    def __init__(self) -> None:
        self._seen: Counter[str] = Counter()
        self._previous: dict[tuple[int, str | None], str] = {}

    def next(self, chat: tuple[int, str | None], role: str, text: str, written: datetime | None) -> str:
        """A message is known by its time or, without one, by the message before it. Repeats are numbered.

        Its place in the file would not do, because a later export may start earlier or later.
        """
        words = wording(text)
        setting = _minute(written) if written else (chat[1], self._previous.get(chat))
        self._previous[chat] = words
        message = digest(role, words, setting)
        self._seen[message] += 1
        return f"import:{message}-{self._seen[message]}"


def _minute(moment: datetime) -> str:
    # Android's exports and spreadsheets drop the seconds.
    return (moment.astimezone(UTC) if moment.tzinfo else moment).isoformat(timespec="minutes")
