// What a patch remembers of the containers on a path, so that it never changes the wrong element.
#pragma once

#include "../internal.h"

namespace mirrorc::detail {

struct Guard {
    enum Kind : std::uint8_t {
        /// The step is a position, and that is all that names the element.
        Array,
        /// The step is the element.
        Set,
        /// The step is the key.
        Map,
        /// The step is only a hint. The element is the one that has `key`.
        Keyed,
        /// The step is an index, which counts if the list or the element is as it was.
        List,
        /// The changes hold `$id`s, which count if the objects that have them are as they were.
        Links,
    };

    /// The state before the patch, or the one after it.
    struct Side {
        /// The length of a `List`.
        std::uint64_t count = 0;
        /// Of all elements of a `List`, or of the `Links`.
        std::uint64_t digest = 0;
        /// In a `List`, the outline of the element, unless another one looks the same. On the side
        /// that lacks the element, that of the one in front of its place. For `Keyed`, the key of
        /// the one in front of an element that is added or removed, unless it is the first.
        std::optional<Node> element = {};
    };

    Kind kind;
    /// The position in the path.
    std::size_t step = 0;
    /// The element's `ElementKey` properties, as a record.
    Node key = {};
    Side before = {};
    Side after = {};
};

} // namespace mirrorc::detail

namespace mirrorc::saving::patching {

using detail::Guard;
using SharedGuard = std::shared_ptr<const Guard>;

/// As the last step after an element with a key, it moves that element. The values of the change
/// are the keys of the elements in front of it, or null for the first place.
constexpr std::string_view follows_key = "$follows";

SharedGuard share(Guard&& guard);
/// Either may be null.
bool same_guard(const Guard* left, const Guard* right);

/// Makes the changes to saved data, which is partly changed after a failure. `is_fresh` says that
/// it comes straight from a save, so that each list knows what kind of container it was.
Report edit_data(Node& data, const Patch& patch, OnConflict on_conflict, bool is_fresh);

} // namespace mirrorc::saving::patching
