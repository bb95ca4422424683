// One call, as a kernel sees it. The same kernel serves the forward pass, the gradient and their inference.
#pragma once

#include <optional>
#include <string_view>

#include "tensor.hpp"

namespace opc {

class Call {
public:
    Call(const opc_call& call, bool is_gradient) : call_(call), is_gradient_(is_gradient) {}

    bool is_gradient() const { return is_gradient_; }
    // If so, the kernel returns once it has asked for its outputs.
    bool shapes_only() const { return call_.shapes_only; }
    void* stream() const { return call_.stream; }

    // ---- Tensors

    void expect_inputs(size_t count) const {
        if (call_.input_count == count) return;
        throw Invalid("expected " + std::to_string(count) + " inputs, got " +
                      std::to_string(call_.input_count));
    }

    bool has_input(size_t position) const { return tensor_count(position) > 0; }

    Tensor input(size_t position) const {
        if (tensor_count(position) != 1)
            throw Invalid("input " + std::to_string(position) + " must be one tensor");
        return Tensor(*call_.inputs[position].tensors);
    }

    std::vector<Tensor> input_list(size_t position) const {
        std::vector<Tensor> tensors;
        for (size_t i = 0; i < tensor_count(position); ++i)
            tensors.emplace_back(call_.inputs[position].tensors[i]);
        return tensors;
    }

    Tensor output(size_t index, DType dtype, const Shape& shape) const {
        const opc_tensor* tensor = call_.output(call_.host, index, dtype, shape.size(), shape.data());
        if (!tensor) throw std::runtime_error("the host refused an output");
        return Tensor(*tensor);
    }

    // The gradient that comes in for an output, which has this dtype and shape.
    Tensor dy(size_t index, DType dtype, const Shape& shape) const {
        if (index >= call_.dy_count || call_.dy[index].count != 1) {
            throw Invalid("dy is missing for output " + std::to_string(index));
        }
        Tensor tensor(*call_.dy[index].tensors);
        expect_shape("dy", tensor.shape, shape);
        expect_dtype(tensor, dtype);
        return tensor;
    }

    // The output for the gradient of an input, or of one item of a variadic input.
    Tensor gradient(size_t position, size_t item = 0) const {
        const Tensor like(call_.inputs[position].tensors[item]);
        size_t index = item;
        for (size_t before = 0; before < position; ++before) index += tensor_count(before);
        return output(index, like.dtype, like.shape);
    }

    // ---- Attributes. Each is empty if it was left out or is None.

    bool is_none(std::string_view name) const {
        const opc_attribute* attribute = find(name);
        return attribute && attribute->kind == OPC_NONE;
    }

    std::optional<bool> boolean(std::string_view name) const {
        if (const auto* found = find(name, OPC_BOOLEAN, "a boolean")) return found->value.integer != 0;
        return {};
    }

    std::optional<int64_t> integer(std::string_view name) const {
        if (const auto* found = find(name, OPC_INTEGER, "an integer")) return found->value.integer;
        return {};
    }

    std::optional<double> real(std::string_view name) const {
        if (holds_integer(name)) return static_cast<double>(*integer(name));
        if (const auto* found = find(name, OPC_REAL, "a number")) return found->value.real;
        return {};
    }

    std::optional<std::string_view> string(std::string_view name) const {
        if (const auto* found = find(name, OPC_STRING, "a string")) return found->value.string;
        return {};
    }

    // A lone integer counts as a tuple of one.
    std::optional<Shape> integers(std::string_view name) const {
        if (holds_integer(name)) return Shape{*integer(name)};
        if (const auto* found = find(name, OPC_INTEGERS, "a tuple of integers")) {
            return Shape(found->value.integers, found->value.integers + found->count);
        }
        return {};
    }

    std::optional<DType> dtype(std::string_view name) const {
        if (const auto* found = find(name, OPC_DTYPE, "a dtype")) return found->value.dtype;
        return {};
    }

    // ---- Options

    std::optional<std::string_view> option(std::string_view name) const {
        for (size_t i = 0; i < call_.option_count; ++i) {
            if (call_.options[i].name == name) return call_.options[i].value;
        }
        return {};
    }

private:
    size_t tensor_count(size_t position) const {
        return position < call_.input_count ? call_.inputs[position].count : 0;
    }

    const opc_attribute* find(std::string_view name) const {
        for (size_t i = 0; i < call_.attribute_count; ++i) {
            if (call_.attributes[i].name == name) return &call_.attributes[i];
        }
        return nullptr;
    }

    const opc_attribute* find(std::string_view name, int32_t kind, const char* kind_in_words) const {
        const opc_attribute* attribute = find(name);
        if (!attribute || attribute->kind == OPC_NONE) return nullptr;
        if (attribute->kind != kind) throw Invalid(std::string(name) + " must be " + kind_in_words);
        return attribute;
    }

    bool holds_integer(std::string_view name) const {
        const opc_attribute* attribute = find(name);
        return attribute && attribute->kind == OPC_INTEGER;
    }

    const opc_call& call_;
    bool is_gradient_;
};

}  // namespace opc
