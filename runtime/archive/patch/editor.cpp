// Follows the paths of changes, and edits structs.
#include "editor.h"

namespace mirrorc::saving::patching {

namespace {

/// Removes and returns the first change, with the following ones for which `belongs` is true.
Changes take_while(Changes& changes, Callback<bool(const Change&)> belongs) {
    std::size_t count = 1;
    while (count < changes.size() && belongs(changes[count]))
        ++count;
    const Changes taken(changes.begin(), count);
    changes = {taken.end(), changes.size() - count};
    return taken;
}

const Guard* links_guard(const Change& change) {
    const bool has_one = !change.guards.empty() && change.guards[0]->kind == Guard::Links;
    return has_one ? change.guards[0].get() : nullptr;
}

bool is_reserved_step(const Node& step) {
    return step.as<std::string>() && is_reserved(*step.as<std::string>());
}

/// Returns a number that is equal for changes that look up their targets in the same way.
int lookup_kind(const Change& change, const Place& place) {
    const Guard* guard = guard_after(change, place);
    return guard ? guard->kind : is_reserved_step(change.path[place.depth]) ? -1 : -2;
}

} // namespace

const Guard* guard_after(const Change& change, const Place& place) {
    for (const SharedGuard& guard : change.guards) {
        if (guard->step == place.depth && guard->kind != Guard::Links)
            return guard.get();
    }
    return nullptr;
}

Changes take_part(Changes& changes, const Place& place) {
    const std::size_t depth = place.depth;
    const auto goes_inside = [&](const Change& change) {
        const auto* next = change.path.size() > depth + 1 ? &change.path[depth + 1] : nullptr;
        return next && !(next->as<std::string>() && *next->as<std::string>() == follows_key);
    };
    const Change& first = changes[0];
    return take_while(changes, [&](const Change& change) {
        return goes_inside(first) && goes_inside(change) &&
               change.path[depth] == first.path[depth] &&
               same_guard(guard_after(change, place), guard_after(first, place));
    });
}

bool Editor::conflict(const Place& place, std::string_view reason, Error error) {
    if (on_conflict_ == OnConflict::Fail)
        return fail(error, place, {reason});
    report.unmatched.push_back(place.text());
    return true;
}

bool Editor::missing(const Place& place) {
    return conflict(place, "the patch changes a part that the object lacks");
}

bool Editor::edit_root(Node& data, Changes changes) {
    if (any_in(changes, [](const Change& change) { return change.path.size() > max_depth; }))
        return too_deep({});
    while (!changes.empty()) {
        const Guard* links = links_guard(changes[0]);
        const Changes run = take_while(
            changes, [&](const Change& change) { return same_guard(links_guard(change), links); });
        const bool continues = !links || links->before.digest == digest_links(data)
                                   ? edit(data, run, {})
                                   : conflict({}, "the patch changes pointers between objects, and "
                                                  "those objects have changed since it was made");
        if (!continues)
            return false;
    }
    return true;
}

bool Editor::edit(Node& node, Changes changes, const Place& place) {
    while (!changes.empty()) {
        const Change& first = changes[0];
        const bool replaces = ends_at(first, place);
        const Changes run = take_while(changes, [&](const Change& change) {
            return !replaces && !ends_at(change, place) &&
                   lookup_kind(change, place) == lookup_kind(first, place);
        });
        if (replaces && first.after)
            node = *first.after;
        else if (!(replaces ? missing(place) : edit_parts(node, run, place)))
            return false;
    }
    return true;
}

bool Editor::edit_parts(Node& node, Changes changes, const Place& place) {
    const Node& step = changes[0].path[place.depth];
    const Guard* guard = guard_after(changes[0], place);
    const bool may_be_named = !guard || guard->kind == Guard::Map;
    if (node.record() && may_be_named) {
        const bool is_struct = node.record()->origin != 0 || (!guard && is_reserved_step(step));
        return is_struct ? edit_struct(node, changes, place)
                         : edit_named_entries(node, changes, place);
    }
    Node::List* const list = node.list();
    if (!list)
        return missing(place.entry(step));
    if (guard && guard->kind == Guard::Keyed)
        return edit_by_key(list->items, changes, place);
    const bool is_map = guard ? guard->kind == Guard::Map : list->origin == Kind::Map;
    const bool is_set = guard ? guard->kind == Guard::Set : list->origin == Kind::Set;
    return is_map || is_set ? edit_listed_entries(*list, is_map, changes, place)
                            : edit_by_index(*list, changes, place);
}

bool Editor::edit_struct(Node& node, Changes changes, const Place& place) {
    std::vector<Node::Member>& members = node.record()->members;
    while (!changes.empty()) {
        const Changes part = take_part(changes, place);
        const Change& first = part[0];
        const auto* key = first.path[place.depth].as<std::string>();
        if (!key) {
            if (!missing(place.entry(first.path[place.depth])))
                return false;
            continue;
        }
        const Node* value = find_member(node, *key);
        auto found = members.begin();
        while (found != members.end() && &found->value != value)
            ++found;

        const Place inner = place.member(value ? found->key : *key);
        if (value && removes_at(first, inner)) {
            members.erase(found);
        } else if (value) {
            if (!edit(found->value, part, inner))
                return false;
        } else if (!is_reserved(*key)) {
            report.unmatched.push_back(inner.text());
        } else if (!ends_at(first, inner)) {
            if (!missing(inner))
                return false;
        } else if (first.after) {
            // A save writes `$id` after `$type`, and before everything else.
            const bool is_typed = !members.empty() && members[0].key == type_key;
            members.insert(members.begin() + (is_typed ? 1 : 0), {*key, *first.after});
        }
    }
    return true;
}

Report edit_data(Node& data, const Patch& patch, OnConflict on_conflict, bool is_fresh) {
    Editor editor(on_conflict, is_fresh);
    editor.edit_root(data, {patch.changes.data(), patch.changes.size()});
    return editor.report;
}

} // namespace mirrorc::saving::patching
