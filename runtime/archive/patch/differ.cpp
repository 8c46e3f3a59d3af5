// Finds the differences between structs, arrays, sets and maps.
#include "differ.h"

namespace mirrorc::saving::patching {

namespace {

/// Returns whether an optional or an owner saves this type with no `$value` around it.
bool is_never_wrapped(const Plan& plan) {
    return plan.coding == Coding::Struct ||
           (plan.coding >= Coding::Vector && plan.coding <= Coding::Map);
}

/// Keys that own objects may have equal saved forms, and then no path can name one. A save sorts
/// keys, so equal ones are adjacent.
bool has_equal_keys(const Node& container) {
    const Entries entries(container);
    for (std::size_t at = 1; at < entries.size(); ++at) {
        if (entries.keys[at - 1].node() == entries.keys[at].node())
            return true;
    }
    return false;
}

} // namespace

Differ::Step::Step(Differ& differ, Node&& step, const SharedGuard& guard)
    : differ_(differ), has_guard_(guard != nullptr) {
    differ.path_.push_back(std::move(step));
    if (guard)
        differ.guards_.push_back(guard);
}

Differ::Step::~Step() {
    differ_.path_.pop_back();
    if (has_guard_)
        differ_.guards_.pop_back();
}

void Differ::between(Part before, Part after) {
    if (may_differ(before, after))
        changed(before, after);
}

bool Differ::may_differ(Part before, Part after) {
    const Plan* plan = before.plan;
    const bool is_walked_anyway =
        plan && !plan->is(Plan::Flat) && is_never_wrapped(*plan) &&
        (plan->coding == Coding::Struct || !plan->element->is(Plan::Flat) || plan->key);
    return is_walked_anyway || !comparer.same(before, after);
}

void Differ::changed(Part before, Part after) {
    if (before.plan && path_.size() >= max_depth)
        comparer.has_failed = true;
    if (comparer.has_failed)
        return;
    if (!(before.plan ? within_objects(before, after) : within_nodes(before.node(), after.node())))
        record(&before, &after);
}

MIRRORC_NOINLINE void Differ::record(const Part* before, const Part* after) {
    Change& change = patch.changes.emplace_back(Change{path_, {}, {}, guards_});
    if (before)
        change.before = comparer.node_of(*before);
    if (after)
        change.after = comparer.node_of(*after);
}

bool Differ::within_objects(Part before, Part after) {
    const Coding coding = before.plan->coding;
    if (coding <= Coding::Enum)
        return false;
    if (coding == Coding::Optional || coding == Coding::Pointer) {
        const Part first = comparer.contents(before);
        const Part second = comparer.contents(after);
        if (!first.value || !second.value || first.plan != second.plan)
            return false;
        if (first.plan && is_never_wrapped(*first.plan))
            return within_objects(first, second);
    }
    if (has_separate_fields(*before.plan))
        by_field(before, after);
    else if (coding == Coding::Vector)
        by_element(before, after);
    else if (coding == Coding::Array)
        by_position(before, after);
    else if ((coding == Coding::Set || coding == Coding::Map) &&
             !before.plan->key->is(Plan::HasOwners))
        by_entry(before, after, plain_guard(coding == Coding::Set ? Guard::Set : Guard::Map));
    else
        between(comparer.node_of(before), comparer.node_of(after));
    return true;
}

bool Differ::within_nodes(const Node& before, const Node& after) {
    const auto* old_list = before.as<Node::List>();
    const auto* new_list = after.as<Node::List>();
    if (old_list && new_list && old_list->origin == new_list->origin) {
        const Kind kind = old_list->origin;
        const bool are_keyed = is_set_or_map(*old_list) && is_set_or_map(*new_list);
        if (are_keyed && (has_equal_keys(before) || has_equal_keys(after)))
            return false;
        if (are_keyed)
            by_entry(before, after, plain_guard(kind == Kind::Set ? Guard::Set : Guard::Map));
        else if (kind != Kind::Vector && old_list->items.size() == new_list->items.size())
            by_position(before, after);
        else
            by_element(before, after);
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
    for (const std::string_view key : {value_key, root_key}) {
        if (!before.find(key) != !after.find(key))
            return false;
    }
    by_member(before, after);
    return true;
}

void Differ::by_field(Part before, Part after) {
    const Buffer<Field>& fields = before.plan->fields;
    // The changes come in the order of their keys, as they do between `Node`s.
    Buffer<std::size_t>& sorted = field_orders_[before.plan];
    if (sorted.empty()) {
        sorted.append(sorted_positions(fields.size(), [&](std::size_t left, std::size_t right) {
            return fields[left].key < fields[right].key;
        }));
    }
    for (const std::size_t at : sorted) {
        comparer.with_field(fields[at], before.value, [&](Part first) {
            comparer.with_field(fields[at], after.value, [&](Part second) {
                if (!may_differ(first, second))
                    return;
                const Step step(*this, fields[at].key);
                changed(first, second);
            });
        });
    }
}

void Differ::by_member(const Node& before, const Node& after) {
    const auto is_labelled = [](const Node& record) {
        return any_in(record.as<Node::Record>()->members,
                      [](const Node::Member& member) { return is_reserved(member.key); });
    };
    const bool is_map =
        before.as<Node::Record>()->origin == 0 && !is_labelled(before) && !is_labelled(after);
    by_entry(before, after, is_map ? plain_guard(Guard::Map) : nullptr);
}

void Differ::by_position(Part before, Part after) {
    const Elements first(before);
    const Elements second(after);
    const SharedGuard guard = plain_guard(Guard::Array);
    for (std::size_t at = 0; at < first.size(); ++at) {
        if (comparer.same(first[at], second[at]))
            continue;
        const Step step(*this, at, guard);
        changed(first[at], second[at]);
    }
}

void Differ::by_entry(Part before, Part after, const SharedGuard& guard) {
    struct Difference {
        Node key;
        const Part* before;
        const Part* after;
    };
    const Entries first(before);
    const Entries second(after);
    const Buffer<std::size_t> matches = comparer.match_keys(first.keys, second.keys);
    Buffer<bool> stays;
    stays.extend(first.size());
    Buffer<Difference> differences;
    for (std::size_t at = 0; at < second.size(); ++at) {
        const Part* old = matches[at] == no_match ? nullptr : &first.values[matches[at]];
        if (old)
            stays[matches[at]] = true;
        if (!old || !comparer.same(*old, second.values[at]))
            differences.push_back({comparer.node_of(second.keys[at]), old, &second.values[at]});
    }
    for (std::size_t at = 0; at < first.size(); ++at) {
        if (!stays[at])
            differences.push_back({comparer.node_of(first.keys[at]), &first.values[at], nullptr});
    }

    const auto is_before = [&](std::size_t left, std::size_t right) {
        return compare(differences[left].key, differences[right].key) < 0;
    };
    for (const std::size_t at : sorted_positions(differences.size(), is_before)) {
        Difference& difference = differences[at];
        const Step step(*this, std::move(difference.key), guard);
        if (difference.before && difference.after)
            changed(*difference.before, *difference.after);
        else
            record(difference.before, difference.after);
    }
}

} // namespace mirrorc::saving::patching
