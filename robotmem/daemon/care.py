"""Goes through all the stores, in the daemon or in place of it."""

import os

from robotmem.daemon import failures
from robotmem.daemon.people import People
from robotmem.protocol.care import Check, CheckReply, StoreReport
from robotmem.store import checks, files
from robotmem.store.reserve import RESERVE_BYTES


def check(people: People, request: Check, thorough: bool = True) -> CheckReply:
    stores = []
    for path, person in people.survey():
        report = StoreReport(file=path.name, person=person, condition="unreadable")
        try:
            report.condition = checks.condition(path, thorough)
            if request.rebuild == "all" or (request.rebuild == "faulty" and report.condition != "sound"):
                report.rebuilt = people.mending.rebuild(path, person, even_if_sound=request.rebuild == "all")
        except Exception as error:  # noqa: BLE001  (one person's fault must not keep the others from being checked)
            report.problem = failures.report("check", error).message
        report.set_aside = files.set_aside(path).exists()
        stores.append(report)
    return CheckReply(stores=stores, disk=disk_problem(people))


def disk_problem(people: People) -> str | None:
    data_dir, disk = people.data_dir, os.statvfs(people.data_dir)
    if disk.f_flag & os.ST_RDONLY:
        return f"the disk of {data_dir} is read-only"
    if disk.f_bavail * disk.f_frsize < RESERVE_BYTES:
        return f"the disk of {data_dir} is full, or nearly"
    # After an error, ext4 stops taking writes and yet may not call itself read-only.
    if any(person.store.refusing for person in people.held()):
        return f"the disk of {data_dir} refused the latest write to a store"
    return None
