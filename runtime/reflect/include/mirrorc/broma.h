// Connects the generated classes of a Broma module to reflection and to hooks.
#pragma once

#include <mirrorc/detail/hide_macros.h>

#include <mirrorc/broma/call.h>
#include <mirrorc/hook.h>
#include <mirrorc/registry.h>

#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <string>
#include <type_traits>

namespace mirrorc::broma {

template <class... Words>
[[noreturn]] void fail(Words... words) {
    const std::string message = (std::string() + ... + words);
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
    throw std::runtime_error(message);
#else
    std::fprintf(stderr, "mirrorc: %s\n", message.c_str());
    std::abort();
#endif
}

/// Assigns by destroying and copying, because Broma has a class's copy constructor but not its
/// assignment.
template <class T>
T& assign(T& target, const T& source) {
    if (detail::address_of(target) == detail::address_of(source))
        return target;
    target.~T();
    return *::new (&target) T(source);
}

inline detail::Real real(const Library& library, const void* object) {
    const Whole whole = library.whole(object);
    return {whole.described ? find_type(whole.described->name) : nullptr, whole.address};
}

template <class T>
constexpr Passed passed() {
    if constexpr (std::is_void_v<T>)
        return {Passed::Integer, 1};
    else if constexpr (std::is_reference_v<T>)
        return {Passed::Integer, sizeof(void*)};
    else if constexpr (std::is_class_v<T>)
        return {Passed::Class, sizeof(T)};
    else
        return {std::is_floating_point_v<T> ? Passed::Floating : Passed::Integer, sizeof(T)};
}

/// Describes the result, and then the parameters.
template <class... T>
inline constexpr Passed signature_of[] = {passed<T>()...};

/// The entry points of a hook.
struct Entry {
    /// This one has the calling convention with which the library calls the function.
    void* exact;
    /// This one is a free function, for `Detour::replacement`.
    void* as_free;
    bool is_member;
    Rows<const Passed> signature;
};

/// Returns the function's address, or null if the library is not loaded or does not export it.
inline void* find_site(const File& file, const Site& site) {
    if (site.symbols)
        return file.symbol ? file.find(site.symbols) : nullptr;
    return file.base != 0 ? file.at(site.address) : nullptr;
}

/// Asks the host to install a detour, or to remove it.
inline bool divert(const Class& owner, Site& site, const Entry& entry, bool on) {
    const Host& host = owner.library->host;
    void* const target = host.install || host.chain ? find_site(*owner.file, site) : nullptr;
    if (!target)
        return false;
    if (!on && host.remove) {
        host.remove(target);
        // A call that is now inside a hook must still be able to run the function.
        site.original = target;
        site.has_detour = false;
    }
    if (!on || site.has_detour)
        return true;
    if (!host.chain)
        return site.has_detour = host.install(target, entry.exact, &site.original) && site.original;

    Rows<const Passed> parameters = entry.signature;
    const Passed result = *parameters.first++;
    --parameters.count;
    site.original = target;
    return site.has_detour =
               host.chain({target, entry.as_free, owner.name, entry.is_member, result, parameters});
}

/// Passes a call to the hooks. All functions of one signature share it. `Convention` is `Member` or
/// `Static`.
template <template <class, class...> class Convention, class R, class... A>
R intercept(HookPoint& point, const Site& site, void* self, A&... arguments) {
    const auto original = [&site, self](A... passed) -> R {
        return Convention<R, A...>::call(Target{site.original, self}, passed...);
    };
    const void* const object = self ? shifted(self, -site.this_offset) : nullptr;
    return point.call<R, A...>(object, original, static_cast<A&&>(arguments)...);
}

template <class Owner, size_t Index, template <class, class...> class Convention, class R,
          class... A>
struct MIRRORC_HIDDEN Hook {
    static R run(void* self, A&... arguments) {
        const Site& site = Owner::mirrorc_class.sites.first[Index];
        return broma::intercept<Convention, R, A...>(point, site, self, arguments...);
    }

    static bool on_switch(bool on) {
        const Class& owner = Owner::mirrorc_class;
        using Way = Convention<R, A...>;
        void* const exact = Way::template entry<Hook>();
        Entry entry = {exact, exact, Way::has_object, signature_of<R, A...>};
        // A member function and a free one differ only if the result is returned in memory.
        if constexpr (std::is_class_v<R>)
            entry.as_free = reinterpret_cast<void*>(&Way::template enter<Hook>);
        return broma::divert(owner, owner.sites.first[Index], entry, on);
    }

    static inline HookPoint point{&on_switch};
};

} // namespace mirrorc::broma

#include <mirrorc/detail/restore_macros.h>
