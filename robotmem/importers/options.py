"""What a file may leave open."""

from dataclasses import dataclass
from datetime import datetime, tzinfo
from typing import Literal

from robotmem.protocol.shapes import Channel

DateOrder = Literal["dmy", "mdy", "ymd"]


@dataclass(frozen=True)
class Options:
    """The choices of whoever imports. Each is the flag of the same name."""

    person: str
    timezone: tzinfo
    name: str | None = None
    """No flag, but what the daemon knows the person as."""
    speaker: str | None = None
    user_id: str | None = None
    date_order: DateOrder | None = None
    at: datetime | None = None
    channel: Channel | None = None
    ignore_ids: bool = False

    def in_zone(self, moment: datetime) -> datetime:
        return moment if moment.tzinfo else moment.replace(tzinfo=self.timezone)
