"""CSV, as programs and spreadsheets save it."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass

from robotmem.importers.rows import BadFile, Row, quote, recognise, unread_time

_DELIMITERS = ",;\t|"
_TITLE_LINES = 50
_HEAD_CHARACTERS = 65_536
# How databases, data frames and spreadsheets write that there is no value.
_NO_VALUE = {"NULL", "null", "\\N", "None", "NaN", "NaT", "NA", "<NA>", "N/A", "n/a", "#N/A"}


@dataclass(frozen=True)
class Header:
    line: int
    delimiter: str
    names: tuple[str, ...]
    """Up to the last column that has one."""


def find_header(text: str) -> Header | None:
    """The first line that names the columns of a history. Whatever stands above it is a title."""
    for number, line in enumerate(text[:_HEAD_CHARACTERS].split("\n")[:_TITLE_LINES], 1):
        for delimiter in _DELIMITERS:
            names = _trimmed(next(csv.reader([line], delimiter=delimiter, skipinitialspace=True)))
            known = recognise(names).keys()
            if ("text" in known and known & {"role", "speaker", "memory_type"}) or {"memory", "id"} <= known:
                return Header(number, delimiter, names)
    return None


def read_table(text: str, header: Header) -> Iterator[Row]:
    columns = recognise(header.names)
    for name in (header.names[index] for index in columns.values()):
        if header.names.count(name) > 1:
            raise BadFile(f"line {header.line}", f"two columns are called {quote(name)}; rename one")
    needed = columns.get("text", 0) + 1
    for place, written in _records(text, header):
        cells = _trimmed(written)
        if not cells or cells == header.names:  # files that were joined repeat their header
            continue
        if len(cells) > len(header.names) or len(written) < needed:
            raise BadFile(
                place,
                f"the row has {len(written)} cells and the header {len(header.names)}; "
                f"put double quotes around text that holds {quote(header.delimiter)} or a line break",
            )
        fields = {field: _value(field, cells[index]) if index < len(cells) else "" for field, index in columns.items()}
        yield Row(place, fields, unread_time=unread_time(header.names))


def _value(field: str, cell: str) -> str:
    if field in ("text", "memory"):
        return cell
    if field in ("id", "conversation", "owner") and re.fullmatch(r"\d+[.,]0", cell):
        return cell[:-2]
    # A user may have the initials NA, and a row without a user is taken to be the person's.
    return "" if cell in _NO_VALUE and field != "owner" else cell


def _records(text: str, header: Header) -> Iterator[tuple[str, list[str]]]:
    lines = io.StringIO(text)
    for _ in range(header.line):
        lines.readline()
    reader = csv.reader(lines, delimiter=header.delimiter, skipinitialspace=True, strict=True)
    start = header.line + 1
    try:
        for cells in reader:
            yield f"line {start}", cells
            start = header.line + reader.line_num + 1
    except csv.Error as error:
        problem = f'not valid CSV ({error}); end quoted text with a quote, and write a quote inside it as ""'
        raise BadFile(f"line {start}", problem) from None


def _trimmed(cells: list[str]) -> tuple[str, ...]:
    stripped = [cell.strip() for cell in cells]
    while stripped and not stripped[-1]:
        stripped.pop()
    return tuple(stripped)
