#include "index.h"
#include "internal.h"

#include <mirrorc/detail/lookup.h>

#include <algorithm>
#include <mutex>

namespace mirrorc {

using namespace detail;

namespace {

struct Attachment {
    std::string key;
    std::string value;
};

/// The data of a registered module, which is freed when it unregisters.
struct RegisteredModule {
    const Module* module;
    std::vector<const Type*> types;
    /// The attached metadata, keyed by the address of its `Named`, with the newest first. An
    /// overridden value is not freed, since a view of it may still be in use.
    Lookup<std::forward_list<Attachment>> attachments = {};
    /// The default instances, keyed by the address of their `Type`.
    Lookup<Value> defaults = {};
};

struct Registry {
    std::mutex mutex;
    Buffer<RegisteredModule*> modules;
    /// The module of each type, keyed by the address of the `Type`.
    Lookup<RegisteredModule*> owners;

    RegisteredModule* owner_of(const Type& type) const {
        RegisteredModule* const* found = owners.find(&type);
        return found ? *found : nullptr;
    }

    RegisteredModule* find(const Module& module) const {
        for (RegisteredModule* loaded : modules) {
            if (loaded->module == &module)
                return loaded;
        }
        return nullptr;
    }

    const Module* newest(std::string_view name) const {
        for (std::size_t at = modules.size(); at-- != 0;) {
            if (modules[at]->module->name == name)
                return modules[at]->module;
        }
        return nullptr;
    }
};

Index<std::string_view, std::string> by_name;
Index<std::string_view, std::string> by_alias;
Index<std::uint64_t, std::uint64_t> by_id;
Index<std::uint64_t, std::uint64_t> by_cpp_id;
std::atomic<bool> anything_attached{false};
std::atomic<std::uint64_t> module_changes{0};

class Locked {
public:
    Registry* operator->() const { return &registry(); }
    Registry& operator*() const { return registry(); }

private:
    /// The registry is never destroyed, because modules unregister while statics are being
    /// destroyed.
    static Registry& registry() {
        alignas(Registry) static unsigned char storage[sizeof(Registry)];
        static Registry& instance = *new (storage) Registry;
        return instance;
    }

