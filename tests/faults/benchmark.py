"""The long trials. `scripts/endure` runs them; each prints its figures and fails if its promise is broken."""

import multiprocessing
import statistics
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import cache
from itertools import chain, islice
from os import environ
from random import Random
from types import SimpleNamespace

import numpy as np

from robotmem.config import load_settings
from robotmem.daemon.people import SPARE_SEATS
from robotmem.inference.embedder import Embedder
from robotmem.protocol.shapes import Turn
from robotmem.store import sources, vectors
from robotmem.store.database import Store
from robotmem.store.files import store_path
from robotmem.store.profile import set_consent
from tests.daemon.wire import connected, exchange
from tests.faults import talk, watch
from tests.faults.kills import Trial
from tests.faults.rig import RiggedDaemon
from tests.faults.soak import converse
from tests.harness import ZONE, Daemon, Person, wait_until
from tests.hub.harness import Hub

KNOWN = {"id": "known", "role": "user", "text": "I keep my trombone in the attic", "at": "2026-05-01T09:00:00Z"}
QUESTION = "Where do I keep my trombone?"


def kills(count=200, seed=7):
    with Hub("--rate", "10000") as hub, RiggedDaemon() as daemon:
        trial = Trial(daemon, hub, seed)
        trial.run(count, lambda done: done % 10 or print(f"{done} kills"))
    print(f"{count} kills; under way at the time: {dict(trial.interrupted)}")
    print(f"{len(trial.kept)} turns kept, {len(trial.erased)} erased and {len(trial.purged)} purges, all as promised")


