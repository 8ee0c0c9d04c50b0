"""Draws the picture in docs/images from a real daemon: `python -m tests.web.screenshots`. The child is made up."""

from base64 import b64encode
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from tests.harness import DAY_ZERO, ZONE, Daemon
from tests.web.server import KEY, Web, chromium

IMAGES = Path(__file__).parents[2] / "docs/images"
TODAY = (datetime.now(ZoneInfo(ZONE)) - DAY_ZERO).days
# Days ago, the channel, and then the child and the robot in turn.
TALK = [
    (
        12,
        "robot",
        "I'm nine years old and I live in Porto.",
        "Porto! Who lives there with you?",
        "My brother Tomas is twelve.",
    ),
    (
        10,
        "robot",
        "I go to Riverside School.",
        "What do you like best there?",
        "I love painting. My teacher is Mrs Almeida.",
    ),
    (8, "text", "I'm allergic to kiwi.", "Thank you for telling me.", "My favourite food is tomato soup."),
    (
        6,
        "phone",
        "My best friend is Ines.",
        "What do you two like to do?",
        "Ines and I play basketball every Saturday.",
    ),
    (5, "robot", "Please don't use a baby voice.", "Of course.", "My grandma lives in Braga."),
    (3, "text", "I was nervous because of the swimming test.", "How did it go?", "I passed my swimming test today!"),
    (2, "robot", "I have a rabbit called Pickle.", "What is Pickle like?", "Pickle loves dandelions."),
    (1, "robot", "Guess what I did!", "Tell me! What did you do?", "I built a cardboard castle for Pickle with Tomas."),
]


def talk(child):
    for ago, channel, opening, answer, reply in TALK:
        child.on(TODAY - ago, 16.5).says(opening, channel=channel)
        child.hears(answer, channel=channel)
        child.says(reply, channel=channel)
    return child.settled()


def main():
    with Daemon() as daemon, Web(daemon.socket) as web, chromium() as browser:
        talk(daemon.person("Noor"))
        phone = browser.new_page(viewport={"width": 390, "height": 844}, device_scale_factor=1.5, locale="en-GB")

        def shoot():
            phone.locator("main:not([aria-busy]) h1").wait_for()
            phone.mouse.move(0, 0)
            return phone.screenshot(animations="disabled")

        phone.goto(f"{web.url}/#key={KEY}")
        shots = [shoot()]
        phone.locator(".memory", has_text="castle").first.click()
        phone.get_by_role("dialog").wait_for()
        shots.append(shoot())
        phone.goto(f"{web.url}/#/map")
        phone.locator(".stage").wait_for()
        shots.append(shoot())
        _side_by_side(browser, shots, IMAGES / "review-page.png")


def _side_by_side(browser, shots, file):
    frame = "width: 390px; border: 8px solid #263237; border-radius: 36px"
    images = "".join(f'<img style="{frame}" src="data:image/png;base64,{b64encode(it).decode()}">' for it in shots)
    page = browser.new_page(device_scale_factor=1.5)
    page.set_content(f'<div style="display: flex; gap: 28px; width: max-content">{images}</div>')
    page.locator("div").screenshot(path=file, omit_background=True)


if __name__ == "__main__":
    main()
