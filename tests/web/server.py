"""Runs a real `robotmem web`, and a browser to look at it."""

import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from os import environ
from pathlib import Path
from urllib.parse import quote

import httpx

from robotmem.web.keys import PersonalKeys
from tests.harness import COMMAND, wait_until
from tests.hub.harness import free_port

KEY = "main-key-for-the-tests"
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
# Otherwise it makes connections of its own.
QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def memories_of(person_id, agent="robot"):
    return f"/api/agents/{agent}/players/{quote(person_id, safe='')}/memories"


class Web:
    """`robotmem web` on a free port. `http` sends the main key."""

    def __init__(self, daemon_socket, *flags, scheme="http", verify=True):
        self.home = Path(tempfile.mkdtemp(prefix="robotmem-web-"))
        self.log, self.keys_dir = self.home / "log", self.home / "keys"
        self.keys = PersonalKeys(self.keys_dir)
        self.port = free_port()
        self.url = f"{scheme}://127.0.0.1:{self.port}"
        self.arguments = ["web", "--socket", daemon_socket, "--port", self.port, "--keys-dir", self.keys_dir, *flags]
        self.http = httpx.Client(
            base_url=self.url, headers={"X-API-Key": KEY}, timeout=120, verify=verify, trust_env=False
        )

    def __enter__(self):
        with self.log.open("ab") as log:
            command = [*COMMAND, *map(str, self.arguments)]
            self.process = subprocess.Popen(command, stdout=log, stderr=log, env=environ | {"ROBOTMEM_API_KEY": KEY})
        try:
            wait_until(self._answers)
        except BaseException:
            self.__exit__()
            raise
        return self

    def _answers(self):
        assert self.process.poll() is None, self.log.read_text()
        try:
            return self.http.get("/healthz").is_success
        except httpx.TransportError:
            return False

    def stop(self):
        self.process.terminate()
        self.process.wait(30)

    def __exit__(self, *_):
        self.http.close()
        self.stop()
        shutil.rmtree(self.home)


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
