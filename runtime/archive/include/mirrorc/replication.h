// Sends the `Replicated` properties of an object to a copy of it. The engine provides the
// transport.
#pragma once

#include <mirrorc/detail/hide_macros.h>

#include <mirrorc/archive.h>

#include <memory>

namespace mirrorc {

namespace detail {
struct ReplicatedState;
}

/// The `Replicated` properties of an object at one time. It is immutable, so copying it is as cheap
/// as copying a shared pointer.
///
/// A delta against an empty snapshot contains every value. If both sides spawn an object from the
/// same prefab, use a snapshot of the prefab as the first baseline, and the first delta is small
/// too.
struct MIRRORC_API Snapshot {
    /// Returns true if nothing has been stored in it yet.
    bool empty() const { return !state_; }
    /// Returns true if both have the same values.
    bool operator==(const Snapshot& other) const;
    /// Returns true if some value differs.
    bool operator!=(const Snapshot& other) const { return !(*this == other); }

    /// The implementation's data. Do not use it.
    std::shared_ptr<const detail::ReplicatedState> state_;
};

/// Bounds the time and memory that a sender can make `apply_delta` use. The limits apply to the
/// object's whole state, however many deltas have built it. Values also nest at most 64 deep.
struct DeltaLimits {
    /// The bytes that the values take in the snapshot and the object together, 16 MiB by default.
    /// It counts about 80 bytes for each value, twice the length of each string, and the size of
    /// each element and owned object. A call temporarily needs a few times that.
    std::size_t memory = std::size_t{16} << 20;
    /// The entries of all sets and maps, 16,384 by default. Keys that are chosen to collide make a
    /// hash table take quadratic time.
    std::size_t entries = 16384;
};

/// Stores the current values of the object's `Replicated` properties in `snapshot`.
///
/// - A struct with `Replicated` properties, its own or inherited, contributes only those, even if
///   they are `NoSerialize`. The outermost object must have at least one.
/// - A struct with none contributes everything that a save would, through its serializer if it has
///   one.
/// - An owning pointer contributes its object and that object's class. Other pointers, and objects
///   that two pointers share, need a name from `Options::resolver`, such as a network id.
/// - A `Node` cannot be replicated, since it has no type.
MIRRORC_API Report take_snapshot(Ref object, Snapshot& snapshot, const Options& options = {});

/// Appends to `delta` the bytes that turn `baseline` into `present`. If one small integer has
/// changed, that is six bytes.
///
/// Only the changed elements of a list are sent. An `ElementKey` helps to recognise a changed
/// element when others were added or removed. `runtime/archive/replication/delta.h` describes the
/// encoding.
MIRRORC_API Report make_delta(const Snapshot& baseline, const Snapshot& present,
                              std::vector<std::byte>& delta, const Options& options = {});

/// Applies a delta to an object. `snapshot` must be the baseline that the delta was made against,
/// and becomes the sender's state. A delta for another baseline, or for another version of the
/// types, is refused.
///
/// Afterwards every `Replicated` property has the sender's value, even if the delta does not
/// mention it and local prediction or a later packet had changed it. The object changes as in
/// `apply_patch`: `PropertyChanged` is called, elements keep their unreplicated properties, and raw
/// pointer properties follow elements that move.
///
/// The bytes may come from anyone. The whole new state is checked first, so after a refusal the
/// object and the snapshot are unchanged, and no setter or callback has run. A delta has no
/// checksum, so damage that leaves it well-formed is not detected.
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
