// The virtual functions of every object, such as `_get` and `_to_string`.
#include "internal.h"

namespace mirrorc::godot {

namespace {

bool has_hook(GDExtensionClassInstancePtr instance, std::size_t which) {
    const Instance& own = instance_at(instance);
    return own.type->hooks[which].function.call && own.object.type() && own.object.self(0);
}

Variant call_hook(GDExtensionClassInstancePtr instance, std::size_t which,
                  std::initializer_list<const void*> arguments = {}) {
    Binding& binding = instance_at(instance).type->hooks[which];
    Variant result;
    GDExtensionCallError error;
    variant_call(&binding, instance, raw(arguments.begin()),
                 static_cast<GDExtensionInt>(arguments.size()), raw(&result), &error);
    if (error.error != GDEXTENSION_CALL_OK)
        log(MCB_ERROR, binding.label + ": it does not take the arguments that Godot gives");
    return result;
}

/// Calls a hook with the name of a property. Returns `null` if the game does not have that hook.
Variant ask_about(GDExtensionClassInstancePtr instance, std::size_t which,
                  GDExtensionConstStringNamePtr property) {
    if (!has_hook(instance, which))
        return {};
    const Variant key(GDEXTENSION_VARIANT_TYPE_STRING_NAME, property);
    return call_hook(instance, which, {&key});
}

Any contents(const Variant& variant) {
    Reader reader;
    mcb_value value;
    return reader.read(&variant, value) ? Any(value) : Any();
}

/// As in GDScript, a result of `null` leaves the request to Godot.
template <std::size_t Which>
GDExtensionBool give_value(GDExtensionClassInstancePtr instance,
                           GDExtensionConstStringNamePtr property, GDExtensionVariantPtr result) {
    if (!has_hook(instance, Which))
        return false;
    Variant value = ask_about(instance, Which, property);
    if (value.type() == GDEXTENSION_VARIANT_TYPE_NIL)
        return false;
    *static_cast<Variant*>(raw(result)) = std::move(value);
    return true;
}

/// Reads a dictionary in the format of `get_property_list`.
void read_property(const mcb_value& dictionary, std::string& own, PropertyInfo& info) {
    for (std::size_t at = 0; dictionary.kind == MCB_MAP && at < dictionary.count; ++at) {
        const Any key = dictionary.as.items[2 * at];
        const Any value = dictionary.as.items[2 * at + 1];
        const auto number = static_cast<std::uint32_t>(value.integer());
        if (key.text() == "name")
            own = value.text();
        else if (key.text() == "type" && number < gd::detail::type_count)
            info.type = static_cast<VariantType>(number);
        else if (key.text() == "class_name")
            info.class_name = value.text();
        else if (key.text() == "hint")
            info.hint = number;
        else if (key.text() == "hint_string")
            info.hint_text = value.text();
        else if (key.text() == "usage")
            info.usage = number;
    }
}

const GDExtensionPropertyInfo* list_properties(GDExtensionClassInstancePtr instance,
                                               std::uint32_t* count) {
    *count = 0;
    if (!has_hook(instance, hook::property_list))
        return nullptr;
    const Any list = contents(call_hook(instance, hook::property_list));
    PropertyInfoList infos;
    for (std::size_t at = 0; list.kind() == MCB_LIST && at < list.raw().count; ++at) {
        std::string own;
        PropertyInfo info;
        info.usage = usage::storage | usage::editor;
        read_property(list.raw().as.items[at], own, info);
        infos.add(own, info);
    }
    if (infos.all.empty())
        return nullptr;
    *count = static_cast<std::uint32_t>(infos.all.size());
    const GDExtensionPropertyInfo* const first = infos.all.data();
    const std::lock_guard lock(extension->mutex);
    extension->property_lists.emplace(first, std::move(infos));
    return first;
}

void free_properties(GDExtensionClassInstancePtr, const GDExtensionPropertyInfo* list,
                     std::uint32_t) {
    const std::lock_guard lock(extension->mutex);
    extension->property_lists.erase(list);
}

void describe_object(GDExtensionClassInstancePtr instance, GDExtensionBool* is_valid,
                     GDExtensionStringPtr text) {
    *is_valid = has_hook(instance, hook::to_string);
    if (*is_valid)
        Text::assign(text, contents(call_hook(instance, hook::to_string)).text());
}

} // namespace

bool set_by_hook(GDExtensionClassInstancePtr instance, GDExtensionConstStringNamePtr property,
                 GDExtensionConstVariantPtr value) {
    if (!has_hook(instance, hook::set))
        return false;
    const Variant key(GDEXTENSION_VARIANT_TYPE_STRING_NAME, property);
    return contents(call_hook(instance, hook::set, {&key, value})).boolean();
}

bool validate_by_hook(GDExtensionClassInstancePtr instance, GDExtensionPropertyInfo& property) {
    if (!has_hook(instance, hook::validate))
        return false;
    const auto text_of = [](const void* own) {
        return contents(Variant(GDEXTENSION_VARIANT_TYPE_STRING_NAME, own));
    };
    bridge::Arena arena;
    const Any own = text_of(property.name);
    const Any class_name = text_of(property.class_name);
    const mcb_value hint_text = Text::read(property.hint_string, arena);
    const std::pair<const char*, mcb_value> entries[] = {
        {"name", own.raw()},
        {"class_name", class_name.raw()},
        {"type", bridge::number_value(int{property.type})},
        {"hint", bridge::number_value(property.hint)},
        {"hint_string", hint_text},
        {"usage", bridge::number_value(property.usage)}};
    mcb_value dictionary;
    mcb_value* item = arena.items(dictionary, MCB_MAP, std::size(entries));
    for (const auto& [key, value] : entries) {
        *item++ = arena.text(key);
        *item++ = value;
    }
    const Variant given(dictionary);

    std::string ignored;
    PropertyInfo info;
    read_property(dictionary, ignored, info);
    read_property(contents(call_hook(instance, hook::validate, {&given})).raw(), ignored, info);
    overwrite_description(property, info);
    return true;
}

void add_hooks(GDExtensionClassCreationInfo5& info, const RegisteredClass& type) {
    info.get_func = give_value<hook::get>;
    info.property_get_revert_func = give_value<hook::get_revert>;
    info.property_can_revert_func = [](GDExtensionClassInstancePtr instance,
                                       GDExtensionConstStringNamePtr property) -> GDExtensionBool {
        return contents(ask_about(instance, hook::can_revert, property)).boolean();
    };
    info.to_string_func = describe_object;
    // Godot asks each class of an object for a list, and does not say which one it is asking.
    if (!type.parent) {
        info.get_property_list_func = list_properties;
        info.free_property_list_func = free_properties;
    }
}

} // namespace mirrorc::godot
