"""Times the page in Chromium with a small store and a large one: `python -m tests.web.benchmark`."""

import random
import time
from itertools import product
from statistics import median

from robotmem.protocol.archive import Import
from robotmem.protocol.envelope import MAX_BATCH
from tests.harness import Daemon, at, wait_until
from tests.web.server import Web, chromium, memories_of

SIZES = {"small": (1_000, 50), "large": (100_000, 5_000)}
ROUNDS = 5
TURNS_A_DAY = 100
NAMES = [
    "".join(parts) for parts in product(["Bel", "Dor", "Fen", "Kal", "Mar", "Ros", "Tam", "Vin"], "aeiou", "lnrsx")
]
DOINGS = "painted built lost found drew cooked mended hid counted borrowed".split()
THINGS = "kite cake drum boat lantern puzzle scarf bicycle robot poem garden map".split()
PLACES = "school,the beach,home,the library,football,the market,the hospital,choir".split(",")


def entries(turns, memories):
    """The turns are sealed, so that the number of memories stays as stated."""
    pick = random.Random(0).choice
    for number in range(turns):
        day, place = divmod(number, TURNS_A_DAY)
        event = f"{pick(DOINGS)} a {pick(THINGS)} with {pick(NAMES)} at {pick(PLACES)}."
        when = {"at": at(-day, 8 + place / 10), "channel": ("robot", "robot", "text", "phone")[place // 25]}
        role, subject = ("assistant", "So you") if number % 2 else ("user", "I")
        yield {"type": "turn", "id": f"t{number}", "role": role, "text": f"{subject} {event}", "sealed": True, **when}
        if number % (turns // memories) == 0:
            memory = {"id": f"m:{number}", "origin": "edited", "kind": "episodic", "sources": [f"t{number}"]}
            yield {"type": "memory", "text": f"Noor {event}", **memory, **when}


def fill(daemon, size):
    person, everything = daemon.person(id=size), list(entries(*SIZES[size]))
    for first in range(0, len(everything), MAX_BATCH):
        daemon.client.send(Import(person=size, entries=everything[first : first + MAX_BATCH]))
    person.consolidate()
    wait_until(lambda: not person.status().pending.index, 3600)


def steps(page, web, size):
    """Each step, with what appears once it is done."""
    key = web.keys.issue(size)

    def tab(name):
        return lambda: page.get_by_role("link", name=name, exact=True).click()

    def click(selector):
        return lambda: page.locator(selector).first.dispatch_event("click")

    def find():
        page.get_by_role("searchbox").fill("the kite that I lost at the beach")
        page.keyboard.press("Enter")

    page.goto("about:blank")
    yield "Load the page", lambda: page.goto(f"{web.url}/#key={key}"), "main .memory"
    yield "Why do you remember this?", click("main .memory"), "dialog .bubble"
    yield "Preview a forgetting", click("dialog .danger"), "dialog .solid"
    page.keyboard.press("Escape")
    yield "The list of days", tab("Days"), ".day"
    yield "One day", click(".day"), ".bubble"
    yield "Open the map", tab("Map"), ".stage"
    yield "One step on the map", click("button.cluster"), ".middle.cluster"
    tab("Search")()
    page.get_by_text("What are you looking for?").wait_for()
    yield "Search", find, "main .memory"
    yield "Settings", tab("Settings"), ".switch"


def measure(daemon):
    times = {}

    def timed(name, size, action):
        start = time.perf_counter()
        action()
        times.setdefault(name, {}).setdefault(size, []).append(time.perf_counter() - start)

    with Web(daemon.socket) as web, chromium() as browser:
        page = browser.new_page(viewport={"width": 390, "height": 844}, reduced_motion="reduce")
        for size, _ in product(SIZES, range(ROUNDS)):
            for name, act, result in steps(page, web, size):
                timed(name, size, lambda act=act, result=result: (act(), page.evaluate(_PAINTED, result)))
            for route in ("", "/timeline", "/graph"):
                url = memories_of(size) + route
                timed(f"`GET …/memories{route}`", size, lambda url=url: web.http.get(url).raise_for_status())
    print("Milliseconds: the median, and the slowest.")
    print("| Step |", " | ".join(f"{turns:,} turns, {kept:,} memories" for turns, kept in SIZES.values()), "|")
    print("|---" * (1 + len(SIZES)) + "|")
    for name, by_size in times.items():
        cells = (f"{median(each) * 1000:.0f} ({max(each) * 1000:.0f})" for each in by_size.values())
        print(f"| {name} |", " | ".join(cells), "|")


# Playwright's own waiting backs off, which would round the times up.
_PAINTED = """async (selector) => {
    while (!document.querySelector(selector)) await new Promise(requestAnimationFrame);
    await new Promise(requestAnimationFrame);
}"""

if __name__ == "__main__":
    with Daemon() as running:
        for each in SIZES:
            fill(running, each)
        measure(running)
