"""A daemon whose data is on a small disk of its own."""

import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.harness import COMMAND, Daemon


class SmallDisk:
    """A tmpfs in a private mount namespace, which needs no root and goes when its holder does."""

    def __init__(self, holder, mount_point):
        self._mount_point = mount_point
        self.enter = ["nsenter", f"--target={holder.pid}", "--user", "--mount", "--preserve-credentials"]
        self.root = Path(f"/proc/{holder.pid}/root{mount_point}")
        """Where this process finds it."""

    def daemon(self):
        daemon = Daemon(command=[*self.enter, *COMMAND])
        daemon.data.symlink_to(self._mount_point)
        return daemon

    def fill(self):
        with (self.root / "filler").open("ab", buffering=0) as filler, pytest.raises(OSError, match="No space"):
            while True:
                filler.write(bytes(1 << 16))

    def clear(self):
        (self.root / "filler").unlink()

    def remount(self, mode):
        subprocess.run([*self.enter, "mount", "-o", f"remount,bind,{mode}", self._mount_point], check=True)

    def holds(self, word):
        return any(word.encode() in file.read_bytes() for file in (self.root / "people").iterdir())


@contextmanager
def small_disk():
    script = 'mount -t tmpfs -o size=32m,mode=700 tmpfs "$0" && echo mounted && read -r _'
    with tempfile.TemporaryDirectory(prefix="robotmem-disk-") as mount_point:
        command = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, mount_point]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
            if not holder.stdout.readline():
                pytest.skip("this system does not allow user namespaces")
            yield SmallDisk(holder, mount_point)
