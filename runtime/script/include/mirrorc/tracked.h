// A base class for objects that scripts may borrow. Generated headers include this, so it is small.
#pragma once

#include <mirrorc/config.h>

namespace mirrorc {

namespace script {
struct TrackedAccess;
}

/// A base class for objects that C++ may destroy while scripts still refer to them. Its destructor
/// expires every script's reference to the object, so that the next use is an error in the script.
///
/// It adds eight bytes and no virtual function, and it can be a private base. A marked header gets
/// it from its generated header. A copy is another object, to which no script refers yet.
class MIRRORC_API Tracked {
public:
    Tracked() = default;
    /// Makes an object to which no script refers yet.
    Tracked(const Tracked&) noexcept {}
    /// Leaves the references to both objects as they are.
    // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): It copies nothing.
    Tracked& operator=(const Tracked&) noexcept { return *this; }

    /// Makes an object to which no script refers yet. Scripts' objects that `other` points to stay
    /// alive.
    Tracked(Tracked&& other) noexcept { *this = static_cast<Tracked&&>(other); }
    /// Keeps alive the scripts' objects that `other` points to, since its pointers are moving here.
    Tracked& operator=(Tracked&& other) noexcept {
        if (other.mirrorc_size_ != 0)
            other.mirrorc_pass_on();
        return *this;
    }

    ~Tracked() {
        if (mirrorc_size_ != 0)
            mirrorc_end_references();
    }

private:
    friend struct script::TrackedAccess;

    void mirrorc_end_references() noexcept;
    /// The raw pointers of the object are moving to another, so their targets must outlive this
    /// one.
    void mirrorc_pass_on() const noexcept;

    // These locate the whole object around this base. They are set when a script first borrows it.
    mutable unsigned mirrorc_offset_ = 0;
    mutable unsigned mirrorc_size_ = 0;
};

} // namespace mirrorc
