// Recognises an element by its key, or else by its outline.
#include "comparer.h"

namespace mirrorc::saving::patching {

namespace {

constexpr std::string_view digest_name = "$digest";
/// Structs that are nested this deep in an element are represented by their digests.
constexpr std::size_t outline_depth = 3;

bool is_struct(const Node& node) {
    return node.as<Node::Record>() && node.as<Node::Record>()->origin != 0;
}

bool is_same_type(const Node& name, const Node* present) {
    if (!present || !name.as<std::string>() || !present->as<std::string>())
        return false;
    const Type* type = find_saved_type(*name.as<std::string>());
    return name == *present || (type && type->name == *present->as<std::string>());
}

} // namespace

const Node* find_member(const Node& record, std::string_view key) {
    if (const Node* member = record.find(key); member || !is_struct(record))
        return member;
    const Type* type = find_type_by_id(record.as<Node::Record>()->origin);
    const Property* renamed = type ? type->find_saved_property(key) : nullptr;
    return renamed ? record.find(renamed->name) : nullptr;
}

bool fits_outline(const Node& node, const Node& outline) {
    const auto* wanted = outline.as<Node::Record>();
    if (!wanted)
        return digest_node(node) == digest_node(outline);
    if (const Node* digest = outline.find(digest_name))
        return digest_from_text(*digest) == digest_node(node);
    const Node& record = contents_of(node);
    if (!record.as<Node::Record>() || record.find(reference_key))
        return false;
    return !any_in(wanted->members, [&](const Node::Member& member) {
        const Node* present = find_member(record, member.key);
        return member.key == type_key ? !is_same_type(member.value, present)
                                      : present && !fits_outline(*present, member.value);
    });
}

Part Comparer::struct_in(Part part, bool& is_owned) {
    if (!part.plan) {
        const Node& inner = contents_of(part.node());
        return {nullptr, is_struct(inner) ? &inner : nullptr};
    }
    if (part.plan->coding == Coding::Optional)
        part = contents(part);
    is_owned = part.value && part.plan && part.plan->coding == Coding::Pointer;
    if (is_owned)
        part = contents(part);
    return {part.plan, part.plan && has_separate_fields(*part.plan) ? part.value : nullptr};
}

Node Comparer::outline(Part part, std::size_t depth) {
    bool is_owned = false;
    const Part inner = struct_in(part, is_owned);
    if (!inner.value || depth == outline_depth) {
        if (part.plan ? part.plan->coding <= Coding::Enum : !part.node().as<Node::List>()) {
            if (Node scalar = node_of(part); !scalar.record())
                return scalar;
        }
        Node::Record summary;
        summary.members.push_back({std::string(digest_name), digest_to_text(digest(part))});
        return summary;
    }

    Node::Record record;
    const auto add = [&](std::string_view key, Part value) {
        record.members.push_back({std::string(key), outline(value, depth + 1)});
    };
    if (!inner.plan) {
        for (const Node::Member& member : inner.node().as<Node::Record>()->members) {
            if (!is_link(member))
                add(member.key, member.value);
        }
        return record;
    }
    record.members.reserve(inner.plan->fields.size() + 1);
    if (is_owned && inner.plan->type->is(Type::Polymorphic))
        add(type_key, Node(inner.plan->type->name));
    for (const Field& field : inner.plan->fields)
        with_field(field, inner.value, [&](Part value) { add(field.key, value); });
    return record;
}

const Buffer<std::string_view>& Comparer::key_names(std::uint64_t type_id, const Type* type) {
    if (const auto* known = key_names_.find(type_id))
        return *known;
    Buffer<std::string_view>& names = key_names_[type_id];
    if (!type)
        type = find_type_by_id(type_id);
    for (const Property* property :
         type ? type->all_properties() : std::vector<const Property*>()) {
        if (property->has("ElementKey"))
            names.push_back(property->name);
    }
    return names;
}

bool Comparer::each_key(Part element, Callback<void(std::string_view, Part)> visit) {
    bool is_owned = false;
    const Part inner = struct_in(element, is_owned);
    if (!inner.value) {
        // A struct with a union is read through its saved form.
        return inner.plan && inner.plan->coding == Coding::Struct &&
               !key_names(inner.plan->type->id, inner.plan->type).empty() &&
               each_key(node_of(element), visit);
    }
    const Type* type = inner.plan ? inner.plan->type : nullptr;
    const auto& names = key_names(type ? type->id : inner.node().as<Node::Record>()->origin, type);
    for (const std::string_view name : names) {
        const Field* field = inner.plan ? inner.plan->find(name) : nullptr;
        const Node* member = inner.plan ? nullptr : inner.node().find(name);
        // The options may have left the key property out.
        if (!field && !member)
            return false;
        if (field)
            with_field(*field, inner.value, [&](Part value) { visit(name, value); });
        else
            visit(name, *member);
    }
    return !names.empty();
}

Node Comparer::key_of(Part element) {
    Node::Record key;
    each_key(element, [&](std::string_view name, Part value) {
        key.members.push_back({std::string(name), node_of(value)});
    });
    return key;
}

std::optional<std::uint64_t> Comparer::digest_key(Part element) {
    std::uint64_t sum = 0;
    const bool has_key = each_key(element, [&](std::string_view name, Part value) {
        sum += mix(digest_text(name), digest(value));
    });
    return has_key ? sum : std::optional<std::uint64_t>();
}

} // namespace mirrorc::saving::patching
