"""Each key of a spec shapes the cases as documented. A kernel here asserts what its spec promises."""

import pytest

from support import assert_passed

# Each operator's spec; then its kernel's parameters, what it asserts of them, and its result.
OPERATORS = {
    "shared_sizes": (
        """
        inputs:
          x: {shape: [batch..., n]}
          w: {shape: [2 * n + 1, 3]}
        reference: x
        """,
        "x, w",
        "w.shape == (2 * x.shape[-1] + 1, 3)",
        "x",
    ),
    "broadcasting": (
        """
        inputs: {a: {}, b: {}, c: {}}
        reference: np.where(a > 0, b, c)
        """,
        "a, b, c",
        "np.broadcast(a, b, c)",
        "np.where(a > 0, b, c)",
    ),
    "ranges": (
        """
        inputs:
          x: {shape: [n], range: [0.1, 0.3]}
          indices: {shape: [k], dtype: int32, range: [-n, n - 1]}
        require: [n >= 1]
        reference: x[indices]
        """,
        "x, indices",
        "indices.dtype == np.int32 and all(0.1 <= float(value) <= 0.3 for value in x)",
        "x[indices]",
    ),
    "range_of_a_shape": (
        """
        inputs:
          x: {shape: [dims...]}
          index: {shape: [], dtype: int64, range: [0, x.size - 1]}
        require: [x.size > 0]
        reference: x.reshape(-1)[index]
        """,
        "x, index",
        "index.shape == ()",
        "x.reshape(-1)[index]",
    ),
    "optional_input": (
        """
        inputs:
          x: {shape: [n]}
          mask: {shape: [n], dtype: bool, optional: true}
        reference: x if mask is None else np.where(mask, x, 0)
        """,
        "x, mask",
        "mask is None or mask.dtype == bool",
        "x if mask is None else np.where(mask, x, 0)",
    ),
    "list_input": (
        """
        inputs:
          arrays: {count: [2, 4], shape: [n]}
        reference: np.stack(arrays)
        """,
        "arrays",
        "type(arrays) is list and 2 <= len(arrays) <= 4",
        "np.stack(arrays)",
    ),
    "built_input": (
        """
        inputs:
          x: {shape: [n, n], range: [-2, 2], value: x @ x.mT + np.eye(n)}
          y: {shape: [n, n], value: -x}
        reference: y
        """,
        "x, y",
        "x.dtype == np.float32 and (x.diagonal() >= 1).all() and np.allclose(x, x.T) and (y == -x).all()",
        "y",
    ),
    "drawn_attributes": (
        """
        inputs: {x: {}}
        attributes:
          whole: {range: [1, 3]}
          real: {default: 1e-6, range: [1e-8, 1e-2]}
          mode: {default: same, choices: [same, valid]}
          axis: {default: -1, axis_of: x}
          pair: {default: [1, 1], range: [1, 2], length: 2}
          extent: {value: "x.shape[axis]"}
        reference: x
        """,
        "x, *, whole, real, mode, axis, pair, extent",
        "type(whole) is int and 1 <= whole <= 3 and type(real) is float and 1e-8 <= real <= 1e-2"
        " and mode in ('same', 'valid') and pair in [(1, 1), (1, 2), (2, 1), (2, 2)]"
        " and extent == x.shape[axis]",
        "x",
    ),
    "attribute_as_size": (
        """
        inputs:
          x: {shape: [groups * width]}
        attributes:
          groups: {default: 1, range: [1, 4]}
        reference: x.reshape(groups, width)
        """,
        "x, groups=1",
        "len(x) % groups == 0",
        "x.reshape(groups, len(x) // groups)",
    ),
    "conditions": (
        """
        inputs:
          x: {shape: [m, n]}
        attributes:
          low: {range: [-1.0, 1.0]}
          high: {range: [-1.0, 1.0]}
        require: [low < high, n % 32 == 0, m > n]
        reference: x
        """,
        "x, low, high",
        "low < high and x.shape[1] % 32 == 0 and x.shape[0] > x.shape[1]",
        "x",
    ),
    "typed_outputs": (
        """
        inputs: {x: {}}
        outputs: {wide: {dtype: float64}, is_positive: {}}
        reference: |
          is_positive = x > 0
          return x, is_positive
        """,
        "x",
        "x.dtype == np.float32",
        "x.astype(np.float64), x > 0",
    ),
    "special_functions": (
        """
        inputs: {x: {range: [-5, 5]}}
        reference: special.expit(x)
        """,
        "x",
        "(abs(x) <= 5).all()",
        "1 / (1 + np.exp(-x))",
    ),
    "examples": (
        """
        inputs:
          x: {shape: [rows..., d]}
        attributes:
          negate: {default: false, choices: [false, true]}
        reference: -x if negate else x
        examples:
          - {inputs: {x: [1, 2]}, attributes: {negate: true}, outputs: [[-1, -2]]}
          - sizes: {rows: [2], d: 77}
        """,
        "x, negate=False",
        "x.ndim >= 1",
        "-x if negate else x",
    ),
}
KERNEL = """
def {op}({parameters}):
    assert {promise}
    return {result}
"""


@pytest.fixture(scope="module")
def verdicts(module_lab):
    kernels = "".join(
        KERNEL.format(op=op, parameters=parameters, promise=promise, result=result)
        for op, (_, parameters, promise, result) in OPERATORS.items()
    )
    specs = {op: f"{entry[0]}dtypes: [float]" for op, entry in OPERATORS.items()}
    return module_lab.run(module_lab.kernels(kernels), specs, checks=["reference"], cases=120)


@pytest.mark.parametrize("op", OPERATORS)
def test_every_case_keeps_the_promise_of_its_spec(verdicts, op):
    assert_passed(verdicts.of(op))
    assert verdicts.of(op).cases == 120


def test_reading_the_catalogue_imports_nothing_heavy(lab):
    code = (
        "import sys; from opconform.spec.catalogue import Catalogue; list(Catalogue().values());"
        "print(*{'scipy', 'ml_dtypes', 'torch', 'hypothesis', 'jinja2', 'rich', 'pytest'} & set(sys.modules))"
    )
    finished = lab.python("-c", code)
    assert (finished.status, finished.out) == (0, "\n")
