// Decides whether two values have the same saved form, without saving them.
#include "../saver.h"
#include "comparer.h"

namespace mirrorc::saving::patching {

Elements::Elements(Part list) {
    if (!list.plan) {
        const std::vector<Node>& items = list.node().as<Node::List>()->items;
        first_ = reinterpret_cast<const char*>(items.data());
        stride_ = sizeof(Node);
        size_ = items.size();
        return;
    }
    plan_ = list.plan->element;
    stride_ = plan_->size;
    size_ = list.plan->count(list.value);
    if (size_ == 0)
        return;
    if (list.plan->is_contiguous) {
        first_ = static_cast<const char*>(list.plan->at(list.value, 0));
        return;
    }
    // A packed bit has no address of its own.
    static constexpr bool truths[] = {false, true};
    const bool is_packed = list.plan->container().bit != nullptr;
    scattered_.reserve(size_);
    each_element(*list.plan, list.value, [&](void* element) {
        scattered_.push_back(is_packed ? &truths[read_as<bool>(element)] : element);
        return true;
    });
}

Entries::Entries(Part container, bool is_map) {
    if (const Plan* plan = container.plan) {
        keys.reserve(plan->count(container.value));
        values.reserve(plan->count(container.value));
        each_entry(*plan, container.value, [&](const void* key, void* element) {
            keys.push_back({plan->key, key});
            values.push_back({plan->element, element});
            return true;
        });
    } else if (const auto* record = container.node().as<Node::Record>()) {
        names_.reserve(record->members.size());
        for (const Node::Member& member : record->members) {
            keys.push_back(names_.push_back(member.key));
            values.push_back(member.value);
        }
    } else {
        const Node::List& list = *container.node().as<Node::List>();
        is_map = is_map || list.origin == Kind::Map;
        for (const Node& item : list.items) {
            keys.push_back(is_map ? item.as<Node::List>()->items[0] : item);
            values.push_back(is_map ? item.as<Node::List>()->items[1] : item);
        }
    }
}

bool contains_only_pairs(const Node::List& list) {
    return !any_in(list.items, [](const Node& item) {
        return !item.as<Node::List>() || item.as<Node::List>()->items.size() != 2;
    });
}

bool is_set_or_map(const Node::List& list) {
    return list.origin == Kind::Set || (list.origin == Kind::Map && contains_only_pairs(list));
}

bool has_links(const Node& node) {
    if (const auto* list = node.as<Node::List>())
        return any_in(list->items, has_links);
    const auto* record = node.as<Node::Record>();
    return record && any_in(record->members, [](const Node::Member& member) {
               return is_link(member) || has_links(member.value);
           });
}

Node Comparer::node_of(Part part) {
    if (!part.plan)
        return part.node();
    // Most of what goes into a patch is numbers and strings, which need no saver.
    const Plan& plan = *part.plan;
    if (plan.coding == Coding::String)
        return view_string(plan, part.value);
    if (plan.coding == Coding::F32)
        return read_as<float>(part.value);
    if (plan.coding == Coding::F64)
        return read_as<double>(part.value);
    if (plan.coding <= Coding::U64) {
        const std::uint64_t bits = read_integer(part.value, plan.number);
        if (plan.coding == Coding::Boolean && bits <= 1)
            return bits == 1;
        return is_signed(plan.number) ? Node(static_cast<std::int64_t>(bits)) : Node(bits);
    }
    Node node;
    if (!has_failed && !save_part(*plans_, {part.plan, offset_by(part.value, 0)}, node))
        has_failed = true;
    return node;
}

Part Comparer::contents(Part holder) {
    const Plan& plan = *holder.plan;
    if (plan.coding == Coding::Optional)
        return {plan.element, plan.count(holder.value) == 0 ? nullptr : plan.at(holder.value, 0)};
    const Object target = plans_->target_of(plan, holder.value);
    return {target.plan, target.address};
}

bool Comparer::same(Part left, Part right) {
    if (!left.plan)
        return left.node() == right.node();
    const Plan& plan = *left.plan;
    if (plan.is(Plan::Flat) || plan.coding <= Coding::F64 || plan.coding == Coding::Enum)
        return std::memcmp(left.value, right.value, plan.size) == 0;
    if (plan.coding == Coding::String)
        return view_string(plan, left.value) == view_string(plan, right.value);

    const Scoped deeper(depth_, depth_ + 1);
    has_failed = has_failed || depth_ > max_depth;
    if (has_failed)
        return true;
    switch (plan.coding) {
    case Coding::Characters:
        return view_characters(plan, left.value) == view_characters(plan, right.value);
    case Coding::Vector:
    case Coding::Array:
        return same_lists(plan, left.value, right.value);
    case Coding::Set:
    case Coding::Map:
        return same_entries(left, right);
    case Coding::Pair:
        for (std::size_t at = 0; at < plan.parts.size(); ++at) {
            if (!same({plan.parts[at], plan.at(left.value, at)},
                      {plan.parts[at], plan.at(right.value, at)}))
                return false;
        }
        return true;
    case Coding::Optional:
    case Coding::Pointer: {
        const Part first = contents(left);
        const Part second = contents(right);
        if (!first.value || !second.value)
            return first.value == second.value;
        return first.plan == second.plan && same(first, second);
    }
    default:
        return has_separate_fields(plan) ? same_structs(plan, left.value, right.value)
                                         : node_of(left) == node_of(right);
    }
}

bool Comparer::same_structs(const Plan& plan, const void* left, const void* right) {
    if (plan.is(Plan::Simple)) {
        return !any_in(plan.runs, [&](const Run& run) {
            const char* first = offset_by(left, run.offset);
            const char* second = offset_by(right, run.offset);
            return run.plan ? !same({run.plan, first}, {run.plan, second})
                            : std::memcmp(first, second, run.size) != 0;
        });
    }
    return !any_in(plan.fields, [&](const Field& field) {
        bool differs = false;
        with_field(field, left, [&](Part first) {
            with_field(field, right, [&](Part second) { differs = !same(first, second); });
        });
        return differs;
    });
}

bool Comparer::same_lists(const Plan& plan, const void* left, const void* right) {
    const std::size_t count = plan.count(left);
    if (count != plan.count(right))
        return false;
    if (count == 0)
        return true;
    if (plan.is_contiguous && plan.element->is(Plan::Flat))
        return std::memcmp(plan.at(left, 0), plan.at(right, 0), count * plan.element->size) == 0;
    const Elements first({&plan, left});
    const Elements second({&plan, right});
    for (std::size_t at = 0; at < count; ++at) {
        if (!same(first[at], second[at]))
            return false;
    }
    return true;
}

bool Comparer::same_entries(Part left, Part right) {
    const std::size_t count = left.plan->count(left.value);
    if (count != right.plan->count(right.value))
        return false;
    const Entries first(left);
    const Entries second(right);
    const Buffer<std::size_t> matches = match_keys(first.keys, second.keys);
    for (std::size_t at = 0; at < count; ++at) {
        if (matches[at] == no_match || !same(first.values[matches[at]], second.values[at]))
            return false;
    }
    return true;
}

} // namespace mirrorc::saving::patching
