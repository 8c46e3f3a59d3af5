// The checks through which the compiler confirms what mirrorc parsed. Each is a `static_assert`.
//
// Each is used inside a class that names the reflected type `MirrorcType`. The first argument is a
// string literal that names the type or the member for the error message.
#pragma once

#include <mirrorc/detail/hide_macros.h>

#include <mirrorc/confirm/assertion.h>
#include <mirrorc/confirm/enumerators.h>
#include <mirrorc/confirm/functions.h>
#include <mirrorc/confirm/members.h>
#include <mirrorc/confirm/types.h>

#include <cstddef>

// The last arguments are a pattern from confirm/types.h.
#define MIRRORC_CONFIRM_TYPE(owner, member, ...)                                                   \
    MIRRORC_CONFIRM(                                                                               \
        "the type of " owner "::" #member,                                                         \
        mirrorc::detail::matches_with_const<decltype(MirrorcType::member), __VA_ARGS__>)

#define MIRRORC_CONFIRM_GETTER(owner, getter, ...)                                                 \
    MIRRORC_CONFIRM("the result of " owner "::" #getter,                                           \
                    std::is_same_v<std::remove_cv_t<std::remove_reference_t<                       \
                                       decltype(std::declval<MirrorcType&>().getter())>>,          \
                                   __VA_ARGS__>)

#define MIRRORC_CONFIRM_VARIABLE(variable, ...)                                                    \
    MIRRORC_CONFIRM(                                                                               \
        "the type of " #variable,                                                                  \
        std::is_same_v<std::remove_cv_t<decltype(variable)>, std::remove_cv_t<__VA_ARGS__>>)

// References are bound to an ordinary field, so packing must not have misaligned it.
#define MIRRORC_CONFIRM_FIELD(owner, member, ...)                                                  \
    MIRRORC_CONFIRM_TYPE(owner, member, __VA_ARGS__);                                              \
    MIRRORC_CONFIRM("the alignment of " owner "::" #member,                                        \
                    (offsetof(MirrorcType, member) | alignof(MirrorcType)) %                       \
                            alignof(decltype(MirrorcType::member)) ==                              \
                        0)

// The bytes of the member are read as the type in the last arguments.
#define MIRRORC_CONFIRM_REFLECT_AS(owner, member, ...)                                             \
    MIRRORC_CONFIRM("the size, alignment or constness of " owner "::" #member,                     \
                    sizeof(__VA_ARGS__) <= sizeof(MirrorcType::member) &&                          \
                        alignof(__VA_ARGS__) <= alignof(decltype(MirrorcType::member)) &&          \
                        std::is_const_v<__VA_ARGS__> ==                                            \
                            std::is_const_v<decltype(MirrorcType::member)>)

#define MIRRORC_CONFIRM_WIDTH(owner, member, width)                                                \
    static constexpr auto store_##member = [](auto&& object, auto value) {                         \
        object.member = value;                                                                     \
        return object.member;                                                                      \
    };                                                                                             \
    MIRRORC_CONFIRM("the width of " owner "::" #member,                                            \
                    mirrorc::detail::has_width<MirrorcType, decltype(MirrorcType::member),         \
                                               store_##member, width>())

#define MIRRORC_CONFIRM_OFFSET(owner, member, offset)                                              \
    MIRRORC_CONFIRM("the offset of " owner "::" #member, offsetof(MirrorcType, member) == offset)

#define MIRRORC_CONFIRM_SIZE(name, size)                                                           \
    MIRRORC_CONFIRM("the size of " name, sizeof(MirrorcType) == size)

#define MIRRORC_CONFIRM_ALIGNMENT(name, alignment)                                                 \
    MIRRORC_CONFIRM("the alignment of " name, alignof(MirrorcType) == alignment)

#define MIRRORC_CONFIRM_POLYMORPHIC(name, holds)                                                   \
    MIRRORC_CONFIRM("whether " name " is polymorphic", __is_polymorphic(MirrorcType) == holds)

#define MIRRORC_CONFIRM_ABSTRACT(name, holds)                                                      \
    MIRRORC_CONFIRM("whether " name " is abstract", __is_abstract(MirrorcType) == holds)

#define MIRRORC_CONFIRM_BASE(name, is_virtual, ...)                                                \
    MIRRORC_CONFIRM("the base " #__VA_ARGS__ " of " name,                                          \
                    mirrorc::detail::has_base<MirrorcType, __VA_ARGS__, is_virtual>)

#define MIRRORC_CONFIRM_UNDERLYING(name, integer)                                                  \
    MIRRORC_CONFIRM("the underlying type of " name,                                                \
                    mirrorc::detail::matches<std::underlying_type_t<MirrorcType>, integer>)

#define MIRRORC_CONFIRM_ENUMERATOR(owner, enumerator, value)                                       \
    MIRRORC_CONFIRM_VALUE(owner "::" #enumerator, MirrorcType::enumerator, value)

// `address` is in parentheses, because of `operator,`. The last arguments are a function type.
#define MIRRORC_CONFIRM_METHOD(name, address, ...)                                                 \
    MIRRORC_CONFIRM(                                                                               \
        "the signature of " name,                                                                  \
        decltype(mirrorc::detail::HasSignature<MirrorcType, __VA_ARGS__>::unchanged_by_macros      \
                     address)::value)

// This checks a static or a free function in the same way.
#define MIRRORC_CONFIRM_FUNCTION(name, address, ...)                                               \
    MIRRORC_CONFIRM("the signature of " name,                                                      \
                    decltype(mirrorc::detail::HasSignature<void, __VA_ARGS__>::unchanged_by_macros \
                                 address)::value)

#define MIRRORC_CONFIRM_CONSTRUCTOR(name, ...)                                                     \
    MIRRORC_CONFIRM("the parameters of a constructor of " name,                                    \
                    mirrorc::detail::has_constructor<MirrorcType, __VA_ARGS__>)

#include <mirrorc/detail/restore_macros.h>
