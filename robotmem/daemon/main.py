"""Starts and stops the daemon."""

import gc
import logging
import os
import signal
import sys
from typing import NoReturn

from robotmem.config import Settings, socket_path
from robotmem.daemon import systemd
from robotmem.daemon.locks import data_lock, exclusive
from robotmem.daemon.server import Server
from robotmem.daemon.service import Daemon
from robotmem.errors import RobotmemError
from robotmem.inference.catalog import require_models
from robotmem.version import __version__

log = logging.getLogger(__name__)

# A reply takes the interpreter back many times, and by default waits 5 ms each time behind a busy thread.
SWITCH_SECONDS = 0.0002


def serve(settings: Settings) -> NoReturn:
    os.umask(0o077)
    sys.setswitchinterval(SWITCH_SECONDS)
    require_models(settings)
    socket = socket_path(settings.socket)
    # ZeroMQ would silently take the path from another daemon, or replace a file that is there.
    if socket.exists() and not socket.is_socket():
        raise RobotmemError(f"{socket} exists and is not a socket")
    with (
        data_lock(settings.data_dir),
        exclusive(socket.with_name(f"{socket.name}.lock"), f"the socket {socket}"),
    ):
        daemon = Daemon(settings)
        server = Server(daemon)
        socket.chmod(0o660 if settings.socket_group_access else 0o600)
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, lambda *_: server.stop())
        gc.freeze()  # otherwise each full collection walks every imported module, in mid-reply
        daemon.start()
        systemd.notify("READY=1")
        log.info("daemon.listening version=%s socket=%s", __version__, settings.socket)
        try:
            server.run()
        finally:
            systemd.notify("STOPPING=1")
            daemon.stop()
            socket.unlink(missing_ok=True)
    # Python ends the remaining threads as it exits, and ending one inside onnxruntime aborts the process.
    logging.shutdown()
    os._exit(0)
