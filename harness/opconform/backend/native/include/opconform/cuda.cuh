// For operators with the trait `on_cuda`: tensors that a __global__ function can take, and a checked launch.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_runtime.h>

#include <algorithm>

#include "plugin.hpp"

namespace opc {

template <>
inline constexpr DType dtype_of<__half>{OPC_FLOAT, 16, 1};
template <>
inline constexpr DType dtype_of<__nv_bfloat16>{OPC_BFLOAT, 16, 1};

namespace cuda {

using Floats = Types<__half, __nv_bfloat16, float, double>;

// A tensor in any layout, indexed as if it were flat and row-major.
template <class T>
class View {
public:
    explicit View(const Tensor& tensor)
        : data_(reinterpret_cast<T*>(tensor.data)), size_(tensor.size()), ndim_(tensor.ndim()) {
        if (ndim_ > kMostAxes) throw Unsupported("the tensor has too many axes");
        std::copy(tensor.shape.begin(), tensor.shape.end(), shape_);
        std::copy(tensor.strides.begin(), tensor.strides.end(), strides_);
    }

    __host__ __device__ int64_t size() const { return size_; }

    __host__ __device__ T& operator[](int64_t index) const {
        int64_t offset = 0;
        for (int axis = ndim_; axis-- > 0; index /= shape_[axis])
            offset += index % shape_[axis] * strides_[axis];
        return data_[offset];
    }

private:
    static constexpr int kMostAxes = 12;
    T* data_;
    int64_t size_;
    int ndim_;
    int64_t shape_[kMostAxes]{}, strides_[kMostAxes]{};
};

__device__ inline int64_t thread_index() { return int64_t{blockIdx.x} * blockDim.x + threadIdx.x; }

// Runs a kernel on at least `threads` threads, on the call's stream. A call for shapes only runs none.
template <class... Parameters, class... Arguments>
void launch(const Call& call, int64_t threads, void (*kernel)(Parameters...), Arguments... arguments) {
    constexpr int kBlock = 256;
    if (call.shapes_only() || threads == 0) return;
    const unsigned blocks = (threads + kBlock - 1) / kBlock;
    kernel<<<blocks, kBlock, 0, static_cast<cudaStream_t>(call.stream())>>>(Parameters(arguments)...);
    if (const cudaError_t error = cudaGetLastError()) throw std::runtime_error(cudaGetErrorString(error));
}

}  // namespace cuda
}  // namespace opc
