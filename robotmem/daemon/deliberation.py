"""The slow path: the LLM writes a query, and the judge reorders the candidates."""

from robotmem.daemon.models import Models
from robotmem.daemon.pace import Pace
from robotmem.recall.finding import Found
from robotmem.recall.mind import Mind
from robotmem.recall.short_term import Answer


class Deliberation:
    def __init__(self, models: Models, pace: Pace) -> None:
        pass

    def deepen(
        self, mind: Mind, thinker: object, found: Found, embed: object, deadline: float
    ) -> tuple[Found, list[str]]:
        return found, ["queries", "judge"]

    def reflect(self, mind: Mind, answer: Answer) -> None:
        pass
