"""Lets the dialogue model search, remember, correct and forget for whoever is speaking."""

import hashlib
import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from pydantic import ValidationError

from robotmem.client import Client, DaemonUnavailable
from robotmem.integrations import definitions
from robotmem.integrations.confirmation import Proposal, is_plain_yes
from robotmem.integrations.definitions import tool_definitions
from robotmem.protocol import memory, recall, review
from robotmem.protocol.envelope import MAX_BATCH, Input, ReplyT, Request, RequestError, refusal
from robotmem.protocol.shapes import Memory

__all__ = ["MemoryTools", "tool_definitions"]

log = logging.getLogger("robotmem.tools")

_RESULTS = 6
Result = dict[str, Any]


class _Refused(Exception):
    """Its arguments are a code, and advice for the model."""


@dataclass
class _Visit:
    """One speaker in one company. What the model was shown, or proposed, does not outlast it."""

    person: str
    others_present: bool
    shown: dict[str, Memory] = field(default_factory=dict)
    utterance: list[str] = field(default_factory=list)
    """The ids of the person's latest turns."""
    answered: bool = False
    proposal: Proposal | None = None


class MemoryTools:
    """Runs the calls of `tool_definitions()`. Tell it who is speaking, and of each turn that you observe.

    `is_yes` judges the person's answer to "shall I forget it?"; the default knows English.
    """

    def __init__(self, client: Client, *, is_yes: Callable[[str], bool] = is_plain_yes, timeout: float = 5.0) -> None:
        self._client = client
        self._is_yes = is_yes
        self._timeout = timeout
        self._visit: _Visit | None = None

    def set_speaker(self, person: str | None, *, others_present: bool) -> None:
        """None is a guest, or someone not yet recognised."""
        if person is None:
            self._visit = None
        elif not self._visit or (self._visit.person, self._visit.others_present) != (person, others_present):
            self._visit = _Visit(person, others_present)

    def person_said(self, turn: str, text: str) -> None:
        """Call it with the id and words of each confirmed turn of the speaker, before the model answers."""
        if visit := self._visit:
            visit.utterance = [turn] if visit.answered else [*visit.utterance, turn]
            visit.answered = False
            if visit.proposal:
                visit.proposal.person_said(turn, text)

    def robot_said(self, turn: str) -> None:
        """Call it with the id of each turn that the robot has spoken aloud."""
        if visit := self._visit:
            visit.answered = True
            if visit.proposal:
                visit.proposal.robot_said(turn)

    def call(self, name: str, arguments: str | Mapping[str, Any] | None) -> Result:
        """The result to hand the model, as JSON. It never raises: a failure has `ok` false, `error` and `message`."""
        try:
            return {"ok": True} | self._dispatch(_parse(name, arguments))
        except _Refused as refused:
            code, message = refused.args
        except RequestError as error:
            code, message = error.code, f"It did not work: {error.message}."
        except DaemonUnavailable:
            code, message = "unavailable", "Your memory does not answer. Say so, and do not claim that this worked."
        log.info("tool.refused code=%s", code)
        return {"ok": False, "error": code, "message": message}

    def _dispatch(self, call: Input) -> Result:
        visit = self._visit
        if visit is None or not self._send(memory.Status(person=visit.person)).consent:
            raise _Refused("off", "Memory is off for this speaker: you can neither recall nor keep anything.")
        match call:
            case definitions.SearchMemory():
                return self._search(visit, call)
            case definitions.Remember():
                return self._remember(visit, call)
            case definitions.CorrectMemory():
                return self._correct(visit, call)
            case definitions.ForgetMemory():
                return self._propose(visit, call)
            case _:
                return self._confirm(visit)

    def _search(self, visit: _Visit, call: definitions.SearchMemory) -> Result:
        limit = _RESULTS + len(asking := visit.utterance[-_RESULTS:])
        request = recall.Search(person=visit.person, query=call.query, limit=limit, others_present=visit.others_present)
        found = [memory for memory in self._send(request).memories if memory.id not in asking][:_RESULTS]
        if visit is not self._visit:
            raise _Refused("speaker_changed", "Someone came or went meanwhile. Search again if it still matters.")
        visit.shown |= {memory.id: memory for memory in found}
        return {"memories": [_describe(memory) for memory in found]}

    def _remember(self, visit: _Visit, call: definitions.Remember) -> Result:
        # Models repeat their calls. Within one turn, that keeps one memory.
        key = hashlib.sha256(repr((visit.utterance, call.kind, call.text)).encode()).hexdigest()
        in_confidence = any(self._is_private(visit.person, turn) for turn in visit.utterance)
        kept = self._send(memory.Remember(person=visit.person, text=call.text, kind=call.kind, key=key)).memory
        if in_confidence and not kept.private:  # the model's wording leaves out "don't tell anyone"
            kept = self._send(memory.Edit(person=visit.person, memory=kept.id, private=True)).memory
        visit.shown[kept.id] = kept
        return {"remembered": _describe(kept)}

    def _correct(self, visit: _Visit, call: definitions.CorrectMemory) -> Result:
        # Rewriting what was said would be a way to erase it without asking.
        if _shown(visit, call.id).kind == "turn":
            raise _Refused("not_correctable", "That is what was said, word for word. Use remember for the right fact.")
        corrected = self._send(memory.Edit(person=visit.person, memory=call.id, text=call.text)).memory
        visit.shown[corrected.id] = corrected
        return {"corrected": _describe(corrected)}

    def _propose(self, visit: _Visit, call: definitions.ForgetMemory) -> Result:
        named = [_shown(visit, id) for id in dict.fromkeys(call.ids)]
        ids, earlier = [memory.id for memory in named], visit.proposal
        if earlier and set(ids) == set(earlier.ids) and earlier.is_agreed(self._is_yes):
            return {"forgotten": False, "message": "They have just agreed to this. Call confirm_forget."}
        reach = self._send(memory.Forget(person=visit.person, ids=ids, dry_run=True)).erased
        continues = earlier.exchange if earlier and not earlier.lapsed and set(ids) & set(earlier.ids) else []
        visit.proposal = Proposal(ids, [*continues, *visit.utterance])
        return {
            "forgotten": False,
            "would_forget": [memory.text for memory in named],
            "linked_memories_that_go_too": len(set(reach) - set(ids)),
            "message": "Nothing is erased yet. Tell them what would go for good, ask yes or no, and end your turn. "
            "If they answer yes, call confirm_forget.",
        }

    def _confirm(self, visit: _Visit) -> Result:
        proposal = visit.proposal
        if proposal is None or proposal.lapsed:
            raise _Refused("nothing_proposed", "Nothing was erased. Call forget_memory first, and then ask them.")
        if not proposal.answer:
            raise _Refused("not_confirmed", "Nothing was erased. Ask them yes or no, and end your turn to hear it.")
        if not proposal.is_agreed(self._is_yes):
            raise _Refused(
                "not_confirmed",
                "Nothing was erased: their answer was not a plain yes. If they do want it forgotten, call "
                "forget_memory again and ask them to say just yes or no.",
            )
        ids = self._still_kept(visit.person, [*proposal.ids, *proposal.exchange])
        erased = self._send(memory.Forget(person=visit.person, ids=ids)).erased if ids else []
        visit.proposal = None
        for id in (*proposal.ids, *erased):
            visit.shown.pop(id, None)
        return {"forgotten": True, "message": "It is gone. Say so without repeating it, and never bring it up again."}

    def _still_kept(self, person: str, ids: list[str]) -> list[str]:
        """One unknown id, such as that of a turn which was never observed, would make the daemon refuse them all."""
        distinct = list(dict.fromkeys(ids))[:MAX_BATCH]
        return [id for id in distinct if self._if_found(memory.Forget(person=person, ids=[id], dry_run=True))]

    def _is_private(self, person: str, turn: str) -> bool:
        found = self._if_found(review.Sources(person=person, memory=turn))
        return found is not None and found.memory.private

    def _if_found(self, request: Request[ReplyT]) -> ReplyT | None:
        try:
            return self._send(request)
        except RequestError as error:
            if error.code != "not_found":
                raise
            return None

    def _send(self, request: Request[ReplyT]) -> ReplyT:
        return self._client.send(request, self._timeout)


def _parse(name: str, arguments: str | Mapping[str, Any] | None) -> Input:
    if name not in definitions.ARGUMENTS:
        raise _Refused("unknown_tool", f"There is no such memory tool. Use one of {', '.join(definitions.ARGUMENTS)}.")
    try:
        if isinstance(arguments, str):
            return definitions.ARGUMENTS[name].model_validate_json(arguments.strip() or "{}")
        return definitions.ARGUMENTS[name].model_validate(arguments or {})
    except ValidationError as error:
        raise _Refused("bad_arguments", f"{refusal(error).message}. Correct this and call {name} again.") from None


def _shown(visit: _Visit, id: str) -> Memory:
    """A guessed id must not reach a memory that a search would withhold."""
    if id not in visit.shown:
        raise _Refused("unknown_id", "No search of yours returned that id. Call search_memory and use an id from it.")
    return visit.shown[id]


def _describe(memory: Memory) -> Result:
    speaker = memory.speaker or ("the person" if memory.role == "user" else "you")
    described = {
        "id": memory.id,
        "kind": memory.kind,
        "text": memory.text,
        "from": speaker,
        "on": f"{memory.at:%Y-%m-%d}",
    }
    return described if memory.status == "active" else described | {"status": memory.status}
