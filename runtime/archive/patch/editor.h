// Applies the changes of a patch to saved data.
//
// Consecutive changes to one container are made together, so that any index of its elements is
// built only once.
#pragma once

#include "comparer.h"
#include "guard.h"

namespace mirrorc::saving::patching {

/// Changes whose paths have a common prefix.
using Changes = Span<Change>;

/// The depth of a `Place` is the number of path steps that have been followed.
class Editor : public Walk {
public:
    Editor(OnConflict on_conflict, bool is_fresh)
        : on_conflict_(on_conflict), is_fresh_(is_fresh) {}

    bool edit_root(Node& data, Changes changes);

private:
    class SetOrMap;
    class GapList;
    class KeyedList;

    // editor.cpp
    bool edit(Node& node, Changes changes, const Place& place);
    /// All the changes continue past `place`, with the same kind of guard or none.
    bool edit_parts(Node& node, Changes changes, const Place& place);
    bool edit_struct(Node& node, Changes changes, const Place& place);
    /// Reports a conflict. It returns false unless conflicts are skipped.
    bool conflict(const Place& place, std::string_view reason, Error error = Error::NotFound);
    bool missing(const Place& place);

    // editor_maps.cpp
    bool edit_named_entries(Node& node, Changes changes, const Place& place);
    bool edit_listed_entries(Node::List& list, bool is_map, Changes changes, const Place& place);
    bool edit_entries(SetOrMap& entries, Changes changes, const Place& place);

    // editor_lists.cpp
    bool edit_by_index(Node::List& list, Changes changes, const Place& place);
    bool edit_by_key(std::vector<Node>& items, Changes changes, const Place& place);
    bool edit_keyed_element(KeyedList& list, Changes changes, const Place& place);

    OnConflict on_conflict_;
    bool is_fresh_;
};

/// Returns the guard of the step that comes after `place`, or null.
const Guard* guard_after(const Change& change, const Place& place);

/// Removes and returns the leading changes to one part of the container at `place`. A change that
/// adds, removes, replaces or moves the part is returned alone.
Changes take_part(Changes& changes, const Place& place);

inline bool ends_at(const Change& change, const Place& place) {
    return change.path.size() == place.depth;
}

inline bool adds_at(const Change& change, const Place& place) {
    return ends_at(change, place) && !change.before && change.after;
}

inline bool removes_at(const Change& change, const Place& place) {
    return ends_at(change, place) && !change.after;
}

} // namespace mirrorc::saving::patching
