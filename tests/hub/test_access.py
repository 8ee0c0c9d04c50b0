"""Tokens, limits, and what the operator sees."""

import subprocess
import sys
from pathlib import Path

import pytest

from robotmem.hub.app import openapi
from robotmem.hub.database import FORMAT_VERSION, formats, open_database
from tests.harness import run
from tests.hub.harness import Hub, turn

ROUTES = [
    ("PUT", "/consent", {"enabled": False}),
    ("POST", "/turns", {"turns": []}),
    ("POST", "/forget", {"ids": ["a"]}),
    ("POST", "/sync", {"standing": {}}),
    ("DELETE", "?confirm=true", None),
]


@pytest.mark.parametrize("route", ROUTES)
def test_every_route_refuses_a_wrong_token_and_another_persons(hub, account, route):
    own = account.token
    account.post(turn("a", "Hello."))
    for account.token, status in (("wrong", 401), (hub.token("someone else"), 403)):
        assert account.request(*route).status_code == status
    account.token = own
    assert list(account.held()) == ["a"]


def test_a_token_is_stored_only_as_a_digest_and_can_be_revoked(hub, account):
    account.token = hub.command("token", "--person", account.id, "--person", "Tobias").stdout.strip()
    assert set(account.client().people().versions) == {account.id, "Tobias"}
    assert hub.places_holding(account.token) == []
    id = next(line.split()[0] for line in hub.command("tokens").stdout.splitlines() if "Tobias" in line)
    assert hub.command("revoke", id).returncode == 0
    assert [account.post(process=process).status_code for process in (0, 1)] == [401, 401]
    assert "no such token" in hub.command("revoke", account.token).stderr


def test_the_log_names_nobody(hub, account):
    account.post(turn("a", "Hello."))
    assert account.id not in hub.log.read_text()


def test_one_token_over_its_rate_holds_up_no_other():
    with Hub("--rate", "0.02") as hub:
        eager, other = hub.account(consent=False), hub.account(consent=False)
        assert eager.consent(True).is_success
        refused = eager.post()
        assert (refused.status_code, refused.json()["error"]["code"]) == (429, "busy")
        assert int(refused.headers["Retry-After"]) > 0
        assert other.consent(True).is_success
        assert not any(path.stat().st_mode & 0o077 for path in (hub.data, *hub.data.iterdir()))


def test_a_database_of_a_later_release_is_left_alone(tmp_path):
    with open_database(tmp_path).begin() as db:
        db.execute(formats.update().values(version=FORMAT_VERSION + 1))
    assert f"has format {FORMAT_VERSION + 1}" in run("hub", "tokens", "--data-dir", tmp_path).stderr


def test_a_bad_database_url_is_named_without_its_password():
    refused = run("hub", "tokens", "--database", "mysql://hub:hunter2@127.0.0.1/hub")
    assert "postgresql://" in refused.stderr
    assert "hunter2" not in refused.stderr


def test_a_mistyped_folder_does_not_become_a_new_hub(tmp_path):
    for arguments in (["tokens"], ["link", "+12025550142", "--person", "noor"]):
        assert "found no hub in" in run("hub", *arguments, "--data-dir", tmp_path / "hbu").stderr
    assert not list(tmp_path.iterdir())


def test_a_folder_that_is_named_overrides_the_environments_database(tmp_path):
    flags = ["--person", "noor", "--data-dir", tmp_path]
    assert run("hub", "token", *flags, env={"ROBOTMEM_HUB_DATABASE": "mysql://"}).stdout.startswith("rmh_")
    assert "not both" in run("hub", "token", *flags, "--database", "mysql://").stderr


def test_a_port_that_is_taken_is_named(hub):
    refused = hub.command("serve", "--port", hub.ports[0])
    assert refused.stderr.startswith(f"robotmem: cannot listen on 127.0.0.1 port {hub.ports[0]}")


def test_the_openapi_file_is_current():
    file = Path(__file__).parents[2] / "docs" / "sync.openapi.json"
    assert file.read_text() == openapi(), "run: robotmem hub openapi > docs/sync.openapi.json"


def test_the_hub_and_sync_load_no_ml_library():
    program = (
        "import sys, robotmem.cli, robotmem.hub.app, robotmem.hub.twilio_backfill, robotmem.sync.follower;"
        "print(*{'faiss', 'llama_cpp', 'numpy', 'onnxruntime', 'tokenizers'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == []
