"""Endless made-up talk, for filling stores."""

import random
from datetime import timedelta
from itertools import count

from tests.harness import at

THINGS = "kite tent drum puzzle scooter lantern robot garden cake comic telescope raft mask castle rocket map".split()
PLACES = "park library beach museum market forest harbour attic classroom farm station bakery".split()
PEOPLE = "Idris Marta Kenji Wanda Pablo Sunita Olek Fern".split()
LINES = (
    "I made a {thing} with {who} at the {place} yesterday.",
    "{who} lost a {thing} near the {place}, and we looked for {n} minutes.",
    "I really like the {thing} from the {place}.",
    "We are going to the {place} on Saturday to see a {thing}.",
    "Do you think a {thing} could fit in the {place}?",
    "That took {n} tries, but it worked.",
    "My friend {who} has a {thing}.",
    "Okay, sounds good.",
)
REPLIES = ("What happened at the {place}?", "A {thing} sounds like fun.", "Tell me more about {who}.", "I see.")
TURNS_PER_CONVERSATION = 40


def line(dice, forms=LINES):
    words = {"thing": dice.choice(THINGS), "place": dice.choice(PLACES), "who": dice.choice(PEOPLE)}
    return dice.choice(forms).format(n=dice.randrange(2, 500), **words)


def turns(seed=0):
    """The person and the robot by turns, in three conversations a day."""
    dice = random.Random(seed)
    for n in count():
        conversation, place = divmod(n, TURNS_PER_CONVERSATION)
        yield {
            "id": f"{seed}-{n}",
            "role": "assistant" if n % 2 else "user",
            "text": line(dice, REPLIES if n % 2 else LINES),
            "at": at() + timedelta(hours=8 * conversation, seconds=15 * place),
            "conversation": str(conversation),
        }
