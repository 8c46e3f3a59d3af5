// Joins the stand-ins of a Broma module to reflection and to hooks.
#pragma once

#include <mirrorc/detail/hide_macros.h>

#include <mirrorc/broma/call.h>
#include <mirrorc/hook.h>
#include <mirrorc/registry.h>

#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <string>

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

/// Broma gives a class's copy constructor, but not its assignment.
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

/// Asks the host for a detour, or gives it back.
inline bool divert(const Class& owner, Site& site, void* replacement, bool on) {
    const Host& host = owner.library->host;
    if (!host.install || owner.file->base == 0)
        return false;
    void* const target = owner.file->at(site.address);
    if (!on && host.remove) {
        host.remove(target);
        // A call that is inside a hook has yet to run the function.
        site.original = target;
    }
    if (!on || (site.original && site.original != target))
        return true;
    if (!host.install(target, replacement, &site.original))
        site.original = nullptr;
    return site.original != nullptr;
}

/// Shared by the functions of one signature. `Convention` is `Member` or `Static`.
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
        void* const replacement = Convention<R, A...>::template entry<Hook>();
        return broma::divert(owner, owner.sites.first[Index], replacement, on);
    }

    static inline HookPoint point{&on_switch};
};

} // namespace mirrorc::broma

#include <mirrorc/detail/restore_macros.h>
