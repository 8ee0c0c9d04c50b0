"""Which rows are the person's. Another's words are never filed as theirs on a guess."""

from collections.abc import Sequence

from robotmem.importers.options import Options
from robotmem.importers.rows import BadFile, Row, fold, quote, quote_all
from robotmem.protocol.shapes import Role

_ROLE_WORDS: dict[Role, tuple[str, ...]] = {
    "user": ("user", "human", "me", "player"),
    "assistant": ("assistant", "robot", "bot", "ai", "agent", "model", "character"),
    "tool": ("tool", "function"),
    "system": ("system", "developer"),
}
_ROLES = {word: role for role, words in _ROLE_WORDS.items() for word in words}


def read_roles(rows: Sequence[Row], options: Options) -> list[Role]:
    """Where a file gives only names, the person is the `user` and everyone else an `assistant`."""
    stated = [_stated_role(row) for row in rows]
    unstated = [row for row, role in zip(rows, stated, strict=True) if role is None]
    person = _find_person(unstated, options) if unstated else None
    return [role or _role_by_name(row, person) for row, role in zip(rows, stated, strict=True)]


def speaker_name(row: Row) -> str | None:
    name = row.word("speaker")
    return None if name and fold(name) in _ROLES else name


def _stated_role(row: Row) -> Role | None:
    word = row.word("role")
    if word is None:
        if row.word("speaker") is None:
            raise BadFile(row.place, "nothing says who spoke; give a role (user or assistant) or a speaker")
        return None
    if row.label("role") not in _ROLES:
        raise BadFile(row.place, f"the role {quote(word)} is unknown; use user, assistant, system or tool")
    return _ROLES[row.label("role")]


def _role_by_name(row: Row, person: str | None) -> Role:
    name = fold(row.words("speaker"))
    if name == person:
        return "user"
    return "system" if _ROLES.get(name) in ("system", "tool") else "assistant"


def _find_person(rows: Sequence[Row], options: Options) -> str | None:
    names = {fold(name): name for row in rows if (name := row.word("speaker"))}
    if (speaker := options.speaker) is not None:
        if fold(speaker) not in names:
            raise BadFile(None, f"nobody is called {quote(speaker)}; give --speaker one of {quote_all(names.values())}")
        return fold(speaker)
    own = {fold(options.person), fold(options.name or options.person)}
    humans = [name for name in names if _ROLES.get(name, "user") == "user"]
    if not humans:
        return None
    for candidates in (
        [name for name in humans if name in own or name in _ROLES],
        [name for name in humans if name.partition(" ")[0] in own],
        humans if len(humans) < len(names) else [],  # the only one who is not a machine
    ):
        if len(candidates) == 1:
            return candidates[0]
    raise BadFile(
        rows[0].place,
        f"cannot tell which of {quote_all(names.values())} is {quote(options.person)}; name them with --speaker",
    )


def find_strangers(rows: Sequence[Row], user_id: str | None) -> set[str]:
    """The other users, in a file from a service that has several."""
    owners = {owner: row for row in reversed(rows) if (owner := row.word("owner"))}
    if user_id is not None and user_id not in owners:
        known = f"give --user-id one of {quote_all(owners)}" if owners else "leave out --user-id"
        raise BadFile(None, f"no row belongs to the user {quote(user_id)}; {known}")
    if user_id is None and len(owners) > 1:
        first = next(owner for row in rows if (owner := row.word("owner")))
        second = next(row for row in rows if row.word("owner") not in (None, first))
        raise BadFile(second.place, f"the file holds several users ({quote_all(owners)}); choose one with --user-id")
    return set() if user_id is None else owners.keys() - {user_id}