def soak(turns=50_000, turns_per_recall=10):
    with Daemon() as daemon:
        noor, pid, samples = daemon.person(), daemon.process.pid, []
        conversation = converse(noor, turns_per_recall)
        for tenth in range(1, 11):
            for _ in range(turns // 10 // turns_per_recall):
                next(conversation)
            noor.indexed()
            samples.append((watch.megabytes(pid), len(watch.open_files(pid)), watch.threads(pid)))
            print("{} turns: {:.0f} MB, {} open files, {} threads".format(tenth * turns // 10, *samples[-1]))
        assert ".failed" not in daemon.log.read_text()
    (half, files_then, _), (end, files_now, _) = samples[4], samples[9]
    per_turn = (end - half) * 2**20 / (turns / 2)
    print(f"growth in the second half: {per_turn:.0f} bytes a turn")
    assert per_turn < 2000, "each turn stays in the index, but should take less than this"
    assert files_now <= files_then + 6


def people(count=200):
    with Daemon() as daemon:
        for n in range(count):
            write_history(daemon, f"person-{n}", 200)
        daemon.stop()
        daemon.start()
        pid, most = daemon.process.pid, load_settings().active_people + SPARE_SEATS
        for n in range(2 * count):
            assert "attic" in Person(daemon, f"person-{n % count}").asks(QUESTION).prompt
            if n + 1 in (most, count, 2 * count):
                wait_until(lambda: len(watch.open_stores(pid)) <= most)
                print(f"{n + 1} visits: {len(watch.open_stores(pid))} stores open, {watch.megabytes(pid):.0f} MB")


def start(turns=100_000, runs=5):
    daemon, seconds = Daemon(llm=True), []
    write_history(daemon, "noor", turns)
    with daemon:
        for _ in range(runs):
            daemon.kill()
            seconds.append(time_first_answers(daemon))
    for name, times in zip(("reply", "right answer", "answer with vectors"), zip(*seconds, strict=True), strict=True):
        print(f"first {name}: median {statistics.median(times):.2f} s, worst {max(times):.2f} s")
    assert statistics.median(right for _, right, _ in seconds) < 3


def time_first_answers(daemon):
    began = time.monotonic()
    daemon.process = subprocess.Popen(daemon.arguments, stderr=subprocess.DEVNULL)
    with connected(daemon, RECONNECT_IVL=10) as socket:

        def first(test):
            wait_until(lambda: test(exchange(socket, {"op": "context", "person": "noor", "text": QUESTION})))
            return time.monotonic() - began

        return (
            first(lambda reply: reply["ok"]),
            first(lambda reply: "attic" in reply["prompt"]),
            first(lambda reply: "attic" in reply["prompt"] and not reply["degraded"]),
        )


def idle(turns=100_000, seconds=120):
    """With both models, and after using every prompt."""
    daemon = Daemon(llm=True, env={"WATCHDOG_USEC": "30000000"})
    write_history(daemon, "noor", turns)
    with daemon:
        noor = Person(daemon, "noor")
        for turn in islice(converse(noor, seed=1), 20):
            noor.context(text=turn["text"], deep=True, budget_ms=60_000)
        noor.hears("What is your favourite animal?")
        noor.says("Otters, I think", "I went to Tavira with Idris")
        noor.settled()
        time.sleep(40)  # the kernel's own writing back, and the last queries
        family = watch.family(daemon.process.pid)
        before = [sum(map(gauge, family)) for gauge in (watch.cpu_seconds, watch.bytes_written)]
        time.sleep(seconds)
        cpu, written = np.subtract(
            [sum(map(gauge, family)) for gauge in (watch.cpu_seconds, watch.bytes_written)], before
        )
        peaks = [watch.megabytes(pid, peak=True) for pid in family]
    print(f"idle for {seconds} s: {100 * cpu / seconds:.2f}% of a core, {written:.0f} bytes written")
    print(f"peak memory with {turns} turns: {' + '.join(f'{peak:.0f}' for peak in peaks)} = {sum(peaks):.0f} MB")
    assert cpu < seconds / 100
    assert not written
    assert sum(peaks) < 1000


def crowd(seconds=15):
    daemon = Daemon()
    write_history(daemon, "noor", 10_000)
    with daemon:
        Person(daemon, "noor").asks(QUESTION)
        for name, pests in (("alone", ()), ("with the flood", (True, False))):
            processes = [
                multiprocessing.get_context("spawn").Process(target=flood, args=(daemon.socket, reads), daemon=True)
                for reads in pests
            ]
            for process in processes:
                process.start()
            time.sleep(3)
            with ThreadPoolExecutor(18) as pool:
                rounds = pool.map(lambda seed: ask_each_second(daemon, seed, seconds), range(18))
                times, degraded = zip(*(pair for pairs in rounds for pair in pairs), strict=True)
            for process in processes:
                process.kill()
            on_time = np.mean(np.array(times) <= 50)
            print(
                f"18 clients {name}: p50 {np.median(times):.1f} ms, p99 {np.percentile(times, 99):.1f} ms,",
                f"{on_time:.1%} within 50 ms, {np.mean(degraded):.1%} degraded,",
                f"peak {watch.megabytes(daemon.process.pid, peak=True):.0f} MB",
            )
    assert on_time >= 0.99


def ask_each_second(daemon, seed, seconds):
    dice, results = Random(seed), []
    with connected(daemon) as socket:
        for _ in range(seconds):
            time.sleep(dice.uniform(0.5, 1.5))
            began = time.perf_counter()
            reply = exchange(
                socket, {"op": "context", "person": "noor", "text": talk.line(dice), "conversation": str(seed)}
            )
            results.append((1000 * (time.perf_counter() - began), bool(reply["degraded"])))
    return results


def flood(address, reads):
    """One sends as fast as it can and reads what comes back. The other asks for large replies and never reads."""
    dice = Random(0)
    with connected(SimpleNamespace(socket=address), RCVHWM=1000 if reads else 1) as socket:
        while reads:
            socket.send_json({"op": "context", "person": "noor", "text": talk.line(dice)})
            while socket.poll(0):
                socket.recv()
        while True:
            socket.send_json({"op": "list", "person": "noor", "kind": "turn"})
            time.sleep(0.02)


def frames(count=300):
    command = [sys.executable, "-m", "pytest", "-q", "tests/faults/test_arbitrary_frames.py"]
    subprocess.run(command, env=environ | {"FRAMES_PER_TEST": str(count)}, check=True)


def write_history(daemon, person, turns):
    """Straight into the store, as if already learned from. Turns take the vectors of a sample, to save minutes."""
    embedder, sample = embedder_and_sample()
    history = (Turn(**turn) for turn in chain([KNOWN], islice(talk.turns(), turns - 1)))
    with closing(Store(store_path(daemon.data, person))) as store, store.transaction() as db:
        set_consent(db, person, True, 0, "Noor", ZONE)
        vectors.adopt_embedder(db, embedder.fingerprint, embedder.dimensions)
        for record in sources.observe(db, history, 0).stored:
            vector = embedder.embed(record.text) if record.id == KNOWN["id"] else sample[record.row % len(sample)]
            vectors.put(db, record.row, record.text, vector)
        db.execute("UPDATE memories SET examined = 1")


@cache
def embedder_and_sample():
    embedder = Embedder(load_settings())
    return embedder, [embedder.embed(turn["text"]) for turn in islice(talk.turns(), 1000)]


TRIALS = {trial.__name__: trial for trial in (start, crowd, idle, people, frames, kills, soak)}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - TRIALS.keys():
        sys.exit(f"no trial is called {', '.join(unknown)}; choose from {', '.join(TRIALS)}")
    for name in sys.argv[1:] or TRIALS:
        print(f"== {name}")
        TRIALS[name]()
