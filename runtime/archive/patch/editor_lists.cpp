// Edits lists, by index or by key.
#include "chain.h"
#include "editor.h"

namespace mirrorc::saving::patching {

/// A gap buffer. A patch goes through a list in one direction, so each element is moved only a few
/// times, however many are added or removed.
class Editor::GapList {
public:
    explicit GapList(std::vector<Node>& items) : front_(items) {}
    GapList(const GapList&) = delete;
    ~GapList() { move_gap(size()); }

    std::size_t size() const { return front_.size() + back_.size(); }
    Node& operator[](std::size_t index) {
        return index < front_.size() ? front_[index] : back_[size() - 1 - index];
    }

    void insert(std::size_t index, const Node& item) {
        move_gap(index);
        front_.push_back(item);
    }

    void erase(std::size_t index) {
        move_gap(index + 1);
        front_.pop_back();
    }

    /// Returns whether the index of a change still means the element that it was made for. For an
    /// added element, it checks the predecessor.
    bool confirms(const Guard::Side& side, std::size_t index, bool adds) {
        if (starts_as(side) || (adds && index == 0))
            return true;
        return side.element && fits_outline((*this)[adds ? index - 1 : index], *side.element);
    }

private:
    /// Returns whether the list starts with the guard's elements. The answer is cached, since the
    /// patch itself then changes the list.
    bool starts_as(const Guard::Side& side) {
        if (checked_ && checked_->count == side.count && checked_->digest == side.digest)
            return is_as_checked_;
        std::uint64_t digest = 0;
        for (std::size_t at = 0; at < side.count && at < size(); ++at)
            digest = extend_list_digest(digest, digest_node((*this)[at]));
        checked_ = &side;
        return is_as_checked_ = side.count <= size() && digest == side.digest;
    }

    void move_gap(std::size_t index) {
        for (; front_.size() > index; front_.pop_back())
            back_.push_back(std::move(front_.back()));
        for (; front_.size() < index; back_.pop_back())
            front_.push_back(std::move(back_.back()));
    }

    std::vector<Node>& front_;
    /// The elements after the gap, in reverse order.
    std::vector<Node> back_;
    const Guard::Side* checked_ = nullptr;
    bool is_as_checked_ = false;
};

bool Editor::edit_by_index(Node::List& list, Changes changes, const Place& place) {
    GapList items(list.items);
    while (!changes.empty()) {
        const Changes part = take_part(changes, place);
        const Change& first = part[0];
        const Place inner = place.entry(first.path[place.depth]);
        const auto* given = first.path[place.depth].as<std::uint64_t>();
        const bool adds = adds_at(first, inner);
        if (!given || *given >= items.size() + (adds ? 1 : 0)) {
            if (!missing(inner))
                return false;
            continue;
        }

        const auto index = static_cast<std::size_t>(*given);
        const Guard* guard = guard_after(first, place);
        // In data from a file, an unguarded number may be an element of a set, or a map's key.
        const bool is_doubtful = !guard && !is_fresh_ && ends_at(first, inner) && first.before &&
                                 digest_node(*first.before) != digest_node(items[index]);
        const bool is_another =
            guard && guard->kind == Guard::List && !items.confirms(guard->before, index, adds);
        if (is_doubtful || is_another) {
            if (!conflict(inner, "the list has changed since the patch was made, so this may be "
                                 "another element; give its elements an ElementKey"))
                return false;
        } else if (adds) {
            items.insert(index, *first.after);
        } else if (removes_at(first, inner)) {
            items.erase(index);
        } else if (!edit(items[index], part, inner)) {
            return false;
        }
    }
    return true;
}

/// Finds elements by the members that a patch names as their key, so it needs no type.
class Editor::KeyedList {
public:
    /// `find` returns these in place of an element's number.
    static constexpr std::size_t none = 0;
    static constexpr std::size_t several = SIZE_MAX;

    explicit KeyedList(std::vector<Node>& items) : order(items.size()), items_(items) {}

    Node& operator[](std::size_t number) { return items_[number - 1]; }

