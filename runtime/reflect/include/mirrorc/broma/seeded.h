// The numbers that Geometry Dash hides from memory editors.
#pragma once

#include <cstdint>

namespace mirrorc::broma {

/// An `int` that is stored as the difference of a random number and a seed, and in most layouts
/// once more as itself. The arguments are the positions of those three.
template <int Random, int Seed, int Plain = -1>
class Seeded {
public:
    Seeded(int value = 0) { store(value); }

    /// Returns the number.
    int load() const { return static_cast<int>(words_[Random] - words_[Seed]); }

    /// Changes the number, and keeps the seed.
    void store(int value) {
        words_[Random] = words_[Seed] + static_cast<std::uint32_t>(value);
        if constexpr (Plain >= 0)
            words_[Plain] = static_cast<std::uint32_t>(value);
    }

private:
    std::uint32_t words_[Plain >= 0 ? 3 : 2] = {};
};

} // namespace mirrorc::broma
