"""include/opconform.h in ctypes. The header says what each field means."""

from ctypes import (
    CFUNCTYPE,
    POINTER,
    Structure,
    Union,
    c_char,
    c_char_p,
    c_double,
    c_int32,
    c_int64,
    c_size_t,
    c_uint8,
    c_uint16,
    c_uint32,
    c_uint64,
    c_void_p,
    py_object,
)

VERSION = 1
ENTRY_POINT = "opconform_plugin"
MESSAGE_SIZE = 512

CPU, CUDA = 1, 2
INT, UINT, FLOAT, BFLOAT, COMPLEX, BOOL = 0, 1, 2, 4, 5, 6
FLOAT8_E4M3FN, FLOAT8_E5M2 = 10, 12
OK, UNSUPPORTED, INVALID, FAILED = range(4)
NONE, BOOLEAN, INTEGER, REAL, STRING, INTEGERS, DTYPE = range(7)
INFERS, VARIADIC_OUTPUTS, ON_CUDA = 1, 2, 4


class Device(Structure):
    _fields_ = (("type", c_int32), ("id", c_int32))


class DType(Structure):
    _fields_ = (("code", c_uint8), ("bits", c_uint8), ("lanes", c_uint16))


class Tensor(Structure):
    _fields_ = (
        ("data", c_void_p),
        ("device", Device),
        ("ndim", c_int32),
        ("dtype", DType),
        ("shape", POINTER(c_int64)),
        ("strides", POINTER(c_int64)),
        ("byte_offset", c_uint64),
    )


class Argument(Structure):
    _fields_ = (("tensors", POINTER(Tensor)), ("count", c_size_t))


class Value(Union):
    _fields_ = (
        ("integer", c_int64),
        ("real", c_double),
        ("string", c_char_p),
        ("integers", POINTER(c_int64)),
        ("dtype", DType),
    )


class Attribute(Structure):
    _fields_ = (("name", c_char_p), ("kind", c_int32), ("count", c_size_t), ("value", Value))


class Option(Structure):
    _fields_ = (("name", c_char_p), ("value", c_char_p))


OutputFunction = CFUNCTYPE(c_void_p, py_object, c_size_t, DType, c_int32, POINTER(c_int64))


class Call(Structure):
    _fields_ = (
        ("size", c_size_t),
        ("inputs", POINTER(Argument)),
        ("input_count", c_size_t),
        ("dy", POINTER(Argument)),
        ("dy_count", c_size_t),
        ("attributes", POINTER(Attribute)),
        ("attribute_count", c_size_t),
        ("options", POINTER(Option)),
        ("option_count", c_size_t),
        ("shapes_only", c_int32),
        ("context", c_void_p),
        ("stream", c_void_p),
        ("host", py_object),
        ("output", OutputFunction),
        ("message", c_char * MESSAGE_SIZE),
    )


Function = CFUNCTYPE(c_int32, POINTER(Call))


class Operator(Structure):
    _fields_ = (
        ("name", c_char_p),
        ("attributes", c_char_p),
        ("flags", c_uint32),
        ("forward", Function),
        ("gradient", Function),
        ("context", c_void_p),
    )


class Plugin(Structure):
    _fields_ = (
        ("abi_version", c_uint32),
        ("size", c_uint32),
        ("operator_size", c_uint32),
        ("operators", c_void_p),
        ("operator_count", c_size_t),
        ("dtypes", c_char_p),
        ("options", c_char_p),
        ("check_options", Function),
    )
