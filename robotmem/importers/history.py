"""A file's contents, ready to be sent."""

from collections import Counter
from dataclasses import dataclass, field

from robotmem.protocol.archive import Entry


@dataclass
class History:
    format: str
    entries: list[tuple[str, Entry]] = field(default_factory=list)
    """Each with its place in the file."""
    skipped: Counter[str] = field(default_factory=Counter)
    """How many rows were left out, for each reason."""
    undated: int = 0
    """Turns and memories that will be dated at the time of the import."""
