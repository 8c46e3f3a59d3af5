// Edits sets and maps.
#include "editor.h"

namespace mirrorc::saving::patching {

/// Stores the entries while they are edited, whichever form the container is saved in.
class Editor::SetOrMap {
public:
    struct Entry {
        Node key;
        /// It is null in a set.
        Node value = {};
        bool is_removed = false;
        /// The position, counted from one, of an earlier entry whose key has the same digest.
        std::size_t next = 0;
    };

    Entry* find(const Node& key) {
        // For a few changes, a linear search costs less than an index.
        constexpr std::size_t plain_searches = 4;
        if (++searches_ <= plain_searches) {
            for (Entry& entry : entries) {
                if (!entry.is_removed && entry.key == key)
                    return &entry;
            }
            return nullptr;
        }
        for (; indexed_ < entries.size(); ++indexed_) {
            ChainStart& chain = chains_[digest_exactly(entries[indexed_].key)];
            entries[indexed_].next = std::exchange(chain.first, indexed_ + 1);
        }
        ChainStart* const chain = chains_.find(digest_exactly(key));
        for (std::size_t* link = chain ? &chain->first : nullptr; link && *link != 0;) {
            Entry& entry = entries[*link - 1];
            if (entry.is_removed)
                *link = entry.next;
            else if (entry.key == key)
                return &entry;
            else
                link = &entry.next;
        }
        return nullptr;
    }

    void add(const Node& key, const Node& value) {
        if (!has_additions_) {
            for (std::size_t at = 1; was_sorted_ && at < entries.size(); ++at)
                was_sorted_ = is_before(at - 1, at);
        }
        has_additions_ = true;
        is_named = is_named && key.as<std::string>() && !is_reserved(*key.as<std::string>());
        entries.push_back({key, is_map ? value : Node()});
    }

    /// Returns the container, sorted as by a save unless the data came in another order.
    Node finish() {
        const auto by_key = [&](std::size_t left, std::size_t right) {
            return is_before(left, right);
        };
        const bool sorts = has_additions_ && was_sorted_;
        const auto sorted = sorted_positions(sorts ? entries.size() : 0, by_key);
        Node::Record record;
        Node::List list{{}, is_map ? Kind::Map : Kind::Set};
        for (std::size_t at = 0; at < entries.size(); ++at) {
            Entry& entry = entries[sorts ? sorted[at] : at];
            if (entry.is_removed)
                continue;
            if (is_named) {
                record.members.push_back({*entry.key.as<std::string>(), std::move(entry.value)});
            } else if (is_map) {
                std::vector<Node>& pair = list.items.emplace_back(Node::List()).list()->items;
                pair.reserve(2);
                pair.push_back(std::move(entry.key));
                pair.push_back(std::move(entry.value));
            } else {
                list.items.push_back(std::move(entry.key));
            }
        }
        return is_named ? Node(std::move(record)) : Node(std::move(list));
    }

    Buffer<Entry> entries;
    bool is_map = true;
    /// It is a record, as long as every key is a name.
    bool is_named = false;

private:
    bool is_before(std::size_t left, std::size_t right) const {
        return compare(entries[left].key, entries[right].key) < 0;
    }

    IndexTable<ChainStart> chains_;
    std::size_t indexed_ = 0;
    std::size_t searches_ = 0;
    bool has_additions_ = false;
    bool was_sorted_ = true;
};

bool Editor::edit_named_entries(Node& node, Changes changes, const Place& place) {
    std::vector<Node::Member>& members = node.record()->members;
    if (any_in(members, [](const Node::Member& member) { return !is_utf8(member.key); }))
        return fail(Error::Syntax, place, {"a key is not UTF-8"});
    // The target may have changed its form: an owned object to a reference, or a struct to a
    // string.
    if (node.find(reference_key) || node.find(value_key) || node.find(bytes_key))
        return missing(place.entry(changes[0].path[place.depth]));
    SetOrMap map;
    map.is_named = true;
    map.entries.reserve(members.size());
    for (Node::Member& member : members)
        map.entries.push_back({member.key, std::move(member.value)});
    if (!edit_entries(map, changes, place))
        return false;
    node = map.finish();
    return true;
}

bool Editor::edit_listed_entries(Node::List& list, bool is_map, Changes changes,
                                 const Place& place) {
    if (is_map && !contains_only_pairs(list))
        return missing(place.entry(changes[0].path[place.depth]));
    SetOrMap container;
    container.is_map = is_map;
    container.entries.reserve(list.items.size());
    for (Node& item : list.items) {
        if (is_map)
            container.entries.push_back(
                {std::move(item.list()->items[0]), std::move(item.list()->items[1])});
        else
            container.entries.push_back({std::move(item)});
    }
    if (!edit_entries(container, changes, place))
        return false;
    list.items = std::move(container.finish().list()->items);
    return true;
}

bool Editor::edit_entries(SetOrMap& entries, Changes changes, const Place& place) {
    while (!changes.empty()) {
        const Changes part = take_part(changes, place);
        const Change& first = part[0];
        const Node& key = first.path[place.depth];
        const auto* name = entries.is_named ? key.as<std::string>() : nullptr;
        const Place inner = name ? place.member(*name) : place.entry(key);
        SetOrMap::Entry* const entry = entries.find(key);
        // A change with no guard only says what the entry should become, so the entry need not
        // exist.
        const bool needs_no_entry =
            adds_at(first, inner) || (ends_at(first, inner) && !guard_after(first, place));

        if (entry && removes_at(first, inner)) {
            entry->is_removed = true;
        } else if (entry) {
            if (entries.is_map && !edit(entry->value, part, inner))
                return false;
        } else if (needs_no_entry) {
            if (first.after)
                entries.add(key, *first.after);
        } else if (!missing(inner)) {
            return false;
        }
    }
    return true;
}

} // namespace mirrorc::saving::patching
