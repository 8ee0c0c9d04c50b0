"""Trying robotmem out, on a daemon of its own."""

from typing import Annotated

import typer

from robotmem.cli.common import ConfigOption, JsonOption, print_json, progress_bar
from robotmem.cli.show import show_pairs
from robotmem.config import load_settings
from robotmem.scratch import scratch_daemon

app = typer.Typer()


@app.command()
def demo(
    no_llm: Annotated[bool, typer.Option("--no-llm", help="Run without the LLM and the judge.")] = False,
    config: ConfigOption = None,
) -> None:
    """Play a few weeks of texts, calls and talk to a temporary daemon, and show each recall."""
    from robotmem.demo.player import play

    with scratch_daemon(not no_llm, config) as daemon:
        play(daemon)


@app.command()
def bench(
    turns: Annotated[int, typer.Option(min=100, max=200_000, help="The size of the store.")] = 10_000,
    budget_ms: Annotated[float, typer.Option(min=1, help="The budget of each request.")] = 50,
    llm: Annotated[bool, typer.Option("--llm", help="Keep the LLM working meanwhile, and time `deep` too.")] = False,
    config: ConfigOption = None,
    json: JsonOption = False,
) -> None:
    """Measure recall's speed and memory on this machine, with a temporary daemon and an invented history."""
    from robotmem.bench import Figures, measure
    from robotmem.inference.embedder import Embedder

    embedder = Embedder(load_settings(config))
    with scratch_daemon(llm, config) as daemon, progress_bar() as bar:
        task = bar.add_task("Indexing, then timing", total=turns)
        bar.live.auto_refresh = False
        figures = measure(
            daemon, embedder, turns, budget_ms, lambda done: bar.update(task, completed=done, refresh=True)
        )
        bar.update(task, completed=turns)
    if json:
        print_json(figures)
    else:
        show_pairs([(Figures.model_fields[name].title or name, value) for name, value in figures if value is not None])
