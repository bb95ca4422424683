import pickle
from dataclasses import dataclass

import numpy as np
import pytest
import yaml

# It keeps what it is called with, and declines, so that no verdict ends the job early.
# An attribute that a case leaves out is kept as None.
RECORDER = """
def {name}(*tensors, {parameters}):
    seen = [(np.array(tensor), tensor.strides, tensor.ctypes.data) for tensor in tensors]
    with open({log!r}, "ab") as file:
        pickle.dump((seen, dict({attributes})), file)
    raise NotImplementedError
"""


@dataclass(frozen=True)
class Call:
    tensors: list[np.ndarray]
    strides: list[tuple[int, ...]]
    addresses: list[int]
    attributes: dict


@pytest.fixture(scope="module")
def record(module_lab):
    """Gives the calls that a default run makes, by operator. For the gradient check, dy comes first."""

    def record(specs, dtype="float32", check="reference"):
        logs = {op: module_lab.folder / f"{op}.{dtype}.{check}" for op in specs}
        source = "import pickle\n"
        for op, body in specs.items():
            names = yaml.safe_load(body).get("attributes", ())
            for name in (op, f"{op}_grad"):
                source += RECORDER.format(
                    name=name,
                    parameters=", ".join(f"{n}=None" for n in names),
                    attributes=", ".join(f"{n}={n}" for n in names),
                    log=str(logs[op]),
                )
        module_lab.run(module_lab.kernels(source), specs, dtypes=[dtype], checks=[check], budget="standard")
        return {op: list(_read(log)) for op, log in logs.items()}

    return record


def _read(path):
    with path.open("rb") as file:
        while file.peek(1):
            seen, attributes = pickle.load(file)
            yield Call(*map(list, zip(*seen, strict=True)), attributes)
