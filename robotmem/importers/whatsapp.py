"""WhatsApp's "Export chat" text, from Android and from iOS."""

import re
from collections.abc import Iterator

from robotmem.importers.rows import BadFile, Row

_MARKS = "\u200e\u200f\u202a\u202c\u2068\u2069\ufeff"
_WITHOUT_MARKS = str.maketrans("", "", _MARKS)
_DATE = r"\d{1,4}[./-] ?\d{1,2}[./-] ?\d{1,4}\.?"
_TIME = r"\d{1,2}[:.]\d\d(?:[:.]\d\d)?"
# Any few words may follow the time, so that a clock we cannot read is refused and not taken for a message's text.
_STAMP = rf"(?:{_DATE},?\s(?:[^\d\s]{{1,8}}\s?)?{_TIME}|{_TIME}(?:\s[AaPp][Mm])?,\s{_DATE})[^\d\]\n:–-]{{0,16}}?"
_ENTRY = re.compile(rf"^[{_MARKS} \xa0\t]*(?:\[(?P<ios>{_STAMP})\]:?|(?P<android>{_STAMP})\s[-–])[ \xa0]", re.MULTILINE)
_MESSAGE = re.compile(r"(?P<speaker>[^\n]{1,100}?):(?:\s|$)(?P<text>.*)", re.DOTALL)
# Android's notices have no sender, but a group's name, which they quote, may hold a colon.
_NOTICE = re.compile(r'.* (?:group|subject|name)\b.* ["“]')
_EDITED = "<This message was edited>"
_PLACEHOLDER = re.compile(
    r"<[^\W\d][\w' ]{1,20} [\w' ]{1,20}>|<attached: .*>|null|This message was deleted\.?|You deleted this message\.?"
    r"|Missed (?:voice|video) call|Waiting for this message.*|(?:image|video|audio|sticker|GIF) omitted"
)
_ATTACHMENT = re.compile(r"\A.*\.\w{2,5} \(file attached\)\n?")


def first_entry_line(text: str) -> int | None:
    entry = _ENTRY.search(text)
    return text.count("\n", 0, entry.start()) + 1 if entry else None


def read_whatsapp(text: str) -> Iterator[Row]:
    stamped = list(_ENTRY.finditer(text))
    # A line in the other phone's style was pasted into a message.
    entries = [entry for entry in stamped if entry.lastgroup == stamped[0].lastgroup]
    _check_title(text[: entries[0].start()])
    ends = [entry.start() for entry in entries[1:]] + [len(text)]
    line, counted = 1, 0
    for entry, end in zip(entries, ends, strict=True):
        line, counted = line + text.count("\n", counted, entry.start()), entry.start()
        stamp = {"at": entry["ios"] or entry["android"], "channel": "text"}
        yield Row(f"line {line}", stamp | _message(text[entry.end() : end].rstrip(), ios=bool(entry["ios"])))


def _check_title(title: str) -> None:
    if stamp := re.search(_STAMP, title):
        line = title.count("\n", 0, stamp.start()) + 1
        raise BadFile(f"line {line}", "cannot read this message; write it like 25/03/2026, 14:30 - Name: words")


def _message(body: str, ios: bool) -> dict[str, str]:
    message = _MESSAGE.match(body)
    # iOS files its notices and attachments under a sender, and starts their text with a direction mark.
    if not message or _NOTICE.match(message["speaker"]) or (ios and message["text"].startswith("\u200e")):
        return {"role": "system"}
    words = _ATTACHMENT.sub("", message["text"].removesuffix(_EDITED).translate(_WITHOUT_MARKS)).strip()
    speaker = " ".join(message["speaker"].translate(_WITHOUT_MARKS).removeprefix("~").split())
    return {"speaker": speaker, "text": "" if _PLACEHOLDER.fullmatch(words) else words}
