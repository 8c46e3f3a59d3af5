// Calls from C++ into a script: overrides and callbacks.
#pragma once

#include <mirrorc/detail/hide_macros.h>

#include <mirrorc/form/callable.h>
#include <mirrorc/guard.h>
#include <mirrorc/managed.h>

MIRRORC_QUIET_BEGIN

namespace mirrorc::capi {

template <class R>
inline constexpr bool can_return = std::is_void_v<R> || std::is_default_constructible_v<R>;

inline bool is_loaded(const mirrorc_script& script) {
    return script.invoke && (!script.loaded || *script.loaded != 0);
}

MIRRORC_API mirrorc_status invoke_slow_path(const mirrorc_script& script, std::uint32_t slot,
                                            void* const* arguments, void* result);

/// Calls a script, unless it has been unloaded. It does not read `script` after the call.
MIRRORC_INLINE mirrorc_status invoke(const mirrorc_script& script, std::uint32_t slot,
                                     void* const* arguments, void* result) {
    if (MIRRORC_LIKELY(is_loaded(script) && is_quiet()))
        return script.invoke(script.context, slot, arguments, result);
    return invoke_slow_path(script, slot, arguments, result);
}

/// Owns the script that overrides one object's functions, and releases it when the object is
/// destroyed.
class MIRRORC_API Link {
public:
    Link() = default;
    Link(const Link&) = delete;
    Link& operator=(const Link&) = delete;
    ~Link();

    void attach(const mirrorc_script& script) { script_ = script; }
    bool is_loaded() const { return capi::is_loaded(script_); }

    /// Calls an override. It returns a default result if the script has been unloaded, or if it
    /// fails and nothing may be thrown.
    template <class R, bool MayThrow, class... A>
    R call(std::uint32_t slot, A&... arguments) const {
        static_assert(can_return<R>, "a script can only return what has a default constructor: "
                                     "mark this virtual function ScriptHidden");
        void* const addresses[] = {
            const_cast<std::remove_cv_t<A>*>(detail::address_of(arguments))..., nullptr};
        const auto run = [&](void* result) {
            if (const mirrorc_status error = capi::invoke(script_, slot, addresses, result))
                raise<MayThrow>(error);
        };
        if constexpr (std::is_void_v<R>) {
            run(nullptr);
        } else {
            R result = R();
            run(detail::address_of(result));
            return result;
        }
    }

private:
    mirrorc_script script_ = {};
};

/// A script that a `std::function` or an event stores.
struct ScriptCallee : mirrorc::script::Callee, mirrorc_bound_script {
    /// Compares two contexts. If it is null, the contexts and the functions must be equal.
    bool (*is_same_context)(void* left, void* right) = nullptr;

    // These two are compiled into each module, since it may differ from the runtime in whether it
    // has exceptions.
    MIRRORC_HIDDEN static void run(Callee& callee, void* const* arguments, void* result) {
        const mirrorc_script& own = static_cast<ScriptCallee&>(callee).script;
        if (const mirrorc_status error = capi::invoke(own, 0, arguments, result))
            raise<true>(error);
    }

    /// Keeps the script alive during the call, in case it replaces the function that stores it.
    MIRRORC_HIDDEN static void hold_and_run(Callee& callee, void* const* arguments, void* result) {
        const mirrorc::script::Forwarder<void> holder(callee);
        run(callee, arguments, result);
    }
};

struct BindableShape : detail::CallableShape {
    void (*bind)(void* function, ScriptCallee& callee) = nullptr;
    const script::Callee* (*bound)(void* function) = nullptr;
    /// The function through which an event calls a script.
    decltype(script::Callee::invoke) run = &ScriptCallee::run;
};

template <class Returned>
struct ResultOf {
    using Type = typename Returned::Cpp;
};

template <>
struct ResultOf<form::Nothing> {
    using Type = void;
};

} // namespace mirrorc::capi

namespace mirrorc::form {

/// A `Callable` that a script can be stored in.
template <class Returned, class... Passed>
struct MIRRORC_HIDDEN ScriptCallable : Callable<Returned, Passed...> {
    template <class F>
    static constexpr capi::BindableShape describe() {
        capi::BindableShape shape{Callable<Returned, Passed...>::template describe<F>()};
        if constexpr (capi::can_return<R> && std::is_constructible_v<F, Forwarder>)
            shape.bind = &bind<F>;
        if constexpr (capi::can_return<R> && detail::is_valid<TargetIn, F>)
            shape.bound = &bound<F>;
        return shape;
    }

private:
    using R = typename capi::ResultOf<Returned>::Type;
    using Forwarder = script::Forwarder<R, typename Passed::Spelled...>;

    /// A standard library may lack `target` when RTTI is off.
    template <class F>
    using TargetIn = decltype(std::declval<F&>().template target<Forwarder>());

    template <class F>
    static const script::Callee* bound(void* function) {
        const Forwarder* forwarder = detail::as<F>(function).template target<Forwarder>();
        return forwarder ? &forwarder->callee() : nullptr;
    }

    template <class F>
    static void bind(void* function, capi::ScriptCallee& callee) {
        using capi::ScriptCallee;
        callee.invoke = callee.is_same_context ? &ScriptCallee::run : &ScriptCallee::hold_and_run;
        detail::as<F>(function) = F(Forwarder(callee));
    }
};

} // namespace mirrorc::form

MIRRORC_QUIET_END

#include <mirrorc/detail/restore_macros.h>
