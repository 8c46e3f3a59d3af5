// The templates from which generated sources build their bindings.
#pragma once

#include <mirrorc/detail/hide_macros.h>

#include <mirrorc/callback.h>
#include <mirrorc/luau.h>
#include <mirrorc/luau/ranges.h>
#include <mirrorc/luau/shortcuts.h>
#include <mirrorc/script/instance.h>
#include <mirrorc/tables.h>

#include <cstddef>
#include <cstdint>
#include <new>
#include <string>
#include <type_traits>
#include <utility>

MIRRORC_QUIET_BEGIN

namespace mirrorc::luau {

namespace binder {
/// Throws a `ScriptError`, or aborts if exceptions are off.
[[noreturn]] void throw_script_error(const std::string& message);
} // namespace binder

/// The types inside a container or a pointer.
namespace part {
template <class C>
using Element = detail::ElementOf<std::remove_cv_t<C>>;
template <class C>
using Key = detail::KeyOf<std::remove_cv_t<C>>;
template <class C>
using Mapped = detail::ValueOf<std::remove_cv_t<C>>;
template <class C>
using Contents = detail::ContentsOf<std::remove_cv_t<C>>;
template <class C>
using First = detail::FirstOf<std::remove_cv_t<C>>;
template <class C>
using Second = detail::SecondOf<std::remove_cv_t<C>>;
template <std::size_t Index, class C>
using Nth = detail::PartOf<std::remove_cv_t<C>, Index>;
template <class C>
using Item = typename std::remove_cv_t<C>::value_type;
template <class P>
using Target = typename detail::TargetOf<std::remove_cv_t<P>>::Type;
} // namespace part

/// Connects a C++ object to the script's table that overrides its functions. It may outlive its VM.
class Link {
public:
    Link() = default;
    Link(const Link&) = delete;
    Link& operator=(const Link&) = delete;
    ~Link();

    void attach(binder::Anchor& anchor) { anchor_ = &anchor; }
    /// An object of a script's class gets its anchor when it is first called.
    void attach(script::Instance& instance) { instance_ = &instance; }
    /// Disconnects the script, so that the object behaves as its C++ class.
    void detach();

    /// Returns whether the table has this function. If so, `call` must follow at once.
    bool has(const char* name) const;

    /// Calls the function of this name in the table.
    template <class R, class... A>
    R call(const char* name, const Signature& signature, A&... arguments) const {
        const void* const addresses[] = {detail::address_of(arguments)..., nullptr};
        if constexpr (std::is_void_v<R>) {
            run(name, signature, addresses, nullptr);
        } else {
            Room<std::remove_cv_t<R>> room;
            room.is_made = run(name, signature, addresses, detail::address_of(room.result));
            if (MIRRORC_LIKELY(room.is_made))
                return std::move(room.result);
            if constexpr (std::is_default_constructible_v<R>)
                return R();
            else
                binder::throw_script_error("no script can run, and the result has no default");
        }
    }

private:
    template <class R>
    struct Room {
        Room() {}
        ~Room() {
            if (is_made)
                result.~R();
        }

        union {
            R result;
        };
        bool is_made = false;
    };

    /// Constructs the result, or returns false if no script can run.
    bool run(const char* name, const Signature& signature, const void* const* arguments,
             void* result) const;

    /// Whether there is an anchor to call.
    bool is_ready() const;

    binder::Anchor* anchor_ = nullptr;
    script::Instance* instance_ = nullptr;
};

template <class F, class Forwarder>
struct ScriptFunction {
    template <class G>
    using Target = decltype(std::declval<const G&>().template target<Forwarder>());

    static void assign(void* function, script::Callee& callee) {
        *static_cast<F*>(function) = F(Forwarder(callee));
    }

    static const script::Callee* callee_of([[maybe_unused]] const void* function) {
        if constexpr (detail::is_valid<Target, F>) {
            if (const auto* held = static_cast<const F*>(function)->template target<Forwarder>())
                return &held->callee();
        }
        return nullptr;
    }
};

template <class F, class Returned, class... Passed>
constexpr Maker make_maker() {
    using Made = ScriptFunction<F, script::Forwarder<Returned, typename Passed::Spelled...>>;
    return {cpp_id<F>, &Made::assign, &Made::callee_of,
            !std::is_void_v<Returned> && !std::is_default_constructible_v<Returned>};
}

template <class F, class Returned, class... Passed>
constexpr Maker maker = make_maker<std::remove_cv_t<F>, Returned, Passed...>();

template <class Script, class Base>
constexpr Subclass subclass([[maybe_unused]] Span<const char*> names) {
    if constexpr (std::is_default_constructible_v<Script>) {
        return {[](binder::Anchor& anchor) -> void* {
                    auto* const made = new Script();
                    made->mirrorc_link.attach(anchor);
                    return static_cast<Base*>(made);
                },
                [](void* object) { delete static_cast<Script*>(static_cast<Base*>(object)); },
                names, script::native_base<Script, Base>()};
    }
    return {};
}

} // namespace mirrorc::luau

MIRRORC_QUIET_END

#include <mirrorc/detail/restore_macros.h>
