// A load builds a container anew. A patch keeps the elements that stay, with their unsaved state.
#include "loader.h"

#include <algorithm>

namespace mirrorc::saving::updating {

namespace {

constexpr std::size_t no_match = SIZE_MAX;

bool can_keep(const Shape& element) {
    return element.can(Shape::MoveAssignable) && element.kind() > Kind::Enum;
}

/// A hash that leaves out the numbers of objects, which shift as others come and go.
std::size_t likeness(const Node& node) {
    const auto hash = [](const auto& value) {
        using T = std::decay_t<decltype(value)>;
        std::size_t sum = 0;
        if constexpr (std::is_same_v<T, Node::List>) {
            for (const Node& item : value.items)
                sum = sum * 1000003 + likeness(item) + 1;
        } else if constexpr (std::is_same_v<T, Node::Record>) {
            for (const Node::Member& member : value.members)
                sum = is_link(member) ? sum : sum * 1000003 + likeness(member.value) + 1;
        } else {
            sum = std::hash<T>()(value);
        }
        return sum;
    };
    return visit_data(node, hash);
}

/// For each wanted element, the present one to make it from: the same at the same place, the same
/// elsewhere, or else the next that is left. A poor match costs only unsaved state.
Buffer<std::size_t> match_elements(const std::vector<Node>& wanted,
                                   const std::vector<Node>& present) {
    Buffer<std::size_t> matches;
    while (matches.size() < wanted.size())
        matches.push_back(no_match);
    Buffer<bool> taken;
    taken.extend(present.size());
    // By likeness, the first place last.
    Lookup<Buffer<std::size_t>> movable;
    for (std::size_t at = present.size(); at-- != 0;) {
        const std::uint64_t hash = likeness(present[at]);
        taken[at] = at < wanted.size() && likeness(wanted[at]) == hash;
        if (taken[at])
            matches[at] = at;
        else
            movable[hash].push_back(at);
    }
    for (std::size_t at = 0; at < wanted.size(); ++at) {
        auto* same = matches[at] == no_match ? movable.find(likeness(wanted[at])) : nullptr;
        if (same && !same->empty()) {
            matches[at] = same->back();
            taken[same->back()] = true;
            same->truncate(same->size() - 1);
        }
    }
    std::size_t spare = 0;
    for (std::size_t& match : matches) {
        while (spare < present.size() && taken[spare])
            ++spare;
        if (match == no_match && spare < present.size())
            match = spare++;
    }
    return matches;
}

/// `at` would take quadratic time on a linked list.
Buffer<Ref> elements_of(Ref container) {
    Buffer<Ref> elements;
    elements.reserve(container.size());
    static_cast<void>(container.for_each([&](Ref, Ref element) { elements.push_back(element); }));
    return elements;
}

} // namespace

/// Of a set or a map.
struct Loader::Entry {
    const Node& key() const { return listed_key ? *listed_key : name; }

