"""Runs the `proof` of a `known` entry, and says whether it shows a fault.

A proof sets `got` from the library and `right` without it. It may use the names in IMPORTS unimported.
A line of comment in it says what else holds:

    # raises: TEXT          it ends in an exception with TEXT in its message, or as its type
    # crashes               it kills its process
    # processor: A, not B   it shows only with and without these features, as NumPy names them
    # last seen: VERSION    no later release has been tried on such a processor, so it may be mended
    # ulps: N               `got` is more than N units off, where that is fewer than rounding usually explains
"""

import ast
import re
import signal
import subprocess
import sys
import warnings
from contextlib import redirect_stdout
from dataclasses import dataclass
from importlib.resources import files
from io import StringIO
from typing import Any

import ml_dtypes
import numpy as np
import yaml
from numpy._core._multiarray_umath import __cpu_features__  # type: ignore[import-not-found]

from opconform.backend.profile import Known, Profile

IMPORTS = {
    **{name: f"import {name}" for name in ("math", "cmath", "mpmath", "ml_dtypes", "cupy", "torch", "jax")},
    **{name: f"import {name}" for name in ("onnx", "onnxruntime")},
    "np": "import numpy as np",
    "jnp": "import jax.numpy as jnp",
    "F": "import torch.nn.functional as F",
    "lax": "from jax import lax",
    "bfloat16": "from ml_dtypes import bfloat16",
}
_ROUNDING_ULPS = {1: 0.5, 2: 4, 4: 16, 8: 16}  # by the bytes of a real number


def profiles() -> dict[str, Profile]:
    """By backend, which is also the name of its library."""
    paths = sorted(files("opconform_backends").iterdir(), key=lambda path: path.name)
    return {
        path.name.partition(".")[0]: Profile.model_validate(yaml.safe_load(path.read_bytes()))
        for path in paths
        if path.name.endswith(".profile.yaml")
    }


@dataclass(frozen=True)
class Outcome:
    is_fault: bool
    printed: str
    printing: str = ""  # the lines that print it, after the script


@dataclass(frozen=True)
class Proof:
    entry: Known

    def says(self, word: str) -> str | None:
        found = re.search(rf"^# {word}(?:: *(.+))?$", self.entry.proof, re.MULTILINE)
        return found and (found[1] or word)

    @property
    def fits_this_processor(self) -> bool:
        features = re.findall(r"(not )?(\w+)", self.says("processor") or "")
        return all(__cpu_features__[name] != bool(is_absent) for is_absent, name in features)

    @property
    def script(self) -> str:
        """With the imports that it leaves out."""
        nodes = list(ast.walk(ast.parse(self.entry.proof)))
        used = {node.id for node in nodes if isinstance(node, ast.Name)}
        imported = {node.asname or node.name for node in nodes if isinstance(node, ast.alias)}
        is_jax = bool(used & {"jax", "jnp", "lax"})
        wanted = (used | {"jax"} if is_jax else used) - imported
        lines = [line for name, line in IMPORTS.items() if name in wanted]
        if is_jax and "jax" in wanted:
            lines.append('jax.config.update("jax_enable_x64", True)')
        return "\n".join([*lines, "", self.entry.proof]).strip()

    def run(self) -> Outcome:
        if self.says("crashes"):
            status = subprocess.run([sys.executable, "-c", self.script], capture_output=True).returncode
            return Outcome(status < 0, signal.Signals(-status).name if status < 0 else f"exit {status}")
        names: dict[str, Any] = {}
        with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
            try:
                exec(self.script, names)
            except Exception as error:
                message = f"{type(error).__name__}: {error}".strip()
                if (text := self.says("raises")) and text in message:
                    return Outcome(True, message)
                raise
            if self.says("raises"):
                return Outcome(False, "no exception")
            ulps, printing = self.says("ulps"), _printing(names)
            with redirect_stdout(StringIO()) as printed:
                exec(printing, names)
            is_fault = differ(names["got"], names["right"], float(ulps) if ulps else None)
            return Outcome(is_fault, printed.getvalue().strip(), printing)


def _printing(names: dict[str, Any]) -> str:
    """An array prints too few digits to show a small error, and a list of Python's numbers prints all."""
    return "\n".join(
        f'print("{name + ":":6}", {name}{".tolist()" * hasattr(names[name], "tolist")})'
        for name in ("got", "right")
    )


def _as_array(value: Any) -> np.ndarray:
    if not hasattr(value, "detach"):
        return np.asarray(value)
    tensor = value.detach().cpu().resolve_conj().resolve_neg()
    if "bfloat16" in str(tensor.dtype):
        return tensor.float().numpy().astype(ml_dtypes.bfloat16)
    return tensor.numpy()


@np.errstate(all="ignore")
def differ(got: Any, right: Any, ulps: float | None = None) -> bool:
    """By more than rounding to the dtype of `got` explains. A zero has a sign if `right` is a float."""
    if isinstance(right, str):
        return str(got) != right
    if isinstance(right, tuple):  # a shape, or several results
        return len(got) != len(right) or any(differ(*pair, ulps) for pair in zip(got, right, strict=True))
    is_bare = not hasattr(got, "dtype")
    got, right = _as_array(got), _as_array(right)
    if got.dtype.kind in "biuO":
        return bool(np.any(got.astype(object) != right.astype(object)))

    limits = ml_dtypes.finfo(np.float32 if is_bare else got.dtype)  # a Python float may have been a float32
    signed_parts = (right.dtype.kind not in "biuO", right.dtype.kind == "c")
    got, right = got.astype(complex), right.astype(complex)
    size = np.maximum(*(np.nan_to_num(abs(part), posinf=0) for part in (right.real, right.imag)))
    least = 0 if is_bare else float(limits.smallest_subnormal)
    unit = np.maximum(size * float(limits.eps), least)
    room = unit * (_ROUNDING_ULPS[limits.bits // 8] if ulps is None else ulps)
    for part, is_signed in zip((np.real, np.imag), signed_parts, strict=True):
        ours, true = part(got), part(right)
        is_close = (ours == true) | (abs(ours - true) <= room) | np.isnan(ours) & np.isnan(true)
        has_other_sign = (ours == 0) & (true == 0) & (np.signbit(ours) != np.signbit(true))
        if np.any(~is_close | has_other_sign & is_signed):
            return True
    return False
