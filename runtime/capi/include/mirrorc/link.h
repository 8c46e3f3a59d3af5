// Calls from C++ into a script: overrides and callbacks.
#pragma once

#include <mirrorc/detail/hide_macros.h>

#include <mirrorc/form/callable.h>
#include <mirrorc/guard.h>

#include <memory>

MIRRORC_QUIET_BEGIN

namespace mirrorc::capi {

template <class R>
inline constexpr bool can_return = std::is_void_v<R> || std::is_default_constructible_v<R>;

/// Holds a script until it is destroyed.
class MIRRORC_API Link {
public:
    Link() = default;
    Link(const Link&) = delete;
    Link& operator=(const Link&) = delete;
    ~Link();

    void attach(const mirrorc_script& script) { script_ = script; }
    const mirrorc_script& script() const { return script_; }
    bool is_loaded() const { return script_.invoke && (!script_.loaded || *script_.loaded != 0); }

    /// Gives a default result if the script has been unloaded, or fails and nothing may be thrown.
    template <class R, bool MayThrow, class... A>
    R call(std::uint32_t slot, A&... arguments) const {
        static_assert(can_return<R>, "a script can only return what has a default constructor: "
                                     "mark this virtual function ScriptHidden");
        void* const addresses[] = {const_cast<std::remove_cv_t<A>*>(std::addressof(arguments))...,
                                   nullptr};
        const auto run = [&](void* result) {
            if (const mirrorc_status error = invoke(slot, addresses, result))
                raise<MayThrow>(error);
        };
        if constexpr (std::is_void_v<R>) {
            run(nullptr);
        } else {
            R result = R();
            run(std::addressof(result));
            return result;
        }
    }

private:
    mirrorc_status invoke(std::uint32_t slot, void* const* arguments, void* result) const {
        if (MIRRORC_LIKELY(is_loaded() && deferring.load(std::memory_order_relaxed) == 0))
            return script_.invoke(script_.context, slot, arguments, result);
        return invoke_with_care(slot, arguments, result);
    }
    mirrorc_status invoke_with_care(std::uint32_t slot, void* const* arguments, void* result) const;

    mirrorc_script script_ = {};
};

struct BindableShape : detail::CallableShape {
    void (*bind)(void* function, const mirrorc_script& script) = nullptr;
    const Link* (*bound)(void* function) = nullptr;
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

    struct Forwarder {
        std::shared_ptr<capi::Link> link;

        R operator()(typename Passed::Spelled... arguments) const {
            // The script may replace the function that holds this very object.
            const auto held = link;
            return held->template call<R, true>(0, arguments...);
        }
    };

    /// A standard library may lack it without RTTI.
    template <class F>
    using TargetIn = decltype(std::declval<F&>().template target<Forwarder>());

    template <class F>
    static const capi::Link* bound(void* function) {
        const Forwarder* forwarder = detail::as<F>(function).template target<Forwarder>();
        return forwarder ? forwarder->link.get() : nullptr;
    }

    template <class F>
    static void bind(void* function, const mirrorc_script& script) {
        // Not make_shared, which has a unique symbol that would keep a library from unloading.
        const std::shared_ptr<capi::Link> link(new capi::Link);
        detail::as<F>(function) = F(Forwarder{link});
        link->attach(script);
    }
};

} // namespace mirrorc::form

MIRRORC_QUIET_END

#include <mirrorc/detail/restore_macros.h>
