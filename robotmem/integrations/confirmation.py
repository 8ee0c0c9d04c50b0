"""Decides from the course of the conversation, not from the model's say-so, whether a person agreed to forget."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

_FILLERS = re.compile(r"^((um+|uh+|er+|oh|well) )+")
_YES = re.compile(
    r"(yes|yeah|yep|yup|sure|ok|okay|alright|definitely|absolutely|of course|go ahead|i'?m sure|i am sure"
    r"|(please )?(do|forget|erase|delete) (it|that|them)|please( do)?$)\b"
)
_DOUBT = re.compile(
    r"\b(no|nope|nah|not|dont|never|wait|but|keep|leave|except|only|maybe|stop|cancel|actually|later|if"
    r"|what|why|how|who|when|where|hang on|hold on)\b|n't\b"
)
_LONGEST_YES = 10


def is_plain_yes(words: str) -> bool:
    """A short English answer that starts with a yes and holds no doubt. Erring costs one more question."""
    spoken = re.findall(r"[\w']+", words.casefold().replace("’", "'"))
    answer = _FILLERS.sub("", " ".join(spoken))
    return len(spoken) <= _LONGEST_YES and "?" not in words and bool(_YES.match(answer)) and not _DOUBT.search(answer)


@dataclass
class Proposal:
    """The robot must ask, and then the person's very next words must be a yes."""

    ids: list[str]
    exchange: list[str]
    """The turns that ask for it and about it. They tend to repeat what is to be forgotten, so they go too."""
    asked: bool = False
    answer: list[str] = field(default_factory=list)
    replied: bool = False
    """The robot has spoken since the answer, so whatever the person says next is another matter."""
    lapsed: bool = False

    def robot_said(self, turn: str) -> None:
        if not self.lapsed:
            self.exchange.append(turn)
            self.asked, self.replied = True, bool(self.answer)

    def person_said(self, turn: str, words: str) -> None:
        self.lapsed = self.replied
        if not self.lapsed:
            self.exchange.append(turn)
            self.answer += [words] if self.asked else []

    def is_agreed(self, is_yes: Callable[[str], bool]) -> bool:
        return not self.lapsed and bool(self.answer) and is_yes(" ".join(self.answer))
