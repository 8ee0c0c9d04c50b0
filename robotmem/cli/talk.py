"""Talking to the memory from a keyboard."""

import sys
import time
from typing import Annotated, Any
from uuid import uuid4

import typer

from robotmem.cli.common import JsonOption, PersonOption, SocketOption, errors, output, print_json, printable
from robotmem.cli.show import show_context
from robotmem.client import Client
from robotmem.errors import RobotmemError
from robotmem.protocol.shapes import Channel, Role

app = typer.Typer()

HELP = """Type what the person says. What you type is stored.
  /robot TEXT   record the robot's reply
  /prompt       show the last block for the dialogue model
  /new          start a new conversation (what was said in this one is not brought up unasked)
  /quit         or Ctrl-D"""


@app.command()
def chat(
    person: PersonOption,
    channel: Annotated[Channel, typer.Option(help="Where the talk takes place.")] = "robot",
    deep: Annotated[bool, typer.Option("--deep", help="Wait for the LLM and the judge at each turn.")] = False,
    socket: SocketOption = None,
    json: JsonOption = False,
) -> None:
    """Type turns, and see what is recalled and why."""
    with Client(socket) as client:
        if not client.status(person=person).consent:
            raise RobotmemError(f"memory is off for {person!r}; switch it on with `robotmem consent --person ID on`")
        errors.print(HELP, style="dim")
        session = _Chat(client, person, channel, deep, json)
        while (line := _read_line()) not in (None, "/quit"):
            if line:
                session.take(line)
        session.end()


class _Chat:
    def __init__(self, client: Client, person: str, channel: Channel, deep: bool, json: bool) -> None:
        self._client, self._person, self._channel, self._deep, self._json = client, person, channel, deep, json
        self._conversation = uuid4().hex
        self._prompt = ""

    def take(self, line: str) -> None:
        match line.split(maxsplit=1):
            case ["/robot", text]:
                self._observe("assistant", text)
            case ["/prompt"]:
                output.print(printable(self._prompt))
            case ["/new"]:
                self.end()
                self._conversation = uuid4().hex
            case _ if line.startswith("/"):
                errors.print(HELP, style="dim")
            case _:
                self._answer(line)

    def end(self) -> None:
        self._client.end_conversation(person=self._person, conversation=self._conversation)

    def _answer(self, text: str) -> None:
        began = time.perf_counter()
        reply = self._client.context(
            self._person, text, deep=self._deep, budget_ms=30_000 if self._deep else 1000, explain=True, **self._where
        )
        print_json(reply) if self._json else show_context(reply, (time.perf_counter() - began) * 1000)
        self._prompt = reply.prompt
        self._observe("user", text)

    def _observe(self, role: Role, text: str) -> None:
        # Left for the client to check, which refuses an overlong text in plain words.
        turn: Any = {"id": uuid4().hex[:12], "role": role, "text": text, **self._where}
        self._client.observe(person=self._person, turns=[turn])

    @property
    def _where(self) -> dict[str, str]:
        return {"conversation": self._conversation, "channel": self._channel}


def _read_line() -> str | None:
    try:
        return input("> " if sys.stdin.isatty() else "").strip()
    except EOFError:
        return None
