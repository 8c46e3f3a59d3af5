// The difference between two values, for undo and for prefabs.
#pragma once

#include <mirrorc/detail/hide_macros.h>

#include <mirrorc/archive.h>

#include <memory>

namespace mirrorc {

namespace detail {
struct Guard;
}

/// One difference in a patch, which replaces, adds or removes the value at a path.
struct Change {
    /// Property names, indices, keys of maps and elements of sets.
    std::vector<Node> path;
    /// The old value. It is empty where an element is added.
    std::optional<Node> before;
    /// The new value. It is empty where an element is removed.
    std::optional<Node> after;
    /// What `diff` noted of the elements on the path, so as to know them again. A change that has
    /// none goes by index alone.
    std::vector<std::shared_ptr<const detail::Guard>> guards = {};
};

/// The difference between two values. It contains only saved data, so it outlives the objects that
/// it was made from.
struct MIRRORC_API Patch {
    /// Returns true if it changes nothing.
    bool empty() const { return changes.empty(); }
    /// The patch that undoes this one.
    Patch inverse() const;

    /// The changes, in the order in which they apply.
    std::vector<Change> changes;
};

/// What to do with a change to a part that is missing, or that cannot be told from another.
enum class OnConflict : std::uint8_t {
    /// Refuses the whole patch, and changes nothing.
    Fail,
    /// Makes the other changes, and lists the part's path in `Report::unmatched`.
    Skip,
};

/// Makes the patch that turns `before` into `after`. It compares all that a save would store.
MIRRORC_API Report diff(Ref before, Ref after, Patch& patch, const Options& options = {});
/// The same between two results of `save`, which is how to track an object that cannot be copied.
MIRRORC_API Patch diff(const Node& before, const Node& after);

/// Makes the changes, and leaves the rest of the object alone. It calls `PropertyChanged` on the
/// structs that it changes and `PostLoad` on those that it creates. After a failure the object is
/// as it was.
MIRRORC_API Report apply_patch(Ref object, const Patch& patch, const Options& options = {},
                               OnConflict on_conflict = OnConflict::Fail);
/// The same for a world, with a patch between two `Node`s that it was saved to. Entities that come
/// back have their old numbers.
MIRRORC_API Report apply_patch(World& world, const Patch& patch, const Options& options = {},
                               OnConflict on_conflict = OnConflict::Fail);
/// The same for saved data, which needs none of the types that it was saved from.
MIRRORC_API Report apply_patch(Node& data, const Patch& patch,
                               OnConflict on_conflict = OnConflict::Fail);

/// Writes a patch in the archive's format, so that you can store it.
MIRRORC_API Report write(const Patch& patch, ArchiveWriter& archive);
/// Reads a patch that `write` has stored.
MIRRORC_API Report read(Patch& patch, ArchiveReader& archive);

} // namespace mirrorc

#include <mirrorc/detail/restore_macros.h>
