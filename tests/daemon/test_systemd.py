import socket
from contextlib import suppress
from uuid import uuid4

import pytest

from tests.daemon.wire import connected
from tests.faults.rig import RiggedDaemon
from tests.harness import Daemon, wait_until

PERIOD = 0.2


class Systemd:
    def __init__(self):
        name = uuid4().hex
        self.socket = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
        self.socket.bind(f"\0{name}")
        self.env = {"NOTIFY_SOCKET": f"@{name}", "WATCHDOG_USEC": str(int(PERIOD * 1e6))}

    def next_message(self, seconds=120):
        self.socket.settimeout(seconds)
        with suppress(TimeoutError):
            return self.socket.recv(100).decode()

    def falls_silent(self):
        return wait_until(lambda: self.next_message(5 * PERIOD) is None)


@pytest.fixture
def systemd():
    manager = Systemd()
    with manager.socket:
        yield manager


def test_it_reports_ready_feeds_the_watchdog_and_outlives_the_listener(systemd):
    with Daemon(env=systemd.env | {"WATCHDOG_USEC": "30000000"}) as daemon:
        assert [systemd.next_message() for _ in range(2)] == ["READY=1", "WATCHDOG=1"]
        systemd.socket.close()
        wait_until(lambda: "systemd.unreachable" in daemon.log.read_text())
        assert daemon.client.status().ready


@pytest.mark.parametrize("fault", ["loop", "flushes"])
def test_feeding_stops_while_the_loop_or_a_request_is_stuck(systemd, fault):
    with RiggedDaemon(env=systemd.env) as daemon, connected(daemon) as client:
        with daemon.fault(fault) as met:
            client.send_json({"op": "consent", "person": "noor", "enabled": True})
            met()
            assert systemd.falls_silent()
        assert systemd.next_message() == "WATCHDOG=1"
        daemon.process.terminate()
        wait_until(lambda: systemd.next_message() == "STOPPING=1")
