"""What every request and reply has in common, and how both become frames."""

from typing import Annotated, Any, ClassVar, Generic, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic_core import PydanticSerializationError, from_json, to_json

from robotmem.errors import RobotmemError

MAX_REQUEST_BYTES = 1 << 20
MAX_BATCH = 500
MAX_TEXT = 32_000

ErrorCode = Literal["bad_request", "too_large", "no_consent", "not_found", "conflict", "busy", "storage", "internal"]
RequestId = str | int | None
PersonId = Annotated[str, Field(min_length=1, max_length=128)]


class RequestError(RobotmemError):
    """A refusal, as it travels in a reply."""

    def __init__(self, code: ErrorCode, message: str) -> None:
        super().__init__(message)
        self.code = code
        self.message = message


class Input(BaseModel):
    """Sent to the daemon, which refuses unknown fields so that a typo cannot pass unnoticed."""

    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True, hide_input_in_errors=True)


class Output(BaseModel):
    """Sent by the daemon. Clients ignore unknown fields, so that later releases can add some."""

    model_config = ConfigDict(use_attribute_docstrings=True, hide_input_in_errors=True)


class Done(Output):
    """The request was accepted."""


ReplyT = TypeVar("ReplyT", bound=Output)
OPERATIONS: dict[str, type["Request[Any]"]] = {}


class Request(Input, Generic[ReplyT]):
    """An operation. A subclass that names its `op` joins `OPERATIONS`."""

    # pydantic would search the whole stack for the source of each `Request[...]`, which has none. That is a quarter
    # of the daemon's start, so only the operations themselves read docstrings.
    model_config = ConfigDict(use_attribute_docstrings=False)

    op: ClassVar[str]
    reply: ClassVar[type[Output]]

    id: RequestId = Field(default=None, description="Echoed in the reply.")
    v: Literal[1] = Field(default=1, description="The protocol's version.")

    @classmethod
    def __pydantic_init_subclass__(cls, **kwargs: Any) -> None:
        cls.model_config["use_attribute_docstrings"] = not cls.__pydantic_generic_metadata__["parameters"]
        if arguments := cls.__pydantic_generic_metadata__["args"]:
            cls.reply = arguments[0]
        if "op" in vars(cls):
            OPERATIONS[cls.op] = cls


class PersonRequest(Request[ReplyT], Generic[ReplyT]):
    person: PersonId = Field(description="Whose memory: any 1 to 128 characters.")


def read_frame(frame: bytes) -> dict[str, Any]:
    try:
        fields = from_json(_within_limit(frame), allow_inf_nan=False, cache_strings="keys")
    except ValueError as error:
        raise RequestError("bad_request", f"not UTF-8 JSON: {error}") from None
    if not isinstance(fields, dict):
        raise RequestError("bad_request", "a request is one JSON object")
    return fields


def parse_request(fields: dict[str, Any]) -> Request[Any]:
    op = fields.pop("op", None)
    if not isinstance(op, str) or op not in OPERATIONS:
        problem = "is required" if op is None else f"{op!r:.60} is unknown"
        raise RequestError("bad_request", f"op: {problem}; use one of {', '.join(sorted(OPERATIONS))}")
    try:
        return OPERATIONS[op].model_validate(fields)
    except ValidationError as error:
        raise refusal(error) from None


def refusal(error: ValidationError) -> RequestError:
    """Names the first few fields at fault, and never repeats their values."""
    faults = error.errors(include_url=False, include_input=False)[:5]
    oversized = any(
        fault["type"] == "too_long" or fault.get("ctx", {}).get("max_length") == MAX_TEXT for fault in faults
    )
    causes = (
        f"{'.'.join(map(str, fault['loc'])):.80}: "
        + ("unknown field" if fault["type"] == "extra_forbidden" else fault["msg"].removeprefix("Value error, "))
        for fault in faults
    )
    return RequestError("too_large" if oversized else "bad_request", "; ".join(causes).removeprefix(": "))


def request_frame(request: Request[Any], id: RequestId) -> bytes:
    try:
        frame = to_json(request.model_dump(exclude_unset=True) | {"op": request.op, "id": id})
    except PydanticSerializationError:
        raise RequestError("bad_request", "the request holds text that is not valid Unicode") from None
    return _within_limit(frame)


def _within_limit(frame: bytes) -> bytes:
    if len(frame) > MAX_REQUEST_BYTES:
        raise RequestError("too_large", f"the request has {len(frame)} bytes; the limit is {MAX_REQUEST_BYTES}")
    return frame


def reply_frame(outcome: Output | RequestError, id: RequestId) -> bytes:
    head: dict[str, Any] = {"ok": isinstance(outcome, Output)} | ({} if id is None else {"id": id})
    if isinstance(outcome, RequestError):
        return to_json(head | {"error": {"code": outcome.code, "message": outcome.message}})
    return to_json(head | vars(outcome))
