// Copies the members that are not properties to the new object in a reload.
//
// Members depend on each other. For example, a count that outlived its array would index past the
// end. So if one member is reset, the members that could describe it are reset too.
#include "internal.h"

#include <mirrorc/script/walk.h>

namespace mirrorc::bridge {

namespace {

void* find_base(const Type& type, void* object, std::uint64_t cpp_id) {
    if (type.cpp_id == cpp_id)
        return object;
    for (const Base& base : type.bases) {
        if (void* found =
                base.type() ? find_base(*base.type(), base.upcast(object), cpp_id) : nullptr)
            return found;
    }
    return nullptr;
}

} // namespace

void* carry::base_of_id(std::uint64_t id, std::uint64_t cpp_id) {
    const Ref object = detail::library().live.find(id);
    return object ? find_base(*object.type(), object.data(), cpp_id) : nullptr;
}

std::uint64_t carry::id_of_base(const void* address, std::uint64_t cpp_id) {
    const std::uint64_t id = detail::id_at(address);
    return base_of_id(id, cpp_id) == address ? id : 0;
}

namespace detail {

namespace {

using rows::Role;
using rows::Unmarked;

/// Serialises a member. Returns null if its value cannot be kept.
Node bytes_of(const Unmarked& member) {
    std::string bytes;
    return member.write && member.write(member.value, bytes) ? Node(bytes) : Node();
}

std::uint64_t layout_of(const rows::Binding& binding) {
    return binding.unmarked.layout + binding.type()->size();
}

/// This dereferences no pointer, since the engine may have freed the target.
bool has_contents(Ref value) {
    if (is_pointer(value.kind())) {
        const auto& shape = static_cast<const mirrorc::detail::PointerShape&>(value.shape());
        return !shape.get || shape.get(value.data());
    }
    if (value.kind() == Kind::Struct)
        return !script::is_flat(value.shape());
    return is_container(value.kind()) && value.size() != 0;
}

/// Returns the name of a `NoSerialize` pointer or container that is not empty, if there is one.
std::string_view find_unsaved_contents(Ref object) {
    std::string_view name;
    script::walk_with_properties(object, [&](Ref part, const Property* property) {
        if (!property || !property->is(Property::NoSerialize))
            return part.kind() == Kind::Struct ? script::Step::Enter : script::Step::Skip;
        if (!has_contents(part))
            return script::Step::Skip;
        name = property->name;
        return script::Step::Stop;
    });
    return name;
}

std::string describes(std::string_view other) {
    return "they may describe " + std::string(other) + ", which starts afresh";
}

} // namespace

Node save_unmarked(const rows::Binding& binding, void* self) {
    if (!binding.unmarked.each)
        return {};
    Node::Record members;
    // If this is not empty, it is the reason why flags and counts cannot be kept.
    std::string reset_reason;
    binding.unmarked.each(self, [&](const Unmarked& member) {
        Node bytes = bytes_of(member);
        if (bytes.is_null() && member.role != Role::Code && reset_reason.empty())
            reset_reason = describes(member.name);
        if (bytes.is_null() || member.read)
            members.members.push_back({member.name, std::move(bytes)});
    });
    if (const auto name = find_unsaved_contents(Ref(self, *binding.type())); !name.empty())
        reset_reason = describes(name);
    if (binding.unmarked.has_destructor)
        reset_reason = "a destructor may release what they stand for";
    return Node::List{{layout_of(binding), reset_reason, std::move(members)}};
}

UnmarkedLoad::UnmarkedLoad(const rows::Binding& binding, void* self)
    : binding_(binding), self_(self) {
    if (binding.unmarked.each)
        binding.unmarked.each(self, [&](const Unmarked& it) { fresh_[it.name] = bytes_of(it); });
}

void UnmarkedLoad::finish(const Node& saved) {
    const std::string type(binding_.type()->name);
    const auto warn = [&](const std::string& names, const std::string& reason) {
        warn_once(type + ": the reload resets unmarked members (" + names + "), since " + reason +
                  ". A PROPERTY keeps its value");
    };
    if (*binding_.unmarked.elsewhere != '\0')
        warn(binding_.unmarked.elsewhere, "they lie in a container or behind a pointer");
    if (saved.is_null())
        return;
    const std::vector<Node>& parts = saved.as<Node::List>()->items;
    const Node& old = parts[2];
    const bool has_same_layout = binding_.unmarked.each && parts[0] == Node(layout_of(binding_));

    // A member is settled if the load has set it, as `PostLoad` may, or if it already has its old
    // value.
    std::set<std::string_view> settled;
    std::string emptied;
    const auto look = [&](const Unmarked& member) {
        const Node* const before = old.find(member.name);
        const Node now = bytes_of(member);
        if (now != fresh_[member.name] || (before && !now.is_null() && now == *before))
            settled.insert(member.name);
        else if (before && member.role == Role::Code && !now.is_null())
            emptied = member.name;
    };
    if (binding_.unmarked.each)
        binding_.unmarked.each(self_, look);

    std::map<std::string_view, std::string> reasons;
    const auto restore = [&](const Unmarked& member) {
        const Node* const before = old.find(member.name);
        if (!before || before->is_null() || !member.read || settled.count(member.name) != 0)
            return;
        std::string reason = member.role == Role::Value ? "" : *parts[1].text();
        if (reason.empty() && member.role == Role::Flag && !emptied.empty())
            reason = describes(emptied);
        if (!reason.empty())
            return void(reasons[member.name] = reason);
        const std::string bytes = *before->text();
        std::string_view rest = bytes;
        member.read(member.value, rest);
        settled.insert(member.name);
    };
    if (has_same_layout)
        binding_.unmarked.each(self_, restore);

    std::map<std::string, std::string> names_by_reason;
    for (const Node::Member& member : old.as<Node::Record>()->members) {
        if (settled.count(member.key) != 0)
            continue;
        const std::string& own = reasons[member.key];
        std::string& names =
            names_by_reason[!has_same_layout ? "the class's layout has changed"
                            : own.empty()    ? "they may hold addresses in the old build"
                                             : own];
        names += (names.empty() ? "" : ", ") + member.key;
    }
    for (const auto& [reason, names] : names_by_reason)
        warn(names, reason);
}

} // namespace detail
} // namespace mirrorc::bridge
