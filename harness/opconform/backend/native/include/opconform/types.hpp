// Element types: from a dtype known at run time to a C++ type.
#pragma once

#include <string>
#include <type_traits>

#include "../opconform.h"
#include "errors.hpp"

inline bool operator==(opc_dtype a, opc_dtype b) { return a.code == b.code && a.bits == b.bits; }
inline bool operator!=(opc_dtype a, opc_dtype b) { return !(a == b); }

namespace opc {

using DType = opc_dtype;

template <class T>
constexpr DType dtype_of{std::is_same_v<T, bool>       ? OPC_BOOL
                         : std::is_floating_point_v<T> ? OPC_FLOAT
                         : std::is_signed_v<T>         ? OPC_INT
                                                       : OPC_UINT,
                         8 * sizeof(T), 1};

inline std::string to_string(DType dtype) {
    if (dtype.code == OPC_BOOL) return "bool";
    if (dtype.code == OPC_FLOAT8_E4M3FN) return "float8_e4m3fn";
    if (dtype.code == OPC_FLOAT8_E5M2) return "float8_e5m2";
    const char* families[] = {"int", "uint", "float", "handle", "bfloat", "complex"};
    return (dtype.code < OPC_BOOL ? families[dtype.code] : "unknown") + std::to_string(dtype.bits);
}

// The type for intermediates: more range and precision for floats, and defined overflow for integers.
template <class T>
using Wide = std::conditional_t<std::is_integral_v<T>, uint64_t,
                                std::conditional_t<std::is_same_v<T, float>, double, long double>>;

template <class T>
Wide<T> wide(T x) {
    return static_cast<Wide<T>>(x);
}

template <class... T>
struct Types {
    template <class... More>
    using With = Types<T..., More...>;

    // Calls `body` with a zero of the type that `dtype` names, or declines if that is not one of these.
    template <class Body>
    static void dispatch(DType dtype, Body body) {
        const bool found = ((dtype == dtype_of<T> && (body(T{}), true)) || ...);
        if (!found) throw Unsupported("no kernel for " + to_string(dtype));
    }

    static void expect(DType dtype) {
        dispatch(dtype, [](auto) {});
    }
};

using Floats = Types<float, double>;
using Unsigned = Types<uint8_t, uint16_t, uint32_t, uint64_t>;
using Integers = Unsigned::With<int8_t, int16_t, int32_t, int64_t>;
using Numbers = Integers::With<float, double>;
using AllTypes = Numbers::With<bool>;

}  // namespace opc
