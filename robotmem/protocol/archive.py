"""Operations behind `robotmem export` and `robotmem import`."""

import unicodedata
from datetime import date, datetime
from typing import Annotated, Literal

from pydantic import Field, StrictBool

from robotmem.protocol.envelope import MAX_BATCH, Input, Output, PersonRequest
from robotmem.protocol.shapes import OWN_ID_PREFIX, Channel, LearnedKind, MemoryStatus, Moment, Name, Turn, Words, Zone


class ProfileEntry(Input):
    """Who the person is. Importing it fills in what is not yet set, and never gives consent."""

    type: Literal["profile"]
    """Tells the entries apart."""
    name: Name | None = None
    """What the person is called."""
    timezone: Zone | None = None
    """Their time zone."""
    consent: bool = False
    """Whether their memory was on."""
    since: datetime | None = None
    """When it was last switched."""
    approve_first: bool = False
    """Whether new facts wait for approval."""


class GraveEntry(Input):
    """Something that was forgotten, of which only the id is left."""

    type: Literal["forgotten"]
    """Tells the entries apart."""
    id: Name
    """Of a turn or memory."""


class MarkEntry(Input):
    """What a person has said about the privacy of a turn or an explicit memory."""

    type: Literal["mark"]
    """Tells the entries apart."""
    id: Name
    """Of that turn or memory."""
    private: bool
    """Whether it is withheld in company."""
    revision: int = Field(ge=0, lt=2**31)
    """The higher one holds."""


class TurnEntry(Turn):
    """A turn, with what has become of it."""

    type: Literal["turn"]
    """Tells the entries apart."""
    private: bool = False
    """Withheld when others are present."""
    sealed: bool = False
    """Nothing is learned from it, since a purge of memories."""
    status: MemoryStatus = "active"
    """Whether what it says still holds."""


class MemoryEntry(Input):
    """A memory other than a turn."""

    type: Literal["memory"]
    """Tells the entries apart."""
    id: Annotated[Name, Field(pattern=f"^{OWN_ID_PREFIX}")]
    """Starts with `m:`."""
    origin: Literal["explicit", "edited", "learned"]
    """A `learned` memory is not imported: it is learned again from its turns."""
    kind: LearnedKind
    """As in `Memory`."""
    text: Words
    """As in `Memory`."""
    at: Moment | None = None
    """When it was said; now by default."""
    role: Literal["user", "assistant"] = "user"
    """As in `Memory`."""
    speaker: Name | None = None
    """As in `Memory`."""
    channel: Channel = "robot"
    """As in `Memory`."""
    conversation: Name | None = None
    """As in `Memory`."""
    sources: list[Name] = Field(default_factory=list)
    """The ids of the turns that it rests on."""
    revision: int = Field(default=0, ge=0, lt=2**31)
    """Rises with each edit. Only a higher one replaces a stored memory."""
    status: MemoryStatus = "active"
    """As in `Memory`."""
    private: bool = False
    """As in `Memory`."""
    category: str | None = None
    """As in `Memory`."""
    confidence: float = Field(default=1.0, ge=0, le=1)
    """As in `Memory`."""
    importance: float = Field(default=0.5, ge=0, le=1)
    """As in `Memory`."""
    happened: tuple[date, date] | None = None
    """As in `Memory`."""
    expires: Moment | None = None
    """When it stops holding."""
    plan: bool = False
    """Whether it deserves a follow-up."""
    core_fact: tuple[str, str] | None = None
    """The key and value of the core fact that it gives."""


Entry = Annotated[ProfileEntry | GraveEntry | MarkEntry | TurnEntry | MemoryEntry, Field(discriminator="type")]
Outcome = Literal["stored", "duplicate", "forgotten", "conflict", "skipped"]


def wording(text: str) -> str:
    """What is left of a text whichever program saved it. Turns with equal wording do not conflict."""
    return " ".join(unicodedata.normalize("NFC", text).split())


class ExportReply(Output):
    entries: list[Entry]
    """The profile, then forgotten ids, privacy marks, turns and memories."""
    next: str | None
    """The `cursor` of the next page, if there is one."""
    total: int | None
    """On the first page, how many entries all the pages hold."""


class Export(PersonRequest[ExportReply]):
    """Pages through all that is kept about a person, with or without their consent to keep more."""

    op = "export"
    cursor: str | None = Field(default=None, max_length=512)
    """`next` from the page before."""


class ImportReply(Output):
    outcomes: list[Outcome]
    """One for each entry. `forgotten`: it was erased, and stays so. `conflict`: a turn of that id and revision has
    other words (outside a dry run, this refuses the batch). `skipped`: an empty turn, a learned memory, or a forgotten
    id that is in use here."""


class Import(PersonRequest[ImportReply]):
    """Adds entries, all of the batch or none. It erases nothing, and needs consent."""

    op = "import"
    entries: list[Entry] = Field(max_length=MAX_BATCH)
    """At most 500, in the order of `export`."""
    dry_run: StrictBool = False
    """Only say what would happen."""
