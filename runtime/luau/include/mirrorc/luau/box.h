// A box is a userdata that the binder has made. This header defines its first bytes.
#pragma once

#include <mirrorc/config.h>

#include <cstdint>

namespace mirrorc::luau::binder {

struct Class;

/// How a box finds its value. Those after `Borrowed` are views, which ask their parent again on
/// each use, because the value may have moved or been destroyed.
enum class Addressing : std::uint8_t {
    Expired,
    Owned,
    Borrowed,
    Offset,
    Fixed,
    Index,
    Key,
    Target
};

/// The header of a box. It is one word, because the collector runs more often when more bytes are
/// allocated. A box with its class's own tag is never `const`, and is either owned by a script or a
/// member of such an object.
class Box {
public:
    /// The alignment of a `Class`, which leaves the low bits of its address free for flags.
    static constexpr std::uintptr_t class_alignment = 128;

    enum Flag : std::uintptr_t {
        /// The value follows the box. Otherwise the box is a `FarBox`.
        Near = 1 << 3,
        Constant = 1 << 4,
        /// The box is a loan: it borrows its object for one call from C++, and then expires.
        Loan = 1 << 5,
        /// `end_box` has work to do for this box. Until then, the box counts in `State::users`.
        NeedsEnding = 1 << 6,
    };

    constexpr Box() = default;
    Box(Class& cls, Addressing addressing, std::uintptr_t flags = 0)
        : word_(reinterpret_cast<std::uintptr_t>(&cls) | std::uintptr_t(addressing) | flags) {}

    MIRRORC_INLINE Class& cls() const {
        return *reinterpret_cast<Class*>(word_ & ~(class_alignment - 1));
    }
    Addressing addressing() const { return Addressing(word_ & addressing_bits); }
    bool is(Flag flag) const { return (word_ & flag) != 0; }
    bool is_own_and_mutable() const {
        return (word_ & (addressing_bits | Constant)) == std::uintptr_t(Addressing::Owned);
    }
    MIRRORC_INLINE char* address() const;

    void set(Addressing addressing) {
        word_ = (word_ & ~addressing_bits) | std::uintptr_t(addressing);
    }
    void set(Flag flag, bool on) { word_ = on ? word_ | flag : word_ & ~std::uintptr_t(flag); }

private:
    static constexpr std::uintptr_t addressing_bits = 7;

    std::uintptr_t word_ = 0;
};

struct FarBox : Box {
    void* far_address;
};

MIRRORC_INLINE char* Box::address() const {
    const void* const near_address = this + 1;
    return static_cast<char*>(is(Near) ? const_cast<void*>(near_address)
                                       : static_cast<const FarBox*>(this)->far_address);
}

} // namespace mirrorc::luau::binder
