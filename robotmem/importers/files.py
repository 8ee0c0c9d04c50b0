"""Tells a file's format, and reads all of it before anything is stored."""

from collections.abc import Iterable
from pathlib import Path

from robotmem.importers import archive, json_files, tables, whatsapp
from robotmem.importers.chats import add_turns
from robotmem.importers.history import History
from robotmem.importers.memory_lists import add_memories, is_memory
from robotmem.importers.options import Options
from robotmem.importers.rows import BadFile, Row

MAX_FILE_MIB = 256


def read_history(path: Path, options: Options) -> History:
    text = _read_text(path)
    if not text.strip():
        raise BadFile(None, "the file is empty")
    if archive.is_export(text):
        return archive.read_export(text)
    format, found = _read_rows(text)
    history, rows = History(format), list(found)
    if memories := [row for row in rows if is_memory(row)]:
        add_memories(history, memories, options)
    if messages := [row for row in rows if not is_memory(row)]:
        add_turns(history, messages, options)
    return history


def _read_text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_FILE_MIB << 20:
            raise BadFile(None, f"the file is larger than {MAX_FILE_MIB} MiB; split it")
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise BadFile(None, f"cannot read the file: {error.strerror}") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        fix = 'save it as UTF-8 ("CSV UTF-8" in a spreadsheet), and unpack a .zip first'
        raise BadFile(f"line {line}", f"the file is not UTF-8 text; {fix}") from None


def _read_rows(text: str) -> tuple[str, Iterable[Row]]:
    if json_files.is_json(text):
        return "JSON", json_files.read_json(text)
    header, chat_starts = tables.find_header(text), whatsapp.first_entry_line(text)
    # Either could be quoted inside the other, so the one that comes first is the file's own.
    if header and (chat_starts is None or header.line < chat_starts):
        return "CSV", tables.read_table(text, header)
    if chat_starts:
        return "a WhatsApp chat", whatsapp.read_whatsapp(text)
    raise BadFile(
        "line 1",
        "cannot tell the format; give JSON, JSON Lines, a WhatsApp chat export, or CSV with a header that names "
        "a text column and a role or speaker column",
    )
