// A patch is a difference between saved forms. To apply it, the object is saved, the changes are
// made to that data, and what then differs is loaded.
#include "internal.h"

namespace mirrorc {

using namespace saving;

namespace {

bool is_keyed(const Node::List& list) {
    const auto is_no_pair = [](const Node& item) {
        return !item.as<Node::List>() || item.as<Node::List>()->items.size() != 2;
    };
    return list.origin == Kind::Set ||
           (list.origin == Kind::Map && !any_in(list.items, is_no_pair));
}

const Node& key_of(const Node::List& list, const Node& item) {
    return list.origin == Kind::Map ? item.as<Node::List>()->items[0] : item;
}

std::optional<Node> copy_of(const Node* side) {
    return side ? *side : std::optional<Node>();
}

class Differ {
public:
    /// Null stands for an element that is not there.
    void between(const Node* before, const Node* after) {
        if (before && after && (*before == *after || within(*before, *after)))
            return;
        patch.changes.push_back({path_, copy_of(before), copy_of(after)});
    }

    Patch patch;

private:
    void at(Node step, const Node* before, const Node* after) {
        path_.push_back(std::move(step));
        between(before, after);
        path_.pop_back();
    }

    /// Whether the two are alike enough to be compared part by part, which it then does.
    bool within(const Node& before, const Node& after) {
        const auto* old_list = before.as<Node::List>();
        const auto* new_list = after.as<Node::List>();
        if (old_list && new_list && old_list->origin == new_list->origin) {
            is_keyed(*old_list) && is_keyed(*new_list) ? by_key(*old_list, *new_list)
                                                       : by_index(old_list->items, new_list->items);
            return true;
        }
        if (!before.as<Node::Record>() || !after.as<Node::Record>())
            return false;
        for (const std::string_view key : {bytes_key, reference_key, type_key}) {
            const Node* first = before.find(key);
            const Node* second = after.find(key);
            if ((first || second) && (!first || !second || *first != *second))
                return false;
        }
        if (!before.find(value_key) != !after.find(value_key))
            return false;
        by_name(before.as<Node::Record>()->members, after.as<Node::Record>()->members);
        return true;
    }

    void by_name(const std::vector<Node::Member>& before, const std::vector<Node::Member>& after) {
        const auto member = [&](std::size_t position) -> const Node::Member& {
            return position < before.size() ? before[position] : after[position - before.size()];
        };
        const auto sorted = sorted_positions(before.size() + after.size(),
                                             [&](std::size_t left, std::size_t right) {
                                                 return member(left).key < member(right).key;
                                             });
        for (const std::size_t* next = sorted.begin(); next != sorted.end();) {
            const std::string& key = member(*next).key;
            Sides sides{};
            for (; next != sorted.end() && member(*next).key == key; ++next)
                (*next < before.size() ? sides.before : sides.after) = &member(*next).value;
            at(key, sides.before, sides.after);
        }
    }

    void by_key(const Node::List& before, const Node::List& after) {
        const auto value_of = [&](const Node& item) {
            return before.origin == Kind::Map ? &item.as<Node::List>()->items[1] : &item;
        };
        ByKey entries;
        for (const Node& item : before.items)
            entries[&key_of(before, item)].before = value_of(item);
        for (const Node& item : after.items)
            entries[&key_of(after, item)].after = value_of(item);
        for (const auto& [key, sides] : entries)
            at(*key, sides.before, sides.after);
    }

    /// The common end is set aside, so that one insertion or removal is one change.
    void by_index(const std::vector<Node>& before, const std::vector<Node>& after) {
        std::size_t old_end = before.size();
        std::size_t new_end = after.size();
        std::size_t start = 0;
        while (start < old_end && start < new_end && before[start] == after[start])
            ++start;
        while (old_end > start && new_end > start && before[old_end - 1] == after[new_end - 1]) {
            --old_end;
            --new_end;
        }
        for (std::size_t index = start; index < new_end; ++index)
            at(index, index < old_end ? &before[index] : nullptr, &after[index]);
        for (std::size_t index = old_end; index > new_end; --index)
            at(index - 1, &before[index - 1], nullptr);
    }

    std::vector<Node> path_;
};

/// Makes one change to saved data.
class Patcher : public Walk {
public:
    bool apply(const Change& wanted, Node& data) {
        change_ = &wanted;
        if (wanted.path.size() > max_depth)
            return too_deep({});
        return into(data, {});
    }

private:
    /// The depth of `place` counts the steps that lead to `node`.
    bool into(Node& node, const Place& place) {
        if (place.depth == change_->path.size()) {
            if (change_->after)
                node = Node(*change_->after);
            return change_->after || missing(place);
        }
        const Node& step = change_->path[place.depth];
        if (node.record() && step.as<std::string>())
            return into_record(*node.record(), *step.as<std::string>(), place);
        if (node.record() && node.record()->origin == 0)
            node = as_pairs(*node.record());
        if (!node.list())
            return missing(place.entry(step));
        return is_keyed(*node.list()) ? into_keyed(*node.list(), step, place.entry(step))
                                      : into_list(node.list()->items, step, place.entry(step));
    }