    std::size_t find(const Node& key) {
        const auto* record = key.as<Node::Record>();
        if (!record || record->members.empty())
            return none;
        std::uint64_t names = 0;
        for (const Node::Member& member : record->members)
            names += digest_text(member.key);
        // Derived classes may have keys of their own, so there is an index for each set of names.
        Index& index = indices_[names];
        is_removed_.extend(items_.size());
        for (; index.count < items_.size(); ++index.count) {
            const auto digest = digest_members(*record, contents_of(items_[index.count]));
            index.next.push_back(
                digest ? std::exchange(index.chains[*digest].first, index.count + 1) : 0);
        }

        ChainStart* const chain = index.chains.find(*digest_members(*record, key));
        std::size_t found = none;
        for (std::size_t* link = chain ? &chain->first : nullptr; link && *link != 0;) {
            if (is_removed_[*link - 1]) {
                *link = index.next[*link - 1];
                continue;
            }
            if (found != none)
                return several;
            found = *link;
            link = &index.next[*link - 1];
        }
        return found;
    }

    void add_after(std::size_t other, const Node& item) {
        items_.push_back(item);
        order.add_after(other);
    }

    void remove(std::size_t number) {
        is_removed_[number - 1] = true;
        order.remove(number);
    }

    void finish() {
        std::vector<Node> ordered;
        ordered.reserve(items_.size());
        for (std::size_t number = order.next(0); number != 0; number = order.next(number))
            ordered.push_back(std::move((*this)[number]));
        items_ = std::move(ordered);
    }

    Chain order;

private:
    struct Index {
        /// The numbers of the elements with one key, linked through `next`.
        IndexTable<ChainStart> chains;
        Buffer<std::size_t> next;
        std::size_t count = 0;
    };

    /// Digests the members of `element` that `key` has too, or returns nothing if it lacks one.
    static std::optional<std::uint64_t> digest_members(const Node::Record& key,
                                                       const Node& element) {
        std::uint64_t sum = 0;
        for (const Node::Member& member : key.members) {
            const Node* value = find_member(element, member.key);
            if (!value)
                return {};
            sum += mix(digest_text(member.key), digest_node(*value));
        }
        return sum;
    }

    std::vector<Node>& items_;
    Buffer<bool> is_removed_;
    Lookup<Index> indices_;
};

bool Editor::edit_by_key(std::vector<Node>& items, Changes changes, const Place& place) {
    KeyedList list(items);
    while (!changes.empty()) {
        if (!edit_keyed_element(list, take_part(changes, place), place))
            return false;
    }
    list.finish();
    return true;
}

bool Editor::edit_keyed_element(KeyedList& list, Changes changes, const Place& place) {
    const Change& first = changes[0];
    const Guard& guard = *guard_after(first, place);
    const auto* key = guard.key.as<Node::Record>();
    const Place inner =
        place.entry(key && !key->members.empty() ? key->members[0].value : guard.key);
    const std::size_t number = list.find(guard.key);
    if (number == KeyedList::several)
        return conflict(inner, "more than one element has this key", Error::Ambiguous);

    if (adds_at(first, inner)) {
        if (number != KeyedList::none)
            return conflict(inner, "the patch adds an element whose key is taken",
                            Error::Ambiguous);
        const std::size_t predecessor = guard.after.element ? list.find(*guard.after.element) : 0;
        const bool is_lost = guard.after.element &&
                             (predecessor == KeyedList::none || predecessor == KeyedList::several);
        list.add_after(is_lost ? list.order.previous(0) : predecessor, *first.after);
        return true;
    }
    if (number == KeyedList::none)
        return conflict(inner, "no element has this key");
    if (removes_at(first, inner)) {
        list.remove(number);
        return true;
    }
    const auto* next = ends_at(first, inner) ? nullptr : first.path[inner.depth].as<std::string>();
    if (!next || *next != follows_key || !first.after)
        return edit(list[number], changes, inner);

    const std::size_t predecessor = list.find(*first.after);
    if (!first.after->is_null() && (predecessor == KeyedList::none ||
                                    predecessor == KeyedList::several || predecessor == number))
        return conflict(inner, "the patch moves it behind an element that the list lacks");
    list.order.move_after(number, predecessor);
    return true;
}

} // namespace mirrorc::saving::patching
