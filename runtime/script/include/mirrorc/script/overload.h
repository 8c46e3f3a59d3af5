// The one rule for choosing among overloads: the fewest rounded arguments, and then the fewest
// conversions. A caller ranks every overload first and converts only for the best, so that one
// which loses has consumed nothing.
#pragma once

#include <mirrorc/detail/hide_macros.h>

#include <mirrorc/script/number.h>

namespace mirrorc::script {

/// The cost of passing an argument. An overload costs the sum over its arguments.
using Cost = std::uint64_t;

namespace cost {

inline constexpr Cost exact = 0;
/// This only tells `const` and references apart, so any conversion weighs more than many of these.
inline constexpr Cost qualification = 1;
inline constexpr Cost promotion = 1 << 10;
inline constexpr Cost conversion = 2 * promotion;
/// The cost of passing an integer as a float.
inline constexpr Cost other_family = 4 * promotion;
/// The cost of passing an object as a class that only its dynamic type allows.
inline constexpr Cost downcast = 256 * promotion;
inline constexpr Cost into_optional = 512 * promotion;
/// This is added for each overload that the project's policy prefers to this one.
inline constexpr Cost outranked = Cost{1} << 30;
inline constexpr Cost rounded = Cost{1} << 40;
inline constexpr Cost impossible = ~Cost{0};

constexpr Cost add(Cost left, Cost right) {
    return left > impossible - right ? impossible : left + right;
}

} // namespace cost

/// Returns the cost of a script's number, which has no C++ type. A whole number prefers an `int`,
/// then a 64-bit integer, another integer, a `double` and a `float`. Any other prefers a `double`.
MIRRORC_API Cost cost_of_number(const Shape& wanted, double value);
MIRRORC_API Cost cost_of_number(const Shape& wanted, Integer value);

/// Returns the cost of an object that is known to be a `wanted`. A nearer base costs less, with
/// room for a `cost::promotion` between two levels.
MIRRORC_API Cost cost_of_object(const Shape& given, const Shape& wanted);

/// Keeps the cheapest of the overloads that it is offered, and of equal ones the first.
class Choice {
public:
    void offer(std::size_t index, Cost total) {
        if (total < least_) {
            least_ = total;
            best_ = index;
            is_ambiguous_ = false;
        } else if (total == least_ && total != cost::impossible) {
            is_ambiguous_ = true;
        }
    }

    std::optional<std::size_t> best() const {
        return least_ == cost::impossible ? std::nullopt : std::optional(best_);
    }

    bool is_ambiguous() const { return is_ambiguous_; }

private:
    Cost least_ = cost::impossible;
    std::size_t best_ = 0;
    bool is_ambiguous_ = false;
};

} // namespace mirrorc::script

#include <mirrorc/detail/restore_macros.h>
