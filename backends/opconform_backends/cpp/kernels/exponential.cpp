// Exponentials, logarithms, roots and powers.
#include <cmath>
#include <limits>
#include <opconform.hpp>

namespace {
using namespace opc;

template <class T>
T power(T base, T exponent) {
    if constexpr (std::is_floating_point_v<T>) {
        return std::pow(base, exponent);
    } else {
        // The standard leaves negative exponents open. This truncates the fraction.
        if (exponent < 0 && base != 1 && base != T(-1)) return 0;
        uint64_t result = 1, factor = wide(base);
        for (uint64_t bits = wide(exponent); bits != 0; bits >>= 1, factor *= factor) {
            if (bits & 1) result *= factor;
        }
        return static_cast<T>(result);
    }
}

template <class T>
T power_slope(T base, T exponent) {
    if (exponent == 0) return 0;
    // A huge exponent is even, and stays even when 1 is taken from it.
    if (base < 0 && std::abs(exponent) >= 2 / std::numeric_limits<T>::epsilon()) {
        return -exponent * std::pow(base, exponent);
    }
    return exponent * std::pow(base, exponent - 1);
}

void exp(const Call& call) {
    elementwise<Floats, 1>(
        call, [](auto x) { return std::exp(x); }, [](auto dy, auto x) { return dy * std::exp(x); });
}

void log(const Call& call) {
    elementwise<Floats, 1>(call, [](auto x) { return std::log(x); }, [](auto dy, auto x) { return dy / x; });
}

void log1p(const Call& call) {
    elementwise<Floats, 1>(
        call, [](auto x) { return std::log1p(x); }, [](auto dy, auto x) { return dy / (1 + x); });
}

void sqrt(const Call& call) {
    elementwise<Floats, 1>(
        call, [](auto x) { return std::sqrt(x); }, [](auto dy, auto x) { return dy / (2 * std::sqrt(x)); });
}

void rsqrt(const Call& call) {
    elementwise<Floats, 1>(
        call, [](auto x) { return 1 / std::sqrt(wide(x)); },
        [](auto dy, auto x) { return -dy / (2 * std::sqrt(x)) / x; });
}

void cbrt(const Call& call) {
    elementwise<Floats, 1>(
        call, [](auto x) { return std::cbrt(wide(x)); },
        [](auto dy, auto x) { return dy / (3 * std::pow(std::cbrt(x), 2)); });
}

void pow(const Call& call) {
    elementwise<Numbers, 2>(
        call, [](auto a, auto b) { return power(a, b); },
        [](auto dy, auto a, auto b) { return dy * power_slope(a, b); },
        [](auto dy, auto a, auto b) { return a == 0 && b >= 0 ? 0 : dy * std::pow(a, b) * std::log(a); });
}

const Registration registration{
    {"exp", exp, differentiable},   {"log", log, differentiable},     {"log1p", log1p, differentiable},
    {"sqrt", sqrt, differentiable}, {"rsqrt", rsqrt, differentiable}, {"cbrt", cbrt, differentiable},
    {"pow", pow, differentiable},
};

}  // namespace
