"""scripts/install, under another root."""

import json
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from robotmem import Client, DaemonUnavailable
from robotmem.config import load_settings
from tests.harness import wait_until

pytestmark = pytest.mark.skipif(not shutil.which("systemd-sysusers"), reason="needs systemd")


@pytest.fixture
def root():
    # Not pytest's tmp_path, which is too long for a socket.
    with tempfile.TemporaryDirectory(prefix="robotmem-") as folder:
        yield Path(folder)


@pytest.fixture
def install(checkout, root, monkeypatch):
    models_dir = load_settings().models_dir
    monkeypatch.delenv("ROBOTMEM_MODELS_DIR", raising=False)
    monkeypatch.delenv("ROBOTMEM_CONFIG", raising=False)
    command = [checkout / "scripts/install", "--root", root, "--no-llm", "--models-from", models_dir]
    return lambda *more: subprocess.run([*command, *more], capture_output=True, text=True, check=False)


@pytest.fixture
def serve(root):
    """Starts the installed daemon, as its unit would, and does one thing with it."""

    def ready(client):
        try:
            return client.status().ready
        except DaemonUnavailable:
            return False

    def with_daemon(action):
        with subprocess.Popen([root / "usr/local/bin/robotmem", "serve"], cwd="/") as daemon:
            try:
                with Client(f"ipc://{root}/run/robotmem/socket") as client:
                    wait_until(lambda: daemon.poll() is not None or ready(client))
                    return action(client)
            finally:
                daemon.terminate()

    return with_daemon


def remember_something(client):
    client.consent(person="noor", enabled=True, name="Noor")
    client.remember(person="noor", text="The spare key is under the blue pot.")


def test_it_installs_and_then_upgrades_keeping_data_and_settings(install, serve, root, checkout):
    first = install()
    assert first.returncode == 0, first.stderr
    assert (root / "etc/passwd").read_text().startswith("robotmem:")
    units = root / "etc/systemd/system"
    assert {unit.name for unit in units.glob("*.service")} == {unit.name for unit in (checkout / "systemd").iterdir()}
    assert [link.name for link in (units / "multi-user.target.wants").iterdir()] == ["robotmem.service"]
    serve(remember_something)

    config, environment = root / "etc/robotmem/robotmem.toml", root / "opt/robotmem/venv"
    config.write_text(edited := f"{config.read_text()}threads = 3\n")
    before = environment.resolve()
    second = install()
    assert second.returncode == 0, second.stderr
    assert environment.resolve() != before
    assert config.read_text() == edited
    found = serve(lambda client: client.search(person="noor", query="spare key"))
    assert "blue pot" in json.dumps(found.model_dump(mode="json"))


def test_a_failed_upgrade_leaves_the_installed_release_in_use(install, root, monkeypatch):
    home = root / "opt/robotmem"
    (home / "venv-a").mkdir(parents=True)
    (home / "venv-a/release").touch()
    (home / "venv").symlink_to("venv-a")
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    assert install().returncode != 0
    assert (home / "venv/release").exists()


@pytest.mark.parametrize("arguments", [["--models-from", "/no/such/folder"], ["--root"], ["--fast"]])
def test_a_bad_argument_is_named_before_anything_is_written(install, root, arguments):
    result = install(*arguments)
    assert result.returncode == 1 and arguments[0] in result.stderr
    assert not list(root.iterdir())
