"""JSON and JSON Lines: turns, message lists and memory lists, alone or in an API's pages."""

import json
import re
from collections.abc import Iterator
from itertools import count
from typing import Any

from robotmem.importers.rows import BadFile, Row, fold, recognise, unread_time

_START = re.compile(r'\s*(\{|\[\s*(["{\[\]]|$))')
_TOKEN = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"|[{}]|\n\s*')
_BLANK = re.compile(r"\s*")

_LISTS = ("messages", "turns", "results", "memories", "conversations", "data")
_SHARED_BY_A_LIST = ("conversation", "owner", "channel", "at")
_TEXT_PARTS = {"text": "text", "input_text": "text", "output_text": "text", "refusal": "refusal"}
# OpenAI's Responses API lists these among the messages, without a role.
_NOT_MESSAGES = ("function_call", "function_call_output", "reasoning")


class JsonObject(dict[str, Any]):
    place: str


def is_json(text: str) -> bool:
    return bool(_START.match(text))


def read_documents(text: str) -> Iterator[tuple[str, Any]]:
    """Each top-level value with its place, whether it fills one line or many."""
    places = _object_places(text)

    def locate(fields: dict[str, Any]) -> JsonObject:
        located = JsonObject(fields)
        located.place = next(places)
        return located

    decoder = json.JSONDecoder(object_hook=locate, parse_constant=lambda _: None)  # a data frame's gaps are NaN
    line, start, end = 1, 0, 0
    while (blank := _BLANK.match(text, end)) and blank.end() < len(text):
        line, start = line + text.count("\n", start, blank.end()), blank.end()
        try:
            document, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            within = "" if error.lineno == line else f", in the value that starts on line {line}"
            problem = f"not valid JSON ({error.msg.removesuffix(' at')}){within}; correct it"
            raise BadFile(f"line {error.lineno}, column {error.colno}", problem) from None
        except (RecursionError, ValueError):
            raise BadFile(f"line {line}", "the JSON nests too deeply, or holds an endless number") from None
        yield f"line {line}", document


def _object_places(text: str) -> Iterator[str]:
    """Where each object starts, in the order in which they end. The decoder does not tell its hook."""
    line, line_start, first_on_line = 1, 0, 0
    unfinished: list[str] = []
    for token in _TOKEN.finditer(text):
        if token[0] == "{":
            column = "" if token.start() == first_on_line else f", column {token.start() - line_start + 1}"
            unfinished.append(f"line {line}{column}")
        elif token[0] == "}":
            yield unfinished.pop()
        elif token[0][0] == "\n":
            line += token[0].count("\n")
            line_start, first_on_line = token.start() + token[0].rindex("\n") + 1, token.end()


def read_json(text: str) -> Iterator[Row]:
    chats = count(1)

    def rows_of(value: Any, place: str, shared: dict[str, Any], chat: int, depth: int) -> Iterator[Row]:
        if isinstance(value, list) and depth < 8:
            chat = next(chats)
            for item in value:
                yield from rows_of(item, place, shared, chat, depth + 1)
        elif not isinstance(value, JsonObject):
            raise BadFile(place, "each message or memory must be a JSON object")
        elif (name := _list_in(value)) is not None:
            yield from rows_of(value[name], value.place, shared | _shared_fields(value, name), chat, depth + 1)
        else:
            yield _row(value, shared, chat)

    for place, document in read_documents(text):
        yield from rows_of(document, place, {}, 0, 0)


def _known_fields(item: JsonObject) -> dict[str, Any]:
    values = list(item.values())
    return {field: values[index] for field, index in recognise(tuple(item)).items()}


def _list_in(item: JsonObject) -> str | None:
    """The key under which a page or a conversation holds its items."""
    if "role" in recognise(tuple(item)):
        return None
    return next((key for key, value in item.items() if isinstance(value, list) and key.lower() in _LISTS), None)


def _shared_fields(container: JsonObject, name: str) -> dict[str, Any]:
    fields = _known_fields(container)
    if name.lower() == "messages":
        fields.setdefault("conversation", fields.get("id"))
    return {field: fields[field] for field in _SHARED_BY_A_LIST if fields.get(field) is not None}


def _row(item: JsonObject, shared: dict[str, Any], chat: int) -> Row:
    fields = shared | _known_fields(item)
    if item.get("type") in _NOT_MESSAGES:
        fields["role"] = "tool"
    elif isinstance(fields.get("text"), list):
        fields["text"] = "\n".join(filter(None, (_part_text(part, item.place) for part in fields["text"])))
    elif fields.get("text") is None and item.keys() & {"refusal", "tool_calls", "function_call", "audio"}:
        fields["text"] = item.get("refusal")
    return Row(item.place, fields, chat, unread_time(tuple(item)))


def _part_text(part: Any, place: str) -> str:
    """The words of one content part. Pictures, sound and files have none."""
    if isinstance(part, dict):
        key = _TEXT_PARTS.get(fold(str(part.get("type", "text"))))
        part = part.get(key) if key else ""
    if not isinstance(part, str):
        raise BadFile(place, 'a content part has no text; write it as {"type": "text", "text": "..."}')
    return part
