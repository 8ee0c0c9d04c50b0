"""What the kernel says of a process."""

from contextlib import suppress
from os import sysconf
from pathlib import Path


def _number(pid, file, name):
    return next(int(line.split()[1]) for line in Path(f"/proc/{pid}/{file}").read_text().splitlines() if name in line)


def family(pid):
    children = (
        int(child) for file in Path(f"/proc/{pid}/task").glob("*/children") for child in file.read_text().split()
    )
    return [pid, *children]


def megabytes(pid, peak=False):
    return _number(pid, "status", "VmHWM" if peak else "VmRSS") / 1024


def threads(pid):
    return _number(pid, "status", "Threads")


def bytes_written(pid):
    """To a disk, through a file or a mapping."""
    return _number(pid, "io", "write_bytes")


def cpu_seconds(pid):
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / sysconf("SC_CLK_TCK")


def open_files(pid):
    found = []
    for descriptor in Path(f"/proc/{pid}/fd").iterdir():
        with suppress(FileNotFoundError):  # closed meanwhile
            found.append(descriptor.readlink())
    return found


def open_stores(pid):
    return {file.name for file in open_files(pid) if file.suffix == ".db"}
