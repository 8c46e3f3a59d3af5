// Registers a class's members. After a reload, it registers those that are new.
#include "internal.h"

namespace mirrorc::godot {

namespace {

void warn_of_change(const std::string& member) {
    log(MCB_WARNING, member + " has changed its type. Typed scripts see that only after a restart");
}

/// Godot allows a member to hide one of its own, and scripts would then use the wrong one.
void warn_if_hiding(const RegisteredClass& owner, const std::string& member, const char* question) {
    const Any answer = singleton("ClassDB").call(question, {owner.base.c_str(), member.c_str()});
    if (answer.boolean() || !answer.text().empty())
        log(MCB_WARNING, owner.name + "." + member + " hides the member of " + owner.base);
}

void update_method(RegisteredClass& owner, const loader::Method& method, Binding& binding,
                   const std::string& member) {
    const bool is_new = binding.label.empty();
    binding.point_at(method, owner.type->depth);
    binding.label = owner.name + "." + member;
    if (is_new) {
        if (member == method.name)
            warn_if_hiding(owner, member, "class_has_method");
        register_method(owner, *owner.type, method, binding);
    } else if (!(binding.current == binding.registered)) {
        warn_of_change(binding.label);
    }
}

loader::Method accessor(const loader::Property& property, bool sets) {
    loader::Method method = {};
    // No method of the engine or of the game will have this name.
    method.name = (sets ? "_mirrorc_set_" : "_mirrorc_get_") + property.name;
    method.function = sets ? property.setter : property.getter;
    method.flags = sets ? 0 : MCB_CONST;
    method.required = sets;
    if (sets)
        method.parameters.push_back({"value", property.type});
    else
        method.result = property.type;
    return method;
}

using Category = std::pair<std::string, std::string>;

Category category_of(const loader::Property& property) {
    const std::string text = property.get("Category");
    const std::size_t bar = text.find_first_of("|/");
    return {text.substr(0, bar), bar == text.npos ? "" : text.substr(bar + 1)};
}

/// Orders the properties for the inspector. A group extends to the next group, so its properties
/// must be adjacent, and come after those that have no group.
std::vector<const loader::Property*> in_groups(const Class& type) {
    std::map<Category, std::size_t> first_seen = {{{}, 0}};
    std::map<std::tuple<std::size_t, std::size_t, std::size_t>, const loader::Property*> ordered;
    for (const loader::Property& property : type.properties) {
        const Category category = category_of(property);
        const auto rank = [&](Category key) {
            return first_seen.emplace(std::move(key), first_seen.size()).first->second;
        };
        const std::size_t group = rank({category.first, ""});
        ordered[{group, rank(category), ordered.size()}] = &property;
    }
    std::vector<const loader::Property*> all;
    all.reserve(ordered.size());
    for (const auto& entry : ordered)
        all.push_back(entry.second);
    return all;
}

void enter_category(RegisteredClass& owner, const Category& wanted) {
    const Text group(wanted.first);
    const Text subgroup(wanted.second);
    const Text no_prefix;
    const Raw own = raw(name(owner.name));
    // A new group ends the subgroup too.
    if (wanted.first != owner.category.first || (wanted != owner.category && wanted.second.empty()))
        api.classdb_register_extension_class_property_group(api.library, own, raw(&group),
                                                            raw(&no_prefix));
    if (wanted != owner.category && !wanted.second.empty())
        api.classdb_register_extension_class_property_subgroup(api.library, own, raw(&subgroup),
                                                               raw(&no_prefix));
    owner.category = wanted;
}

void update_property(RegisteredClass& owner, const loader::Property& property) {
    const auto [entry, is_new] = owner.properties.try_emplace(name(property.name)->data);
    Accessors& accessors = entry->second;
    accessors.info = describe(property, *owner.type);
    const loader::Method getter = accessor(property, false);
    const loader::Method setter = accessor(property, true);
    update_method(owner, getter, accessors.get, property.name);
    if (property.setter.call) {
        if (!is_new && accessors.set.label.empty())
            log(MCB_WARNING, accessors.get.label + " can be written only after a restart");
        update_method(owner, setter, accessors.set, property.name);
        accessors.set.is_setter = true;
        accessors.set.object_class = required_class(property);
        for (const std::string& former : property.former_names()) {
            extension->has_former_names = true;
            if (!loader::find(owner.type, &Class::properties, former))
                owner.former_names[name(former)->data] = &accessors;
        }
    }
    if (!is_new)
        return;
    warn_if_hiding(owner, property.name, "class_get_property_getter");
    enter_category(owner, category_of(property));
    api.classdb_register_extension_class_property(
        api.library, raw(name(owner.name)), PropertyInfoList().add(property.name, accessors.info),
        raw(name(property.setter.call ? setter.name : "")), raw(name(getter.name)));
}

void add_constants(RegisteredClass& owner, const loader::Enum& group) {
    for (const loader::Constant& constant : group.constants) {
        // A class's constants share one scope, whatever their enums.
        const auto is_taken = [&](const auto& it) { return it.second.first == constant.name; };
        const bool taken = std::any_of(owner.constants.begin(), owner.constants.end(), is_taken);
        const std::string own = (taken ? short_name(group.name) + "_" : "") + constant.name;
        const auto [known, is_new] =
            owner.constants.try_emplace({group.name, constant.name}, own, constant.value);
        if (known->second.second != constant.value) {
            log(MCB_WARNING, owner.name + "." + known->second.first + " is now " +
                                 std::to_string(constant.value) + ", but scripts see " +
                                 std::to_string(known->second.second) + " until Godot restarts");
        } else if (is_new) {
            api.classdb_register_extension_class_integer_constant(
                api.library, raw(name(owner.name)), raw(name(short_name(group.name))),
                raw(name(own)), constant.value, group.has("BitMask"));
        }
    }
}

} // namespace

GDExtensionPropertyInfo* PropertyInfoList::add(const std::string& own, const PropertyInfo& info) {
    const Text& text = texts.emplace_back(info.hint_text);
    all.push_back(
        {info.type, raw(name(own)), raw(name(info.class_name)), info.hint, raw(&text), info.usage});
    return &all.back();
}

void overwrite_description(GDExtensionPropertyInfo& property, const PropertyInfo& info) {
    property.type = info.type;
    property.class_name = raw(name(info.class_name));
    property.hint = info.hint;
    Text::assign(property.hint_string, info.hint_text);
    property.usage = info.usage;
}

void PropertyInfoList::add(const std::vector<loader::Parameter>& parameters, const Class& scope) {
    for (std::size_t at = 0; at < parameters.size(); ++at)
        add(parameter_name(parameters[at], at), describe(parameters[at].type, scope));
}

std::string parameter_name(const loader::Parameter& parameter, std::size_t index) {
    return parameter.name.empty() ? "argument" + std::to_string(index + 1) : parameter.name;
}

void register_method(RegisteredClass& owner, const Class& scope, const loader::Method& method,
                     Binding& binding) {
    PropertyInfoList arguments;
    PropertyInfoList result;
    arguments.add(method.parameters, scope);
    std::vector<GDExtensionClassMethodArgumentMetadata> widths(method.parameters.size());
    std::deque<Variant> defaults;
    std::vector<GDExtensionVariantPtr> default_pointers;
    for (std::size_t at = method.required; at < method.parameters.size(); ++at)
        default_pointers.push_back(
            raw(&defaults.emplace_back(method.parameters[at].default_value.raw())));

    GDExtensionClassMethodInfo info = {};
    info.name = raw(name(method.name));
    info.method_userdata = &binding;
    info.call_func = variant_call;
    info.ptrcall_func = pointer_call;
    info.method_flags = GDEXTENSION_METHOD_FLAG_NORMAL;
    if ((method.flags & MCB_STATIC) != 0)
        info.method_flags |= GDEXTENSION_METHOD_FLAG_STATIC;
    if ((method.flags & MCB_CONST) != 0)
        info.method_flags |= GDEXTENSION_METHOD_FLAG_CONST;
    // A pointer call passes only an object's address, even if the object was freed. This flag
    // prevents pointer calls.
    if (std::count(binding.registered.parameters.begin(), binding.registered.parameters.end(),
                   MCB_OBJECT))
        info.method_flags |= GDEXTENSION_METHOD_FLAG_VARARG;
    info.has_return_value = method.result.kind != MCB_NIL;
    info.return_value_info = result.add("", describe(method.result, scope));
    info.argument_count = static_cast<std::uint32_t>(arguments.all.size());
    info.arguments_info = arguments.all.data();
    info.arguments_metadata = widths.data();
    info.default_argument_count = static_cast<std::uint32_t>(defaults.size());
    info.default_arguments = default_pointers.data();
    api.classdb_register_extension_class_method(api.library, raw(name(owner.name)), &info);
}

void update_members(RegisteredClass& owner) {
    const Class& type = *owner.type;
    for (const loader::Enum& group : type.enums) {
        if (!loader::find(type.parent, &Class::enums, group.name))
            add_constants(owner, group);
    }
    for (const loader::Method& method : type.methods) {
        if (!is_virtual(method))
            update_method(owner, method, owner.methods[method.name], method.name);
    }
    for (const loader::Property* property : in_groups(type))
        update_property(owner, *property);
    for (const loader::Signal& signal : type.signals) {
        KindSignature kinds;
        for (const loader::Parameter& parameter : signal.parameters)
            kinds.parameters.push_back(parameter.type.kind);
        const RegisteredClass* known = &owner;
        while (known && known->signals.count(signal.name) == 0)
            known = known->parent;
        if (known && !(known->signals.at(signal.name) == kinds))
            warn_of_change(owner.name + "." + signal.name);
        if (known)
            continue;
        owner.signals[signal.name] = kinds;
        PropertyInfoList arguments;
        arguments.add(signal.parameters, type);
        api.classdb_register_extension_class_signal(
            api.library, raw(name(owner.name)), raw(name(signal.name)), arguments.all.data(),
            static_cast<GDExtensionInt>(arguments.all.size()));
    }
    update_overrides(owner);
}

void inherit_members(RegisteredClass& owner) {
    // If a method has moved up to a parent, Godot still finds the old binding before the parent's.
    for (auto& [own, binding] : owner.methods) {
        if (const loader::Found found = loader::find(owner.type, &Class::methods, own))
            binding.point_at(*found.member, found.owner->depth);
    }
    // Running scripts also continue to use the old name of a property.
    for (const Class* above = owner.type; above; above = above->parent) {
        for (const loader::Property& property : above->properties) {
            std::vector<std::string> names = property.former_names();
            names.push_back(property.name);
            for (const std::string& each : names) {
                const auto own = owner.properties.find(name(each)->data);
                if (own == owner.properties.end() || own->second.get.function.call)
                    continue;
                own->second.get.point_at(accessor(property, false), above->depth);
                own->second.set.point_at(accessor(property, true), above->depth);
            }
        }
    }
}

} // namespace mirrorc::godot
