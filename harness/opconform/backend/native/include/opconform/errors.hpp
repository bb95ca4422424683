// What a kernel throws to refuse a call. Any other exception is OPC_FAILED.
#pragma once

#include <stdexcept>

namespace opc {

struct Unsupported : std::runtime_error {
    using runtime_error::runtime_error;
};

struct Invalid : std::runtime_error {
    using runtime_error::runtime_error;
};

}  // namespace opc
