// The declarations that maps.cpp and sorting.cpp share.
#pragma once

#include "../values.h"

namespace mirrorc::saving {

struct KeyedEntry {
    /// The sort key. Entries with equal ranks are compared in full.
    std::uint64_t rank;
    const void* key;
    const void* value;
};

inline bool has_integer_keys(const Plan& plan) {
    return plan.key->coding <= Coding::U64;
}

inline std::uint64_t rank_of_integer(const Plan& plan, const void* key) {
    return read_integer(key, plan.number) ^ (is_signed(plan.number) ? std::uint64_t{1} << 63 : 0);
}

/// Prefetches a later entry, since the entries of a large map are scattered in memory.
inline void prefetch_ahead([[maybe_unused]] const KeyedEntry& one,
                           [[maybe_unused]] const KeyedEntry* end,
                           [[maybe_unused]] std::size_t value_size) {
#if defined(__GNUC__) || defined(__clang__)
    if (end - &one > 8) {
        __builtin_prefetch((&one)[8].key);
        __builtin_prefetch(offset_by((&one)[8].value, value_size));
    }
#endif
}

} // namespace mirrorc::saving
