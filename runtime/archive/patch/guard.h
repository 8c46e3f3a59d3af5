// A guard records facts about a container on a change's path, so that a patch never changes the
// wrong element.
#pragma once

#include "../internal.h"

namespace mirrorc::detail {

struct Guard {
    enum Kind : std::uint8_t {
        /// The step is a position, which alone identifies the element.
        Array,
        /// The step is the element.
        Set,
        /// The step is the key.
        Map,
        /// The step is only a hint. The element is the one that has `key`.
        Keyed,
        /// The step is an index, which is valid if the list or the element is unchanged.
        List,
        /// The changes contain `$id`s, which are valid if the objects that have them are unchanged.
        Links,
    };

    /// The state before the patch, or the one after it.
    struct Side {
        /// The length of a `List`.
        std::uint64_t count = 0;
        /// The digest of all elements of a `List`, or of the `Links`.
        std::uint64_t digest = 0;
        /// For a `List`, the outline of the element, unless another one looks the same. On the side
        /// that lacks the element, it is the outline of its predecessor. For `Keyed`, it is the key
        /// of the predecessor of an added or removed element, unless that element is the first.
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

/// As the last step after an element with a key, this moves that element. The values of the change
/// are the keys of its old and new predecessors, or null for the first position.
constexpr std::string_view follows_key = "$follows";

SharedGuard share(Guard&& guard);
/// Either may be null.
bool same_guard(const Guard* left, const Guard* right);

/// Applies the changes to saved data, which is partly changed after a failure. `is_fresh` says that
/// the data comes straight from a save, so that each list knows what kind of container it was.
Report edit_data(Node& data, const Patch& patch, OnConflict on_conflict, bool is_fresh);

} // namespace mirrorc::saving::patching
