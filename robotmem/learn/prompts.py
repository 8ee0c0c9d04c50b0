"""What the LLM is asked, and how its answers are checked. It proposes; only the person's own words can confirm."""

from robotmem.inference.jobs import Choose, Generate, Prompt
from robotmem.text.claims import EntityType
from robotmem.text.terms import terms, words

LONGEST_SENTENCE_TOKENS = 24
LONGEST_EXCERPT = 200
_NEGATIONS = frozenset({"no", "not", "never", "nope", "nah", "don't", "can't", "haven't", "isn't", "doesn't"})
_FIRST_PERSON = frozenset({"i", "i'm", "i've", "my"})
# A sentence needs a verb, which a question such as "Any pets?" does not supply.
_LINKING_VERBS = frozenset(terms("called named got"))

_ANSWER = Prompt(
    "Rewrite the answer as one full sentence in the first person. Use only the words that are given.",
    (
        ("Question: Tell me your favourite season.\nAnswer: autumn", "My favourite season is autumn."),
        ("Question: Any brothers or sisters?\nAnswer: one brother", "I have one brother."),
        ("Question: And your dentist's name?\nAnswer: Dr Reyes", "My dentist's name is Dr Reyes."),
        ("Question: I wonder which sport you play.\nAnswer: netball", "I play netball."),
        ("Question: So you like camping?\nAnswer: no", "I do not like camping."),
    ),
)
_TYPE = Prompt(
    "Say whether the name is that of a person, a place, an organisation or a thing.",
    (
        ("Ines had lunch with Tobias.\nTobias is a:", "person"),
        ("Ines flew to Nairobi.\nNairobi is a:", "place"),
        ("Ines loves playing Tetris.\nTetris is a:", "thing"),
        ("Ines applied to Siemens.\nSiemens is a:", "organisation"),
        ("Ines watched Casablanca.\nCasablanca is a:", "thing"),
        ("Ines lent a pen to Wanjiru.\nWanjiru is a:", "person"),
    ),
)
# Offered "pet" too, the model gives it to most names that it has not met.
_TYPES: tuple[EntityType, ...] = ("person", "place", "organisation", "thing")


class Malformed(Exception):
    """The model's output is not of the form that was asked for."""


def whole_answer(question: str, answer: str) -> Generate:
    return Generate(_ANSWER, f"Question: {question[-LONGEST_EXCERPT:]}\nAnswer: {answer}", LONGEST_SENTENCE_TOKENS)


def supported_sentence(output: str, question: str, answer: str) -> str | None:
    """The sentence, if it holds the whole answer with its negation, and nothing that neither side said."""
    sentence = output.partition("\n")[0]
    said, replied = set(words(sentence)), set(words(answer))
    if len(said) < 2:
        raise Malformed
    content = set(terms(sentence))
    invents = not content <= {*terms(question), *terms(answer), *_LINKING_VERBS}
    omits = not set(terms(answer)) - set(terms("nope nah yup sure definitely")) <= content
    flips = said.isdisjoint(_NEGATIONS) != replied.isdisjoint(_NEGATIONS)
    return None if invents or omits or flips or said.isdisjoint(_FIRST_PERSON) else sentence


def entity_type(name: str, sentence: str) -> Choose:
    return Choose(_TYPE, f"{sentence[:LONGEST_EXCERPT]}\n{name} is a:", _TYPES)


def likeliest_type(shares: list[float]) -> EntityType:
    """`thing`, which claims nothing, unless the model is fairly sure."""
    if len(shares) != len(_TYPES) or not abs(sum(shares) - 1) < 0.01:
        raise Malformed
    share, likeliest = max(zip(shares, _TYPES, strict=True))
    return likeliest if share >= 0.5 else "thing"
