"""Measures sync on loopback: `python -m tests.sync.benchmark {events,delay,backfill}`. Memory is read from /proc."""

import argparse
import json
import multiprocessing
import random
import re
import statistics
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import UTC, datetime
from os import environ
from pathlib import Path

from robotmem import Client
from robotmem.sync.follower import Follower
from robotmem.sync.hub_client import HubClient
from tests.harness import COMMAND, Daemon, at, wait_until
from tests.hub.harness import Hub, Reader, turn

WRITERS = 4
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
VOCABULARY = [first + second for first in SYLLABLES for second in SYLLABLES]


def sentence(chance):
    """Six stop words and six made-up ones. Those follow Zipf's law from rank 50, as the words that are indexed do."""
    ranks = (int(50 * (len(VOCABULARY) / 50) ** chance.random()) for _ in range(6))
    return "I {} the {} and {} with my {} {} in {}.".format(*(VOCABULARY[rank] for rank in ranks))


def percentile(values, rank):
    return statistics.quantiles(values, n=100, method="inclusive")[rank - 1]


def post_history(account, turns, batch, process=0):
    chance = random.Random(account.id)
    for start in range(0, turns, batch):
        numbers = range(start, min(turns, start + batch))
        page = (turn(f"t{n}", sentence(chance), at=at(-2, (n - turns) / 12).isoformat()) for n in numbers)
        account.post(*page, process=process).raise_for_status()


def per_second(work, accounts, events_each):
    started = time.perf_counter()
    with ThreadPoolExecutor(len(accounts)) as pool:
        list(pool.map(work, range(len(accounts)), accounts))
    return round(len(accounts) * events_each / (time.perf_counter() - started))


def events(hub, _):
    def writing(turns, batch):
        accounts = [hub.account() for _ in range(WRITERS)]
        rate = per_second(lambda n, it: post_history(it, turns, batch, n % len(hub.urls)), accounts, turns)
        return rate, accounts

    singly, _ = writing(250, 1)
    in_batches, accounts = writing(5000, 500)
    read = per_second(lambda _, account: sum(page.count for page in Reader(account).pages()), accounts, 5000)
    return {"written_singly_per_s": singly, "written_in_batches_per_s": in_batches, "read_per_s": read}


def follow(socket, robots):
    stop = threading.Event()
    for url, token in robots:
        threading.Thread(target=Follower(Client(socket), HubClient(url, token)).run, args=(stop,)).start()
    stop.wait()


def delay(hub, options):
    """Each robot has its own token, connections and follower. They share a daemon, since 200 would not fit."""
    accounts = [hub.account() for _ in range(options.robots)]
    with Daemon(env={"ROBOTMEM_ACTIVE_PEOPLE": str(options.robots)}) as daemon:

        def text_to_context(number):
            account, words = accounts[number % len(accounts)], sentence(random.Random(number))
            started = time.perf_counter()
            account.post(turn(f"t{number}", words, at=datetime.now(UTC).isoformat())).raise_for_status()
            wait_until(lambda: words in [it.text for it in daemon.client.context(account.id, "Hello.").recent], 30)
            return time.perf_counter() - started

        robots = [(hub.urls[n % len(hub.urls)], account.token) for n, account in enumerate(accounts)]
        fleet = multiprocessing.get_context("spawn").Process(target=follow, args=(daemon.socket, robots))
        fleet.start()
        try:
            for account in accounts:
                wait_until(lambda id=account.id: (it := daemon.client.status(person=id).sync) and it.last_success)
            with ThreadPoolExecutor(32) as pool:
                texts = []
                for number in range(options.texts):
                    texts.append(pool.submit(text_to_context, number))
                    time.sleep(1 / options.rate)
                seconds = [text.result() for text in texts]
        finally:
            fleet.kill()
    return {f"p{rank}_ms": round(1000 * percentile(seconds, rank)) for rank in (50, 95, 99)}


def peak_megabytes(process):
    return int(re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1]) // 1024


def backfill(hub, options):
    account, chance = hub.account(), random.Random(0)
    post_history(account, options.turns, 500)
    with Daemon() as daemon:
        noor, seconds, degraded, sync_megabytes = daemon.person(id=account.id), [], 0, 0
        started = time.perf_counter()
        with subprocess.Popen(
            [*COMMAND, "sync", "--socket", daemon.socket, "--hub", hub.url],
            env=environ | {"ROBOTMEM_HUB_TOKEN": account.token},
            stdout=subprocess.DEVNULL,
        ) as sync:
            while sync.poll() is None:
                with suppress(TypeError):  # it has just ended
                    sync_megabytes = peak_megabytes(sync)
                asked = time.perf_counter()
                degraded += bool(noor.context(text=sentence(chance)).degraded)
                seconds.append(time.perf_counter() - asked)
                time.sleep(0.1)
        elapsed = time.perf_counter() - started
        assert (sync.returncode, noor.status().eligible) == (0, options.turns)
        return {
            "seconds": round(elapsed, 1),
            "contexts": len(seconds),
            "context_p50_ms": round(1000 * percentile(seconds, 50), 1),
            "context_p99_ms": round(1000 * percentile(seconds, 99), 1),
            "within_50_ms_percent": round(100 * sum(it <= 0.05 for it in seconds) / len(seconds), 1),
            "degraded_percent": round(100 * degraded / len(seconds), 1),
            "peak_mb": {
                "sync": sync_megabytes,
                "hub": peak_megabytes(hub.processes[0]),
                "daemon": peak_megabytes(daemon.process),
            },
        }


def main():
    measures = {measure.__name__: measure for measure in (events, delay, backfill)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("--database", help="a scratch PostgreSQL database, served by two hub processes")
    parser.add_argument("--robots", type=int, default=200)
    parser.add_argument("--texts", type=int, default=200)
    parser.add_argument("--rate", type=float, default=10, help="texts a second")
    parser.add_argument("--turns", type=int, default=100_000)
    options = parser.parse_args()
    with Hub("--rate", "10000", database=options.database, processes=2 if options.database else 1) as hub:
        print(json.dumps(measures[options.measure](hub, options)))


if __name__ == "__main__":
    main()
