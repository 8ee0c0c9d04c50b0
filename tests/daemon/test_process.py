"""Starting, stopping, and what others on the machine can see."""

import stat

import pytest

from robotmem.config import socket_path
from tests.daemon.wire import connected, exchange, refused
from tests.faults.rig import RiggedDaemon
from tests.harness import Daemon, run, texts


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def test_files_and_socket_are_closed_to_other_users(daemon, noor):
    noor.says("Hello")
    assert {mode(path) for path in (daemon.data, *daemon.data.rglob("*"))} == {0o700, 0o600}
    assert mode(socket_path(daemon.socket)) == 0o600


def test_the_socket_alone_can_be_opened_to_the_group():
    with Daemon(env={"ROBOTMEM_SOCKET_GROUP_ACCESS": "true"}) as daemon:
        assert (mode(socket_path(daemon.socket)), mode(daemon.data)) == (0o660, 0o700)


@pytest.mark.parametrize("shared", ["data folder", "socket"])
def test_a_second_daemon_is_refused_and_disturbs_nothing(daemon, shared):
    data = daemon.data if shared == "data folder" else daemon.home / "other-data"
    socket = daemon.socket if shared == "socket" else f"{daemon.socket}2"
    second = run("serve", "--no-llm", "--data-dir", data, "--socket", socket)
    assert second.returncode == 1
    assert f"another daemon is already using the {shared}" in second.stderr
    with connected(daemon) as fresh:
        assert exchange(fresh, {"op": "status"})["ok"]


def test_a_file_at_the_sockets_path_is_left_alone(daemon):
    file = daemon.home / "notes"
    file.write_text("mine")
    result = run("serve", "--no-llm", "--data-dir", daemon.home / "other-data", "--socket", f"ipc://{file}")
    assert (result.returncode, file.read_text()) == (1, "mine")
    assert "not a socket" in result.stderr


def test_a_stop_in_mid_work_is_clean_and_the_work_is_resumed(own_daemon):
    noor = own_daemon.person()
    noor.says(*(f"I found shell number {n} on the beach" for n in range(100)))
    own_daemon.stop()
    assert own_daemon.process.returncode == 0
    assert not socket_path(own_daemon.socket).exists()
    own_daemon.start()
    assert noor.indexed().status().indexed == 100
    assert "Traceback" not in own_daemon.log.read_text()


def test_the_log_holds_no_words_even_after_a_bug_that_quotes_them():
    with RiggedDaemon(env={"ROBOTMEM_LOG_LEVEL": "debug"}) as daemon, connected(daemon) as socket:
        noor = daemon.person("Zqname")
        noor.says("I love zqsaid")
        noor.settled().asks("Do I love zqasked?")
        exchange(socket, b"zqgarbage")
        exchange(socket, {"op": "search", "person": noor.id, "query": ["zqinvalid"]})
        with daemon.fault("bug"), refused("internal", "ValueError"):
            noor.remember(text="zqbug")
        assert texts(noor.memories("turn")) == "I love zqsaid"
        assert "remember.failed: ValueError" in daemon.log.read_text()
        assert "zq" not in daemon.log.read_text().lower()
