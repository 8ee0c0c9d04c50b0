"""robotmem's own export: JSON Lines of a header, entries, and a last line that shows the file to be whole."""

import json
import re
from collections.abc import Callable, Iterator

from pydantic import TypeAdapter, ValidationError

from robotmem.client import Client
from robotmem.importers.history import History
from robotmem.importers.json_files import read_documents
from robotmem.importers.rows import BadFile, quote
from robotmem.protocol.archive import Entry, Export, ExportReply
from robotmem.protocol.envelope import refusal

FORMAT = "robotmem-export"
VERSION = 1
_END = {"type": "end"}
_ENTRY: TypeAdapter[Entry] = TypeAdapter(Entry)


def export_person(
    client: Client, person: str, on_page: Callable[[int, int], None] = lambda done, total: None
) -> Iterator[bytes]:
    """The file, a page at a time. A refusal is raised by this call, before any of it is sent on."""

    def chunks(page: ExportReply) -> Iterator[bytes]:
        yield _line({"format": FORMAT, "version": VERSION, "person": person})
        done, total = 0, page.total or 0
        while True:
            yield "".join(f"{entry.model_dump_json(exclude_defaults=True)}\n" for entry in page.entries).encode()
            done += len(page.entries)
            on_page(done, max(done, total))
            if page.next is None:
                break
            page = client.send(Export(person=person, cursor=page.next))
        yield _line(_END)

    return chunks(client.send(Export(person=person)))


def _line(fields: dict[str, object] | dict[str, str]) -> bytes:
    return f"{json.dumps(fields, ensure_ascii=False)}\n".encode()


def is_export(text: str) -> bool:
    return bool(re.match(rf'\s*\{{[^{{}}]*"format"\s*:\s*"{FORMAT}"', text))


def read_export(text: str) -> History:
    history, documents = History("a robotmem export"), read_documents(text)
    place, header = next(documents)
    if (version := header.get("version")) != VERSION:
        raise BadFile(
            place, f"the export has version {quote(version)} and this release reads {VERSION}; upgrade robotmem"
        )
    for place, fields in documents:
        if fields == _END:
            break
        try:
            history.entries.append((place, _ENTRY.validate_python(fields)))
        except ValidationError as error:
            raise BadFile(place, f"{refusal(error).message}; correct the line or export again") from None
    else:
        raise BadFile(place, "the export stops here, before its end; copy or export it again")
    if more := next(documents, None):
        raise BadFile(more[0], "more follows the end of the export; import one export at a time")
    return history
