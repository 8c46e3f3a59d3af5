// Fills the vectors and the optionals of a simple value with as few calls as possible.
#pragma once

#include "values.h"

#include <memory>

namespace mirrorc::saving {

/// Replaces the elements of a vector.
///
/// `resize` would construct all elements in one loop, and they would be filled in another, after
/// the first ones had left the processor's cache. So if the layout of `std::vector` is known, this
/// class allocates as the vector would, and constructs each element just before it is filled.
class VectorFiller {
public:
    /// Returns false if the vector cannot have that many elements. An array keeps its elements.
    MIRRORC_INLINE bool begin(const Plan& plan, void* vector, std::size_t count) {
        const Plan& element = *plan.element;
        if (!plan.has_known_bounds || read_as<VectorBounds>(vector).first) {
            if (plan.coding != Coding::Array && !renew_elements(plan, vector, count))
                return false;
            first = count != 0 ? static_cast<char*>(plan.at(vector, 0)) : nullptr;
            return true;
        }
        if (count == 0)
            return true;
        if (count > UINT16_MAX && count > PTRDIFF_MAX / element.size)
            return false;
        first = std::allocator<char>().allocate(count * element.size);
        char* const limit = first + count * element.size;
        // The caller writes every byte of these.
        const bool are_bytes =
            element.is(Plan::Flat) && detail::has(*element.shape, Shape::TriviallyCopyable);
        // The members are written one by one, since GCC would assemble a whole struct in memory and
        // then stall on it.
        write_as(offset_by(vector, offsetof(VectorBounds, first)), first);
        write_as(offset_by(vector, offsetof(VectorBounds, last)), are_bytes ? limit : first);
        write_as(offset_by(vector, offsetof(VectorBounds, limit)), limit);
        unfinished_ = are_bytes ? nullptr : vector;
        return true;
    }

    /// Call this before filling each element.
    MIRRORC_INLINE void construct(const Plan& element, char* address) const {
        if (!unfinished_)
            return;
        if (const detail::Manager manage = element.shape->manage_)
            manage(detail::Operation::Construct, address, nullptr);
        else
            std::memset(address, 0, element.size);
        write_as(offset_by(unfinished_, offsetof(VectorBounds, last)), address + element.size);
    }

    bool constructs() const { return unfinished_; }

    char* first = nullptr;

private:
    void* unfinished_ = nullptr;
};

/// Empties an optional, or gives it default contents and returns those.
MIRRORC_INLINE void* renew_contents(const Plan& plan, void* optional, bool is_full) {
    if (plan.at(optional, 0))
        plan.container().resize(optional, 0);
    if (!is_full)
        return nullptr;
    plan.container().resize(optional, 1);
    void* const contents = plan.at(optional, 0);
    return contents || !append_default_elements(plan, optional, 1) ? contents
                                                                   : plan.at(optional, 0);
}

/// Gives a variant a default value of that alternative, and returns the value.
MIRRORC_INLINE char* choose_alternative(const Plan& plan, void* variant, std::size_t index) {
    return plan.variant().emplace(variant, index, nullptr)
               ? static_cast<char*>(plan.at(variant, index))
               : nullptr;
}

/// Sets a variant to `std::monostate`, or returns false if it has no such alternative.
inline bool choose_no_value(const Plan& plan, void* variant) {
    for (std::size_t index = 0; index < plan.parts.size(); ++index) {
        if (!plan.parts[index])
            return choose_alternative(plan, variant, index);
    }
    return false;
}

/// Works like the other `assign_string`, for text in a buffer that is readable up to `end`.
MIRRORC_INLINE bool assign_string(const Plan& plan, void* value, std::string_view text,
                                  const char* end) {
    // Every standard library stores this much inline, and a copy of a fixed size needs no branch.
    constexpr std::size_t short_size = 15;
    auto* const standard = static_cast<std::string*>(value);
    if (!plan.is_standard_string || text.size() > short_size ||
        static_cast<std::size_t>(end - text.data()) < short_size || sizeof(void*) < 8)
        return assign_string(plan, value, text);
    standard->~basic_string();
    (::new (value) std::string(text.data(), short_size))->erase(text.size());
    return true;
}

} // namespace mirrorc::saving
