// A strided view of memory. Copies of a Tensor share its elements.
#pragma once

#include <memory>

#include "shape.hpp"
#include "types.hpp"

namespace opc {

struct Tensor {
    char* data;
    DType dtype;
    Shape shape, strides;
    std::shared_ptr<char[]> storage;  // Empty when the host owns the elements.

    explicit Tensor(const opc_tensor& tensor)
        : data(static_cast<char*>(tensor.data)),
          dtype(tensor.dtype),
          shape(tensor.shape, tensor.shape + tensor.ndim),
          strides(tensor.strides, tensor.strides + tensor.ndim) {}

    // Scratch space, row-major and not initialised.
    Tensor(DType dtype, const Shape& shape) : dtype(dtype), shape(shape), strides(row_major(shape, 1)) {
        storage.reset(new char[size() * item_size()]);
        data = storage.get();
    }

    size_t ndim() const { return shape.size(); }
    int64_t size() const { return element_count(shape); }
    int64_t item_size() const { return dtype.bits / 8; }

    Tensor slice(size_t axis, int64_t start, int64_t length) const {
        Tensor view = *this;
        view.shape[axis] = length;
        if (view.size() > 0) view.data += start * strides[axis] * item_size();
        return view;
    }

    Tensor with_new_axis(size_t axis) const {
        Tensor view = *this;
        view.shape.insert(view.shape.begin() + axis, 1);
        view.strides.insert(view.strides.begin() + axis, 0);
        return view;
    }

    Tensor with_swapped_axes(size_t a, size_t b) const {
        Tensor view = *this;
        std::swap(view.shape[a], view.shape[b]);
        std::swap(view.strides[a], view.strides[b]);
        return view;
    }

    // Only for evenly spaced elements: a vector, or scratch space.
    Tensor reshaped(const Shape& new_shape) const {
        Tensor view = *this;
        view.shape = new_shape;
        view.strides = row_major(new_shape, strides.empty() ? 1 : strides.back());
        return view;
    }

private:
    static Shape row_major(const Shape& shape, int64_t step) {
        Shape strides(shape.size());
        for (size_t axis = shape.size(); axis-- > 0; step *= shape[axis]) strides[axis] = step;
        return strides;
    }
};

inline void expect_dtype(const Tensor& tensor, DType dtype) {
    if (tensor.dtype == dtype) return;
    throw Unsupported("no kernel mixes " + to_string(dtype) + " with " + to_string(tensor.dtype));
}

}  // namespace opc
