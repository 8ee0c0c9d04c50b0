"""Everything that a user can depend on by name, one line each."""

import inspect
from typing import get_args

import typer.main

import robotmem
from robotmem import cli
from robotmem.config import Settings
from robotmem.protocol import OPERATIONS
from robotmem.protocol.envelope import ErrorCode


def surface():
    lines = {f"error {code}" for code in get_args(ErrorCode)}
    for op, request in OPERATIONS.items():
        lines |= {f"op {op}", *_model(f"request {op}", request), *_model(f"reply {op}", request.reply)}
    lines |= {*_model("setting", Settings), *_commands("command robotmem", typer.main.get_command(cli.app))}
    lines |= {f"python {name}" for name in robotmem.__all__}
    for client in (robotmem.Client, robotmem.AsyncClient):
        lines |= {f"python {client.__name__}({name})" for name in inspect.signature(client).parameters}
        lines |= {f"python {client.__name__}.{name}" for name in dir(client) if not name.startswith("_")}
    return lines


def _model(path, model):
    schema = model.model_json_schema()
    return _fields(path, schema, schema.get("$defs", {}))


def _fields(path, schema, definitions):
    if "$ref" in schema:
        schema = definitions[schema["$ref"].rpartition("/")[2]]
    yield from (f"{path} = {value}" for value in schema.get("enum", []))
    for name, field in schema.get("properties", {}).items():
        yield f"{path} {name}"
        if path.startswith("request") and name in schema.get("required", []):
            yield f"{path} {name} (required)"
        yield from _fields(f"{path} {name}", field, definitions)
    for inner in (*schema.get("anyOf", []), *schema.get("oneOf", []), *filter(None, [schema.get("items")])):
        yield from _fields(path, inner, definitions)


def _commands(path, command):
    yield path
    yield from (f"{path} {flag}" for option in command.params for flag in option.opts if flag.startswith("-"))
    for name, inner in getattr(command, "commands", {}).items():
        yield from _commands(f"{path} {name}", inner)
