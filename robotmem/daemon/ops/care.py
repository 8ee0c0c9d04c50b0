"""The operation behind `robotmem doctor`."""

from robotmem.daemon import care
from robotmem.daemon.lanes import Lane
from robotmem.daemon.routing import handles
from robotmem.daemon.service import Daemon
from robotmem.protocol.care import Check, CheckReply


@handles(Check, Lane.SLOW)
def check(daemon: Daemon, request: Check) -> CheckReply:
    return care.check(daemon.people, request)
