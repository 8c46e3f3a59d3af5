// The loader's copy of a game's table. Only its function pointers and `data` lead into the library.
#pragma once

#include <mirrorc/detail/hide_macros.h>

#include <mirrorc/bridge/any.h>

#include <map>

namespace mirrorc::loader {

using bridge::Any;
using bridge::Outcome;

struct Named {
    bool has(std::string_view key) const { return metadata.count(key) != 0; }
    std::string get(std::string_view key, std::string_view otherwise = {}) const;
    /// Those in `FormerName`.
    std::vector<std::string> former_names() const;

    std::string name;
    std::map<std::string, std::string, std::less<>> metadata;
};

struct Type {
    std::uint32_t kind = MCB_NIL;
    std::uint32_t flags = 0;
    std::string name = {};
    /// One for a list whose elements are of one type; otherwise none.
    std::vector<Type> element = {};
};

struct Parameter {
    std::string name;
    Type type;
    std::string default_text = {};
    Any default_value = {};
};

struct Signal : Named {
    std::vector<Parameter> parameters;
};

struct Method : Named {
    std::vector<Parameter> parameters;
    std::uint32_t required;
    std::uint32_t flags;
    Type result;
    mcb_function function;
};

struct Property : Named {
    Type type;
    mcb_function getter;
    mcb_function setter;
};

struct Constant : Named {
    std::int64_t value;
};

struct Enum : Named {
    std::vector<Constant> constants;
};

struct Class : Named {
    const Class* parent;
    /// How many classes it has above it.
    std::size_t depth;
    std::vector<Property> properties;
    std::vector<Method> methods;
    std::vector<Signal> signals;
    std::vector<Enum> enums;

    const void* data;
    decltype(mcb_class::create) create;
    decltype(mcb_class::destroy) destroy;
    decltype(mcb_class::upcast) upcast;
    mcb_call save;
    mcb_call load;
};

/// A member, and the class that has it.
template <class Member>
struct Found {
    explicit operator bool() const { return member != nullptr; }

    const Class* owner = nullptr;
    const Member* member = nullptr;
};

/// Looks in a class and then above it, as in `find(&type, &Class::methods, "Heal")`.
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
