"""The operation behind `robotmem doctor`."""

from typing import Literal

from robotmem.protocol.envelope import Output, Request


class StoreReport(Output):
    """What a check found in one person's file."""

    file: str
    """Its name in the `people` folder."""
    person: str | None
    """Null if the file no longer says, because it was purged or is ruined."""
    condition: Literal["sound", "inconsistent", "damaged", "unreadable"]
    """As found. `inconsistent`: an index disagrees with the memories. `unreadable`: see `problem`."""
    rebuilt: bool = False
    """Whether it has now been rebuilt."""
    set_aside: bool = False
    """Whether a damaged file is kept beside it."""
    problem: str | None = None
    """Why it could not be checked or rebuilt."""


class CheckReply(Output):
    stores: list[StoreReport]
    """The latest written first."""
    disk: str | None = None
    """What is wrong with the disk, if anything."""


class Check(Request[CheckReply]):
    """Reads every store through, and compares its indexes with its memories."""

    op = "check"
    rebuild: Literal["none", "faulty", "all"] = "none"
    """Which stores to rebuild. Their vectors are then made again, in the background."""
