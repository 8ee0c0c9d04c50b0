"""Runs a real `robotmem web`, and a browser to look at it."""

import shutil
from contextlib import contextmanager
from urllib.parse import quote

import httpx

from robotmem.scratch import free_port
from robotmem.web.keys import PersonalKeys
from tests.harness import COMMAND, Server, is_healthy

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


class Web(Server):
    """`robotmem web` on a free port. `http` sends the main key."""

    def __init__(self, daemon_socket, *flags, scheme="http", verify=True):
        super().__init__({"ROBOTMEM_API_KEY": KEY})
        self.keys_dir = self.home / "keys"
        self.keys = PersonalKeys(self.keys_dir)
        self.port = free_port()
        self.url = f"{scheme}://127.0.0.1:{self.port}"
        self.arguments = ["web", "--socket", daemon_socket, "--port", self.port, "--keys-dir", self.keys_dir, *flags]
        self.http = httpx.Client(
            base_url=self.url, headers={"X-API-Key": KEY}, timeout=120, verify=verify, trust_env=False
        )

    def start(self):
        self.process = self.spawn([*COMMAND, *self.arguments])
        self.await_ready(self.process, lambda: is_healthy(self.http, self.url))
        return self

    def stop(self):
        self.process.terminate()
        self.process.wait(30)

    def close(self):
        self.http.close()
        self.stop()


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
