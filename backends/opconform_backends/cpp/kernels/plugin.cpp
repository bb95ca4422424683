// The entry point. Each other file registers its own operators.
#include "engine.hpp"

const opc_plugin* opconform_plugin() {
    return opc::plugin("bool int uint float32 float64", "engine",
                       [](const opc::Call& call) { wants_simd(call); });
}
