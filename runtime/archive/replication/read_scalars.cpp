// Reads the numbers and strings of a delta, and enforces its limits.
#include "delta.h"

namespace mirrorc::saving::replicating {

bool DeltaReader::malformed(std::string_view reason, const Place& place) {
    return fail(Error::Syntax, place, {reason});
}

bool DeltaReader::finish() {
    return next_ == end_ || malformed("bytes are left over after the delta", {});
}

bool DeltaReader::is_within_limits(const StateSize& state_size, const Place& place) {
    if (state_size.entries > limits_.entries) {
        return fail(Error::OutOfRange, place,
                    {"the sets and maps would have more entries than DeltaLimits::entries, which "
                     "is ",
                     std::to_string(limits_.entries)});
    }
    return state_size.memory <= limits_.memory ||
           fail(Error::OutOfRange, place,
                {"the state would take more bytes than DeltaLimits::memory, which is ",
                 std::to_string(limits_.memory)});
}

bool DeltaReader::charge(std::size_t memory, const Place& place) {
    state_size_.memory += memory;
    return is_within_limits(state_size_, place);
}

bool DeltaReader::bytes(std::uint64_t count, std::string_view& out, const Place& place) {
    if (count > static_cast<std::size_t>(end_ - next_))
        return malformed("the delta ends too early", place);
    out = {reinterpret_cast<const char*>(next_), static_cast<std::size_t>(count)};
    next_ += out.size();
    return true;
}

bool DeltaReader::fixed(std::uint64_t& bits, std::size_t size, const Place& place) {
    std::string_view given;
    if (!bytes(size, given, place))
        return false;
    bits = 0;
    for (std::size_t at = 0; at < size; ++at)
        bits |= std::uint64_t{static_cast<unsigned char>(given[at])} << 8 * at;
    return true;
}

bool DeltaReader::varint(std::uint64_t& number, const Place& place) {
    number = 0;
    for (std::uint64_t byte = 0x80, shift = 0; byte >= 0x80; shift += 7) {
        if (!fixed(byte, 1, place))
            return false;
        if (shift == 63 && byte > 1)
            return malformed("a number has more than 64 bits", place);
        number |= (byte & 0x7f) << shift;
    }
    return true;
}

bool DeltaReader::changed_parts(std::size_t count, std::string_view& mask, const Place& place) {
    return bytes((count + 7) / 8, mask, place) &&
           (count % 8 == 0 || static_cast<unsigned char>(mask.back()) >> count % 8 == 0 ||
            malformed("the delta changes a property that is not there", place));
}

bool DeltaReader::text(std::string_view& out, const Place& place) {
    std::uint64_t size = 0;
    return varint(size, place) && bytes(size, out, place) && charge(2 * out.size(), place);
}

bool DeltaReader::text(Node& out, const Place& place) {
    std::string_view given;
    if (!text(given, place))
        return false;
    out = given;
    return true;
}

bool DeltaReader::scalar(const Plan& plan, Node& out, const Place& place) {
    if (plan.coding == Coding::String)
        return text(out, place);
    std::uint64_t bits = 0;
    if (is_floating(plan.number) || plan.size == 1) {
        if (!fixed(bits, plan.size, place))
            return false;
    } else {
        if (!varint(bits, place))
            return false;
        bits = is_signed(plan.number) ? bits >> 1 ^ (0 - (bits & 1)) : bits;
        if (read_integer(&bits, plan.number) != bits)
            return fail(Error::OutOfRange, place,
                        {"a number does not fit ", to_string(plan.number)});
    }

    out = patching::Comparer(&plans_).node_of({&plan, &bits});
    return true;
}

bool DeltaReader::characters(const Plan& plan, Node& out, const Place& place) {
    std::string_view given;
    if (!text(given, place))
        return false;
    if (given.size() > plan.length || (given.size() < plan.length && !is_utf8(given)))
        return malformed("the text does not fit its array", place);
    if (given.size() < plan.length) {
        out = given;
        return true;
    }
    if (!charge(given.size() * sizeof(Node), place))
        return false;
    Node::List numbers{{}, Kind::Array};
    for (const char character : given)
        numbers.items.emplace_back(static_cast<std::int8_t>(character));
    out = std::move(numbers);
    return true;
}

} // namespace mirrorc::saving::replicating
