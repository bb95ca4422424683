// Matrix products. Each is a sum over operands laid out on the axes (batch..., m, n, k); the gradients
// are sums over the same axes, and differ only in which of them the result lacks.
#include "engine.hpp"

namespace {
using namespace opc;

const auto product = [](auto a, auto b) { return a * b; };
const auto itself = [](auto a) { return a; };

Shape head(const Shape& shape, size_t axis) { return Shape(shape.begin(), shape.begin() + axis); }
Shape tail(const Shape& shape, size_t axis) { return Shape(shape.begin() + axis, shape.end()); }

Shape joined(Shape front, const Shape& back) {
    front.insert(front.end(), back.begin(), back.end());
    return front;
}

Invalid no_contraction(const Tensor& a, const Tensor& b) {
    return Invalid("shapes " + to_string(a.shape) + " and " + to_string(b.shape) + " do not contract");
}

// ---- matmul

// From (batch..., m, k) or (k,) to (batch..., m, 1, k).
Tensor as_left(const Tensor& a) { return a.with_new_axis(a.ndim() - 1); }

// From (batch..., k, n) or (k,) to (batch..., 1, n, k).
Tensor as_right(const Tensor& b) {
    if (b.ndim() == 1) return b;
    return b.with_swapped_axes(b.ndim() - 2, b.ndim() - 1).with_new_axis(b.ndim() - 2);
}

void matmul(const Call& call) {
    call.expect_inputs(2);
    const Tensor a = call.input(0), b = call.input(1);
    if (a.ndim() == 0 || b.ndim() == 0) throw Invalid("matmul takes no operand of rank 0");
    const Tensor left = as_left(a), right = as_right(b);
    if (left.shape.back() != right.shape.back()) throw no_contraction(a, b);
    expect_dtype(b, a.dtype);

    Shape totals_shape = broadcast(left.shape, right.shape);
    totals_shape.back() = 1;
    Shape shape = head(totals_shape, totals_shape.size() - 1);
    if (a.ndim() == 1 && b.ndim() > 1) shape.erase(shape.end() - 2);
    if (b.ndim() == 1) shape.pop_back();

    if (call.is_gradient()) {
        return Floats::dispatch(a.dtype, [&](auto zero) {
            const Tensor dy = call.dy(0, a.dtype, shape), da = call.gradient(0), db = call.gradient(1);
            if (call.shapes_only()) return;
            const Tensor weights = row_major_copy(dy).reshaped(totals_shape);
            Sum<decltype(zero)>(left.shape).add(product, weights, right).store(da);
            Sum<decltype(zero)>(right.shape).add(product, weights, left).store(as_right(db));
        });
    }
    Numbers::expect(a.dtype);
    const Tensor y = call.output(0, a.dtype, shape);
    if (call.shapes_only()) return;
    with_sum<Numbers>(call, a.dtype, totals_shape,
                      [&](auto totals) { totals.add(product, left, right).store(y); });
}

// ---- fc

// What fc, its gradient and fc_backward have in common.
struct Layer {
    Tensor x, w;
    int64_t m, n, k;
    Shape output_shape;

    explicit Layer(const Call& call) : x(call.input(0)), w(call.input(1)) {
        call.expect_inputs(3);
        const size_t axis = checked_axis(call.integer("axis").value_or(1), x.ndim());
        const size_t axis_w = checked_axis(call.integer("axis_w").value_or(1), w.ndim());
        m = element_count(head(x.shape, axis));
        n = element_count(head(w.shape, axis_w));
        k = element_count(tail(x.shape, axis));
        if (k != element_count(tail(w.shape, axis_w))) throw no_contraction(x, w);
        output_shape = joined(head(x.shape, axis), {n});
        Floats::expect(x.dtype);
        expect_dtype(w, x.dtype);
        expect_dtype(call.input(2), x.dtype);
    }

    Tensor left() const { return row_major_copy(x).reshaped({m, 1, k}); }
    Tensor right() const { return row_major_copy(w).reshaped({1, n, k}); }

    void pull_back(const Tensor& dy, const Tensor& dx, const Tensor& dw, const Tensor& db) const {
        const Tensor weights = row_major_copy(dy).reshaped({m, n, 1}), inputs = left(), filters = right();
        Floats::dispatch(x.dtype, [&](auto zero) {
            using Totals = Sum<decltype(zero)>;
            Totals(inputs.shape).add(product, weights, filters).store(dx);
            Totals(filters.shape).add(product, weights, inputs).store(dw);
            Totals({n, 1}).add(itself, weights).store(db);
        });
    }
};

void fc(const Call& call) {
    const Layer layer(call);
    const Tensor b = call.input(2);
    expect_shape("b", b.shape, {layer.n});
    if (call.is_gradient()) {
        const Tensor dy = call.dy(0, b.dtype, layer.output_shape);
        const Tensor dx = call.gradient(0), dw = call.gradient(1), db = call.gradient(2);
        if (!call.shapes_only()) layer.pull_back(dy, dx, dw, db);
        return;
    }
    const Tensor y = call.output(0, b.dtype, layer.output_shape);
    if (call.shapes_only()) return;
    const Tensor left = layer.left(), right = layer.right(), bias = b.with_new_axis(1);
    with_sum<Floats>(call, b.dtype, {layer.m, layer.n, 1},
                     [&](auto totals) { totals.add(product, left, right).add(itself, bias).store(y); });
}

void fc_backward(const Call& call) {
    const Layer layer(call);
    const Tensor dy = call.input(2);
    expect_shape("dy", dy.shape, layer.output_shape);
    const Tensor dw = call.output(0, dy.dtype, layer.w.shape), db = call.output(1, dy.dtype, {layer.n});
    const Tensor dx = call.output(2, dy.dtype, layer.x.shape);
    if (!call.shapes_only()) layer.pull_back(dy, dx, dw, db);
}

const Registration registration{
    {"matmul", matmul, differentiable},
    {"fc", fc, differentiable, "axis axis_w"},
    {"fc_backward", fc_backward, forward_only, "axis axis_w"},
};

}  // namespace
