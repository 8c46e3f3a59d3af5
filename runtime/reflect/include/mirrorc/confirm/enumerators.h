// Confirms the values of a large enum against its table, many at a time. An assertion for each
// enumerator would nearly double the time that GCC takes for such an enum.
#pragma once

#include <mirrorc/confirm/assertion.h>

#include <cstddef>
#include <cstdint>

namespace mirrorc::detail {

inline constexpr std::size_t no_difference = SIZE_MAX;

/// Returns the first row of `table`, from `start` on, whose value differs from that in `parsed`.
template <class Row, std::size_t Count>
constexpr std::size_t first_difference(const Row* table, std::size_t start,
                                       const std::int64_t (&parsed)[Count]) {
    for (std::size_t index = 0; index < Count; ++index) {
        if (table[start + index].value != parsed[index])
            return start + index;
    }
    return no_difference;
}

/// The compiler names the enumerator when it prints the arguments of this template.
template <auto Enumerator>
constexpr bool refuse_enumerator() {
    MIRRORC_CONFIRM("the value of the enumerator that is the argument of this template",
                    sizeof(Enumerator) == 0);
    return true;
}

template <class Enum, const auto& Table, std::size_t Difference>
constexpr bool confirm_values() {
    if constexpr (Difference == no_difference)
        return true;
    else
        return refuse_enumerator<static_cast<Enum>(Table[Difference].value)>();
}

} // namespace mirrorc::detail
