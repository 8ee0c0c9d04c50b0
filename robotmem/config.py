"""Settings: the shipped defaults, then a TOML file, then the environment, then flags."""

import os
import tomllib
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Any, Literal

from platformdirs import user_cache_path, user_data_path, user_state_path
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError
from pydantic_settings import BaseSettings, EnvSettingsSource, SettingsConfigDict, SettingsError

from robotmem.errors import RobotmemError

IPC = "ipc://"
MAX_SOCKET_PATH_BYTES = 107


class ConfigError(RobotmemError):
    pass


def socket_path(address: str) -> Path:
    return Path(address.removeprefix(IPC)).expanduser().absolute()


def _ipc_address(address: str) -> str:
    # An abstract socket (@name) has no file, and so no mode to keep other users out.
    if not address.startswith(IPC) or address.startswith(f"{IPC}@") or address == IPC:
        raise ValueError("must be ipc:// and the path of a file")
    path = socket_path(address)
    if len(os.fsencode(path)) > MAX_SOCKET_PATH_BYTES:
        raise ValueError(f"the path may have at most {MAX_SOCKET_PATH_BYTES} bytes")
    return f"{IPC}{path}"


Folder = Annotated[Path, AfterValidator(Path.expanduser)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class EmbedderSettings(Section):
    model: str
    threads: int = Field(ge=1)


class LlmSettings(Section):
    enabled: bool
    model: str
    judge: str
    threads: int = Field(ge=1)
    context_tokens: int = Field(ge=512)
    gpu_layers: int = Field(ge=-1)
    job_seconds: float = Field(gt=0)


class RecallSettings(Section):
    eagerness: float = Field(ge=0, le=1)
    rest_minutes: float = Field(ge=0)
    rest_turns: int = Field(ge=0)


class LearnSettings(Section):
    min_confidence: float = Field(ge=0, le=1)
    idle_seconds: float = Field(ge=0)
    attempts: int = Field(ge=1)


class Settings(Section):
    """`config/robotmem.toml` explains each setting and holds its default."""

    data_dir: Folder = Field(default_factory=lambda: user_data_path("robotmem"))
    models_dir: Folder = Field(default_factory=lambda: user_cache_path("robotmem") / "models")
    socket: Annotated[str, AfterValidator(_ipc_address)] = Field(
        default_factory=lambda: f"{IPC}{user_state_path('robotmem') / 'socket'}"
    )
    socket_group_access: bool
    log_level: Literal["debug", "info", "warning", "error"]
    active_people: int = Field(ge=1)
    embedder: EmbedderSettings
    llm: LlmSettings
    recall: RecallSettings
    learn: LearnSettings


class _Environment(BaseSettings, Settings):
    model_config = SettingsConfigDict(env_prefix="ROBOTMEM_", env_nested_delimiter="__")


def default_config() -> str:
    return files("robotmem").joinpath("defaults.toml").read_text(encoding="utf-8")


def load_settings(file: Path | None = None, **flags: Any) -> Settings:
    """Flags that are None were not given."""
    named = file or os.environ.get("ROBOTMEM_CONFIG")
    layers = (
        tomllib.loads(default_config()),
        _read(Path(named)) if named else {},
        _environment(),
        {name: value for name, value in flags.items() if value is not None},
    )
    merged: dict[str, Any] = {}
    for layer in layers:
        for name, value in layer.items():
            both_sections = isinstance(value, dict) and isinstance(merged.get(name), dict)
            merged[name] = merged[name] | value if both_sections else value
    try:
        return Settings.model_validate(merged)
    except ValidationError as error:
        raise ConfigError(
            "; ".join(_fault(fault["loc"], fault["type"], fault["msg"]) for fault in error.errors())
        ) from None


def _fault(location: tuple[int | str, ...], kind: str, message: str) -> str:
    cause = "no such setting" if kind == "extra_forbidden" else message.removeprefix("Value error, ")
    return f"bad setting {'.'.join(map(str, location))}: {cause}"


def _environment() -> dict[str, Any]:
    try:
        return EnvSettingsSource(_Environment)()
    except SettingsError as error:
        raise ConfigError(f"{error}; name a setting within it, as in ROBOTMEM_LLM__THREADS") from None


def _read(file: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise ConfigError(f"cannot read the settings in {file}: {error}") from None
