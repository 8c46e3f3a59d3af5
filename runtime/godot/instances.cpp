// The callbacks through which Godot creates, frees and notifies a class's instances.
#include "internal.h"

namespace mirrorc::godot {

namespace {

constexpr std::int32_t postinitialize = 0, ready = 13;

const void* name_at(const void* name) {
    return static_cast<const Name*>(name)->data;
}

Instance* attach(RegisteredClass& type, GDExtensionObjectPtr owner,
                 std::unique_ptr<Instance> instance) {
    instance->type = &type;
    instance->owner = owner;
    const std::lock_guard lock(extension->mutex);
    return *extension->instances.insert(instance.release()).first;
}

void add_late_virtuals(Instance& instance) {
    for (std::size_t at = 0; at < frame_virtuals; ++at) {
        // A script's function of the same name hides the C++ one.
        if (instance.routes[at] == Instance::Missing &&
            instance.type->overrides[at].function.call &&
            !Target(instance.owner).call("has_method", {virtuals[at].name}).boolean()) {
            instance.routes[at] = Instance::ByNotification;
            Target(instance.owner).call(virtuals[at].enable, {true});
        }
    }
}

void construct(Instance& instance) {
    const std::uint64_t id = api.object_get_instance_id(instance.owner);
    const InGame in_game;
    const std::uint64_t outer = std::exchange(under_construction, id);
    const Outcome made = extension->loader->create(instance.object, *instance.type->type, id);
    under_construction = outer;
    if (!made)
        log(MCB_ERROR, made.error);
}

GDExtensionObjectPtr create_instance(void* data, GDExtensionBool notify) {
    RegisteredClass& type = *static_cast<RegisteredClass*>(data);
    if (!type.type)
        return log(MCB_ERROR, "the game no longer has the class " + type.name), nullptr;
    const GDExtensionObjectPtr owner = api.classdb_construct_object2(raw(name(type.base)));
    if (!owner)
        return nullptr;
    Instance* const instance = attach(type, owner, std::make_unique<Instance>());
    api.object_set_instance(owner, raw(name(type.name)), raw(instance));
    construct(*instance);
    if (notify)
        Target(owner).call("notification", {postinitialize});
    return owner;
}

GDExtensionClassInstancePtr recreate_instance(void* data, GDExtensionObjectPtr owner) {
    RegisteredClass& type = *static_cast<RegisteredClass*>(data);
    auto parked = extension->parked.extract(api.object_get_instance_id(owner));
    Instance* const instance =
        attach(type, owner, parked ? std::move(parked.mapped()) : std::make_unique<Instance>());
    if (instance->object.type())
        add_late_virtuals(*instance);
    else
        construct(*instance);
    return raw(instance);
}

void free_instance(void*, GDExtensionClassInstancePtr given) {
    const InGame in_game;
    std::unique_ptr<Instance> instance(&instance_at(given));
    {
        const std::lock_guard lock(extension->mutex);
        extension->instances.erase(instance.get());
    }
    if (extension->is_parking && instance->object.type())
        extension->parked[instance->object.id()] = std::move(instance);
}

/// A scene that was saved before a property was renamed still has the old name.
GDExtensionBool set_by_former_name(GDExtensionClassInstancePtr instance,
                                   GDExtensionConstStringNamePtr former,
                                   GDExtensionConstVariantPtr value) {
    // Godot calls this before every write, so the usual case must be fast.
    if (!extension->has_former_names)
        return false;
    for (const RegisteredClass* type = instance_at(instance).type; type; type = type->parent) {
        if (const auto found = type->former_names.find(name_at(former));
            found != type->former_names.end()) {
            Variant ignored;
            GDExtensionCallError error;
            variant_call(&found->second->set, instance, &value, 1, raw(&ignored), &error);
            return error.error == GDEXTENSION_CALL_OK;
        }
    }
    return false;
}

GDExtensionBool set_property(GDExtensionClassInstancePtr instance,
                             GDExtensionConstStringNamePtr property,
                             GDExtensionConstVariantPtr value) {
    return set_by_former_name(instance, property, value) || set_by_hook(instance, property, value);
}

/// ClassDB can neither remove a property nor change one, but an instance can override its
/// description.
bool correct_property(GDExtensionClassInstancePtr instance, GDExtensionPropertyInfo* property) {
    if ((property->usage & (usage::group | usage::subgroup)) != 0)
        return false;
    for (const RegisteredClass* type = instance_at(instance).type; type; type = type->parent) {
        const auto found = type->properties.find(name_at(property->name));
        if (!type->is_stale || found == type->properties.end())
            continue;
        overwrite_description(*property, found->second.info);
        return true;
    }
    return false;
}

GDExtensionBool validate_property(GDExtensionClassInstancePtr instance,
                                  GDExtensionPropertyInfo* property) {
    const bool is_corrected = correct_property(instance, property);
    return validate_by_hook(instance, *property) || is_corrected;
}

void* find_virtual(void* data, GDExtensionConstStringNamePtr wanted, std::uint32_t hash) {
    RegisteredClass& type = *static_cast<RegisteredClass*>(data);
    for (std::size_t at = 0; at < std::size(virtuals); ++at) {
        // Godot caches the answer, and a reload may add the function later.
        const bool may_be_added = extension->reloads && !virtuals[at].has_a_cost;
        if (name(virtuals[at].name)->data == name_at(wanted))
            return type.overrides[at].function.call || may_be_added ? &type.overrides[at] : nullptr;
    }
    const auto found = type.other_overrides.find(name_at(wanted));
    if (found == type.other_overrides.end() || !found->second.binding.function.call)
        return nullptr;
    if (found->second.hash == hash)
        return &found->second.binding;
    if (extension->is_first_refusal(found->second.binding.label))
        log(MCB_WARNING, found->second.binding.label + " has another signature in this Godot");
    return nullptr;
}

void call_override(GDExtensionClassInstancePtr instance, void* data,
                   const GDExtensionConstTypePtr* arguments, GDExtensionTypePtr result = nullptr) {
    const Binding& binding = *static_cast<const Binding*>(data);
    if (binding.function.call)
        pointer_call(data, instance, arguments, result);
    else
        write_zero(binding.registered.result, result);
}

void call_virtual(GDExtensionClassInstancePtr given, GDExtensionConstStringNamePtr, void* binding,
                  const GDExtensionConstTypePtr* arguments, GDExtensionTypePtr result) {
    // After Godot reloads the extension, it looks the function up again. From then on, the
    // notification must not call the function as well.
    Instance& instance = instance_at(given);
    for (std::size_t at = 0; at < frame_virtuals; ++at) {
        if (binding == &instance.type->overrides[at])
            instance.routes[at] = Instance::ByGodot;
    }
    call_override(given, binding, arguments, result);
}

void notify(GDExtensionClassInstancePtr given, std::int32_t what, GDExtensionBool) {
    Instance& instance = instance_at(given);
    for (std::size_t at = 0; at < frame_virtuals; ++at) {
        Instance::Route& route = instance.routes[at];
        Binding& binding = instance.type->overrides[at];
        if (what == ready && route == Instance::Unasked) {
            route = binding.function.call ? Instance::ByGodot : Instance::Missing;
        } else if (what == virtuals[at].notification && route == Instance::ByNotification) {
            const double delta = Target(instance.owner).call(virtuals[at].delta).real();
            const GDExtensionConstTypePtr arguments[] = {raw(&delta)};
            call_override(given, &binding, arguments);
        }
    }
    if (Binding& own = instance.type->overrides[on_notification];
        own.function.call && instance.object.self(0)) {
        const std::int64_t wide = what;
        const GDExtensionConstTypePtr arguments[] = {raw(&wide)};
        call_override(given, &own, arguments);
    }
}

} // namespace

GDExtensionClassCreationInfo5 creation_info(RegisteredClass& type) {
    bool is_tool = is_editor_class(type.base);
    for (const Class* above = type.type; above; above = above->parent)
        is_tool = is_tool || above->has("GodotTool");

    GDExtensionClassCreationInfo5 info = {};
    info.is_abstract = !type.type || !type.type->create;
    info.is_exposed = true;
    // For a runtime class, the editor puts a placeholder in its scenes, and runs none of its code.
    info.is_runtime = type.type && !is_tool;
    info.set_func = set_property;
    info.validate_property_func = validate_property;
    info.notification_func = notify;
    info.create_instance_func = info.is_abstract ? nullptr : create_instance;
    info.free_instance_func = free_instance;
    info.recreate_instance_func = recreate_instance;
    info.get_virtual_call_data_func = find_virtual;
    info.call_virtual_with_data_func = call_virtual;
    info.class_userdata = &type;
    add_hooks(info, type);
    return info;
}

void update_instances() {
    std::vector<std::uint64_t> ids;
    for (Instance* instance : extension->instances) {
        add_late_virtuals(*instance);
        ids.push_back(api.object_get_instance_id(instance->owner));
    }
    // This loop uses ids, since it runs scripts, which may free any of the objects.
    for (std::size_t at = 0;
         extension->level == GDEXTENSION_INITIALIZATION_EDITOR && at < ids.size(); ++at)
        static_cast<void>(extension->call(ids[at], "notify_property_list_changed", nullptr, 0));
}

} // namespace mirrorc::godot
