"""`robotmem` on hardware that misbehaves on demand. Each file in the folder RIG names a fault that is on."""

import os
import time
from pathlib import Path

import apsw

from robotmem.cli import main
from robotmem.daemon import clock, server
from robotmem.inference.embedder import Embedder
from robotmem.store import sources

RIG = Path(os.environ["RIG"])


def hang_while(fault):
    while (RIG / fault).exists():
        (RIG / f"{fault}.met").touch()
        time.sleep(0.01)


def hanging(function, fault):
    def hung(*arguments):
        hang_while(fault)
        return function(*arguments)

    return hung


class StallingFile(apsw.VFSFile):
    def xRead(self, amount, offset):
        hang_while("reads")
        return super().xRead(amount, offset)

    def xSync(self, flags):
        hang_while("flushes")
        return super().xSync(flags)


class StallingDisk(apsw.VFS):
    def xOpen(self, name, flags):
        return StallingFile("unix", name, flags)


def wrong_time(true_time=time.time):
    return true_time() + float((RIG / "clock").read_text())


def buggy(db, text, *arguments, remember=sources.remember):
    if (RIG / "bug").exists():
        raise ValueError(text)
    return remember(db, text, *arguments)


disk = StallingDisk("stalling", "unix", makedefault=True)
time.time = wrong_time
clock.SYNCHRONISED = RIG / "timesync" / "synchronized"
Embedder.embed = hanging(Embedder.embed, "embedder")
server.read_frame = hanging(server.read_frame, "loop")
sources.remember = buggy
main()
