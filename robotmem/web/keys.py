"""Who may see whom. The main key opens everyone; a personal key opens one person."""

import base64
import hashlib
import hmac
import secrets
from dataclasses import dataclass
from pathlib import Path

_PREFIX = "rmp_"


@dataclass(frozen=True)
class Grant:
    """What a key opens."""

    only: str | None
    """The one person, or None for everyone."""

    def covers(self, person: object) -> bool:
        return self.only is None or self.only == person


class PersonalKeys:
    """A file for each person, with a line for each of their keys.

    A key carries its person's id, so the folder holds only digests: no key and no name. It is read at every request,
    so a change needs no restart.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def issue(self, person: str) -> str:
        key = f"{_PREFIX}{base64.urlsafe_b64encode(person.encode()).decode().rstrip('=')}.{secrets.token_urlsafe(18)}"
        self._folder.mkdir(parents=True, exist_ok=True)
        with self._file(person).open("a", encoding="ascii") as file:
            file.write(f"{_digest(key)}\n")
        return key

    def revoke(self, person: str) -> int:
        """Returns how many keys the person had."""
        count = len(self._digests(person))
        self._file(person).unlink(missing_ok=True)
        return count

    def owner(self, key: str) -> str | None:
        try:
            person = base64.urlsafe_b64decode(key.removeprefix(_PREFIX).partition(".")[0] + "==").decode()
        except ValueError:
            return None
        return person if _digest(key) in self._digests(person) else None

    def _digests(self, person: str) -> list[str]:
        try:
            return self._file(person).read_text(encoding="ascii").split()
        except FileNotFoundError:
            return []

    def _file(self, person: str) -> Path:
        return self._folder / _digest(person)[:32]


class Keys:
    def __init__(self, main: str, personal: PersonalKeys) -> None:
        self._main, self._personal = _digest(main), personal

    def grant(self, key: str) -> Grant | None:
        if hmac.compare_digest(_digest(key), self._main):
            return Grant(only=None)
        person = self._personal.owner(key)
        return Grant(only=person) if person else None


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
