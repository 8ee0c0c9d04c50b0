"""The tools as the dialogue model sees them. None takes a person: the application says who is speaking."""

from typing import Any

from pydantic import Field

from robotmem.protocol.envelope import Input
from robotmem.protocol.shapes import LearnedKind, Name, Words


class SearchMemory(Input):
    """Search what you remember of the person you are talking to. The closest memories come back even when none fits:
    use only those that do, and otherwise say that you don't remember."""

    query: Words
    """What to look for, in a few words."""


class Remember(Input):
    """Keep something that the person asks you to remember. Ordinary talk is remembered without this."""

    text: Words
    """One sentence that makes sense by itself, as close to their words as you can."""
    kind: LearnedKind = "semantic"
    """semantic: a fact. episodic: an event. emotional: a feeling. self: how they want you to behave from now on."""


class CorrectMemory(Input):
    """Reword a memory that the person says is wrong. Find it with search_memory first."""

    id: Name
    """From search_memory."""
    text: Words
    """The right wording, in full."""


class ForgetMemory(Input):
    """Propose to forget memories, when the person asks you to. This erases nothing: next, ask them whether they are
    sure, and wait for their answer."""

    ids: list[Name] = Field(min_length=1, max_length=20)
    """From search_memory: every result that holds what they want forgotten."""


class ConfirmForget(Input):
    """Erase for good what forget_memory proposed. It works only right after the person has answered yes."""


ARGUMENTS: dict[str, type[Input]] = {
    "search_memory": SearchMemory,
    "remember": Remember,
    "correct_memory": CorrectMemory,
    "forget_memory": ForgetMemory,
    "confirm_forget": ConfirmForget,
}
# Some providers refuse a schema with any other keyword. The dispatcher checks the limits itself.
_PORTABLE = ("type", "description", "enum", "items")


def tool_definitions() -> list[dict[str, Any]]:
    """The `tools` of an OpenAI chat completion."""
    return [_definition(name, arguments.model_json_schema()) for name, arguments in ARGUMENTS.items()]


def _definition(name: str, schema: dict[str, Any]) -> dict[str, Any]:
    parameters = {
        "type": "object",
        "properties": {argument: _portable(details) for argument, details in schema["properties"].items()},
        "required": schema.get("required", []),
        "additionalProperties": False,
    }
    description = " ".join(schema["description"].split())
    return {"type": "function", "function": {"name": name, "description": description, "parameters": parameters}}


def _portable(schema: dict[str, Any]) -> dict[str, Any]:
    return {key: _portable(value) if key == "items" else value for key, value in schema.items() if key in _PORTABLE}
