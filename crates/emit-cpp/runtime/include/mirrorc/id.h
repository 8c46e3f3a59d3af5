// Numbers that stand for names and for C++ types.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

namespace mirrorc {

namespace detail {

constexpr std::uint64_t fnv1a(const char* text, const char* end) {
    std::uint64_t hash = 0xcbf29ce484222325;
    for (; text != end; ++text)
        hash = (hash ^ static_cast<unsigned char>(*text)) * 0x100000001b3;
    return hash;
}

#if defined(__GNUC__) || defined(__clang__)
#define MIRRORC_SIGNATURE __PRETTY_FUNCTION__
#else
#define MIRRORC_SIGNATURE __FUNCSIG__
#endif

template <class T>
constexpr const char* signature_with() {
    return MIRRORC_SIGNATURE;
}

template <template <class...> class T>
constexpr const char* signature_with_template() {
    return MIRRORC_SIGNATURE;
}

#undef MIRRORC_SIGNATURE

/// Hashes from the `=` of `T = ` on, where GCC and Clang agree. MSVC's signature has none.
constexpr std::uint64_t hash_signature(const char* text) {
    const char* const end = text + __builtin_strlen(text);
    const char* name = text;
    while (name != end && *name != '=')
        ++name;
    return fnv1a(name == end ? text : name, end);
}

template <class... Parts>
constexpr std::uint64_t combine(std::uint64_t hash, Parts... parts) {
    ((hash = ((hash << 23 | hash >> 41) ^ parts) * 0x9e3779b97f4a7c15 + 1), ...);
    return hash;
}

template <class T>
struct CppId {
    static constexpr std::uint64_t value = hash_signature(signature_with<T>());
};

// GCC prints default template arguments or not, depending on how a translation unit first spelled
// the type. So compound types are hashed part by part.
template <template <class...> class C, class... A>
struct CppId<C<A...>> {
    static constexpr std::uint64_t value =
        combine(hash_signature(signature_with_template<C>()), CppId<A>::value...);
};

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

/// The id of the type with this reflected name: its 64-bit FNV-1a. It is safe to save.
constexpr std::uint64_t stable_id(std::string_view name) {
    return detail::fnv1a(name.data(), name.data() + name.size());
}

/// Tells C++ types apart without RTTI, across libraries too. It is not safe to save.
template <class T>
inline constexpr std::uint64_t cpp_id = detail::CppId<std::remove_cv_t<T>>::value;

} // namespace mirrorc
