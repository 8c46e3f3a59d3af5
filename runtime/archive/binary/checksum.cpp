// XXH64, as its specification defines it.
#include "format.h"

namespace mirrorc::saving {

namespace {

constexpr std::uint64_t primes[] = {0x9e3779b185ebca87, 0xc2b2ae3d27d4eb4f, 0x165667b19e3779f9,
                                    0x85ebca77c2b2ae63, 0x27d4eb2f165667c5};

MIRRORC_INLINE std::uint64_t rotate(std::uint64_t word, unsigned bits) {
    return word << bits | word >> (64 - bits);
}

MIRRORC_INLINE std::uint64_t mix(std::uint64_t lane, std::uint64_t word) {
    return rotate(lane + word * primes[1], 31) * primes[0];
}

} // namespace

void Checksum::catch_up(std::string_view all) {
    auto [first, second, third, fourth] = lanes_;
    const char* at = all.data() + taken_;
    taken_ = all.size() / 32 * 32;
    for (const char* const end = all.data() + taken_; at != end; at += 32) {
        first = mix(first, read_as<std::uint64_t>(at));
        second = mix(second, read_as<std::uint64_t>(at + 8));
        third = mix(third, read_as<std::uint64_t>(at + 16));
        fourth = mix(fourth, read_as<std::uint64_t>(at + 24));
    }
    lanes_[0] = first;
    lanes_[1] = second;
    lanes_[2] = third;
    lanes_[3] = fourth;
}

std::uint64_t Checksum::finish(std::string_view all) {
    catch_up(all);
    std::uint64_t hash = primes[4];
    if (taken_ != 0) {
        hash = rotate(lanes_[0], 1) + rotate(lanes_[1], 7) + rotate(lanes_[2], 12) +
               rotate(lanes_[3], 18);
        for (const std::uint64_t lane : lanes_)
            hash = (hash ^ mix(0, lane)) * primes[0] + primes[3];
    }
    hash += all.size();

    std::string_view rest = all.substr(taken_);
    for (; rest.size() >= 8; rest.remove_prefix(8))
        hash =
            rotate(hash ^ mix(0, read_as<std::uint64_t>(rest.data())), 27) * primes[0] + primes[3];
    for (; rest.size() >= 4; rest.remove_prefix(4))
        hash = rotate(hash ^ read_as<std::uint32_t>(rest.data()) * primes[0], 23) * primes[1] +
               primes[2];
    for (const char byte : rest)
        hash = rotate(hash ^ static_cast<unsigned char>(byte) * primes[4], 11) * primes[0];

    hash = (hash ^ hash >> 33) * primes[1];
    hash = (hash ^ hash >> 29) * primes[2];
    return hash ^ hash >> 32;
}

} // namespace mirrorc::saving
