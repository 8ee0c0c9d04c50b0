"""Writes the protocol's reference from its classes: `python -m robotmem.protocol.reference > docs/reference.md`."""

import inspect
import json
from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel

from robotmem.protocol import OPERATIONS, Request

Schema = dict[str, Any]

HEADING = """# Protocol reference

Generated from `robotmem/protocol/` by `python -m robotmem.protocol.reference`. [protocol.md](protocol.md) explains the
envelope, the errors and the rules that hold for every operation. A field with no default is required."""


def reference() -> str:
    shapes: dict[str, Schema] = {}
    contents = ", ".join(f"[`{op}`](#{op})" for op in OPERATIONS)
    sections = [HEADING, f"Operations: {contents}."]
    for op, request in OPERATIONS.items():
        takes, returns = (_schema(model, shapes) for model in (request, request.reply))
        for name in Request.model_fields:
            del takes["properties"][name]
        sections += [f"## {op}", _prose(inspect.getdoc(request)), *_table("Takes", takes), *_table("Returns", returns)]
    sections.append("# Shapes")
    for name, shape in sorted(shapes.items()):
        sections += [f"## {name}", _prose(shape.get("description")), *_table("Field", shape)]
    return "\n\n".join(filter(None, sections)) + "\n"


def _schema(model: type[BaseModel], shapes: dict[str, Schema]) -> Schema:
    schema = model.model_json_schema()
    shapes.update(schema.get("$defs", {}))
    return schema


def _table(heading: str, schema: Schema) -> Iterator[str]:
    required = schema.get("required", ())
    rows = [
        f"| `{name}` | {_type(field)} | {_default(field, name in required)} | {_prose(field.get('description'))} |"
        for name, field in schema.get("properties", {}).items()
    ]
    if rows:
        yield "\n".join([f"| {heading} | Type | Default | Meaning |", "|---|---|---|---|", *rows])


def _default(field: Schema, required: bool) -> str:
    return "" if required else f"`{json.dumps(field['default'])}`" if "default" in field else "empty"


def _type(field: Schema) -> str:
    if "$ref" in field:
        name = field["$ref"].rpartition("/")[2]
        return f"[{name}](#{name.lower()})"
    if options := field.get("anyOf") or field.get("oneOf"):
        return " or ".join(map(_type, options))
    if values := field.get("enum") or ([field["const"]] if "const" in field else None):
        return ", ".join(f"`{value}`" for value in values)
    if "prefixItems" in field:
        return f"[{', '.join(map(_type, field['prefixItems']))}]"
    if "items" in field:
        return f"list of {_type(field['items'])}"
    return str(field.get("format") or field.get("type", "any"))


def _prose(text: str | None) -> str:
    return " ".join((text or "").split())


if __name__ == "__main__":
    print(reference(), end="")
