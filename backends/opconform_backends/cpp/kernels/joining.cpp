// Concatenating and splitting. Each is the other's gradient, so all are copies between a whole and its parts.
#include <opconform.hpp>

namespace {
using namespace opc;

enum class Joint { along_axis, on_new_axis, flattened };

// How some parts make up a whole.
struct Partition {
    Joint joint;
    size_t axis;
    Shape whole_shape;
    Shape extents;  // Of each part, along the whole's axis.

    void join(const Tensor& whole, const std::vector<Tensor>& parts) const {
        for_each_part(whole, parts, [](const Tensor& region, const Tensor& part) { copy(region, part); });
    }

    void split(const Tensor& whole, const std::vector<Tensor>& parts) const {
        for_each_part(whole, parts, [](const Tensor& region, const Tensor& part) { copy(part, region); });
    }

private:
    void for_each_part(const Tensor& whole, const std::vector<Tensor>& parts,
                       void (*body)(const Tensor&, const Tensor&)) const {
        int64_t start = 0;
        for (size_t i = 0; i < parts.size(); start += extents[i++]) {
            const Tensor region = whole.slice(axis, start, extents[i]);
            body(joint == Joint::flattened ? region.reshaped(parts[i].shape) : region,
                 joint == Joint::on_new_axis ? parts[i].with_new_axis(axis) : parts[i]);
        }
    }
};

Partition partition_of(const std::vector<Tensor>& parts, Joint joint, int64_t signed_axis) {
    if (parts.empty()) throw Invalid("there is nothing to concatenate");
    const size_t rank = joint == Joint::flattened ? 1 : parts[0].ndim() + (joint == Joint::on_new_axis);
    Partition partition{joint, checked_axis(signed_axis, rank), {}, {}};
    int64_t total = 0;
    for (const Tensor& part : parts) {
        if (joint != Joint::flattened && part.ndim() != parts[0].ndim()) throw Invalid("the ranks differ");
        Shape shape = joint == Joint::flattened     ? Shape{part.size()}
                      : joint == Joint::on_new_axis ? part.with_new_axis(partition.axis).shape
                                                    : part.shape;
        partition.extents.push_back(std::exchange(shape[partition.axis], 0));
        total += partition.extents.back();
        if (partition.whole_shape.empty()) partition.whole_shape = shape;
        if (shape != partition.whole_shape) {
            throw Invalid("shapes " + to_string(parts[0].shape) + " and " + to_string(part.shape) +
                          " do not join");
        }
        expect_dtype(part, parts[0].dtype);
    }
    partition.whole_shape[partition.axis] = total;
    return partition;
}

// Gives the first output, or the gradients; returns the parts' extents.
Shape concatenate(const Call& call, Joint joint) {
    call.expect_inputs(1);
    const std::vector<Tensor> parts = call.input_list(0);
    const Partition partition = partition_of(parts, joint, call.integer("axis").value_or(0));
    if (call.is_gradient()) {
        const Tensor dy = call.dy(0, parts[0].dtype, partition.whole_shape);
        std::vector<Tensor> gradients;
        for (size_t i = 0; i < parts.size(); ++i) gradients.push_back(call.gradient(0, i));
        if (!call.shapes_only()) partition.split(dy, gradients);
    } else {
        const Tensor y = call.output(0, parts[0].dtype, partition.whole_shape);
        if (!call.shapes_only()) partition.join(y, parts);
    }
    return partition.extents;
}

void concat(const Call& call) {
    concatenate(call, call.is_none("axis") ? Joint::flattened : Joint::along_axis);
}

void concat_with_sizes(const Call& call) {
    const bool add_axis = call.boolean("add_axis").value_or(false);
    const Shape extents = concatenate(call, add_axis ? Joint::on_new_axis : Joint::along_axis);
    if (call.is_gradient()) return;
    const Tensor sizes = call.output(1, dtype_of<int32_t>, {static_cast<int64_t>(extents.size())});
    if (call.shapes_only()) return;
    auto extent = extents.begin();
    for_each<int32_t>([&](int32_t& size) { size = static_cast<int32_t>(*extent++); }, sizes);
}

bool add_up_to(const Shape& sizes, int64_t total) {
    for (int64_t size : sizes) {
        if (size < 0 || size > total) return false;
        total -= size;
    }
    return total == 0;
}

void split_into(const Call& call, const Shape& sizes) {
    const Tensor x = call.input(0);
    const size_t axis = checked_axis(call.integer("axis").value_or(0), x.ndim());
    if (!add_up_to(sizes, x.shape[axis])) {
        throw Invalid("sizes " + to_string(sizes) + " do not split " + std::to_string(x.shape[axis]));
    }
    const Partition partition{Joint::along_axis, axis, x.shape, sizes};
    std::vector<Tensor> parts;
    Shape shape = x.shape;
    for (size_t i = 0; i < sizes.size(); ++i) {
        shape[axis] = sizes[i];
        parts.push_back(call.is_gradient() ? call.dy(i, x.dtype, shape) : call.output(i, x.dtype, shape));
    }
    if (call.is_gradient()) {
        const Tensor dx = call.gradient(0);
        if (!call.shapes_only()) partition.join(dx, parts);
    } else if (!call.shapes_only()) {
        partition.split(x, parts);
    }
}

void split(const Call& call) {
    call.expect_inputs(1);
    const std::optional<Shape> sizes = call.integers("sizes");
    if (!sizes) throw Invalid("sizes is required");
    split_into(call, *sizes);
}

void split_by(const Call& call) {
    call.expect_inputs(2);
    const Tensor tensor = call.input(1);
    if (tensor.ndim() != 1 || tensor.dtype != dtype_of<int32_t>)
        throw Invalid("sizes must be a vector of int32");
    Shape sizes;
    for_each<int32_t>([&](int32_t size) { sizes.push_back(size); }, tensor);
    split_into(call, sizes);
}

const Registration registration{
    {"concat", concat, differentiable, "axis"},
    {"concat_with_sizes", concat_with_sizes, differentiable, "axis add_axis"},
    {"split", split, differentiable | variadic_outputs, "sizes axis"},
    {"split_by", split_by, differentiable | variadic_outputs, "axis"},
};

}  // namespace
