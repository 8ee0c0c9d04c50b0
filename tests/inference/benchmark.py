"""Times the models. Run on an idle machine, as `python -m tests.inference.benchmark`."""

import itertools
import statistics
import tempfile
import time
from pathlib import Path

from huggingface_hub import hf_hub_download

from robotmem.config import load_settings
from robotmem.inference.catalog import ONNX, TOKENIZER
from robotmem.inference.embedder import Embedder
from robotmem.inference.jobs import Choose, Generate, Priority, Prompt, Rank
from robotmem.inference.supervisor import Worker
from tests.inference.test_worker import pid_of

WHO = ["my cousin", "the new teacher", "our neighbour Ines", "a girl from swimming", "grandpa"]
WHAT = ["built a raft", "lost a red umbrella", "is learning the cello", "baked plum cake", "found a fossil"]
WHEN = ["today", "last weekend", "while we were away", "just before the holidays"]
SENTENCES = [f"I heard that {who} {what} {when}." for who, what, when in itertools.product(WHO, WHAT, WHEN)]
PROMPT = Prompt("Say it more briefly.", tuple((text, text.removeprefix("I heard that ")) for text in SENTENCES[::13]))


def milliseconds(function, *arguments):
    start = time.perf_counter()
    function(*arguments)
    return (time.perf_counter() - start) * 1000


def usual_export():
    with tempfile.TemporaryDirectory() as folder:
        for name, theirs in {ONNX: "onnx/model_quantized.onnx", TOKENIZER: TOKENIZER}.items():
            (Path(folder) / name).symlink_to(hf_hub_download("Xenova/all-MiniLM-L6-v2", theirs))
        return Embedder(load_settings(embedder={"model": folder}))


def time_embedder():
    embedders = {"ours": Embedder(load_settings()), "usual export": usual_export()}
    times = {name: [] for name in embedders}
    for _, (name, embedder) in itertools.product(range(5), embedders.items()):
        times[name] += [milliseconds(embedder.embed, text) for text in SENTENCES]
    for name, taken in times.items():
        print(f"embed a sentence, {name}: {statistics.median(taken):.2f} ms")
    print(f"embed 32,000 characters: {milliseconds(embedders['ours'].embed, 'tide ' * 6400):.0f} ms")


def time_worker(worker):
    def run(job):
        return milliseconds(lambda: worker.submit(job, Priority.NOW).result())

    def interrupt(text):
        background = worker.submit(Generate(PROMPT, text * 100, 1), Priority.BACKGROUND)
        time.sleep(0.05 + SENTENCES.index(text) / 500)
        taken = run(Rank("", ()))
        background.cancel()
        return taken

    print(f"start: {run(Rank('', ())):.0f} ms")
    print(f"read a prompt of {len(PROMPT.examples)} examples: {run(Generate(PROMPT, '', 0)):.0f} ms")
    for name, trial in {
        "generate up to 16 tokens": lambda text: run(Generate(PROMPT, text, 16)),
        "choose": lambda text: run(Choose(PROMPT, text, ("yes", "no"))),
        "rank 30 sentences": lambda text: run(Rank(text, tuple(SENTENCES[:30]))),
        "interrupt background work": interrupt,
    }.items():
        print(f"{name}: {statistics.median(map(trial, SENTENCES[1::11])):.0f} ms")
    run(Rank("tide " * 300, ("moon " * 300,)))
    status = dict(line.split(":\t") for line in Path(f"/proc/{pid_of(worker)}/status").read_text().splitlines())
    print(f"worker's peak memory: {int(status['VmHWM'].split()[0]) / 1000:.0f} MB")


if __name__ == "__main__":
    time_embedder()
    worker = Worker(load_settings())
    worker.start()
    time_worker(worker)
    worker.stop()
