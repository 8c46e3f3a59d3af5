// The operations on words that C++17 lacks.
#pragma once

#include "../internal.h"

#if defined(_MSC_VER) && !defined(__clang__)
#include <intrin.h>
#endif

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "mirrorc's archives need a little-endian processor."
#endif

namespace mirrorc::saving {

struct Wide {
    std::uint64_t high;
    std::uint64_t low;
};

inline Wide multiply(std::uint64_t left, std::uint64_t right) {
#if defined(__SIZEOF_INT128__)
    const __uint128_t product = static_cast<__uint128_t>(left) * right;
    return {static_cast<std::uint64_t>(product >> 64), static_cast<std::uint64_t>(product)};
#else
    constexpr std::uint64_t half = 0xffffffff;
    const std::uint64_t first =
        (left >> 32) * (right & half) + ((left & half) * (right & half) >> 32);
    const std::uint64_t second = (left & half) * (right >> 32) + (first & half);
    return {(left >> 32) * (right >> 32) + (first >> 32) + (second >> 32), left * right};
#endif
}

/// The word must not be zero.
inline unsigned trailing_zeros(std::uint64_t word) {
#if defined(_MSC_VER) && !defined(__clang__)
    unsigned long index = 0;
    return _BitScanForward(&index, static_cast<unsigned long>(word))
               ? index
               : (_BitScanForward(&index, static_cast<unsigned long>(word >> 32)), index + 32);
#else
    return static_cast<unsigned>(__builtin_ctzll(word));
#endif
}

/// The word must not be zero.
inline unsigned leading_zeros(std::uint64_t word) {
#if defined(_MSC_VER) && !defined(__clang__)
    unsigned long index = 0;
    return _BitScanReverse(&index, static_cast<unsigned long>(word >> 32))
               ? 31 - index
               : (_BitScanReverse(&index, static_cast<unsigned long>(word)), 63 - index);
#else
    return static_cast<unsigned>(__builtin_clzll(word));
#endif
}

/// The compilers' builtin calls a library function, unless the build targets a newer processor.
inline std::size_t count_ones(std::uint64_t word) {
    word -= word >> 1 & 0x5555555555555555;
    word = (word & 0x3333333333333333) + (word >> 2 & 0x3333333333333333);
    return static_cast<std::size_t>(
        ((word + (word >> 4)) & 0x0f0f0f0f0f0f0f0f) * 0x0101010101010101 >> 56);
}

constexpr std::uint64_t in_each_byte(unsigned char byte) {
    return 0x0101010101010101u * byte;
}

/// Works like `memcpy`. Most runs of a save are so short that a call would cost more than the copy.
MIRRORC_INLINE void copy_bytes(char* to, const char* from, std::size_t size) {
    // Four pieces that overlap cover a wide range of sizes, so few branches are mispredicted.
    if (size - 4 <= 12) {
        const std::size_t inner = size / 8 * 4;
        std::memcpy(to, from, 4);
        std::memcpy(to + inner, from + inner, 4);
        std::memcpy(to + size - 4 - inner, from + size - 4 - inner, 4);
        std::memcpy(to + size - 4, from + size - 4, 4);
    } else if (size - 16 <= 16) {
        std::memcpy(to, from, 16);
        std::memcpy(to + size - 16, from + size - 16, 16);
    } else if (size > 32) {
        std::memcpy(to, from, size);
    } else if (size != 0) {
        to[0] = from[0];
        to[size / 2] = from[size / 2];
        to[size - 1] = from[size - 1];
    }
}

} // namespace mirrorc::saving
