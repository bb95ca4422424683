// Shapes, axes and broadcasting.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "errors.hpp"

namespace opc {

using Shape = std::vector<int64_t>;

inline std::string to_string(const Shape& shape) {
    std::string text;
    for (int64_t size : shape) text += (text.empty() ? "" : ", ") + std::to_string(size);
    return "(" + text + (shape.size() == 1 ? ",)" : ")");
}

inline int64_t element_count(const Shape& shape) {
    int64_t count = 1;
    for (int64_t size : shape) count *= size;
    return count;
}

// An axis that may count from the end, as an index.
inline size_t checked_axis(int64_t axis, size_t ndim) {
    const auto rank = static_cast<int64_t>(ndim);
    if (axis < -rank || axis >= rank) {
        throw Invalid("axis " + std::to_string(axis) + " is out of range for rank " + std::to_string(rank));
    }
    return axis < 0 ? axis + rank : axis;
}

inline void expect_shape(const char* name, const Shape& actual, const Shape& expected) {
    if (actual == expected) return;
    throw Invalid(name + (" has shape " + to_string(actual)) + ", expected " + to_string(expected));
}

inline Shape broadcast(const Shape& a, const Shape& b) {
    if (a.size() < b.size()) return broadcast(b, a);
    Shape result = a;
    for (size_t axis = 0; axis < b.size(); ++axis) {
        int64_t& size = result[a.size() - b.size() + axis];
        if (size == 1) {
            size = b[axis];
        } else if (b[axis] != 1 && b[axis] != size) {
            throw Invalid("shapes " + to_string(a) + " and " + to_string(b) + " do not broadcast");
        }
    }
    return result;
}

}  // namespace opc
