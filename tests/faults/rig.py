"""Switches the faults of `rigged.py`."""

import sys
from contextlib import contextmanager
from pathlib import Path

from tests.harness import Daemon, wait_until


class RiggedDaemon(Daemon):
    def __init__(self, env=None, clock=0.0):
        super().__init__(env=env, command=[sys.executable, "-P", str(Path(__file__).with_name("rigged.py"))])
        self.rig = self.home / "rig"
        self.rig.mkdir()
        self.env = self.env | {"RIG": str(self.rig)}
        self.set_clock(clock)

    def set_clock(self, seconds_ahead):
        self._set("clock", seconds_ahead)

    def doom(self, writes):
        """The daemon is killed at that many writes from now. None lifts the doom."""
        if writes is None:
            (self.rig / "doom").unlink(missing_ok=True)
        else:
            self._set("doom", writes)

    def _set(self, name, value):
        draft = self.rig / "draft"
        draft.write_text(str(value))
        draft.replace(self.rig / name)

    @contextmanager
    def fault(self, name):
        """Yields a function that waits until the daemon has run into the fault."""
        met = self.rig / f"{name}.met"
        met.unlink(missing_ok=True)
        (self.rig / name).touch()
        try:
            yield lambda: wait_until(met.exists)
        finally:
            (self.rig / name).unlink()