    Node name;
    const Node* listed_key;
    /// Null in a set.
    const Node* value;
    Ref loaded_key = {};
    /// The key holds a pointer that is bound only at the end, so it is inserted after that.
    bool waits = false;
};

bool Loader::resize(Ref container, std::size_t size, const Place& place) {
    const Result<> done = container.clear() ? container.resize(size) : Error::Unsupported;
    if (done.error() == Error::OutOfRange)
        return fail(done.error(), place, {"it cannot hold ", std::to_string(size), " elements"});
    return done ||
           fail(done.error(), place,
                {"it cannot make default elements of ", describe(*container.shape().element())});
}

bool Loader::load_fixed(const Node& node, const Target& to, const Place& place) {
    if (const auto* text = node.as<std::string>(); text && holds_characters(to.value)) {
        if (text->size() >= to.value.size())
            return does_not_fit(
                node, join({std::to_string(to.value.size()), " characters with its NUL"}), place);
        Node::List characters;
        for (std::size_t at = 0; at < to.value.size(); ++at)
            characters.items.push_back(at < text->size() ? (*text)[at] : '\0');
        return load_fixed(std::move(characters), to, place);
    }
    const auto* list = node.as<Node::List>();
    if (!list)
        return expected("a list", node, place);
    // An array may have grown since, as a struct gains fields.
    const std::size_t size = to.value.size();
    if (list->items.size() > size || (to.value.kind() == Kind::Pair && list->items.size() < 2)) {
        return fail(Error::OutOfRange, place,
                    {"expected ", std::to_string(size), " elements, found ",
                     std::to_string(list->items.size())});
    }
    for (std::size_t at = 0; at < list->items.size(); ++at) {
        const auto* before = to.current ? to.current->as<Node::List>() : nullptr;
        const Node* current = before ? &before->items[at] : nullptr;
        if (!load(list->items[at], to.part(*to.value.at(at), current), place.element(at)))
            return false;
    }
    return true;
}

bool Loader::load_vector(const Node& node, const Target& to, const Place& place) {
    const auto* list = node.as<Node::List>();
    if (!list)
        return expected("a list", node, place);
    const std::vector<Node>& items = list->items;
    const bool keeps = to.current && can_keep(*to.value.shape().element());
    const std::vector<Node>& current = keeps ? to.current->as<Node::List>()->items : items;
    const auto matches = keeps ? match_elements(items, current) : Buffer<std::size_t>();
    const auto present = keeps ? elements_of(to.value) : Buffer<Ref>();
    const bool in_place =
        keeps && items.size() == present.size() && std::is_sorted(matches.begin(), matches.end());

    const Ref staged = in_place ? to.value : stage(to, place);
    if (!staged || (!in_place && !resize(staged, items.size(), place)))
        return false;
    std::size_t next = 0;
    const Result<> loaded = staged.for_each([&](Ref, Ref element) {
        const std::size_t at = next++;
        const std::size_t match = keeps ? matches[at] : no_match;
        if (match == no_match)
            return going_on(create(items[at], element, to, place.element(at)));
        return going_on(
            load(items[at], to.part(present[match], &current[match]), place.element(at)) &&
            (in_place || replace({element, false}, present[match])));
    });
    return loaded && (in_place || replace(to, staged));
}

bool Loader::load_optional(const Node& node, const Target& to, const Place& place) {
    if (to.current && !to.current->is_null() && !node.is_null())
        return load(unwrap(node, place), to.part(*to.value.at(0), &contents_of(*to.current)),
                    place);
    const Ref staged = stage(to, place);
    return staged && resize(staged, node.is_null() ? 0 : 1, place) &&
           (node.is_null() || create(unwrap(node, place), *staged.at(0), to, place)) &&
           replace(to, staged);
}

bool Loader::list_entries(const Node& node, Kind kind, Buffer<Entry>& entries, const Place& place) {
    if (const auto* record = node.as<Node::Record>(); record && kind == Kind::Map) {
        for (const auto& [key, value] : record->members)
            entries.push_back({key, nullptr, &value});
        return true;
    }
    const auto* list = node.as<Node::List>();
    if (!list)
        return expected(kind == Kind::Map ? "a record or a list of pairs" : "a list", node, place);
    for (const Node& item : list->items) {
        const auto* pair = item.as<Node::List>();
        if (kind == Kind::Set)
            entries.push_back({{}, &item, nullptr});
        else if (pair && pair->items.size() == 2)
            entries.push_back({{}, &pair->items.front(), &pair->items.back()});
        else
            return expected("a key and a value", item, place.element(entries.size()));
    }
    return true;
}

bool Loader::load_key(Entry& entry, const Shape& container, const Place& place) {
    const std::size_t steps = steps_.size();
    const std::size_t links = links_.size();
    entry.loaded_key = hold(*container.key(), place);
    if (!entry.loaded_key || !load(entry.key(), {entry.loaded_key, true}, place))
        return false;
    if (entry.loaded_key.kind() > Kind::Enum)
        steps_.push_back({Step::PostLoadValues, entry.loaded_key});
    entry.waits = links_.size() != links;
    return entry.waits || commit(steps);
}

bool Loader::load_keyed(const Node& node, const Target& to, const Place& place) {
    const Shape& shape = to.value.shape();
    Buffer<Entry> entries;
    Buffer<Entry> before;
    if (!list_entries(node, shape.kind(), entries, place) ||
        (to.current && !list_entries(*to.current, shape.kind(), before, place)))
        return false;
    // A key that holds a pointer finds its entry only by an address, which the data lacks.
    ByKey kept;
    for (const Entry& entry : before) {
        if (entry.value && !has_links(entry.key()))
            kept[&entry.key()].before = entry.value;
    }
    const auto present = [&](const Entry& entry) {
        const bool stays = !entry.waits && kept.find(&entry.key()) != kept.end();
        return stays ? to.value.find(entry.loaded_key).value_or({}) : Ref();
    };
    ByKey distinct;
    const auto repeated = [&](const Entry& entry) {
        return fail(Error::Ambiguous, place.entry(entry.key()), {"the key is given twice"});
    };
    bool in_place = !kept.empty() && entries.size() == before.size();
    for (Entry& entry : entries) {
        if (!load_key(entry, shape, place.entry(entry.key())))
            return false;
        if ((entry.waits || to.current) &&
            std::exchange(distinct[&entry.key()].after, &entry.key()))
            return repeated(entry);
        in_place = in_place && present(entry);
    }

    // A copy brings along the state of a comparator.
    const Ref staged = in_place ? to.value : stage(to, place, true);
    if (!staged || (!in_place && !staged.clear()))
        return false;
    // All keys go in before any value is loaded, because an insertion may move the others.
    std::size_t inserted = 0;
    for (const Entry& entry : entries) {
        if (in_place || entry.waits)
            continue;
        if (const Result<Ref> added = staged.insert(entry.loaded_key); !added)
            return fail(added.error(), place.entry(entry.key()), {"the key cannot be inserted"});
        if (staged.size() != ++inserted)
            return repeated(entry);
    }

    Buffer<Step> late;
    for (const Entry& entry : entries) {
        const Place inner = place.entry(entry.key());
        Ref element;
        if (entry.value) {
            element = entry.waits ? hold(*shape.element(), inner) : *staged.find(entry.loaded_key);
            const Ref old = in_place || can_keep(*shape.element()) ? present(entry) : Ref();
            const bool loaded =
                old ? load(*entry.value, to.part(old, kept[&entry.key()].before), inner) &&
                          (in_place || replace({element, false}, old))
                    : element && create(*entry.value, element, to, inner);
            if (!loaded)
                return false;
        }
        if (entry.waits)
            late.push_back({Step::Insert, staged, element, nullptr, entry.loaded_key});
        if (to.current && entry.loaded_key.kind() > Kind::Enum)
            late.push_back({Step::PostLoad, entry.loaded_key.as_const()});
    }
    steps_.append(late);
    return in_place || replace(to, staged);
}

} // namespace mirrorc::saving::updating
