"""`robotmem sync`, as an operator runs it."""

import subprocess
from contextlib import contextmanager
from os import environ

import pytest

from robotmem.errors import RobotmemError
from robotmem.sync import network
from tests.harness import COMMAND, run, texts, wait_until
from tests.hub.harness import Hub, turn
from tests.sync.harness import Replica


def run_sync(replica, account, *flags, token=None):
    env = {"ROBOTMEM_HUB_TOKEN": account.token if token is None else token}
    return run("sync", "--socket", replica.daemon.socket, "--hub", account.hub.url, *flags, env=env)


@contextmanager
def following(replica, account, log):
    command = [*COMMAND, "sync", "--follow", "--socket", replica.daemon.socket, "--hub", account.hub.url]
    with log.open("w") as file:
        process = subprocess.Popen(command, stderr=file, env=environ | {"ROBOTMEM_HUB_TOKEN": account.token})
    try:
        yield
    finally:
        process.terminate()
    assert process.wait() == 0


def test_a_backfill_shows_progress_and_takes_its_token_from_a_file(account, newcomer, tmp_path):
    account.post(*(turn(f"t{n}", "Hello.") for n in range(450)))
    (tmp_path / "token").write_text(f"\ufeff{account.token}\r\n")
    done = run_sync(newcomer, account, "--token-file", tmp_path / "token", token="")
    assert (done.returncode, done.stdout) == (0, f"{account.id}: up to date; sent 0, received 450\n")
    assert "200 of 450" in done.stderr


@pytest.mark.parametrize(
    ("token", "flags", "cause"),
    [
        ("", [], "ROBOTMEM_HUB_TOKEN"),
        ("wrong", [], "revoked"),
        ("wrong", ["--follow"], "revoked"),
        ("a\nb", [], "not one"),
    ],
)
def test_a_bad_token_is_named(account, newcomer, token, flags, cause):
    done = run_sync(newcomer, account, *flags, token=token)
    assert done.returncode == 1
    assert cause in done.stderr
    assert "Traceback" not in done.stderr


def test_a_wrong_path_in_the_address_is_named(account, newcomer):
    assert "check the address" in run_sync(newcomer, account, "--hub", f"{account.hub.url}/v1").stderr


@pytest.mark.parametrize(
    "url",
    [
        "http://hub.example",
        "http://192.0.2.1",
        "http://localhost.example",
        "http://127.0.0.1.example",
        "HTTP://hub.example",
    ],
)
def test_plain_http_is_refused_except_to_loopback(url):
    with pytest.raises(RobotmemError, match="only to loopback"):
        network.checked_url(url, "it")


@pytest.mark.parametrize("url", ["", "hub.example", "ftp://hub.example", "http://127.0.0.1@hub.example", "https://:x"])
def test_a_malformed_address_is_refused(url):
    with pytest.raises(RobotmemError, match="must be a URL"):
        network.checked_url(url, "it")


@pytest.mark.parametrize(
    "url", ["https://hub.example/memory", "http://localhost:1", "http://127.0.0.2", "http://[::1]:1"]
)
def test_https_and_loopback_are_allowed(url):
    assert network.checked_url(url, "it") == url


def test_backoff_grows_to_a_cap_and_is_never_the_same():
    delays = [network.delay(failures) for failures in (1, 3, 5, 9, 10**6, 10**6)]
    assert delays[0] < delays[1] < delays[2] < min(delays[3:])
    assert max(delays) <= network.LONGEST_DELAY_SECONDS
    assert len(set(delays)) == len(delays)


def test_following_carries_both_ways_and_outlives_the_hub_and_the_daemon(robots, tmp_path):
    with Hub() as hub:
        account = hub.account()
        home, log = Replica(robots[0], account), tmp_path / "log"
        with following(home, account, log):
            account.post(turn("a", "The recital is at noon."))
            wait_until(home.kept)
            assert "recital" in texts(home.context(text="Good morning.", budget_ms=30_000, **home.moment()).recent)

            hub.kill()
            [offline] = home.says("Said while the hub was down.")
            wait_until(lambda: "cannot reach the hub" in log.read_text())
            hub.start()
            wait_until(lambda: offline in account.held())

            home.restore(None)
            wait_until(lambda: len(home.kept()) == 2)
        assert not [secret for secret in (account.token, account.id, "recital") if secret in log.read_text()]
        hub.kill()
        done = run_sync(home, account)
        assert (done.returncode, "cannot reach the hub" in done.stderr) == (1, True)
