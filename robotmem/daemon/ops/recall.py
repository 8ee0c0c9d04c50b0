"""Operations that bring memories back. `context` and `prefetch` have deadlines, so the server routes those itself."""

from robotmem.daemon.lanes import Lane
from robotmem.daemon.routing import handles
from robotmem.daemon.service import Daemon
from robotmem.protocol.envelope import Done
from robotmem.protocol.recall import EndConversation, Search, SearchReply


@handles(Search, Lane.READ)
def search(daemon: Daemon, request: Search) -> SearchReply:
    with daemon.people.find(request.person) as person:
        return daemon.speech.search(person, request) if person else SearchReply(memories=[])


@handles(EndConversation, Lane.WRITE)
def end_conversation(daemon: Daemon, request: EndConversation) -> Done:
    with daemon.people.find(request.person) as person:
        if person:
            person.mind.short_term.end(request.conversation)
            daemon.learning.conversation_ended(person, request.conversation)
    return Done()
