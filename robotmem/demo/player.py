"""Plays the story, making the calls that a speech stack would make."""

import time
from contextlib import AbstractContextManager, nullcontext
from datetime import datetime, timedelta
from importlib.util import find_spec
from itertools import count
from typing import TYPE_CHECKING, Any
from zoneinfo import ZoneInfo

from rich.text import Text

from robotmem.cli.common import output
from robotmem.cli.show import show_context
from robotmem.demo.story import NAME, PERSON, STORY, ZONE, Scene
from robotmem.protocol import ContextReply, Turn
from robotmem.protocol.shapes import Role
from robotmem.scratch import ScratchDaemon

if TYPE_CHECKING:
    from robotmem.demo.cloud import Cloud

BETWEEN_TURNS = timedelta(seconds=20)
# Generous, so that a slow board shows its time and not an empty reply.
BUDGET_MS = 1000


def play(daemon: ScratchDaemon) -> None:
    status = daemon.client.status()
    output.print(
        f"robotmem {status.version}: embedder {status.embedder}, LLM {status.llm}.", *status.problems, sep="\n"
    )
    output.print(f"{NAME} and the robot's lines are scripted. What is indented under them comes from the daemon.")
    daemon.client.consent(person=PERSON, enabled=True, name=NAME, timezone=ZONE)
    with _cloud(daemon) as cloud:
        player = _Player(daemon, cloud)
        for scene in STORY:
            player.play(scene)


def _cloud(daemon: ScratchDaemon) -> AbstractContextManager["Cloud | None"]:
    if not all(map(find_spec, ("fastapi", "sqlalchemy", "twilio", "uvicorn"))):
        output.print("Without the `hub` extra, texts and calls go straight to the daemon.")
        return nullcontext()
    from robotmem.demo.cloud import local_cloud

    output.print("Texts and calls arrive through a hub on loopback.")
    return local_cloud(daemon, PERSON)


class _Player:
    def __init__(self, daemon: ScratchDaemon, cloud: "Cloud | None") -> None:
        self._daemon, self._client, self._cloud = daemon, daemon.client, cloud
        self._ids = count(1)
        today = datetime.now(ZoneInfo(ZONE)).replace(hour=0, minute=0, second=0, microsecond=0)
        self._monday = self._now = today - timedelta(days=today.weekday() + 28)
        self._last = ContextReply(verdict="quiet")

    def play(self, scene: Scene) -> None:
        self._scene, self._now = scene, self._monday + timedelta(days=scene.day, hours=scene.hour)
        heading = Text(f"\n{self._now:%a} {self._now.day} {self._now:%b}, {scene.channel}", "bold cyan")
        output.print(heading.append(f"  {scene.title}", "bold not cyan"))
        if self._cloud:
            self._cloud.sync()
        for action, text in scene.beats:
            self._now += BETWEEN_TURNS
            match action:
                case "says":
                    self._say(text)
                case "robot":
                    output.print(f"  Robot: {text}", style="blue")
                    self._record("assistant", text)
                case "facts":
                    facts = self._context("").core_facts
                    output.print("    core facts: " + "; ".join(f"{fact.key}: {fact.value}" for fact in facts))
                case "forget":
                    self._forget(text)
        self._client.end_conversation(person=PERSON, conversation=self._where["conversation"])
        self._client.consolidate(person=PERSON, at=self._now)

    @property
    def _where(self) -> dict[str, Any]:
        return {
            "at": self._now,
            "channel": self._scene.channel,
            "conversation": f"{self._scene.channel}-{self._scene.day}",
        }

    def _say(self, text: str) -> None:
        output.print(f"  {NAME}: {text}")
        if self._scene.channel == "robot":
            self._daemon.await_index(PERSON)
            began = time.perf_counter()
            self._last = self._context(text)
            show_context(self._last, (time.perf_counter() - began) * 1000)
        self._record("user", text)

    def _context(self, text: str) -> ContextReply:
        company = self._scene.others_present
        return self._client.context(PERSON, text, budget_ms=BUDGET_MS, limit=3, others_present=company, **self._where)

    def _record(self, role: Role, text: str) -> None:
        turn = Turn(id=f"turn-{next(self._ids)}", role=role, text=text, **self._where)
        if self._cloud and turn.channel != "robot":
            self._cloud.deliver(turn)
        else:
            self._client.observe(person=PERSON, turns=[turn])

    def _forget(self, word: str) -> None:
        output.print(f"  {NAME} asks to have everything about the {word} forgotten.", style="italic")
        before = self._files_holding(word)
        found = self._client.search(person=PERSON, query=word, limit=20).memories
        erased = self._client.forget(person=PERSON, ids=[memory.id for memory in found if word in memory.text]).erased
        if self._cloud:
            self._cloud.sync()
        after = self._files_holding(word)
        output.print(
            f"    erased {len(erased)} turns and memories; files holding {word!r}: {before} before, {after} now"
        )

    def _files_holding(self, word: str) -> int:
        return sum(word.encode() in path.read_bytes() for path in self._daemon.folder.rglob("*") if path.is_file())
