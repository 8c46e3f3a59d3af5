// Builds the next snapshot from a baseline and a delta.
#include "delta.h"

namespace mirrorc::saving::replicating {

namespace {

/// Returns the contents of an optional or a pointer in the form that a save would give them.
Node saved_contents(Node contents, const Plan& holder, const Plan& inner) {
    const auto* record = contents.as<Node::Record>();
    const bool is_ambiguous = contents.is_null() || (record && !record->members.empty() &&
                                                     is_reserved(record->members[0].key));
    const bool is_typed =
        holder.coding == Coding::Pointer && inner.type && inner.type->is(Type::Polymorphic);
    if (is_ambiguous || (is_typed && inner.coding != Coding::Struct)) {
        Node::Record wrapper;
        wrapper.members.push_back({std::string(value_key), std::move(contents)});
        contents = std::move(wrapper);
    }
    if (is_typed) {
        std::vector<Node::Member>& members = contents.record()->members;
        members.insert(members.begin(), {std::string(type_key), inner.type->name});
    }
    return contents;
}

/// Returns the saved form of a map. `halves` alternates between keys and values.
Node map_form(const Plan& plan, std::vector<Node>& halves) {
    const Kind key_kind = plan.key->shape->kind();
    bool is_named = key_kind == Kind::String || key_kind == Kind::Enum;
    for (std::size_t at = 0; at < halves.size(); at += 2) {
        const auto* name = halves[at].as<std::string>();
        is_named = is_named && name && !is_reserved(*name);
    }
    Node::Record record;
    Node::List pairs{{}, Kind::Map};
    for (std::size_t at = 0; at < halves.size(); at += 2) {
        if (is_named) {
            record.members.push_back({*halves[at].as<std::string>(), std::move(halves[at + 1])});
            continue;
        }
        std::vector<Node>& pair = pairs.items.emplace_back(Node::List()).list()->items;
        pair.reserve(2);
        pair.push_back(std::move(halves[at]));
        pair.push_back(std::move(halves[at + 1]));
    }
    return is_named ? Node(std::move(record)) : Node(std::move(pairs));
}

} // namespace

bool DeltaReader::value(const Plan& plan, const Node* base, Node& out, const Place& place) {
    const Scoped deeper(depth_, depth_ + (plan.coding == Coding::Map ? 2 : 1));
    if (depth_ > deepest_value)
        return fail_too_deep(*this, place);
    state_size_.add(place.name.size());
    if (!charge(0, place))
        return false;
    if (plan.coding <= Coding::Enum)
        return scalar(plan, out, place);
    switch (plan.coding) {
    case Coding::Characters:
        return characters(plan, out, place);
    case Coding::Struct:
        return fields(plan, base, out, place);
    case Coding::Pointer:
    case Coding::Optional:
        return holder(plan, base, out, place);
    case Coding::Variant:
        return variant(plan, base, out, place);
    case Coding::Converted:
        return charge(plan.element->size, place) && value(*plan.element, base, out, place);
    case Coding::Document:
    case Coding::Refused:
        return malformed("a value of this type cannot be replicated", place);
    default:
        break;
    }
    if (base && !is_container_of(*base, plan))
        return fail_other_options(*this, place);
    if (plan.coding == Coding::Pair)
        return pair(plan, base, out, place);
    return plan.key ? entries(plan, base, out, place) : list(plan, base, out, place);
}

bool DeltaReader::fields(const Plan& plan, const Node* base, Node& out, const Place& place) {
    const std::size_t count = plan.fields.size();
    std::string_view mask;
    if (base && !changed_parts(count, mask, place))
        return false;
    Node::Record record{{}, plan.type->id};
    record.members.reserve(count);
    for (std::size_t at = 0; at < count; ++at) {
        const Field& field = plan.fields[at];
        const Node* old = base ? field_node(*base, plan, at) : nullptr;
        if (base && !old)
            return fail_other_options(*this, place);
        Node& member = record.members.emplace_back(Node::Member{field.key, {}}).value;
        if (old && (mask[at / 8] >> at % 8 & 1) == 0)
            member = *old;
        else if (!value(*field.plan, old, member, place.member(field.key)))
            return false;
    }
    out = std::move(record);
    return true;
}

bool DeltaReader::pair(const Plan& plan, const Node* base, Node& out, const Place& place) {
    std::string_view mask;
    if (base && !changed_parts(plan.parts.size(), mask, place))
        return false;
    Node::List halves{std::vector<Node>(plan.parts.size()), plan.shape->kind()};
    for (std::size_t at = 0; at < plan.parts.size(); ++at) {
        const Node* old = base ? &base->as<Node::List>()->items[at] : nullptr;
        if (old && (mask[at / 8] >> at % 8 & 1) == 0)
            halves.items[at] = *old;
        else if (!value(plan.part(at), old, halves.items[at], place.element(at)))
            return false;
    }
    out = std::move(halves);
    return true;
}

bool DeltaReader::variant(const Plan& plan, const Node* base, Node& out, const Place& place) {
    std::uint64_t index = 0;
    if (!varint(index, place))
        return false;
    if (index >= plan.parts.size())
        return malformed("the variant has no such alternative", place);
    const Plan* const alternative = plan.parts[static_cast<std::size_t>(index)];
    if (!alternative)
        return true;
    const bool stays = base && saved_alternative(plan, *base) == index;
    out = Node::Record{{{std::string(type_key), alternative->label}, {std::string(value_key), {}}}};
    return value(*alternative->element, stays ? &contents_of(*base) : nullptr,
                 out.record()->members[1].value, place);
}

bool DeltaReader::holder(const Plan& plan, const Node* base, Node& out, const Place& place) {
    std::uint64_t tag = 0;
    if (!fixed(tag, 1, place))
        return false;
    const auto holding = static_cast<HolderTag>(tag);
    if (holding == HolderTag::Nothing)
        return true;
    const bool is_pointer = plan.coding == Coding::Pointer;
    if (holding == HolderTag::Named && is_pointer) {
        out = Node::Record{{{std::string(reference_key), {}}}};
        return text(out.record()->members[0].value, place);
    }

    const bool may_hold = !is_pointer || plan.is(Plan::HasOwners);
    const Plan* inner = nullptr;
    if (holding == HolderTag::Changed && base)
        inner = plan_of_contents(plans_, plan, *base);
    else if (holding == HolderTag::New && may_hold)
        inner = is_pointer ? &plans_.of(*plan.shape->element()) : plan.element;
    else if (holding == HolderTag::NewOfClass && is_pointer && may_hold)
        inner = class_below(plan.shape->element()->type(), place);
    if (!inner)
        return malformed("the optional or the pointer cannot hold what the delta gives it", place);
    const Node* old = holding == HolderTag::Changed ? &contents_of(*base) : nullptr;
    if (!charge(inner->size, place) || !value(*inner, old, out, place))
        return false;
    out = saved_contents(std::move(out), plan, *inner);
    return true;
}

const Plan* DeltaReader::class_below(const Type* declared, const Place& place) {
    std::uint64_t id = 0;
    std::uint64_t expected = 0;
    if (!fixed(id, 8, place) || !fixed(expected, 4, place))
        return nullptr;
    const Type* type = declared && declared->id == id ? declared : find_type_by_id(id);
    if (!type || !declared || !declared->is(Type::Polymorphic) || !type->is_a(*declared)) {
        fail(Error::WrongType, place, {"the delta names a class that the pointer cannot own"});
        return nullptr;
    }
    const Plan& plan = plans_.of(*type);
    if (fingerprints_.of(plans_, plan) == expected)
        return &plan;
    fail(Error::WrongType, place, {"the sender has another version of ", type->name});
    return nullptr;
}

bool DeltaReader::runs(std::size_t base_size, Callback<bool(Action, std::size_t)> element,
                       const Place& place) {
    std::size_t old = 0;
    for (std::uint64_t head = 1; head != 0;) {
        if (!varint(head, place))
            return false;
        const auto action = static_cast<Action>(head & 3);
        const std::uint64_t count = head == 0 ? base_size - old : head >> 2;
        if (action != Action::Add && count > base_size - old)
            return malformed("the delta runs past the end of the baseline's list", place);
        for (std::uint64_t done = 0; done < count; ++done) {
            if (action != Action::Drop && !element(action, old))
                return false;
            old += action == Action::Add ? 0 : 1;
        }
    }
    return true;
}

bool DeltaReader::list(const Plan& plan, const Node* base, Node& out, const Place& place) {
    const std::vector<Node> none;
    const std::vector<Node>& before = base ? base->as<Node::List>()->items : none;
    Node::List list{{}, plan.shape->kind()};
    const auto element = [&](Action action, std::size_t old) {
        const Place inner = place.element(list.items.size());
        if (action == Action::Keep) {
            list.items.push_back(before[old]);
            return true;
        }
        return charge(plan.element->size, inner) &&
               value(*plan.element, action == Action::Add ? nullptr : &before[old],
                     list.items.emplace_back(), inner);
    };
    if (!runs(before.size(), element, place))
        return false;
    if (plan.coding == Coding::Array && list.items.size() != plan.length)
        return malformed("the delta gives the array another length", place);
    out = std::move(list);
    return true;
}

bool DeltaReader::entries(const Plan& plan, const Node* base, Node& out, const Place& place) {
    const Node none = Node::List();
    const patching::Entries before(base ? *base : none);
    const bool is_map = plan.coding == Coding::Map;
    std::vector<Node> parts;
    const auto element = [&](Action action, std::size_t old) {
        const bool is_new = action == Action::Add;
        Node key = is_new ? Node() : before.keys[old].node();
        Node held = is_map && action == Action::Keep ? before.values[old].node() : Node();
        if (is_new)
            state_size_.add_entry(plan);
        if (is_new && !value(*plan.key, nullptr, key, place))
            return false;
        if (is_map && action != Action::Keep &&
            !value(*plan.element, is_new ? nullptr : &before.values[old].node(), held,
                   place.entry(key)))
            return false;
        parts.push_back(std::move(key));
        if (is_map)
            parts.push_back(std::move(held));
        return true;
    };
    if (!runs(before.size(), element, place))
        return false;
    out = is_map ? map_form(plan, parts) : Node(Node::List{std::move(parts), Kind::Set});
    return true;
}

} // namespace mirrorc::saving::replicating
