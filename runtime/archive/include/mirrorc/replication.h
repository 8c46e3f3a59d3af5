// Sending the `Replicated` properties of an object to a copy of it. The transport is the engine's.
#pragma once

#include <mirrorc/detail/hide_macros.h>

#include <mirrorc/archive.h>

#include <memory>

namespace mirrorc {

namespace detail {
struct ReplicatedState;
}

/// The `Replicated` properties of an object at one time. It never changes, so a copy costs no more
/// than that of a shared pointer. A delta against an empty one holds every value.
struct MIRRORC_API Snapshot {
    /// Returns true if nothing has been stored in it yet.
    bool empty() const { return !state_; }
    /// Returns true if both have the same values.
    bool operator==(const Snapshot& other) const;
    /// Returns true if some value differs.
    bool operator!=(const Snapshot& other) const { return !(*this == other); }

    /// Not for use.
    std::shared_ptr<const detail::ReplicatedState> state_;
};

/// How large a sender may make the replicated state of one object, over any number of deltas.
struct DeltaLimits {
    /// The bytes that its values take, in the snapshot and in the object together.
    std::size_t memory = std::size_t{16} << 20;
    /// The entries of all its sets and maps. Keys that are chosen to collide make a hash table
    /// take quadratic time.
    std::size_t entries = 16384;
};

/// Stores the present values of the object's `Replicated` properties in `snapshot`.
MIRRORC_API Report take_snapshot(Ref object, Snapshot& snapshot, const Options& options = {});

/// Appends to `delta` what turns `baseline` into `present`.
MIRRORC_API Report make_delta(const Snapshot& baseline, const Snapshot& present,
                              std::vector<std::byte>& delta, const Options& options = {});

/// `snapshot` is the baseline that the delta was made against, and becomes the sender's present
/// state. So do the object's `Replicated` properties, whatever they hold now. It takes bytes from
/// anyone: after a refusal, the object and the snapshot are as they were.
MIRRORC_API Report apply_delta(Ref object, Snapshot& snapshot, Span<std::byte> delta,
                               const Options& options = {}, const DeltaLimits& limits = {});

/// Applies a delta that is stored in a vector, as the other overload does.
inline Report apply_delta(Ref object, Snapshot& snapshot, const std::vector<std::byte>& delta,
                          const Options& options = {}, const DeltaLimits& limits = {}) {
    return apply_delta(object, snapshot, Span<std::byte>(delta.data(), delta.size()), options,
                       limits);
}

} // namespace mirrorc

#include <mirrorc/detail/restore_macros.h>
