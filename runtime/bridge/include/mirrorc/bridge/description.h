// The loader's copy of a game's table. Only its function pointers and `data` point into the
// library.
#pragma once

#include <mirrorc/detail/hide_macros.h>

#include <mirrorc/bridge/any.h>

#include <map>

namespace mirrorc::loader {

using bridge::Any;
using bridge::Outcome;

/// The name and the metadata of a class or a member.
struct Named {
    /// Returns true if the metadata has this key.
    bool has(std::string_view key) const { return metadata.count(key) != 0; }
    /// Returns the metadata under this key, or `otherwise` if there is none.
    std::string get(std::string_view key, std::string_view otherwise = {}) const;
    /// Returns the names in `FormerName`.
    std::vector<std::string> former_names() const;

    /// The name by which the engine knows it.
    std::string name;
    /// Its specifiers, by name.
    std::map<std::string, std::string, std::less<>> metadata;
};

/// The type of a property, a parameter or a result.
struct Type {
    /// The `mcb_kind` of its values.
    std::uint32_t kind = MCB_NIL;
    /// Flags such as `MCB_NO_ALPHA`.
    std::uint32_t flags = 0;
    /// The class of an object or the enum of an integer. Otherwise it is empty.
    std::string name = {};
    /// The element type of a list whose elements all have one type. Otherwise it is empty.
    std::vector<Type> element = {};
};

/// A parameter of a method or a signal.
struct Parameter {
    /// The name in the declaration.
    std::string name;
    /// The type of the argument.
    Type type;
    /// The default argument for people to read, or empty.
    std::string default_text = {};
    /// The default argument, or nil if only the method can compute it.
    Any default_value = {};
};

/// A signal that the objects of a class can emit.
struct Signal : Named {
    /// The parameters of the signal.
    std::vector<Parameter> parameters;
};

/// A method that the engine can call.
struct Method : Named {
    /// Its parameters, in order.
    std::vector<Parameter> parameters;
    /// The number of arguments that a call must pass.
    std::uint32_t required;
    /// A combination of `MCB_STATIC` and `MCB_CONST`.
    std::uint32_t flags;
    /// The type of its result.
    Type result;
    /// Pass this to `Loader::invoke` to call the method.
    mcb_function function;
};

/// A property that the engine can read, and perhaps write.
struct Property : Named {
    /// The type of its value.
    Type type;
    /// Pass this to `Loader::invoke` to read the property.
    mcb_function getter;
    /// Pass this to `Loader::invoke` to write the property. Its `call` is null if the property is
    /// read-only.
    mcb_function setter;
};

/// One named value of an enum.
struct Constant : Named {
    /// The number that the name stands for.
    std::int64_t value;
};

/// An enum that belongs to a class.
struct Enum : Named {
    /// Its named values.
    std::vector<Constant> constants;
};

/// A class of the game. Its lists have only its own members, and `find` looks in its parents too.
struct Class : Named {
    /// The game's class that it derives from, or null.
    const Class* parent;
    /// The number of its ancestors among the game's classes.
    std::size_t depth;
    /// The properties that it declares.
    std::vector<Property> properties;
    /// The methods that it declares.
    std::vector<Method> methods;
    /// The signals that it declares.
    std::vector<Signal> signals;
    /// The enums that it declares.
    std::vector<Enum> enums;

    /// The loader passes this to each of the functions below.
    const void* data;
    /// Makes an object. It is null for an abstract class. A host calls `Loader::create` instead.
    decltype(mcb_class::create) create;
    /// Destroys an object that `create` has made.
    decltype(mcb_class::destroy) destroy;
    /// Converts an object's address to the parent class. If this function is null, the address is
    /// the same.
    decltype(mcb_class::upcast) upcast;
    /// Saves an object's state for a reload. It may be null.
    mcb_call save;
    /// Restores the state that the earlier version has saved. It may be null.
    mcb_call load;
};

/// A member, and the class that declares it.
template <class Member>
struct Found {
    /// Returns true if the member was found.
    explicit operator bool() const { return member != nullptr; }

    /// The class that declares the member.
    const Class* owner = nullptr;
    /// The member, or null if there is none of that name.
    const Member* member = nullptr;
};

/// Finds a member in a class or its ancestors, as in `find(&type, &Class::methods, "Heal")`.
template <class Member>
Found<Member> find(const Class* type, std::vector<Member> Class::* members, std::string_view name) {
    for (; type; type = type->parent) {
        for (const Member& member : type->*members) {
            if (member.name == name)
                return {type, &member};
        }
    }
    return {};
}

} // namespace mirrorc::loader

#include <mirrorc/detail/restore_macros.h>
