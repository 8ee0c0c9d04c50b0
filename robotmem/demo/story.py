"""The demo's script. Juno is invented, and so are the robot's lines; only the recalls are computed."""

from typing import Literal, NamedTuple

from robotmem.protocol.shapes import Channel

PERSON, NAME, ZONE = "juno", "Juno", "Europe/Dublin"


class Beat(NamedTuple):
    action: Literal["says", "robot", "facts", "forget"]
    text: str = ""


class Scene(NamedTuple):
    day: int
    """Counted from a Monday."""
    hour: float
    channel: Channel
    title: str
    beats: list[Beat]
    others_present: bool = False


def says(text: str) -> Beat:
    return Beat("says", text)


def robot(text: str) -> Beat:
    return Beat("robot", text)


STORY = [
    Scene(0, 16, "robot", "Getting to know each other", [
        says("I live in Galway and I have a tortoise called Admiral."),
        robot("Admiral is a grand name. What does he eat?"),
        says("He eats dandelion leaves from our garden."),
        says("I really hate mushrooms."),
    ]),
    Scene(1, 15.5, "text", "A text from the bus", [
        says("My judo grading is on Saturday."),
        says("Long division is the worst, I got three out of ten."),
    ]),
    Scene(1, 19, "phone", "A call that evening", [
        says("My sister Wren helped me and now I get how remainders work."),
        robot("That was kind of her."),
    ]),
    Scene(2, 8, "robot", "Next morning, the robot knows about both", [
        says("Morning!"),
    ]),
    Scene(6, 10, "robot", "A plan comes back, once", [
        says("Hi there."),
        robot("How did your judo grading go?"),
        says("I got my orange belt!"),
    ]),
    Scene(9, 17, "robot", "The right thing at the right moment, and otherwise silence", [
        says("Can you suggest something to put on my pizza?"),
        robot("Anything but mushrooms, I know."),
        says("Dim the lights."),
        says("um what does my tortoise eat again"),
        says("Do you remember when I went to Iceland?"),
    ]),
    Scene(11, 18, "robot", "Two outings", [
        says("We went to the funfair and I won a giant banana."),
    ]),
    Scene(14, 18, "text", "", [
        says("We went to the funfair and Wren felt sick on the rollercoaster."),
        says("It's a secret, but I broke Wren's snow globe."),
    ]),
    Scene(18, 17, "robot", "Which time?", [
        says("Remember that time we went to the funfair?"),
        robot("You went twice. Which time?"),
        says("When I got the prize banana."),
    ]),
    Scene(19, 12, "robot", "A secret is not told in company", [
        says("What happened to my sister's snow globe?"),
    ], others_present=True),
    Scene(21, 16, "robot", "A correction holds at once", [
        Beat("facts"),
        says("We moved house, I live in Sligo now."),
        Beat("facts"),
    ]),
    Scene(23, 16, "robot", "Forgotten means gone", [
        says("What did I tell you about the snow globe?"),
        Beat("forget", "globe"),
    ]),
    Scene(24, 16, "robot", "", [
        says("What did I break?"),
    ]),
]  # fmt: skip
