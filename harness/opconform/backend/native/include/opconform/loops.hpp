// Loops over tensors that broadcast together, in any layout.
#pragma once

#include <cstring>
#include <utility>

#include "tensor.hpp"

namespace opc {

template <class T>
struct Row {
    T* data;
    int64_t step;

    T& operator[](int64_t i) const { return data[i * step]; }
};

namespace detail {

// Walks the outer axes. It is no template, so it is compiled once however many kernels there are.
class RowCursor {
public:
    [[gnu::noinline]] explicit RowCursor(std::initializer_list<const Tensor*> tensors) : tensors_(tensors) {
        Shape shape;
        for (const Tensor* tensor : tensors) shape = broadcast(shape, tensor->shape);
        done_ = element_count(shape) == 0;
        for (size_t depth = 1; depth <= shape.size(); ++depth) add_axis(shape.end()[-depth], depth);
        if (axes_.empty()) axes_.push_back({1, offsets_});
    }

    [[gnu::noinline]] ~RowCursor() {}

    bool done() const { return done_; }
    int64_t length() const { return axes_[0].size; }

    template <class T>
    Row<T> row(size_t tensor) const {
        return {reinterpret_cast<T*>(tensors_[tensor]->data) + offsets_[tensor], axes_[0].steps[tensor]};
    }

    [[gnu::noinline]] void advance() {
        for (auto axis = axes_.begin() + 1; axis != axes_.end(); ++axis) {
            const int64_t move = axis->index + 1 < axis->size ? 1 : -axis->index;
            axis->index += move;
            for (size_t t = 0; t < offsets_.size(); ++t) offsets_[t] += move * axis->steps[t];
            if (axis->index > 0) return;
        }
        done_ = true;
    }

private:
    struct Axis {
        int64_t size;
        Shape steps;  // One for each tensor.
        int64_t index = 0;
    };

    // An axis that continues the one inside it, in every tensor, joins it to make longer rows.
    void add_axis(int64_t size, size_t depth) {
        if (size == 1) return;
        Shape steps;
        for (const Tensor* tensor : tensors_) {
            const bool repeated = depth > tensor->ndim() || tensor->shape.end()[-depth] == 1;
            steps.push_back(repeated ? 0 : tensor->strides.end()[-depth]);
        }
        bool continues = !axes_.empty();
        for (size_t t = 0; continues && t < steps.size(); ++t) {
            continues = steps[t] == axes_.back().steps[t] * axes_.back().size;
        }
        if (continues) {
            axes_.back().size *= size;
        } else {
            axes_.push_back({size, steps});
        }
    }

    std::vector<const Tensor*> tensors_;
    Shape offsets_ = Shape(tensors_.size());
    std::vector<Axis> axes_;  // Innermost first.
    bool done_;
};

template <class... T, class Body, size_t... I>
void walk(RowCursor cursor, Body body, std::index_sequence<I...>) {
    for (; !cursor.done(); cursor.advance()) body(cursor.length(), cursor.row<T>(I)...);
}

// Repeats T once for each member of a pack.
template <class T, class>
using Each = T;

}  // namespace detail

// Calls body(length, rows...) for each innermost row. T... are the tensors' element types.
template <class... T, class Body>
void for_each_row(Body body, const detail::Each<Tensor, T>&... tensors) {
    detail::walk<T...>(detail::RowCursor{&tensors...}, body, std::index_sequence_for<T...>{});
}

// Calls body(elements...) in row-major order, with references.
template <class... T, class Body>
void for_each(Body body, const detail::Each<Tensor, T>&... tensors) {
    const auto each_element = [&](int64_t length, auto... rows) {
        for (int64_t i = 0; i < length; ++i) body(rows[i]...);
    };
    for_each_row<T...>(each_element, tensors...);
}

// Calls body(length, rows...) for each run of elements along an axis. The tensors have one shape.
template <class... T, class Body>
void for_each_lane(size_t axis, Body body, const detail::Each<Tensor, T>&... tensors) {
    const int64_t length = Shape{tensors.shape[axis]...}.front();
    if (length == 0) return;
    const auto each_lane = [&](T&... first) { body(length, Row<T>{&first, tensors.strides[axis]}...); };
    for_each<T...>(each_lane, tensors.slice(axis, 0, 1)...);
}

// The inner loops of `elementwise` and `Sum`. A struct with the same two functions can take its place.
struct ScalarLoops {
    template <class Function, class Out, class... In>
    static void map(int64_t length, Function function, Row<Out> out, Row<In>... in) {
        for (int64_t i = 0; i < length; ++i) out[i] = static_cast<Out>(function(in[i]...));
    }

    template <class Term, class Total, class... In>
    static void accumulate(int64_t length, Term term, Row<Total> totals, Row<In>... in) {
        for (int64_t i = 0; i < length; ++i) totals[i] += term(wide(in[i])...);
    }
};

// Both have one dtype, and `from` broadcasts to the shape of `to`.
inline void copy(const Tensor& to, const Tensor& from) {
    Unsigned::dispatch({OPC_UINT, to.dtype.bits, 1}, [&](auto zero) {
        using Bits = decltype(zero);
        for_each<Bits, Bits>([](Bits& a, Bits& b) { std::memmove(&a, &b, sizeof(Bits)); }, to, from);
    });
}

inline Tensor row_major_copy(const Tensor& tensor) {
    Tensor result(tensor.dtype, tensor.shape);
    copy(result, tensor);
    return result;
}

}  // namespace opc
