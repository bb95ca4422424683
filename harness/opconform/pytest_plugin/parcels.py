"""A job's outcome as one JSON string, which is all that xdist can carry from a worker to the controller."""

from dataclasses import dataclass, field

from pydantic import ConfigDict, TypeAdapter

from opconform.dtypes import DTYPES
from opconform.report.json_file import plain
from opconform.results import Failure, Result, Status
from opconform.runner.jobs import Description


@dataclass(frozen=True)
class Parcel:
    __pydantic_config__ = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    description: Description | None = None  # in each worker's first
    results: list[Result] = field(default_factory=list)
    saved: dict[str, bytes] = field(default_factory=dict)
    reason_to_give_up: str | None = None
    has_bad_input: bool = False


_ADAPTER = TypeAdapter(Parcel)


def pack(parcel: Parcel) -> str:
    return _ADAPTER.dump_json(_ADAPTER.validate_python(plain(parcel))).decode()


def unpack(text: str) -> Parcel:
    return _ADAPTER.validate_json(text)


def of_lost_job(op: str, dtype: str, cause: str) -> Parcel:
    """For an item that failed with no outcome, as when its xdist worker is killed."""
    failure = Failure("pytest lost this job, so none of its checks was judged", output=cause)
    return Parcel(results=[Result(op, dtype, "reference", Status.ERROR, failure=failure)] * (dtype in DTYPES))