    /// A map takes this form as soon as one key is no name.
    static Node as_pairs(const Node::Record& map) {
        Node::List pairs{{}, Kind::Map};
        for (const auto& [key, value] : map.members)
            pairs.items.push_back(Node::List{{key, value}});
        return pairs;
    }

    bool into_record(Node::Record& record, std::string_view key, const Place& outer) {
        const Type* type = find_type_by_id(record.origin);
        if (const Property* renamed = type ? type->find_saved_property(key) : nullptr)
            key = renamed->name;
        const Place place = outer.member(key);
        auto found = record.members.begin();
        while (found != record.members.end() && found->key != key)
            ++found;
        if (found != record.members.end())
            return removes(place) ? (record.members.erase(found), true) : into(found->value, place);
        if (record.origin != 0 && !is_reserved(key)) {
            report.unmatched.push_back(place.text());
            return true;
        }
        if (is_last(place) && change_->after)
            record.members.push_back({std::string(key), *change_->after});
        return is_last(place) || missing(place);
    }

    bool into_keyed(Node::List& list, const Node& key, const Place& place) {
        const bool map = list.origin == Kind::Map;
        auto found = list.items.begin();
        while (found != list.items.end() && key_of(list, *found) != key)
            ++found;
        if (found != list.items.end()) {
            if (removes(place))
                list.items.erase(found);
            return removes(place) || into(map ? found->list()->items[1] : *found, place);
        }
        if (is_last(place) && change_->after)
            list.items.push_back(map ? Node::List{{key, *change_->after}} : key);
        return is_last(place) || missing(place);
    }

    bool into_list(std::vector<Node>& items, const Node& step, const Place& place) {
        const auto* index = step.as<std::uint64_t>();
        const bool adds = is_last(place) && !change_->before && change_->after;
        if (!index || *index >= items.size() + (adds ? 1 : 0))
            return missing(place);
        const auto position = items.begin() + static_cast<std::ptrdiff_t>(*index);
        if (adds)
            items.insert(position, Node(*change_->after));
        else if (removes(place))
            items.erase(position);
        else
            return into(*position, place);
        return true;
    }

    bool is_last(const Place& place) const { return place.depth == change_->path.size(); }
    bool removes(const Place& place) const { return is_last(place) && !change_->after; }
    bool missing(const Place& place) {
        return fail(Error::NotFound, place, {"the patch changes a part that the object lacks"});
    }

    const Change* change_ = nullptr;
};

} // namespace

Patch Patch::inverse() const {
    Patch undo;
    undo.changes.reserve(changes.size());
    for (std::size_t at = changes.size(); at-- != 0;)
        undo.changes.push_back({changes[at].path, changes[at].after, changes[at].before});
    return undo;
}

Patch diff(const Node& before, const Node& after) {
    Differ differ;
    differ.between(&before, &after);
    return std::move(differ.patch);
}

Report diff(Ref before, Ref after, Patch& patch, const Options& options) {
    if (before.real().shape().cpp_id != after.real().shape().cpp_id)
        return {Error::WrongType, "the two values are of different types"};
    Node first;
    Node second;
    Report saved = save(before.real(), first, options);
    if (saved)
        saved = save(after.real(), second, options);
    if (saved)
        patch = diff(first, second);
    return saved;
}

Report apply_patch(Ref object, const Patch& patch, const Options& options) {
    Node current;
    if (Report saved = save(object.real(), current, options); !saved)
        return saved;
    Node data = current;
    Patcher patcher;
    for (const Change& change : patch.changes) {
        if (!patcher.apply(change, data))
            return patcher.report;
    }
    Report report = update(object, data, current, options);
    for (std::string& path : patcher.report.unmatched)
        report.unmatched.push_back(std::move(path));
    return report;
}

Report write(const Patch& patch, ArchiveWriter& archive) {
    Node::List list;
    for (const Change& change : patch.changes) {
        Node::Record record{{{"path", Node::List{change.path}}}};
        if (change.before)
            record.members.push_back({"before", *change.before});
        if (change.after)
            record.members.push_back({"after", *change.after});
        list.items.push_back(std::move(record));
    }
    return write(Node(std::move(list)), archive);
}

Report read(Patch& patch, ArchiveReader& archive) {
    Node data;
    Walk walk{read(data, archive)};
    if (!walk.report || !(data.list() || walk.expected("a list of changes", data, {})))
        return walk.report;
    Patch made;
    for (const Node& item : data.list()->items) {
        const Node* path = item.find("path");
        const Node* before = item.find("before");
        const Node* after = item.find("after");
        if (!path || !path->as<Node::List>() || (!before && !after)) {
            walk.fail(Error::Syntax, Place().element(made.changes.size()),
                      {"a change needs a list as its path, and a before or an after"});
            return walk.report;
        }

        made.changes.push_back({path->as<Node::List>()->items, copy_of(before), copy_of(after)});
    }
    patch = std::move(made);
    return {};
}

} // namespace mirrorc
