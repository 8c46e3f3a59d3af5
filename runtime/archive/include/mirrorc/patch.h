// Computes and applies the difference between two values, for undo and for prefabs.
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
    /// The way to the value: property names, indices, keys of maps and elements of sets.
    std::vector<Node> path;
    /// The old value. It is empty where an element is added.
    std::optional<Node> before;
    /// The new value. It is empty where an element is removed.
    std::optional<Node> after;
    /// The data that identifies the elements on the path and detects conflicts. Without a guard, a
    /// list index is used unchecked.
    std::vector<std::shared_ptr<const detail::Guard>> guards = {};
};

/// The difference between two values. It contains only saved data, so it outlives the objects that
/// it was made from.
///
/// A patch that contains ids of objects rarely applies to another state. For prefabs, make a patch
/// for each object, and have the `Resolver` name the others.
struct MIRRORC_API Patch {
    /// Returns true if it changes nothing.
    bool empty() const { return changes.empty(); }
    /// Returns the patch that undoes this one.
    Patch inverse() const;

    /// The changes, in the order in which they apply.
    std::vector<Change> changes;
};

/// What to do with a change whose target is missing or cannot be identified.
///
/// docs/patches.md says when that happens. These cases are less obvious:
///
/// - In a list without keys, a patch that changes an element cannot be applied twice, since the
///   element has changed. For an added element, the patch checks its predecessor.
/// - Adding or removing a property of an element's type does not count as changing the element,
///   except inside a nested container.
/// - Renaming an enumerator that is used as a key causes a conflict, even with `FormerName`.
enum class OnConflict : std::uint8_t {
    /// Refuses the whole patch, and changes nothing. The report has a message such as
    /// `Tools["axe"]: no element has this key`.
    Fail,
    /// Makes the other changes, and lists the skipped paths in `Report::unmatched`. A value that
    /// does not fit its type still fails the patch.
    Skip,
};

/// Makes the patch that turns `before` into `after`. It compares everything that a save with these
/// options would store.
///
/// An `ElementKey` applies in every vector or list of its struct, of optionals of it, or of owning
/// pointers to it. Changing a key counts as removing one element and adding another. A list with a
/// duplicate key or a null element is treated as having no keys.
///
/// The objects are compared in place, unless they have non-null raw or weak pointers, or objects
/// that are shared or that the resolver could name. Then both are first saved to `Node`s, which is
/// much slower. Many changes to a list without keys are slow too, and so are large hash tables that
/// iterate in different orders.
///
/// For the deepest values, `diff` and `apply_patch` need 256 KiB of stack in an optimised build,
/// and 512 KiB otherwise.
MIRRORC_API Report diff(Ref before, Ref after, Patch& patch, const Options& options = {});
/// Makes the patch between two results of `save`. Use it for an object that cannot be copied.
///
/// A file does not say which lists are sets or have keys, so between two `Node`s that `read` has
/// filled, every list is compared by index.
MIRRORC_API Patch diff(const Node& before, const Node& after);

/// Makes the changes, and leaves the rest of the object alone. After a failure the object is
/// unchanged. It first saves the object to a `Node`, so its time grows with the object as well as
/// the patch.
///
/// - It calls `PropertyChanged` on the structs that it changes, and `PostLoad` on those that it
///   creates.
/// - Owned objects are changed in place. A shared object therefore changes for all its owners,
///   unless the resolver names it.
/// - An added element with an `ElementKey` goes after its original predecessor, or at the end if
///   that is gone. A moved one keeps the object's own changes to it.
/// - If a container gains, loses or reorders elements, all its elements move, even in a `std::map`
///   or a `std::list`. They keep their unsaved properties. Raw pointer properties, even
///   `NoSerialize` ones, follow the element or the part of it that they point to, or become null if
///   it is gone. Other pointers, references and iterators are invalidated. Use `std::unique_ptr`
///   for elements that must keep their addresses.
///
/// In a list without keys, old and new elements are matched by their saved values:
///
/// - An unchanged element is matched wherever it has moved. Equal elements keep their order.
/// - A changed element is matched by position, unless it now looks more like a changed neighbour.
///   If an element beside it was added or removed, it is matched only if its unchanged values
///   identify it.
///
/// Some values are recreated, so they lose their unsaved state and raw pointers to them become
/// null: an element with no match, the elements of a changed set, a non-copyable value that goes
/// through a setter, and a graph so deep that its save has `$objects`. A raw pointer also becomes
/// null if it points into a changed container that goes through a setter, stores its elements
/// inline, or has elements that cannot be assigned.
MIRRORC_API Report apply_patch(Ref object, const Patch& patch, const Options& options = {},
                               OnConflict on_conflict = OnConflict::Fail);
/// Applies a patch to a world. The patch is between two `Node`s that the world was saved to.
/// Restored entities get their old numbers.
MIRRORC_API Report apply_patch(World& world, const Patch& patch, const Options& options = {},
                               OnConflict on_conflict = OnConflict::Fail);
/// Applies a patch to saved data. It needs none of the game's types, so a tool can `read` a file,
/// patch it and `write` it.
MIRRORC_API Report apply_patch(Node& data, const Patch& patch,
                               OnConflict on_conflict = OnConflict::Fail);

/// Writes a patch in the archive's format, so that you can store it.
///
/// A stored patch is a list of records, one for each `Change`, with the members `path`, `before`,
/// `after` and `guards`. A path that ends in `"$follows"` moves a keyed element: its `before` and
/// `after` are the keys of the old and the new predecessor, or null for the first position.
///
/// A guard describes `path[step]`, counted from 0. Its own `before` describes the data that the
/// patch applies to, and its `after` the data that the inverse applies to. Members that are zero or
/// empty may be missing. A reader must refuse a `kind` that is not one of these:
///
/// - `array`: The step is a position.
/// - `set` and `map`: The step is the element or the key.
/// - `keyed`: The step is only a hint. The guard's `key` is a record of the `ElementKey`
///   properties, and finds the element. For an added or removed element, `element` in `after` or
///   `before` is the key of its predecessor.
/// - `list`: The step is an index. `before` and `after` have the list's `count`, a `digest` of its
///   elements, and an outline of the `element` if that is unique. On the side that lacks the
///   element, they outline its predecessor. An outline is the saved value, with `{"$digest": ...}`
///   in place of each container and each struct that is nested three deep.
/// - `links`: This guard has no step, comes first, and covers the whole change. `before` and
///   `after` have a `digest` of the objects that have an `$id`.
///
/// A digest is a 64-bit hash in hexadecimal text, which `runtime/archive/patch/digest.cpp` defines.
/// It stays the same in later versions.
MIRRORC_API Report write(const Patch& patch, ArchiveWriter& archive);
/// Reads a patch that `write` has stored.
///
/// A hand-written patch, or one from a version without guards, uses its list indices unchecked. To
/// add guards, apply it to its original prefab and call `diff` again.
MIRRORC_API Report read(Patch& patch, ArchiveReader& archive);

} // namespace mirrorc

#include <mirrorc/detail/restore_macros.h>
