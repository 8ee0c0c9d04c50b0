"""The hub's HTTP messages. `docs/sync.openapi.json` is generated from these classes."""

from typing import Literal

from pydantic import Field, StrictBool

from robotmem.protocol.changes import Changes
from robotmem.protocol.envelope import MAX_BATCH, Input, Output
from robotmem.protocol.shapes import Name, Turn, Zone
from robotmem.protocol.standing import Standing

MAX_WAIT_SECONDS = 50


class People(Output):
    """The people whom a token covers."""

    versions: dict[str, str]
    """For each person, a value that changes whenever anything of theirs does."""
    tag: str
    """Stands for all of `versions`."""


class Offer(Output):
    """A replica's half of an exchange."""

    standing: Standing
    """The person's epoch and consent, as the replica knows them."""
    cursor: Name | None = None
    """From the last answer that the replica applied."""
    changes: Changes = Field(default_factory=Changes)
    """The next page of what the hub has not acknowledged."""


class Answer(Output):
    """The hub's half of an exchange."""

    outcome: Literal["accepted", "behind", "start"]
    """`accepted`: the offered changes are on disk. `behind`: none were taken, because the replica must first act on a
    purge or withdrawal. `start`: none were taken, because the cursor is missing or from a history that the hub has
    lost; the replica must offer all that it has."""
    standing: Standing
    """The two sides' standings, merged."""
    cursor: Name | None
    """To be saved in one transaction with `changes`."""
    version: str
    """The person's version after this exchange."""
    changes: Changes = Field(default_factory=Changes)
    """The next page after the offered cursor."""
    remaining: int = 0
    """How many changes wait after this page."""


class ConsentBody(Input):
    """Switches a person's memory on or off."""

    enabled: StrictBool
    """On or off."""
    name: Name | None = None
    """What the person is called. Kept only with `enabled`."""
    timezone: Zone | None = None
    """An IANA name. Kept only with `enabled`."""


class TurnsBody(Input):
    """Turns to record: all of the batch or none."""

    turns: list[Turn] = Field(max_length=MAX_BATCH)
    """At most 500."""


class ForgetBody(Input):
    """What to erase."""

    ids: list[Name] = Field(min_length=1, max_length=MAX_BATCH)
    """Of turns, or of explicit or edited memories. A turn that has not arrived yet is refused when it does."""
    dry_run: StrictBool = False
    """Only say what would go."""


class Fault(Output):
    """Why a request was refused."""

    code: str
    """`unauthorized`, `forbidden`, or one of the daemon's codes."""
    message: str
    """The cause, in words."""


class Refusal(Output):
    """The body of every reply whose status is 400 or above."""

    error: Fault
