// Finds the game's methods that override Godot's virtual functions.
#include "internal.h"

#include <cstdlib>

namespace mirrorc::godot {

namespace {

/// The value of this metadata is a list, separated by spaces: the function's hash, the number of
/// its result's type or else -1, and the numbers of its parameters' types. If the result is an
/// object, its class comes last.
constexpr const char* signature_key = "GodotVirtual";

bool is_common(const std::string& method) {
    return std::any_of(std::begin(virtuals), std::end(virtuals),
                       [&](const Virtual& it) { return method == it.name; });
}

/// Returns false if the signature is malformed.
bool read_signature(const std::string& text, Override& into) {
    std::vector<long long> numbers;
    const char* next = text.c_str();
    for (char* end = nullptr;; next = end) {
        const long long number = std::strtoll(next, &end, 10);
        if (end == next)
            break;
        numbers.push_back(number);
    }
    const auto is_type = [](long long it) { return it >= 0 && it < gd::detail::type_count; };
    const auto kind = [](long long it) { return declared_kind(static_cast<VariantType>(it)); };
    if (numbers.size() < 2 || (numbers[1] != -1 && !is_type(numbers[1])) ||
        !std::all_of(numbers.begin() + 2, numbers.end(), is_type))
        return false;
    into.hash = static_cast<std::uint32_t>(numbers[0]);
    into.binding.registered = {numbers[1] == -1 ? MCB_NIL : kind(numbers[1])};
    std::transform(numbers.begin() + 2, numbers.end(),
                   std::back_inserter(into.binding.registered.parameters), kind);
    into.binding.result_class = *next == ' ' ? next + 1 : next;
    return true;
}

void add_override(RegisteredClass& owner, const loader::Method& method, std::size_t depth) {
    const auto* const hook = std::find(std::begin(hook::names), std::end(hook::names), method.name);
    Binding* binding = owner.hooks + (hook - std::begin(hook::names));
    if (hook != std::end(hook::names)) {
        // A hook is called with variants, so its signature may change freely.
        binding->label.clear();
        binding->point_at(method, depth);
        binding->label = owner.name + "." + method.name;
        return;
    }
    Override& other = owner.other_overrides[name(method.name)->data];
    other.binding.label = owner.name + "." + method.name;
    if (read_signature(method.get(signature_key), other))
        other.binding.point_at(method, depth);
    else
        log(MCB_ERROR, other.binding.label + ": its " + signature_key + " is malformed");
}

/// The parent's functions are added first, so that the class's own functions replace them.
void add_overrides(RegisteredClass& owner, const Class& type) {
    if (type.parent)
        add_overrides(owner, *type.parent);
    for (const loader::Method& method : type.methods) {
        if (method.has(signature_key) && !is_common(method.name))
            add_override(owner, method, type.depth);
    }
}

} // namespace

bool is_virtual(const loader::Method& method) {
    return is_common(method.name) || method.has(signature_key);
}

void update_overrides(RegisteredClass& owner) {
    for (std::size_t at = 0; at < std::size(virtuals); ++at) {
        const loader::Found found = loader::find(owner.type, &Class::methods, virtuals[at].name);
        Binding& binding = owner.overrides[at];
        binding.label = owner.name + "." + virtuals[at].name;
        binding.registered.parameters.assign(virtuals[at].parameter != MCB_NIL,
                                             virtuals[at].parameter);
        if (found)
            binding.point_at(*found.member, found.owner->depth);
    }
    add_overrides(owner, *owner.type);
}

} // namespace mirrorc::godot
