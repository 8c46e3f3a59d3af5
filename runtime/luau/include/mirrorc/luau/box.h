// The start of every userdata that the binder makes.
#pragma once

#include <mirrorc/config.h>

#include <cstdint>

namespace mirrorc::luau::binder {

struct Class;

/// How a userdata finds its value. Those after `Borrowed` are views, which ask their parent again
/// on each use, since it may have moved or gone.
enum class Reach : std::uint8_t { Gone, Owned, Borrowed, Offset, Fixed, Index, Key, Target };

/// One word, since the collector runs the more often the more bytes are allocated. A box that has
/// the tag of its class is owned or is a member of what is, and is not constant.
class Box {
public:
    /// What a `Class` is aligned to, which leaves the low bits of its address free.
    static constexpr std::uintptr_t class_alignment = 128;

    enum Flag : std::uintptr_t {
        /// The value follows the box. Otherwise the box is a `FarBox`.
        Near = 1 << 3,
        Constant = 1 << 4,
        /// It is borrowed for one call from C++.
        Loan = 1 << 5,
        /// There is work to do when it ends, and until then it is a user of its `State`.
        NeedsEnding = 1 << 6,
    };

    constexpr Box() = default;
    Box(Class& cls, Reach reach, std::uintptr_t flags = 0)
        : word_(reinterpret_cast<std::uintptr_t>(&cls) | std::uintptr_t(reach) | flags) {}

    MIRRORC_INLINE Class& cls() const {
        return *reinterpret_cast<Class*>(word_ & ~(class_alignment - 1));
    }
    Reach reach() const { return Reach(word_ & reach_bits); }
    bool is(Flag flag) const { return (word_ & flag) != 0; }
    bool is_own_and_mutable() const {
        return (word_ & (reach_bits | Constant)) == std::uintptr_t(Reach::Owned);
    }
    MIRRORC_INLINE char* address() const;

    void set(Reach reach) { word_ = (word_ & ~reach_bits) | std::uintptr_t(reach); }
    void set(Flag flag, bool on) { word_ = on ? word_ | flag : word_ & ~std::uintptr_t(flag); }

private:
    static constexpr std::uintptr_t reach_bits = 7;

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
