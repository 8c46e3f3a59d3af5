// Helpers that let the fast paths of both formats handle atomics, multisets and multimaps without
// copying them.
#pragma once

#include "save/keys.h"

#include <algorithm>

namespace mirrorc::saving {

inline const detail::ConvertedShape& converted_shape(const Plan& plan) {
    return *static_cast<const detail::ConvertedShape*>(plan.shape);
}

inline bool is_multimap(const Plan& converted) {
    return converted.element->coding == Coding::Map;
}

inline bool is_multiset(const Plan& converted) {
    return converted.element->coding == Coding::Vector;
}

/// A copy of the number or the enum in an atomic.
struct AtomicValue {
    AtomicValue() = default;
    AtomicValue(const Plan& plan, const void* atomic) {
        converted_shape(plan).read(offset_by(atomic, 0), bytes);
    }

    alignas(8) char bytes[8] = {};
};

/// Returns whether a map with such keys is normally a record in JSON.
inline bool are_names(const Plan& keys) {
    return keys.coding == Coding::String || keys.coding == Coding::Enum;
}

/// The result is empty for an enum value that has no name.
inline std::string_view name_of_key(const Plan& keys, const void* key) {
    std::string unused;
    return keys.coding == Coding::Enum ? enum_name(keys, key, unused) : view_string(keys, key);
}

/// Returns whether a string or enum key cannot be a JSON key. Its map then has another form and
/// another order.
inline bool is_unnamable_key(const Plan& keys, const void* key) {
    if (!are_names(keys))
        return false;
    const std::string_view name = name_of_key(keys, key);
    return keys.coding == Coding::Enum ? name.empty() : is_reserved(name) || !is_utf8(name);
}

/// Returns whether a save's fast path can give up on a simple value. See `Output::has_given_up`.
inline bool may_give_up(const Plan& plan) {
    const auto in_run = [](const Run& run) { return run.plan && may_give_up(*run.plan); };
    if (!plan.runs.empty())
        return any_in(plan.runs, in_run);
    return plan.coding == Coding::Variant || plan.coding == Coding::Map ||
           (plan.element && may_give_up(*plan.element));
}

/// The entries of a multimap, in the order in which they are saved.
class Groups {
public:
    struct Entry {
        const void* key;
        const char* value;
    };

    /// The multimaps that are being saved share one `stack`.
    Groups(const Plan& plan, const void* multimap, Buffer<Entry>& stack)
        : keys_(*plan.element->key), stack_(stack), first_(stack.size()) {
        stack.reserve(first_ + plan.count(multimap));
        const auto collect = [&](const void* key, const void* value) {
            stack.push_back({key, static_cast<const char*>(value)});
        };
        static_cast<void>(plan.container().each(offset_by(multimap, 0), collect));
        end_ = stack.size();
        if (!count_in_order()) {
            sort();
            count_in_order();
        }
    }
    Groups(const Groups&) = delete;
    ~Groups() { stack_.truncate(first_); }

    /// Calls `visit` with each key, the position of its first entry, and its number of entries.
    template <class Visit>
    void each(const Visit& visit) const {
        for (std::size_t first = first_, next = first; first != end_; first = next) {
            const void* const key = stack_[first].key;
            for (++next; next != end_ && compare(key, stack_[next].key) == 0;)
                ++next;
            visit(key, first, next - first);
        }
    }

    const char* value(std::size_t position) const { return stack_[position].value; }

    /// The number of different keys.
    std::size_t count = 0;
    bool has_unnamable_key = false;

private:
    MIRRORC_INLINE int compare(const void* left, const void* right) const {
        if (are_names(keys_))
            return name_of_key(keys_, left).compare(name_of_key(keys_, right));
        const std::uint64_t first = rank_of_integer(keys_, left);
        const std::uint64_t second = rank_of_integer(keys_, right);
        return static_cast<int>(first > second) - static_cast<int>(first < second);
    }

    /// Counts the keys, or returns false if they are not in order.
    bool count_in_order() {
        count = 0;
        for (std::size_t at = first_; at != end_; ++at) {
            const int order = at == first_ ? -1 : compare(stack_[at - 1].key, stack_[at].key);
            if (order > 0)
                return false;
            count += order != 0 ? 1 : 0;
            has_unnamable_key = has_unnamable_key || is_unnamable_key(keys_, stack_[at].key);
        }
        return true;
    }

    MIRRORC_NOINLINE void sort() {
        const Buffer<std::size_t> order =
            sorted_positions(end_ - first_, [&](std::size_t left, std::size_t right) {
                const int difference =
                    compare(stack_[first_ + left].key, stack_[first_ + right].key);
                return difference != 0 ? difference < 0 : left < right;
            });
        for (const std::size_t at : order)
            stack_.push_back(Entry(stack_[first_ + at]));
        std::copy(stack_.begin() + end_, stack_.end(), stack_.begin() + first_);
        stack_.truncate(end_);
    }

    const Plan& keys_;
    Buffer<Entry>& stack_;
    std::size_t first_;
    std::size_t end_ = 0;
};

/// Loads multisets and multimaps through one reused key and list for each type.
class GroupLoader {
public:
    /// The storage that the next key and its values are read into.
    struct Group {
        const Plan* plan;
        Value key;
        Value list;
        void* key_address;
        void* list_address;
    };

    /// Starts to load a container. A multiset is read as one `list`. A multimap is emptied, and
    /// then filled with `add`.
    const Group& begin(const Plan& plan, void* container) {
        const Group& group = find(plan);
        if (is_multimap(plan) && plan.count(container) != 0) {
            Value empty = *Value::make(*plan.element->shape);
            converted_shape(plan).write(container, empty.ref().data());
        }
        return group;
    }

    /// Returns false if the list is empty, or if the key is unnamable or a duplicate.
    static bool add(const Group& group, void* multimap) {
        const Plan& saved = *group.plan->element;
        return saved.element->count(group.list_address) != 0 &&
               !is_unnamable_key(*saved.key, group.key_address) &&
               converted_shape(*group.plan)
                   .add_group(multimap, group.key_address, group.list_address);
    }

private:
    const Group& find(const Plan& plan) {
        for (const Group& group : groups_) {
            if (group.plan == &plan)
                return group;
        }
        Group& group = groups_.emplace_back();
        const Plan& saved = *plan.element;
        if (is_multimap(plan))
            group.key = *Value::make(*saved.key->shape);
        group.list = *Value::make(*(is_multimap(plan) ? saved.element : &saved)->shape);
        group.key_address = group.key.ref().data();
        group.list_address = group.list.ref().data();
        group.plan = &plan;
        return group;
    }

    detail::StableBuffer<Group> groups_;
};

} // namespace mirrorc::saving
