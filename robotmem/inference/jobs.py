"""What the worker process can be asked to do."""

from dataclasses import dataclass, field
from enum import IntEnum
from typing import Generic, TypeVar

from robotmem.errors import RobotmemError

Result = TypeVar("Result")


class WorkerError(RobotmemError):
    """A job failed. The message never holds the job's text."""


class WorkerUnavailable(WorkerError):
    """A job was not tried, because the worker is off, down or has too much queued. The job is not to blame."""


class Priority(IntEnum):
    NOW = 0  # a reply is waiting; interrupts other work, which is run again afterwards
    NEXT_TURN = 1
    BACKGROUND = 2


@dataclass(frozen=True)
class Prompt:
    """A fixed opening, as (input, output) examples. Its state is cached, so it must never hold people's text."""

    instruction: str
    examples: tuple[tuple[str, str], ...] = ()


class Job(Generic[Result]):
    pass


@dataclass(frozen=True)
class Generate(Job[str]):
    """The model's likeliest answer to `text`. Text that is too long for the model loses its end."""

    prompt: Prompt
    text: str = field(repr=False)
    max_tokens: int


@dataclass(frozen=True)
class Choose(Job[list[float]]):
    """How likely each option is as the answer to `text`, summing to 1. The options must differ in their first token."""

    prompt: Prompt
    text: str = field(repr=False)
    options: tuple[str, ...]


@dataclass(frozen=True)
class Rank(Job[list[float]]):
    """The judge's logit for each passage as an answer to `query`."""

    query: str = field(repr=False)
    passages: tuple[str, ...] = field(repr=False)
