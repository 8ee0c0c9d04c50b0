"""The checks of `robotmem doctor`."""

import os
import stat
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Literal, NamedTuple

from robotmem.client import Client, DaemonUnavailable
from robotmem.config import ConfigError, Settings, load_settings, socket_path
from robotmem.daemon import care
from robotmem.daemon.clock import Clock
from robotmem.daemon.locks import data_lock, in_use
from robotmem.daemon.people import People
from robotmem.errors import RobotmemError
from robotmem.inference import catalog
from robotmem.inference.embedder import Embedder
from robotmem.inference.pull import condition
from robotmem.protocol.care import Check, CheckReply, StoreReport
from robotmem.protocol.memory import StatusReply

STATUS_SECONDS = 10.0
CHECK_SECONDS = 24 * 3600.0


class Finding(NamedTuple):
    check: str
    state: Literal["ok", "note", "mended", "fault"]
    detail: str


def examine(config: Path | None, data_dir: Path | None, socket: str | None, request: Check) -> Iterator[Finding]:
    try:
        settings = load_settings(config, data_dir=data_dir, socket=socket)
    except ConfigError as error:
        yield Finding("settings", "fault", str(error))
        return
    yield Finding("settings", "ok", "valid")
    if not Clock().read().is_set:
        yield Finding("clock", "note", "not set yet; turns get their true time once it is")
    with Client(settings.socket, timeout=STATUS_SECONDS) as client:
        status = _status(client)
        llm_wanted = settings.llm.enabled and (status is None or status.llm != "off")
        yield from (_model(settings, role) for role in catalog.FILES if role == "embedder" or llm_wanted)
        yield _socket(settings, status)
        try:
            # A folder that is named and unlocked, such as a backup, is not the running daemon's.
            if status and (data_dir is None or in_use(data_dir)):
                yield from _stores(client.send(request, CHECK_SECONDS))
            else:
                yield from _without_daemon(settings, request)
        except (RobotmemError, OSError) as error:
            yield Finding("stores", "fault", str(error))


def _status(client: Client) -> StatusReply | None:
    try:
        return client.status()
    except DaemonUnavailable:
        return None


def _model(settings: Settings, role: catalog.Role) -> Finding:
    name = catalog.configured(settings, role)
    try:
        catalog.locate(settings, role)
        model = catalog.listed(settings, role)
        if model and (state := condition(model, settings.models_dir)) != "ready":
            return Finding(role, "fault", f"{name} is {state}; run `robotmem models pull`")
        if role == "embedder":
            Embedder(settings)
    except (RobotmemError, OSError) as error:
        return Finding(role, "fault", str(error))
    return Finding(role, "ok", name)


def _socket(settings: Settings, status: StatusReply | None) -> Finding:
    path = socket_path(settings.socket)
    if status is None:
        if os.path.lexists(path) and not path.is_socket():
            return Finding("socket", "fault", f"{path} exists and is not a socket")
        return Finding("socket", "note", f"no daemon answers at {settings.socket}")
    if path.stat().st_mode & stat.S_IRWXO:
        return Finding("socket", "fault", f"{path} is open to all users; restart the daemon")
    if "failed" in (status.embedder, status.llm):
        return Finding("socket", "fault", f"the daemon answers, but {'; '.join(status.problems)}")
    return Finding("socket", "ok", f"robotmem {status.version} answers at {settings.socket}")


def _without_daemon(settings: Settings, request: Check) -> Iterator[Finding]:
    folder = settings.data_dir / "people"
    if not folder.exists():
        yield Finding("stores", "note", f"none in {settings.data_dir}")
        return
    if folder.stat().st_uid != os.geteuid():
        raise RobotmemError(f"{folder} is another user's, who could not use rebuilt files; run this as that user")
    if any(path.stat().st_mode & stat.S_IRWXO for path in (folder, *folder.iterdir())):
        yield Finding("stores", "fault", f"other users have access; run `chmod -R go= {folder}`")
    with data_lock(settings.data_dir), closing(People(settings)) as people:
        yield from _stores(care.check(people, request))


def _stores(reply: CheckReply) -> Iterator[Finding]:
    if reply.disk:
        yield Finding("disk", "fault", reply.disk)
    findings = [finding for report in reply.stores if (finding := _store(report))]
    yield from findings
    yield Finding("stores", "ok", f"{sum(report.condition == 'sound' for report in reply.stores)} found sound")


def _store(report: StoreReport) -> Finding | None:
    name = report.file if report.person is None else f"{report.person!r} ({report.file})"
    aside = "; a damaged file is set aside" if report.set_aside else ""
    if report.problem:
        return Finding("store", "fault", f"{name} is {report.condition}: {report.problem}")
    if report.rebuilt:
        return Finding("store", "mended", f"{name} was {report.condition} and has been rebuilt{aside}")
    if report.condition != "sound":
        return Finding("store", "fault", f"{name} is {report.condition}")
    return Finding("store", "note", f"{name} is sound{aside}") if aside else None
