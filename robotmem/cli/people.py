"""Reviewing and erasing a person's memory."""

from typing import Annotated, Literal

import typer

from robotmem.cli.common import JsonOption, PersonOption, SocketOption, errors, output, print_json, printable
from robotmem.cli.show import show_memories, show_pairs
from robotmem.client import Client
from robotmem.protocol.envelope import MAX_BATCH
from robotmem.protocol.memory import StatusReply
from robotmem.protocol.review import People
from robotmem.protocol.shapes import Kind, MemoryStatus

app = typer.Typer()

KindOption = Annotated[Kind | None, typer.Option(help="Only memories of this kind.")]
YesOption = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")]
PURGES = {
    "memories": "all that was learned or remembered (the turns stay, and are never learned from again)",
    "index": "the vectors (search is by keyword alone until `robotmem reindex`)",
    "everything": "every turn and memory, and the consent, here and wherever this robot syncs",
}


@app.command()
def status(
    person: Annotated[str | None, typer.Option("--person", "-p", help="Show this person's progress.")] = None,
    socket: SocketOption = None,
    json: JsonOption = False,
) -> None:
    """Show whether the daemon is ready, and what work it has left."""
    with Client(socket) as client:
        reply = client.status(person=person)
    print_json(reply) if json else show_pairs(_status_lines(reply))


@app.command()
def people(socket: SocketOption = None, json: JsonOption = False) -> None:
    """List everyone for whom something is kept."""
    with Client(socket) as client:
        reply = client.send(People())
    if json:
        print_json(reply)
    elif reply.people:
        show_pairs(
            [
                (printable(known.id), f"{known.name or ''} (memory {_on(known.consent)})".strip())
                for known in reply.people
            ]
        )
    else:
        output.print("Nobody yet. Start with `robotmem consent --person ID on`.")


@app.command()
def consent(
    switch: Annotated[Literal["on", "off"], typer.Argument(help="`off` hides what was kept, and erases nothing.")],
    person: PersonOption,
    name: Annotated[str | None, typer.Option(help="What the person is called.")] = None,
    timezone: Annotated[str | None, typer.Option(help="Such as Europe/Lisbon; this device's by default.")] = None,
    socket: SocketOption = None,
    json: JsonOption = False,
) -> None:
    """Switch a person's memory on or off. It starts off."""
    with Client(socket) as client:
        reply = client.consent(person=person, enabled=switch == "on", name=name, timezone=timezone)
        if not reply.enabled:
            _note_if_unknown(client, person)
    print_json(reply) if json else output.print(f"Memory is {_on(reply.enabled)}, since {reply.since:%Y-%m-%d %H:%M}.")


@app.command()
def search(
    query: Annotated[list[str], typer.Argument(help="What to look for.")],
    person: PersonOption,
    limit: Annotated[int, typer.Option(help="The most memories to show.")] = 10,
    kind: KindOption = None,
    deep: Annotated[bool, typer.Option("--deep", help="Let the judge reorder the results.")] = False,
    explain: Annotated[bool, typer.Option("--explain", help="Show the largest parts of each score.")] = False,
    socket: SocketOption = None,
    json: JsonOption = False,
) -> None:
    """Rank a person's memories against a query."""
    with Client(socket) as client:
        kinds = [kind] if kind else None
        reply = client.search(
            person=person, query=" ".join(query), limit=limit, kinds=kinds, deep=deep, explain=explain
        )
    print_json(reply) if json else show_memories(reply.memories)
    if reply.degraded:
        errors.print(f"Skipped: {', '.join(reply.degraded)}.")


@app.command("list")
def list_memories(
    person: PersonOption,
    kind: KindOption = None,
    status: Annotated[MemoryStatus, typer.Option(help="Which memories.")] = "active",
    limit: Annotated[int, typer.Option(help="The size of a page.")] = 100,
    cursor: Annotated[str | None, typer.Option(help="Where the page before ended.")] = None,
    socket: SocketOption = None,
    json: JsonOption = False,
) -> None:
    """List what was learned, newest first. `--kind turn` lists what was said."""
    with Client(socket) as client:
        reply = client.list(person=person, kind=kind, status=status, limit=limit, cursor=cursor)
    print_json(reply) if json else show_memories(reply.memories)
    if reply.next and not json:
        errors.print(f"There is more: add --cursor={reply.next}")


@app.command()
def forget(
    ids: Annotated[list[str], typer.Argument(help=f"Up to {MAX_BATCH} ids of memories or turns.")],
    person: PersonOption,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only list what would go.")] = False,
    socket: SocketOption = None,
    json: JsonOption = False,
) -> None:
    """Erase memories for good, with the turns behind them and the robot's replies that repeat them."""
    with Client(socket) as client:
        reply = client.forget(person=person, ids=ids, dry_run=dry_run)
    if json:
        print_json(reply)
    else:
        output.print(
            f"{'Would erase' if dry_run else 'Erased'} {len(reply.erased)}:", *map(printable, reply.erased), sep="\n  "
        )


@app.command()
def purge(
    scope: Annotated[Literal["memories", "index", "everything"], typer.Argument(help="What to erase.")],
    person: PersonOption,
    yes: YesOption = False,
    socket: SocketOption = None,
    json: JsonOption = False,
) -> None:
    """Erase in bulk: all that was learned, the vectors, or the whole person."""
    if not yes:
        typer.confirm(f"For {person!r}, this erases {PURGES[scope]}. Go on?", abort=True, err=True)
    with Client(socket) as client:
        reply = client.purge(person=person, scope=scope, confirm=True)
        if not reply.erased:
            _note_if_unknown(client, person)
    print_json(reply) if json else output.print(f"Erased {reply.erased}.")


@app.command()
def reindex(person: PersonOption, socket: SocketOption = None) -> None:
    """Embed a person's memories again, in the background."""
    with Client(socket) as client:
        client.reindex(person=person)
        _note_if_unknown(client, person)
    output.print("Started. `robotmem status` shows the progress.")


def _note_if_unknown(client: Client, person: str) -> None:
    """With a mistyped id these commands succeed, while the person who was meant is still remembered."""
    known = client.status(person=person)
    if not (known.consent or known.name or known.eligible):
        errors.print(f"This robot has no turns of {person!r}. If you meant someone else, see `robotmem people`.")


def _on(enabled: bool) -> str:
    return "on" if enabled else "off"


def _status_lines(reply: StatusReply) -> list[tuple[str, object]]:
    lines: list[tuple[str, object]] = [
        ("robotmem", f"{reply.version}, {'ready' if reply.ready else 'starting'}"),
        ("embedder", reply.embedder),
        ("LLM", reply.llm),
        ("indexed", f"{reply.indexed} of {reply.eligible} turns"),
        ("waiting", f"{reply.pending.index} to index, {reply.pending.learn} to learn from"),
    ]
    if reply.learn_failures:
        lines.append(("failed", f"{reply.learn_failures} learning jobs"))
    if reply.consent is not None:
        lines.append(("memory", _on(reply.consent) + (f", for {reply.name} in {reply.timezone}" if reply.name else "")))
    if sync := reply.sync:
        agreed = f"{sync.last_success:%Y-%m-%d %H:%M}" if sync.last_success else "never"
        lines.append(("sync", f"last agreed {agreed}, {sync.backlog} to send"))
    return lines + [("problem", problem) for problem in reply.problems]
