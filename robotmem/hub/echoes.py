"""Finds the robot's replies that repeat what a person said, by the replicas' rule but without their keyword index."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from robotmem.protocol.changes import Source
from robotmem.text.echo import repeats
from robotmem.text.terms import terms


class Echoes:
    """Is shown all of the person's sources once, oldest first, and keeps only those that may matter."""

    def __init__(self, told: Sequence[Source], own_name: str | None) -> None:
        self._told = {said.id: said for said in told}
        self._telling = {said.id: set(terms(said.text)) for said in told}
        self._only_here = set[str]().union(*self._telling.values()) - set(terms(own_name or ""))
        self._holders = defaultdict[str, list[str]](list)
        # For each conversation: the told turns that the next replies answer, and whether a reply came last.
        self._asked = defaultdict[str, list[Source]](list)
        self._answered: set[str] = set()
        self._found: set[str] = set()
        self._suspects: list[tuple[Source, Source]] = []

    def read(self, source: Source) -> None:
        conversation = source.conversation or source.channel
        if source.role == "assistant":
            if source.kind == "turn":
                self._read_reply(source, conversation)
            return
        if source.kind == "turn" and conversation in self._answered:
            self._answered.remove(conversation)
            del self._asked[conversation]
        if source.id in self._told:
            if source.kind == "turn":
                self._asked[conversation].append(source)
            for term in self._telling[source.id]:
                self._holders[term].append(source.id)
        elif self._only_here:
            self._only_here.difference_update(terms(source.text))

    def _read_reply(self, reply: Source, conversation: str) -> None:
        if conversation in self._asked:
            self._answered.add(conversation)
            if any(repeats(reply.text, said.text, answers=True) for said in self._asked[conversation]):
                self._found.add(reply.id)
        shared = self._holders.keys() & terms(reply.text) if self._holders else set()
        for id, count in Counter(id for term in shared for id in self._holders[term]).items():
            if 2 * count >= len(self._telling[id]) or shared & self._telling[id] & self._only_here:
                self._suspects.append((reply, self._told[id]))

    def replies(self) -> set[str]:
        """Their ids. Only now is it known which terms the person used nowhere else."""
        return self._found | {
            reply.id for reply, said in self._suspects if repeats(reply.text, said.text, only_here=self._only_here)
        }
