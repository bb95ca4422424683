// From C++ kernels to the table of opconform.h. Exceptions stop here.
#pragma once

#include "call.hpp"

// Or the dynamic linker would give two plugins in one process the same registry.
#pragma GCC visibility push(hidden)

namespace opc {

using Kernel = void (*)(const Call&);

enum Trait : unsigned { forward_only = 0, differentiable = 1, variadic_outputs = 2, on_cuda = 4 };

struct Operator {
    const char* name;
    Kernel kernel;
    unsigned traits = forward_only;
    const char* attributes = nullptr;  // Their names, with spaces between.
};

namespace detail {

inline opc_status run(Kernel kernel, opc_call* call, bool is_gradient) noexcept {
    try {
        kernel(Call(*call, is_gradient));
        return OPC_OK;
    } catch (const Unsupported& error) {
        return opc_refuse(call, OPC_UNSUPPORTED, error.what());
    } catch (const Invalid& error) {
        return opc_refuse(call, OPC_INVALID, error.what());
    } catch (const std::exception& error) {
        return opc_refuse(call, OPC_FAILED, error.what());
    } catch (...) {
        return opc_refuse(call, OPC_FAILED, "the kernel threw something that is no std::exception");
    }
}

template <bool IsGradient>
opc_status run_operator(opc_call* call) {
    return run(reinterpret_cast<Kernel>(const_cast<void*>(call->context)), call, IsGradient);
}

inline std::vector<opc_operator>& registry() {
    static std::vector<opc_operator> operators;
    return operators;
}

}  // namespace detail

// A global of this type, in any file, adds its operators to the plugin.
struct Registration {
    Registration(std::initializer_list<Operator> operators) {
        for (const Operator& op : operators) {
            const uint32_t flags = OPC_INFERS | (op.traits & variadic_outputs ? OPC_VARIADIC_OUTPUTS : 0) |
                                   (op.traits & on_cuda ? OPC_ON_CUDA : 0);
            const opc_function gradient = op.traits & differentiable ? detail::run_operator<true> : nullptr;
            detail::registry().push_back({op.name, op.attributes, flags, detail::run_operator<false>,
                                          gradient, reinterpret_cast<const void*>(op.kernel)});
        }
    }
};

// What opconform_plugin() returns. `check_options` throws to refuse a configuration.
inline const opc_plugin* plugin(
    const char* dtypes, const char* options = nullptr, Kernel check_options = [](const Call&) {}) {
    static const Kernel check = check_options;
    static const opc_plugin table{OPC_PLUGIN_HEAD,
                                  detail::registry().data(),
                                  detail::registry().size(),
                                  dtypes,
                                  options,
                                  [](opc_call* call) { return detail::run(check, call, false); }};
    return &table;
}

}  // namespace opc

#pragma GCC visibility pop
