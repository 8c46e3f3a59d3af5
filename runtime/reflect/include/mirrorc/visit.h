// Visitors that run at compile time.
//
// Include `<Module>.types.h` to visit the types of a module and their fields. It includes every
// reflected header of the module. To visit only the fields of the types in `Foo.h`, include
// `Foo.fields.h`. Neither covers private nested types.
#pragma once

#include <mirrorc/type.h>

namespace mirrorc {

/// Carries a type to a generic lambda, which reads it as `typename decltype(tag)::Type`.
template <class T>
struct Tag {
    /// The type that is being visited.
    using Type = T;
};

/// Makes a filter for the types that have a specifier, as in `for_each_type<mirrorc_module_Game,
/// with("Component")>(visit)`.
constexpr std::uint64_t with(std::string_view specifier) {
    return stable_id(specifier);
}

/// The default filter of `for_each_type`, which accepts all types.
inline constexpr std::uint64_t every_type = 0;

/// Calls `visit(Tag<T>{})` for the public types of a `mirrorc_module_<Module>`.
template <class Module, std::uint64_t Filter = every_type, class Visitor>
constexpr void for_each_type(Visitor&& visit) {
    Module::template visit_types<Filter>(visit);
}

/// Describes the property that `for_each_field` is visiting.
template <std::uint32_t Flags>
struct Field {
    /// The property's reflected name.
    std::string_view name;

    /// Returns true if the property has this flag. You can use it at compile time, as in `if
    /// constexpr (decltype(field)::is(Property::NoSerialize))`.
    static constexpr bool is(Property::Flag flag) { return (Flags & flag) != 0; }
};

/// Calls `visit(Field, member)` for every property, those of bases first. For an `Indirect`
/// property it passes a copy, and then writes that back unless `object` is `const`.
template <class T, class Visitor>
constexpr void for_each_field(T& object, Visitor&& visit) {
    // If this is incomplete, include the `.fields.h` of the header that reflects `T`.
    MirrorcAccess<std::remove_const_t<T>>::visit_fields(object, visit);
}

namespace detail {

/// This is `T`, with `const` added if `Object` is `const`.
template <class T, class Object>
using Like = std::conditional_t<std::is_const_v<Object>, const T, T>;

template <class Base, class Object>
constexpr Like<Base, Object>& base_of(Object& object) {
    return object;
}

template <class Object, class Visitor>
constexpr void visit_own_fields(Object& object, Visitor& visit) {
    MirrorcAccess<std::remove_const_t<Object>>::visit_own_fields(object, visit);
}

template <class T, class Object>
Like<T, Object>& member_at(Object& object, std::size_t offset) {
    return as<Like<T, Object>>(reinterpret_cast<const char*>(detail::address_of(object)) + offset);
}

/// Visits a member through its accessors if it has them, and otherwise through its bytes.
template <class T, class Object, class Visitor, class Field>
void visit_indirect(Object& object, Visitor& visit, Field field, std::size_t offset,
                    void (*read)(void*, Reader), [[maybe_unused]] void (*write)(void*, void*)) {
    using Member = std::remove_cv_t<T>;
    constexpr bool as_bytes = Field::is(Property::Unaligned) && __is_trivially_copyable(Member);
    void* const self = const_cast<std::remove_const_t<Object>*>(detail::address_of(object));
    void* const member = static_cast<char*>(self) + offset;

    const auto show = [&](const void* value) {
        if constexpr (std::is_const_v<Object> || Field::is(Property::Const) ||
                      !seems_copyable<Member>()) {
            visit(field, as<const Member>(value));
        } else {
            Whole<Member> copy(as<const Whole<Member>>(value));
            void* const address = detail::address_of(copy);
            visit(field, as<Member>(address));
            if (write)
                write(self, address);
            else if constexpr (as_bytes)
                std::memcpy(member, address, sizeof copy);
            else
                as<Whole<Member>>(member) = std::move(copy);
        }
    };
    if (read) {
        read(self, show);
    } else if constexpr (as_bytes) {
        alignas(Member) unsigned char aligned[sizeof(Member)];
        show(std::memcpy(aligned, member, sizeof aligned));
    } else {
        show(member);
    }
}

} // namespace detail
} // namespace mirrorc
