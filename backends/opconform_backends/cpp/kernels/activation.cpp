// Activations. Formulas of several steps run in the wide type, and are rounded once.
#include <cmath>

#include "engine.hpp"

namespace {
using namespace opc;

// The exponent is never positive, so it cannot overflow.
template <class T>
T logistic(T x) {
    const T e = std::exp(-std::abs(x));
    return (x >= 0 ? 1 : e) / (1 + e);
}

void relu(const Call& call) {
    vectorized<Floats, 1>(
        call, [](auto x) { return x <= 0 ? 0 : x; }, [](auto dy, auto x) { return x > 0 ? dy : 0; });
}

void thresholded_relu(const Call& call) {
    double alpha = call.real("alpha").value_or(1.0);
    // An x that is the nearest float to alpha is not above it.
    if (call.input(0).dtype == dtype_of<float>) alpha = static_cast<float>(alpha);
    elementwise<Floats, 1>(
        call, [=](auto x) { return x > alpha ? x : 0; }, [=](auto dy, auto x) { return x > alpha ? dy : 0; });
}

void selu(const Call& call) {
    const double alpha = call.real("alpha").value_or(1.6732632423543772);
    const double scale = call.real("scale").value_or(1.0507009873554805);
    elementwise<Floats, 1>(
        call, [=](auto x) { return scale * (x > 0 ? x : alpha * std::expm1(wide(x))); },
        [=](auto dy, auto x) { return dy * scale * (x > 0 ? 1 : alpha * std::exp(x)); });
}

void sigmoid(const Call& call) {
    elementwise<Floats, 1>(
        call, [](auto x) { return logistic(wide(x)); },
        [](auto dy, auto x) { return dy * logistic(x) * logistic(-x); });
}

void hard_sigmoid(const Call& call) {
    const double alpha = call.real("alpha").value_or(0.2), beta = call.real("beta").value_or(0.5);
    const auto clipped = [=](auto x) {
        const auto line = alpha * wide(x) + beta;
        return line < 0 ? 0 : line > 1 ? 1 : line;
    };
    elementwise<Floats, 1>(call, clipped, [=](auto dy, auto x) {
        const auto y = clipped(x);
        return 0 < y && y < 1 ? alpha * dy : 0;
    });
}

void swish(const Call& call) {
    elementwise<Floats, 1>(
        call, [](auto x) { return x * logistic(wide(x)); },
        [](auto dy, auto x) { return dy * logistic(x) * (1 + x * logistic(-x)); });
}

void swish_backward(const Call& call) {
    elementwise<Floats, 3>(
        call, [](auto x, auto y, auto dy) { return dy * (y + (1 - wide(y)) * logistic(wide(x))); });
}

void softsign(const Call& call) {
    elementwise<Floats, 1>(
        call, [](auto x) { return x / (1 + std::abs(wide(x))); },
        [](auto dy, auto x) { return dy / (1 + std::abs(x)) / (1 + std::abs(x)); });
}

const Registration registration{
    {"relu", relu, differentiable},
    {"thresholded_relu", thresholded_relu, differentiable, "alpha"},
    {"selu", selu, differentiable, "alpha scale"},
    {"sigmoid", sigmoid, differentiable},
    {"hard_sigmoid", hard_sigmoid, differentiable, "alpha beta"},
    {"swish", swish, differentiable},
    {"swish_backward", swish_backward},
    {"softsign", softsign, differentiable},
};

}  // namespace
