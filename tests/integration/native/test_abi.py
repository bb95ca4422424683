import ctypes

import numpy as np
import pytest

from opconform.backend.native import abi, convert
from opconform.dtypes import DTYPES

STRUCTS = ["Device", "DType", "Tensor", "Argument", "Attribute", "Option", "Call", "Operator", "Plugin"]


def fields(tensor):
    sizes = tensor.shape[: tensor.ndim], tensor.strides[: tensor.ndim]
    return tensor.data + tensor.byte_offset, bytes(tensor.device), bytes(tensor.dtype), sizes


@pytest.mark.parametrize("dtype", [name for name in DTYPES if "bfloat" not in name and "float8" not in name])
def test_a_tensor_is_what_numpy_exports_through_dlpack(dtype):
    array = np.zeros((4, 5, 6), dtype)[1:, ::-1, ::2].transpose(2, 0, 1)
    capsule = array.__dlpack__()
    pointer_in = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
        ("PyCapsule_GetPointer", ctypes.pythonapi)
    )
    exported = abi.Tensor.from_address(pointer_in(capsule, b"dltensor"))
    assert fields(exported) == fields(convert.to_tensor(array))


@pytest.mark.parametrize("suffix", [".c", ".cpp"])
def test_the_header_and_its_ctypes_mirror_agree(compile_plugin, suffix):
    expected = {f"OPC_{name}": value for name, value in vars(abi).items() if isinstance(value, int)}
    expected["OPC_ABI_VERSION"] = expected.pop("OPC_VERSION")
    for name in STRUCTS:
        struct, c_name = getattr(abi, name), f"opc_{name.lower()}"
        expected[f"sizeof({c_name})"] = ctypes.sizeof(struct)
        for field, _ in struct._fields_:
            expected[f"offsetof({c_name}, {field})"] = getattr(struct, field).offset
            expected[f"sizeof((({c_name}*)0)->{field})"] = getattr(struct, field).size
    source = f"#include <opconform.h>\nsize_t values[] = {{{', '.join(expected)}}};\n"
    library = ctypes.CDLL(str(compile_plugin(source, suffix=suffix)))
    values = (ctypes.c_size_t * len(expected)).in_dll(library, "values")
    assert dict(zip(expected, values, strict=True)) == expected
