// Sums over broadcast axes: reductions, contractions, and the gradients of broadcast inputs.
#pragma once

#include "loops.hpp"

namespace opc {

// Totals of type Wide<T>. They are kept apart until `store`, so the output may be one of the inputs.
template <class T, class Loops = ScalarLoops>
class Sum {
    using Total = Wide<T>;

public:
    // `shape` has size 1, or no axis, wherever terms are to be added together.
    explicit Sum(const Shape& shape) : totals_(dtype_of<Total>, shape) {
        // Only -0 leaves every term as it is, whichever zero that is.
        for_each<Total>([](Total& total) { total = -Total{}; }, totals_);
    }

    // Adds term(elements...), for all elements of the tensors broadcast with the totals.
    template <class Term, class... Tensors>
    Sum& add(Term term, const Tensors&... tensors) {
        const auto add_row = [&](int64_t length, auto... rows) {
            Loops::accumulate(length, term, rows...);
            has_terms_ = true;
        };
        for_each_row<Total, detail::Each<T, Tensors>...>(add_row, totals_, tensors...);
        return *this;
    }

    // `out` may have any shape with as many elements as there are totals.
    void store(const Tensor& out) const {
        const auto round = [&](T& to, Total total) { to = has_terms_ ? static_cast<T>(total) : T{}; };
        for_each<T, Total>(round, out, totals_.reshaped(out.shape));
    }

private:
    Tensor totals_;
    bool has_terms_ = false;
};

}  // namespace opc
