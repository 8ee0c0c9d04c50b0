"""`robotmem` on hardware that misbehaves on demand. Each file in the folder RIG names a fault that is on."""

import os
import signal
import time
from itertools import count
from pathlib import Path

import apsw

from robotmem.cli import main
from robotmem.daemon import clock, server
from robotmem.daemon.indexing import Indexing
from robotmem.inference.embedder import Embedder
from robotmem.store import sources

RIG = Path(os.environ["RIG"])
writes = count(1)


def hang_while(fault):
    while (RIG / fault).exists():
        (RIG / f"{fault}.met").touch()
        time.sleep(0.01)


def hanging(function, fault):
    def hung(*arguments):
        hang_while(fault)
        return function(*arguments)

    return hung


class FaultyFile(apsw.VFSFile):
    def xRead(self, amount, offset):
        hang_while("reads")
        return super().xRead(amount, offset)

    def xWrite(self, data, offset):
        if (RIG / "doom").exists() and next(writes) >= int((RIG / "doom").read_text()):
            os.kill(os.getpid(), signal.SIGKILL)
        return super().xWrite(data, offset)

    def xSync(self, flags):
        hang_while("flushes")
        return super().xSync(flags)


class FaultyDisk(apsw.VFS):
    def xOpen(self, name, flags):
        return FaultyFile("unix", name, flags)


def wrong_time(true_time=time.time):
    return true_time() + float((RIG / "clock").read_text())


def buggy(db, text, *arguments, remember=sources.remember):
    if (RIG / "bug").exists():
        raise ValueError(text)
    return remember(db, text, *arguments)


disk = FaultyDisk("faulty", "unix", makedefault=True)
time.time = wrong_time
clock.SYNCHRONISED = RIG / "timesync" / "synchronized"
Embedder.embed = hanging(Embedder.embed, "embedder")
server.read_frame = hanging(server.read_frame, "loop")
Indexing._step = hanging(Indexing._step, "indexing")
sources.remember = buggy
main()
