// The `engine` option: which inner loops an operator runs on.
#pragma once

#include "simd.hpp"

inline bool wants_simd(const opc::Call& call) {
    const std::string engine(call.option("engine").value_or("scalar"));
    if (engine == "scalar" || engine == "simd") return engine == "simd";
    throw opc::Invalid("unknown engine '" + engine + "'; choose from scalar, simd");
}

// Only forward passes on floats have vector code.
inline bool runs_on_simd(const opc::Call& call, opc::DType dtype) {
    return wants_simd(call) && !call.is_gradient() && dtype.code == OPC_FLOAT;
}

// opc::elementwise, for a function that takes vectors as well as scalars.
template <class Types, size_t InputCount, class Function, class... Gradient>
void vectorized(const opc::Call& call, Function function, Gradient... gradient) {
    if (runs_on_simd(call, call.input(0).dtype)) {
        opc::elementwise<opc::Floats, InputCount, SimdLoops>(call, function);
    } else {
        opc::elementwise<Types, InputCount>(call, function, gradient...);
    }
}

// Calls `body` with an opc::Sum for this dtype, on the engine's loops.
template <class Types, class Body>
void with_sum(const opc::Call& call, opc::DType dtype, const opc::Shape& shape, Body body) {
    if (runs_on_simd(call, dtype)) {
        opc::Floats::dispatch(dtype, [&](auto zero) { body(opc::Sum<decltype(zero), SimdLoops>(shape)); });
    } else {
        Types::dispatch(dtype, [&](auto zero) { body(opc::Sum<decltype(zero)>(shape)); });
    }
}
