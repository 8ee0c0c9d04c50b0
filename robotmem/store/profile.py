"""Who the store is about, and their consent."""

from dataclasses import dataclass, fields
from datetime import datetime, tzinfo
from typing import Any
from zoneinfo import ZoneInfo

import apsw
from tzlocal import get_localzone

from robotmem.protocol.envelope import RequestError
from robotmem.store.schema import Value


@dataclass(frozen=True)
class Profile:
    person: str | None = None
    enabled: bool = False
    since: float | None = None
    name: str | None = None
    timezone: str | None = None
    approve_first: bool = False
    epoch: str = "[]"
    embedder: str | None = None

    @property
    def zone(self) -> tzinfo:
        return ZoneInfo(self.timezone) if self.timezone else get_localzone()

    def seconds(self, moment: datetime) -> float:
        return (moment if moment.tzinfo else moment.replace(tzinfo=self.zone)).timestamp()

    def local(self, seconds: float) -> datetime:
        return datetime.fromtimestamp(seconds, self.zone)

    def require_consent(self) -> None:
        if not self.enabled:
            raise RequestError("no_consent", "this person's memory is off; switch it on with `consent`")


_COLUMNS = [column.name for column in fields(Profile)]


def read_profile(db: apsw.Connection) -> Profile:
    values: dict[str, Any] = dict(
        zip(_COLUMNS, db.execute(f"SELECT {', '.join(_COLUMNS)} FROM profile").get, strict=True)
    )
    values |= {flag: bool(values[flag]) for flag in ("enabled", "approve_first")}
    return Profile(**values)


def update_profile(db: apsw.Connection, **values: Value) -> None:
    db.execute(f"UPDATE profile SET {', '.join(f'{column} = :{column}' for column in values)}", values)


def set_consent(
    db: apsw.Connection, person: str, enabled: bool, now: float, name: str | None, timezone: str | None
) -> None:
    old = read_profile(db)
    since = old.since if old.since is not None and old.enabled == enabled else now
    update_profile(
        db, person=person, enabled=enabled, since=since, name=name or old.name, timezone=timezone or old.timezone
    )
