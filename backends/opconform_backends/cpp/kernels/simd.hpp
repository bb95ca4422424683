// Inner loops on vectors of floats, in GCC's and Clang's vector extensions. Tails run on scalars.
#pragma once

#include <opconform.hpp>

class SimdLoops {
    static constexpr size_t kBytes = 16;  // Every x86-64 and AArch64 processor has these.

    template <class T>
    using Vector [[gnu::vector_size(kBytes)]] = T;

    template <class T>
    static constexpr int64_t kLanes = kBytes / sizeof(T);

    template <class T>
    static Vector<T> load(opc::Row<T> row, int64_t start) {
        Vector<T> vector{};
        if (row.step == 1) {
            std::memcpy(&vector, &row[start], kBytes);
        } else {
            for (int64_t lane = 0; lane < kLanes<T>; ++lane) vector[lane] = row[start + lane];
        }
        return vector;
    }

    template <class T>
    static void store(opc::Row<T> row, int64_t start, Vector<T> vector) {
        if (row.step == 1) {
            std::memcpy(&row[start], &vector, kBytes);
        } else {
            for (int64_t lane = 0; lane < kLanes<T>; ++lane) row[start + lane] = vector[lane];
        }
    }

public:
    template <class Function, class T, class... Rows>
    static void map(int64_t length, Function function, opc::Row<T> out, Rows... in) {
        int64_t i = 0;
        for (; i + kLanes<T> <= length; i += kLanes<T>) store<T>(out, i, function(load(in, i)...));
        for (; i < length; ++i) out[i] = function(in[i]...);
    }

    template <class Term, class Total, class T, class... Rows>
    static void accumulate(int64_t length, Term term, opc::Row<Total> totals, opc::Row<T> first,
                           Rows... rest) {
        // Vectors help only where the whole row goes into one total.
        if (totals.step != 0) return opc::ScalarLoops::accumulate(length, term, totals, first, rest...);
        Vector<T> partial = -Vector<T>{};
        int64_t i = 0;
        for (; i + kLanes<T> <= length; i += kLanes<T>) partial += term(load(first, i), load(rest, i)...);
        for (int64_t lane = 0; lane < kLanes<T>; ++lane) totals[0] += partial[lane];
        for (; i < length; ++i) totals[0] += term(first[i], rest[i]...);
    }
};
