// Estimates the size of a save from a sample.
#include "../sink.h"

#include <cmath>

namespace mirrorc::saving {

std::optional<std::size_t> Sample::guess(std::size_t count) const {
    const double mean = sum_ / size;
    const double error = std::sqrt(std::abs(squares_ / size - mean * mean) / size);
    if (error > 0.04 * mean)
        return {};
    return static_cast<std::size_t>((1.01 * mean + 3 * error) * static_cast<double>(count));
}

std::optional<std::size_t> SizeEstimator::guess(std::size_t count,
                                                Callback<std::size_t(std::size_t index)> size_of) {
    if (!may_guess)
        return {};
    // The sample takes one element of each stretch, at an offset that no pattern in the data is
    // likely to follow.
    const std::size_t stretch = count / Sample::size;
    Sample sample;
    for (std::size_t at = 0; at < Sample::size; ++at) {
        const auto scattered = static_cast<std::size_t>(at * 0x9e3779b97f4a7c15 >> 32);
        sample.add(size_of(at * stretch + scattered % stretch));
    }
    const std::optional<std::size_t> size = sample.guess(count);
    has_guessed = has_guessed || size;
    return size;
}

} // namespace mirrorc::saving
