// Reductions.
#include "engine.hpp"

namespace {
using namespace opc;

Tensor cast(const Tensor& x, DType dtype) {
    if (x.dtype == dtype) return x;
    const Tensor result(dtype, x.shape);
    AllTypes::dispatch(x.dtype, [&](auto from) {
        Numbers::dispatch(dtype, [&](auto to) {
            using From = decltype(from);
            using To = decltype(to);
            if constexpr (std::is_floating_point_v<From> && std::is_integral_v<To>) {
                throw Unsupported("no cast from floats to integers");
            } else {
                for_each<To, From>([](To& a, From b) { a = static_cast<To>(b); }, result, x);
            }
        });
    });
    return result;
}

struct Reduction {
    Shape kept_shape;  // The input's, with size 1 on the reduced axes.
    Shape output_shape;

    Reduction(const Call& call, const Shape& shape) {
        const std::optional<Shape> axes = call.integers("axis");
        std::vector<bool> reduces(shape.size(), !axes);
        for (int64_t axis : axes.value_or(Shape{})) {
            const size_t index = checked_axis(axis, shape.size());
            if (reduces[index]) throw Invalid("axis " + std::to_string(axis) + " is repeated");
            reduces[index] = true;
        }
        const bool keepdims = call.boolean("keepdims").value_or(false);
        for (size_t axis = 0; axis < shape.size(); ++axis) {
            kept_shape.push_back(reduces[axis] ? 1 : shape[axis]);
            if (keepdims || !reduces[axis]) output_shape.push_back(kept_shape.back());
        }
    }
};

DType default_sum_dtype(DType dtype) {
    if (dtype.code == OPC_UINT) return dtype_of<uint64_t>;
    return dtype.code == OPC_INT || dtype.code == OPC_BOOL ? dtype_of<int64_t> : dtype;
}

void sum(const Call& call) {
    call.expect_inputs(1);
    const Tensor x = call.input(0);
    const Reduction reduction(call, x.shape);
    const DType dtype = call.dtype("dtype").value_or(default_sum_dtype(x.dtype));
    if (call.is_gradient()) {
        Floats::expect(x.dtype);
        const Tensor dy = call.dy(0, dtype, reduction.output_shape), dx = call.gradient(0);
        if (call.shapes_only()) return;
        return copy(dx, row_major_copy(cast(dy, x.dtype)).reshaped(reduction.kept_shape));
    }
    Numbers::expect(dtype);
    const Tensor y = call.output(0, dtype, reduction.output_shape);
    if (call.shapes_only()) return;
    const Tensor terms = cast(x, dtype);
    with_sum<Numbers>(call, dtype, reduction.kept_shape,
                      [&](auto totals) { totals.add([](auto term) { return term; }, terms).store(y); });
}

const Registration registration{{"sum", sum, differentiable, "axis dtype keepdims"}};

}  // namespace
