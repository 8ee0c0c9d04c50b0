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
        draft = self.rig / "draft"
        draft.write_text(str(seconds_ahead))
        draft.replace(self.rig / "clock")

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
