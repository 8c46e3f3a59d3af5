// Hashes that identify reflected names and C++ types.
#pragma once

#include <mirrorc/detail/hide_macros.h>

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

namespace mirrorc {

namespace detail {

#if defined(__GNUC__) || defined(__clang__)
#define MIRRORC_SIGNATURE __PRETTY_FUNCTION__
#else
#define MIRRORC_SIGNATURE __FUNCSIG__
#endif

// GCC omits a type's namespace if the function is in the same one, so this namespace has no types.
inline namespace spelling {
template <class T>
constexpr const char* signature_with() {
    return MIRRORC_SIGNATURE;
}
} // namespace spelling

#undef MIRRORC_SIGNATURE

/// Returns the type's name within such a signature. GCC and Clang agree on it. Under MSVC the
/// result includes some of the surrounding text.
constexpr std::string_view name_in(const char* signature) {
    const char* name = signature;
    while (*name != '=' && *name != '<')
        ++name;
    const std::string_view rest(name + 1, __builtin_strlen(name + 1));
    return rest.substr(0, *name == '=' ? rest.size() - 1 : rest.rfind('>'));
}

constexpr std::uint64_t fnv1a(std::string_view text) {
    std::uint64_t hash = 0xcbf29ce484222325;
    for (const char byte : text)
        hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
    return hash;
}

/// Hashes the name of a template instance, without its template arguments.
constexpr std::uint64_t hash_template(std::string_view name) {
    // Clang prints some instances by an alias, such as the `std::string` of libc++.
    if (name.back() != '>')
        return fnv1a(name);
    std::size_t length = name.size() - 1;
    for (int depth = 1; depth != 0 && length != 0;) {
        --length;
        depth += name[length] == '>' ? 1 : name[length] == '<' ? -1 : 0;
    }
    return fnv1a(name.substr(0, length));
}

template <class... Parts>
constexpr std::uint64_t combine(std::uint64_t hash, Parts... parts) {
    ((hash = ((hash << 23 | hash >> 41) ^ parts) * 0x9e3779b97f4a7c15 + 1), ...);
    return hash;
}

template <class T>
struct CppId {
    static constexpr std::uint64_t value = fnv1a(name_in(signature_with<T>()));
};

template <auto... Values>
struct Constants;

template <auto Value>
constexpr std::uint64_t constant_id() {
    using T = decltype(Value);
    if constexpr (std::is_integral_v<T> || std::is_enum_v<T>)
        return static_cast<std::uint64_t>(Value);
    else
        return fnv1a(name_in(signature_with<Constants<Value>>()));
}

template <auto... Values>
struct CppId<Constants<Values...>> {
    static constexpr std::uint64_t value = combine('#', constant_id<Values>()...);
};

template <class Instance, class... Arguments>
struct InstanceId {
    static constexpr std::uint64_t value =
        combine(hash_template(name_in(signature_with<Instance>())), CppId<Arguments>::value...);
};

// GCC prints default template arguments or not, depending on how a translation unit first spelled
// the type. So compound types are hashed part by part. C++ has no one pattern for parameters that
// mix types and values, and these are the mixes that containers and vector maths use.

template <template <class...> class C, class... A>
struct CppId<C<A...>> : InstanceId<C<A...>, A...> {};

template <template <class, auto, auto...> class C, class A, auto N, auto... M>
struct CppId<C<A, N, M...>> : InstanceId<C<A, N, M...>, A, Constants<N, M...>> {};

template <template <class, auto, class, class...> class C, class A, auto N, class B, class... D>
struct CppId<C<A, N, B, D...>> : InstanceId<C<A, N, B, D...>, A, Constants<N>, B, D...> {};

template <template <class, auto, auto, class> class C, class A, auto N, auto M, class B>
struct CppId<C<A, N, M, B>> : InstanceId<C<A, N, M, B>, A, Constants<N, M>, B> {};

template <template <auto, class, auto...> class C, auto N, class A, auto... M>
struct CppId<C<N, A, M...>> : InstanceId<C<N, A, M...>, A, Constants<N, M...>> {};

template <template <auto, auto, class, auto...> class C, auto N, auto M, class A, auto... K>
struct CppId<C<N, M, A, K...>> : InstanceId<C<N, M, A, K...>, A, Constants<N, M, K...>> {};

template <class T>
struct CppId<T*> {
    static constexpr std::uint64_t value = combine('*', CppId<T>::value);
};

template <class T>
struct CppId<T&> {
    static constexpr std::uint64_t value = combine('&', CppId<T>::value);
};

template <class T>
struct CppId<const T> {
    static constexpr std::uint64_t value = combine('c', CppId<T>::value);
};

template <class T, std::size_t N>
struct CppId<T[N]> {
    static constexpr std::uint64_t value = combine('[', CppId<T>::value, N);
};

template <class T, std::size_t N>
struct CppId<const T[N]> {
    static constexpr std::uint64_t value = combine('c', CppId<T[N]>::value);
};

template <class R, class... A>
struct CppId<R(A...)> {
    static constexpr std::uint64_t value = combine('(', CppId<R>::value, CppId<A>::value...);
};

} // namespace detail

/// Returns the id of the type with this reflected name, which is the name's 64-bit FNV-1a hash. It
/// is safe to save.
constexpr std::uint64_t stable_id(std::string_view name) {
    return detail::fnv1a(name);
}

/// Tells C++ types apart without RTTI, across libraries too. It is not safe to save.
template <class T>
inline constexpr std::uint64_t cpp_id = detail::CppId<std::remove_cv_t<T>>::value;

} // namespace mirrorc

#include <mirrorc/detail/restore_macros.h>
