// leaky_relu and its gradient on a GPU, for four float types in any layout.
#include <opconform/cuda.cuh>

namespace {
using opc::cuda::View;

// The result is `source`, times the slope at x.
template <class T>
__global__ void scale(View<T> result, View<T> source, View<T> x, double alpha) {
    using Real = std::conditional_t<std::is_same_v<T, double>, double, float>;
    const int64_t i = opc::cuda::thread_index();
    if (i < x.size()) result[i] = T(Real(source[i]) * Real(Real(x[i]) >= 0 ? 1 : alpha));
}

void leaky_relu(const opc::Call& call) {
    const double alpha = call.real("alpha").value_or(0.01);
    const opc::Tensor x = call.input(0);
    const opc::Tensor source = call.is_gradient() ? call.dy(0, x.dtype, x.shape) : x;
    const opc::Tensor result = call.is_gradient() ? call.gradient(0) : call.output(0, x.dtype, x.shape);
    opc::cuda::Floats::dispatch(x.dtype, [&](auto zero) {
        opc::cuda::launch(call, x.size(), scale<decltype(zero)>, result, source, x, alpha);
    });
}

const opc::Registration registration{{"leaky_relu", leaky_relu, opc::differentiable | opc::on_cuda, "alpha"}};

}  // namespace

const opc_plugin* opconform_plugin() { return opc::plugin("float16 bfloat16 float32 float64"); }