    std::lock_guard<std::mutex> lock_{registry().mutex};
};

const std::string* attachment(const RegisteredModule& loaded, const Named& named,
                              std::string_view key) {
    if (const auto* all = loaded.attachments.find(&named)) {
        for (const auto& [name, value] : *all) {
            if (name == key)
                return &value;
        }
    }
    return nullptr;
}

template <class Visit>
void for_each_alias(const RegisteredModule& loaded, const Type& type, Visit visit) {
    if (const std::string* aliases = attachment(loaded, type, "Aliases")) {
        any_piece(*aliases, ',', [&](std::string_view alias) {
            if (!alias.empty())
                visit(alias);
            return false;
        });
    }
}

Result<> attach(const Type& type, const Named& named, std::string_view key,
                std::string_view value) {
    const Locked registry;
    RegisteredModule* loaded = registry->owner_of(type);
    if (!loaded)
        return Error::NotFound;
    if (const std::string* present = attachment(*loaded, named, key); present && *present == value)
        return {};
    const bool renames = &named == &type && key == "Aliases";
    if (renames)
        for_each_alias(*loaded, type, [&](auto alias) { by_alias.remove(alias, &type); });
    loaded->attachments[&named].push_front({std::string(key), std::string(value)});
    if (renames)
        for_each_alias(*loaded, type, [&](auto alias) { by_alias.add(alias, &type); });
    anything_attached = true;
    return {};
}

/// Moves a module to `removed`, and then all those that depend on it.
void remove(Registry& registry, const Module& module, Buffer<RegisteredModule*>& removed) {
    RegisteredModule* const found = registry.find(module);
    if (!found)
        return;
    for (const Type* type : found->types) {
        by_name.remove(type->name, type);
        by_id.remove(type->id, type);
        by_cpp_id.remove(type->cpp_id, type);
        for_each_alias(*found, *type, [&](auto alias) { by_alias.remove(alias, type); });
        registry.owners.erase(type);
    }
    registry.owners.erase(module.script_fields_);
    ++module_changes;
    removed.push_back(found);
    registry.modules.remove(found);

    // If another copy of the module is registered, as during a reload, its dependents stay
    // registered.
    if (registry.newest(module.name))
        return;
    const auto is_it = [&](std::string_view name) { return name == module.name; };
    for (const RegisteredModule* other : Buffer<RegisteredModule*>(registry.modules)) {
        if (any_in(other->module->dependencies, is_it))
            remove(registry, *other->module, removed);
    }
}

void sort_by_name(std::vector<const Type*>& types) {
    std::sort(types.data(), types.data() + types.size(),
              [](const Type* left, const Type* right) { return left->name < right->name; });
}

} // namespace

std::vector<const Type*> Module::types() const {
    std::vector<const Type*> all;
    for (const Shard shard : shards_) {
        shard([&](Span<const Type*> some) {
            for (const Type* type : some)
                all.push_back(type);
        });
    }
    if (script_class_)
        all.push_back(script_class_);
    sort_by_name(all);
    return all;
}

void detail::register_module(const Module& module) {
    const Locked registry;
    if (registry->find(module))
        return;
    RegisteredModule& loaded =
        *registry->modules.push_back(new RegisteredModule{&module, module.types()});
    for (const Type* type : loaded.types) {
        registry->owners[type] = &loaded;
        by_cpp_id.add(type->cpp_id, type);
        by_id.add(type->id, type);
        by_name.add(type->name, type);
    }
    if (module.script_fields_)
        registry->owners[module.script_fields_] = &loaded;
    ++module_changes;
}

void detail::unregister_module(const Module& module) {
    // Default instances are destroyed without the lock, since their destructors may use reflection.
    Buffer<RegisteredModule*> removed;
    remove(*Locked(), module, removed);
    for (std::size_t at = removed.size(); at-- != 0;)
        delete removed[at];
}

std::uint64_t detail::registry_version() {
    return module_changes;
}

void detail::free_registry() {
    const Locked registry;
    if (!registry->modules.empty())
        return;
    registry->modules.free();
    registry->owners.clear();
    by_name.free();
    by_alias.free();
    by_id.free();
    by_cpp_id.free();
}

const Type* find_type(std::string_view name) {
    const Type* type = by_name.find(name);
    return type ? type : by_alias.find(name);
}

const Type* find_type_by_id(std::uint64_t id) {
    return by_id.find(id);
}

const Type* detail::find_cpp_type(std::uint64_t cpp_id) {
    return by_cpp_id.find(cpp_id);
}

const Type* find_saved_type(std::string_view name) {
    if (const Type* current = find_type(name))
        return current;
    const auto scope_length = [](std::string_view full) { return full.rfind(':') + 1; };
    const std::string_view scope = name.substr(0, scope_length(name));
    for (const Type* type : all_types()) {
        const bool same_scope = type->name.substr(0, scope_length(type->name)) == scope;
        if (type->was_named(name) || (same_scope && type->was_named(name.substr(scope.size()))))
            return type;
    }
    return nullptr;
}

std::vector<const Type*> all_types() {
    const Locked registry;
    std::vector<const Type*> all;
    for (const RegisteredModule* loaded : registry->modules) {
        for (const Type* type : loaded->types) {
            if (by_name.find(type->name) == type)
                all.push_back(type);
        }
    }
    sort_by_name(all);
    return all;
}

std::vector<const Module*> all_modules() {
    const Locked registry;
    std::vector<const Module*> all;
    for (const RegisteredModule* loaded : registry->modules)
        all.push_back(loaded->module);
    return all;
}

const Module* find_module(std::string_view name) {
    return Locked()->newest(name);
}

const Module* Type::module() const {
    const Locked registry;
    const RegisteredModule* loaded = registry->owner_of(*this);
    return loaded ? loaded->module : nullptr;
}

Result<Ref> Type::default_instance() const {
    const auto keep = [&](Value* made) -> Result<Ref> {
        const Locked registry;
        RegisteredModule* loaded = registry->owner_of(*this);
        if (!loaded)
            return Error::NotFound;
        if (made && !loaded->defaults.find(this))
            loaded->defaults[this] = std::move(*made);
        const Value* kept = loaded->defaults.find(this);
        return kept ? Result<Ref>(kept->ref()) : Error::Empty;
    };
    if (const Result<Ref> kept = keep(nullptr); kept.error() != Error::Empty)
        return kept;
    // The instance is made without the lock, since its constructor may use reflection.
    Result<Value> made = Value::make(*this);
    return made ? keep(&*made) : made.error();
}

bool detail::has_default_instance(const Type& type) {
    const Locked registry;
    const RegisteredModule* loaded = registry->owner_of(type);
    return loaded && loaded->defaults.find(&type);
}

Result<> attach_metadata(const Type& type, std::string_view key, std::string_view value) {
    return attach(type, type, key, value);
}

Result<> attach_metadata(const Property& property, std::string_view key, std::string_view value) {
    return attach(*property.owner, property, key, value);
}

Result<> attach_metadata(const Function& function, std::string_view key, std::string_view value) {
    return attach(*function.owner, function, key, value);
}

std::optional<std::string_view> detail::attached_metadata(const Named& named,
                                                          std::string_view key) {
    if (!anything_attached)
        return {};
    const Locked registry;
    for (const RegisteredModule* loaded : registry->modules) {
        if (const std::string* value = attachment(*loaded, named, key))
            return *value;
    }
    return {};
}

} // namespace mirrorc
