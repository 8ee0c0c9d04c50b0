"""Which models exist, and where their files are. Loads none of them."""

import tomllib
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from robotmem.config import Settings
from robotmem.errors import RobotmemError

Role = Literal["embedder", "judge", "llm"]

ONNX = "model.onnx"
TOKENIZER = "tokenizer.json"
GGUF = "model.gguf"
FILES: dict[Role, tuple[str, ...]] = {"embedder": (ONNX, TOKENIZER), "judge": (ONNX, TOKENIZER), "llm": (GGUF,)}


class ModelError(RobotmemError):
    pass


class Model(BaseModel):
    name: str
    role: Role
    source: str
    revision: str
    licence: str
    sha256: dict[str, str]


@cache
def manifest() -> dict[str, Model]:
    entries = tomllib.loads(files("robotmem.inference").joinpath("manifest.toml").read_text(encoding="utf-8"))
    return {name: Model(name=name, **entry) for name, entry in entries.items()}


def configured(settings: Settings, role: Role) -> str:
    """A name from the manifest, or the path of the user's own model."""
    return {"embedder": settings.embedder.model, "judge": settings.llm.judge, "llm": settings.llm.model}[role]


def roles_in_use(settings: Settings) -> list[Role]:
    return ["embedder", "judge", "llm"] if settings.llm.enabled else ["embedder"]


def listed(settings: Settings, role: Role) -> Model | None:
    """The manifest's entry for the configured model, unless that is the user's own."""
    model = manifest().get(configured(settings, role))
    return model if model and model.role == role else None


def locate(settings: Settings, role: Role) -> Path:
    """The LLM's GGUF file, or the folder of another model."""
    name = configured(settings, role)
    if listed(settings, role):
        folder = settings.models_dir / name
        if not _holds(folder, role):
            raise ModelError(f"the model {name} is not in {settings.models_dir}; run `robotmem models pull`")
        return folder / GGUF if role == "llm" else folder
    path = Path(name).expanduser()
    if path.is_file() if role == "llm" else _holds(path, role):
        return path
    names = ", ".join(model.name for model in manifest().values() if model.role == role)
    own = "a GGUF file" if role == "llm" else f"a folder with {ONNX} and {TOKENIZER}"
    raise ModelError(f"the {role} {name} is neither a name from the manifest ({names}) nor {own}")


def require_models(settings: Settings) -> None:
    """Only the embedder is required. Without the others the worker reports `failed`, and the rest works."""
    locate(settings, "embedder")


def _holds(folder: Path, role: Role) -> bool:
    return all((folder / name).is_file() for name in FILES[role])
