// Comparisons, and logical and bitwise operators.
#include <opconform.hpp>

namespace {
using namespace opc;

using Bits = Integers::With<bool>;

void equal(const Call& call) {
    elementwise<AllTypes, 2>(call, [](auto a, auto b) { return a == b; });
}

void logical_not(const Call& call) {
    elementwise<Types<bool>, 1>(call, [](bool x) { return !x; });
}

void bitwise_and(const Call& call) {
    elementwise<Bits, 2>(call, [](auto a, auto b) { return a & b; });
}

void bitwise_or(const Call& call) {
    elementwise<Bits, 2>(call, [](auto a, auto b) { return a | b; });
}

void bitwise_xor(const Call& call) {
    elementwise<Bits, 2>(call, [](auto a, auto b) { return a ^ b; });
}

const Registration registration{
    {"equal", equal},           {"logical_not", logical_not}, {"bitwise_and", bitwise_and},
    {"bitwise_or", bitwise_or}, {"bitwise_xor", bitwise_xor},
};

}  // namespace
