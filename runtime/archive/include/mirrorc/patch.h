// The difference between two values, for undo and for prefabs.
#pragma once

#include <mirrorc/archive.h>

namespace mirrorc {

struct Change {
    /// Property names, indices, keys of maps and elements of sets.
    std::vector<Node> path;
    /// Nothing where an element is added.
    std::optional<Node> before;
    /// Nothing where one is removed.
    std::optional<Node> after;
};

/// It holds saved data alone, so it outlives the objects that it was made from.
struct MIRRORC_API Patch {
    bool empty() const { return changes.empty(); }
    /// The patch that undoes this one.
    Patch inverse() const;

    /// In the order in which they apply.
    std::vector<Change> changes;
};

/// What turns `before` into `after`, in all that a save would hold.
MIRRORC_API Report diff(Ref before, Ref after, Patch& patch, const Options& options = {});
/// The same between two results of `save`, which is how to track an object that cannot be copied.
MIRRORC_API Patch diff(const Node& before, const Node& after);

/// Makes the changes, whatever values the object has now, and leaves the rest of it alone. It calls
/// `PropertyChanged` on the structs that it changes and `PostLoad` on those that it creates. After
/// a failure the object is as it was.
MIRRORC_API Report apply_patch(Ref object, const Patch& patch, const Options& options = {});

MIRRORC_API Report write(const Patch& patch, ArchiveWriter& archive);
MIRRORC_API Report read(Patch& patch, ArchiveReader& archive);

} // namespace mirrorc
