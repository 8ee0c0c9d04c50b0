"""Puts the manifest's models into the models folder: whole and verified, or not at all."""

import fcntl
import hashlib
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from huggingface_hub import hf_hub_download
from pydantic import BaseModel, ValidationError

from robotmem.inference.catalog import FILES, Model, ModelError, Role

# Raised whenever a converter's output changes, so that the next pull converts again.
CONVERSION = 1
RECEIPT = "receipt.json"

Condition = Literal["ready", "missing", "outdated", "damaged"]


class Receipt(BaseModel):
    """What a model's folder was made from, and what it should hold."""

    revision: str
    conversion: int
    sha256: dict[str, str]


def condition(model: Model, models_dir: Path) -> Condition:
    """Reads all of the model's files."""
    folder = models_dir / model.name
    if not folder.exists():
        return "missing"
    try:
        receipt = Receipt.model_validate_json((folder / RECEIPT).read_bytes())
        found = _receipt(model, folder)
    except (OSError, ValidationError):
        return "damaged"
    if found.sha256 != receipt.sha256:
        return "damaged"
    return "ready" if found == receipt else "outdated"


def pull(model: Model, models_dir: Path, origin: Path | None = None) -> bool:
    """Downloads the model, or copies it from `origin`, another models folder. False if it was there already."""
    try:
        with _only_pull(models_dir):
            if condition(model, models_dir) == "ready":
                return False
            work = models_dir / f".{model.name}.partial"
            made = work / model.name
            shutil.rmtree(made, ignore_errors=True)
            made.mkdir(parents=True)
            if origin:
                _copy(model, origin, work)
            else:
                _make(model, work / "source", made)
            _put_in_place(made, models_dir / model.name)
            shutil.rmtree(work)
            return True
    except OSError as error:
        raise ModelError(f"cannot put {model.name} in {models_dir}: {error}") from None


@contextmanager
def _only_pull(models_dir: Path) -> Iterator[None]:
    models_dir.mkdir(parents=True, exist_ok=True)
    with _opened(models_dir) as folder:
        fcntl.flock(folder, fcntl.LOCK_EX)
        yield


@contextmanager
def _opened(path: Path) -> Iterator[int]:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


def _copy(model: Model, origin: Path, work: Path) -> None:
    found = condition(model, origin)
    if found == "ready":
        for name in (*FILES[model.role], RECEIPT):
            shutil.copyfile(origin / model.name / name, work / model.name / name)
        found = condition(model, work)
    if found != "ready":
        shutil.rmtree(work)
        raise ModelError(
            f"{model.name} in {origin} is {found}; "
            "fill that folder with this release's `robotmem models pull --models-dir` on a connected machine"
        )


def _make(model: Model, source: Path, target: Path) -> None:
    convert = _converter(model.role)
    for name in model.sha256:
        _download(model, name, source)
    convert(source, target)
    (target / RECEIPT).write_text(_receipt(model, target).model_dump_json(indent=2), encoding="utf-8")


def _converter(role: Role) -> Callable[[Path, Path], None]:
    if role == "llm":
        from robotmem.inference.convert.llama import write_llm

        return write_llm
    from robotmem.inference.convert.bert import write_embedder, write_judge

    return write_embedder if role == "embedder" else write_judge


def _download(model: Model, name: str, folder: Path) -> None:
    try:
        hf_hub_download(model.source, name, revision=model.revision, local_dir=folder)
    except Exception as error:  # noqa: BLE001 (the hub's client lets its HTTP library's errors through)
        raise ModelError(f"cannot download {name} from {model.source}: {error}") from None
    if _sha256(folder / name) != model.sha256[name]:
        (folder / name).unlink()
        raise ModelError(f"{name} from {model.source} does not match the manifest's checksum")


def _put_in_place(made: Path, folder: Path) -> None:
    for path in (*made.iterdir(), made):
        with _opened(path) as descriptor:
            os.fsync(descriptor)
    if folder.exists():
        replaced = made.with_name("replaced")
        shutil.rmtree(replaced, ignore_errors=True)
        folder.rename(replaced)
    made.rename(folder)


def _receipt(model: Model, folder: Path) -> Receipt:
    checksums = {name: _sha256(folder / name) for name in FILES[model.role]}
    return Receipt(revision=model.revision, conversion=CONVERSION, sha256=checksums)


def _sha256(file: Path) -> str:
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()
