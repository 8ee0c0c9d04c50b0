"""Reads a file's text as `robotmem import` would, without a daemon."""

import json
import tempfile
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest

from robotmem.importers.files import read_history
from robotmem.importers.options import Options
from robotmem.importers.rows import BadFile

ZONE = ZoneInfo("Asia/Kolkata")


def history(content, **options):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "history")
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_history(path, Options(**{"person": "p-17", "name": "Noor", "timezone": ZONE} | options))


def entries(content, **options):
    return [entry for _, entry in history(content, **options).entries]


def said(content, **options):
    return [(turn.role, turn.text) for turn in entries(content, **options)]


def ids(content, **options):
    return [entry.id for entry in entries(content, **options)]


def fault(content, **options):
    with pytest.raises(BadFile) as caught:
        history(content, **options)
    return str(caught.value)


def lines(*objects):
    return "".join(json.dumps(item) + "\n" for item in objects)
