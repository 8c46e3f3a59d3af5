// The tables in which generated sources describe the classes that a host sees.
#pragma once

#include <mirrorc/bridge.h>
#include <mirrorc/bridge/direct.h>
#include <mirrorc/bridge/shard.h>
#include <mirrorc/bridge/unmarked.h>
#include <mirrorc/confirm.h>

#include <cstddef>

MIRRORC_QUIET_BEGIN

namespace mirrorc::bridge::rows {

using Resolver = const Type* (*)();

/// Describes a value that starts with `count` adjacent numbers, and is passed as a vector or a
/// colour.
struct Packing {
    mcb_kind kind = MCB_NIL;
    std::uint8_t count = 0;
    /// The numbers are bytes, where 255 stands for 1.
    bool bytes = false;
};

/// A member of a class or of one of its bases.
struct Field {
    Resolver owner;
    std::uint32_t index;
    bool writable;
    /// This is set for a property that has the specifier `Color`.
    Packing packing = {};
    mcb_direct get = nullptr;
    mcb_direct set = nullptr;
};

/// A default argument that is a literal.
struct Literal {
    std::uint32_t parameter;
    std::int64_t integer;
    double real = 0;
    const char* text = nullptr;
};

struct Method {
    Resolver owner;
    std::uint32_t index;
    mcb_direct direct = nullptr;
    Span<Literal> defaults = {};
    /// The signature of the host's virtual function that it overrides, in the host's format.
    const char* overrides = nullptr;
};

/// Describes a hosted class, or a vector or colour type if it has a packing.
struct Binding {
    Resolver type;
    Packing packing = {};
    Resolver parent = nullptr;
    Span<Field> fields = {};
    Span<Method> methods = {};
    Span<Method> signals = {};
    Span<Resolver> enums = {};
    /// The properties that are events, which the host sees as signals.
    Span<Field> events = {};
    UnmarkedMembers unmarked = {};
};

template <class T>
constexpr Resolver type = &mirrorc::detail::linked_type<T>;

template <class T>
using Same = T;

/// Implements a `FUNCTION(Signal)`. `arguments` are the addresses of that function's arguments.
void emit(const void* object, const Function& signal, std::initializer_list<const void*> arguments);

} // namespace mirrorc::bridge::rows

MIRRORC_QUIET_END

/// Stops the build if the class has a function that the engine should call, but without a marker.
#define MIRRORC_REQUIRE_MARKER(name)                                                               \
    template <class T>                                                                             \
    static auto has##name(int)->decltype(void(&T::name), std::true_type());                        \
    template <class T>                                                                             \
    static std::false_type has##name(long);                                                        \
    static_assert(!decltype(has##name<MirrorcType>(0))::value,                                     \
                  "the engine calls " #name " only if it is marked FUNCTION()")
