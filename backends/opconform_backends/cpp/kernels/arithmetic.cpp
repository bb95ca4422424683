// Arithmetic. Single IEEE operations stay in their own type: a wider one would round twice.
#include <cmath>

#include "engine.hpp"

namespace {
using namespace opc;

// Makes an integer's overflow wrap around. Floats and vectors pass through.
template <class T>
auto wrapping(T x) {
    if constexpr (std::is_integral_v<T>) {
        return wide(x);
    } else {
        return x;
    }
}

template <class T>
auto magnitude(T x) {
    if constexpr (std::is_integral_v<T>) {
        return x < 0 ? -wide(x) : wide(x);
    } else {
        return std::abs(x);
    }
}

void add(const Call& call) {
    const auto gradient = [](auto dy, auto, auto) { return dy; };
    vectorized<Numbers, 2>(
        call, [](auto a, auto b) { return wrapping(a) + wrapping(b); }, gradient, gradient);
}

void subtract(const Call& call) {
    vectorized<Numbers, 2>(
        call, [](auto a, auto b) { return wrapping(a) - wrapping(b); },
        [](auto dy, auto, auto) { return dy; }, [](auto dy, auto, auto) { return -dy; });
}

void multiply(const Call& call) {
    vectorized<Numbers, 2>(
        call, [](auto a, auto b) { return wrapping(a) * wrapping(b); },
        [](auto dy, auto, auto b) { return dy * b; }, [](auto dy, auto a, auto) { return dy * a; });
}

void divide(const Call& call) {
    vectorized<Floats, 2>(
        call, [](auto a, auto b) { return a / b; }, [](auto dy, auto, auto b) { return dy / b; },
        [](auto dy, auto a, auto b) { return -dy * (a / b) / b; });
}

void divide_backward(const Call& call) {
    call.expect_inputs(3);
    const Tensor b = call.input(0), c = call.input(1), dc = call.input(2);
    expect_shape("dc", dc.shape, c.shape);
    expect_shape("c", c.shape, broadcast(b.shape, c.shape));
    expect_dtype(c, b.dtype);
    expect_dtype(dc, b.dtype);
    Floats::dispatch(b.dtype, [&](auto zero) {
        using T = decltype(zero);
        const Tensor da = call.output(0, b.dtype, c.shape), db = call.output(1, b.dtype, b.shape);
        if (call.shapes_only()) return;
        // In this order, either output may overwrite an input.
        Sum<T> totals(b.shape);
        totals.add([](auto b, auto c, auto dc) { return -dc * c / b; }, b, c, dc);
        for_each<T, T, T>([](T& da, T dc, T b) { da = dc / b; }, da, dc, b);
        totals.store(db);
    });
}

void abs(const Call& call) {
    elementwise<Numbers, 1>(
        call, [](auto x) { return magnitude(x); },
        [](auto dy, auto x) { return x > 0   ? dy
                                     : x < 0 ? -dy
                                             : dy * x; });
}

void square(const Call& call) {
    elementwise<Numbers, 1>(
        call, [](auto x) { return wrapping(x) * wrapping(x); }, [](auto dy, auto x) { return dy * x * 2; });
}

void cube(const Call& call) {
    elementwise<Floats, 1>(
        call, [](auto x) { return wide(x) * x * x; }, [](auto dy, auto x) { return dy * x * x * 3; });
}

void reciprocal(const Call& call) {
    elementwise<Floats, 1>(call, [](auto x) { return 1 / x; }, [](auto dy, auto x) { return -dy / x / x; });
}

const Registration registration{
    {"add", add, differentiable},
    {"subtract", subtract, differentiable},
    {"multiply", multiply, differentiable},
    {"divide", divide, differentiable},
    {"divide_backward", divide_backward},
    {"abs", abs, differentiable},
    {"square", square, differentiable},
    {"cube", cube, differentiable},
    {"reciprocal", reciprocal, differentiable},
};

}  // namespace
