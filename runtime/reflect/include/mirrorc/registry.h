// The registered modules and their types. Any thread may call these functions, and `find_type`
// takes no lock. A type or module that they return is valid until its library unloads.
#pragma once

#include <mirrorc/detail/hide_macros.h>

#include <mirrorc/shard.h>
#include <mirrorc/type.h>

#include <vector>

namespace mirrorc {

/// The registered types of one reflected target. `mirrorc_register_<Module>()` adds one.
/// `mirrorc_unregister_<Module>()` removes it and those that depend on it, and so does unloading
/// its library.
struct MIRRORC_API Module {
    /// Returns the module's types, sorted by name.
    std::vector<const Type*> types() const;

    /// The name that the project or the CMake target gives it.
    std::string_view name;
    /// The names of the modules that it depends on.
    Span<std::string_view> dependencies;
    Span<detail::Shard> shards_;
    /// A script's class is a module of its own. These are the class, and the type that owns its
    /// fields.
    const Type* script_class_ = nullptr;
    const Type* script_fields_ = nullptr;
};

/// Finds a registered type by its full reflected name, or by one of the `Aliases` attached to it.
/// It returns null if there is none.
MIRRORC_API const Type* find_type(std::string_view name);
/// Finds a registered type by its `Type::id`, or returns null.
MIRRORC_API const Type* find_type_by_id(std::uint64_t id);
/// Finds a registered type by its name or a `FormerName`. A former name without `::` also counts
/// within the type's present scope.
MIRRORC_API const Type* find_saved_type(std::string_view name);

/// Returns the registered type for `T`, or null. Unlike `type_of`, this takes any type, and links
/// without the type's module.
template <class T>
const Type* find_type() {
    return detail::find_cpp_type(cpp_id<T>);
}

/// Returns every registered type, sorted by name.
MIRRORC_API std::vector<const Type*> all_types();
/// Returns the modules in the order of their registration, so dependencies come first.
MIRRORC_API std::vector<const Module*> all_modules();
/// Returns the registered module of this name, or null.
MIRRORC_API const Module* find_module(std::string_view name);

/// Adds or overrides a metadata key on a registered type, until its module unregisters. It copies
/// both strings.
MIRRORC_API Result<> attach_metadata(const Type& type, std::string_view key,
                                     std::string_view value);
/// Adds or overrides a metadata key on a property of a registered type, in the same way.
MIRRORC_API Result<> attach_metadata(const Property& property, std::string_view key,
                                     std::string_view value);
/// Adds or overrides a metadata key on a function of a registered type, in the same way.
MIRRORC_API Result<> attach_metadata(const Function& function, std::string_view key,
                                     std::string_view value);

namespace detail {
MIRRORC_API void register_module(const Module& module);
MIRRORC_API void unregister_module(const Module& module);
/// Returns a number that changes whenever a module is registered or removed. Caches of type
/// information compare it.
MIRRORC_API std::uint64_t registry_version();
/// Frees the registry's memory, unless a module is still registered. A library with its own copy of
/// the runtime calls this as it unloads.
MIRRORC_API void free_registry();

/// Generated code declares one as a local static, so that its module unregisters when the library
/// unloads.
struct Registration {
    const Module& module;

    ~Registration() { unregister_module(module); }
};
} // namespace detail

} // namespace mirrorc

#include <mirrorc/detail/restore_macros.h>
