"""Shows memories and replies to people."""

from collections.abc import Sequence

from rich.table import Table
from rich.text import Text

from robotmem.cli.common import output, printable
from robotmem.protocol import ContextReply, Memory

VERDICT_STYLES = {"recalled": "green", "ambiguous": "yellow", "unknown": "magenta", "quiet": "dim", "off": "red"}
REASONS_SHOWN = 4


def show_memories(memories: Sequence[Memory]) -> None:
    if not memories:
        output.print("Nothing found.")
        return
    # Not a table, which would break an id across lines, where it could not be copied into `forget`.
    for memory in memories:
        marks = [memory.status] * (memory.status != "active") + ["private"] * memory.private
        output.print(Text(printable(memory.text)).append(f" ({', '.join(marks)})" if marks else "", "yellow"))
        details = [memory.id, f"{memory.at:%Y-%m-%d}", _what(memory)]
        details += [] if memory.score is None else [f"score {memory.score:.1f}"]
        output.print(f"    {printable('  '.join(details))}", style="dim", soft_wrap=True)
        if memory.explain:
            output.print(f"    because: {_reasons(memory)}", style="dim")


def _what(memory: Memory) -> str:
    if memory.kind != "turn":
        return memory.kind
    return f"said by {memory.speaker or ('the robot' if memory.role == 'assistant' else 'the person')}"


def show_context(reply: ContextReply, milliseconds: float) -> None:
    heading = Text(f"    {reply.verdict}", VERDICT_STYLES[reply.verdict]).append(f"  {milliseconds:.1f} ms", "dim")
    output.print(heading.append(f"  skipped: {', '.join(reply.degraded)}" if reply.degraded else "", "red"))
    for label, memories in (("memory", reply.memories), ("recent", reply.recent), ("follow up", reply.follow_ups)):
        for memory in memories:
            origin = f"      {label}, {memory.at.day} {memory.at:%b} ({memory.channel}): "
            output.print(Text(origin, "dim") + Text(printable(memory.text), "not dim"))
            if memory.explain:
                output.print(f"        because: {_reasons(memory)}", style="dim")


def show_pairs(pairs: Sequence[tuple[str, object]]) -> None:
    table = Table(box=None, show_header=False, pad_edge=False)
    table.add_column(style="bold")
    table.add_column(overflow="fold")
    for name, value in pairs:
        table.add_row(name, Text(printable(str(value))))
    output.print(table)


def _reasons(memory: Memory) -> str:
    largest = sorted((memory.explain or {}).items(), key=lambda part: -abs(part[1]))[:REASONS_SHOWN]
    return ", ".join(f"{name.replace('_', ' ')} {amount:+.1f}" for name, amount in largest)
