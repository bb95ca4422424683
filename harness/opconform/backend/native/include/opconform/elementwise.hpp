// A whole elementwise operator from its formula: dtypes, broadcasting, strides, in-place calls and inference.
#pragma once

#include "call.hpp"
#include "sum.hpp"

namespace opc {
namespace detail {

// The inputs of an elementwise call. Checking them needs no template.
struct Operands {
    std::vector<Tensor> inputs;
    Shape shape;

    [[gnu::noinline]] Operands(const Call& call, size_t count) {
        call.expect_inputs(count);
        for (size_t position = 0; position < count; ++position) {
            inputs.push_back(call.input(position));
            shape = broadcast(shape, inputs.back().shape);
            expect_dtype(inputs.back(), dtype());
        }
    }

    DType dtype() const { return inputs[0].dtype; }
};

template <class Types, class Loops, size_t... I, class Function>
void map(const Call& call, const Operands& operands, std::index_sequence<I...>, Function function) {
    Types::dispatch(operands.dtype(), [&](auto zero) {
        using T = decltype(zero);
        using Result = decltype(function((void(I), zero)...));
        using Out = std::conditional_t<std::is_same_v<Result, bool>, bool, T>;
        const Tensor y = call.output(0, dtype_of<Out>, operands.shape);
        if (call.shapes_only()) return;
        const auto map_row = [&](int64_t length, auto... rows) { Loops::map(length, function, rows...); };
        for_each_row<Out, Each<T, decltype(I)>...>(map_row, y, operands.inputs[I]...);
    });
}

template <size_t... I, class Gradient>
void pull_back(const Call& call, const Operands& operands, std::index_sequence<I...>, size_t position,
               Gradient gradient) {
    Floats::dispatch(operands.dtype(), [&](auto zero) {
        const Tensor dy = call.dy(0, operands.dtype(), operands.shape), dx = call.gradient(position);
        if (call.shapes_only()) return;
        Sum<decltype(zero)>(dx.shape).add(gradient, dy, operands.inputs[I]...).store(dx);
    });
}

}  // namespace detail

// function(x...) gives an element of the output, which has the inputs' type unless the result is a bool.
// Each gradient(dy, x...) gives that of one input, in order. It takes Wide floats, and is summed down to
// the input's shape.
template <class Types, size_t InputCount, class Loops = ScalarLoops, class Function, class... Gradient>
void elementwise(const Call& call, Function function, Gradient... gradient) {
    const detail::Operands operands(call, InputCount);
    const std::make_index_sequence<InputCount> positions;
    if (!call.is_gradient()) return detail::map<Types, Loops>(call, operands, positions, function);
    [[maybe_unused]] size_t position = 0;
    (detail::pull_back(call, operands, positions, position++, gradient), ...);
}

}  // namespace opc
