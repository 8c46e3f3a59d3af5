// What generated sources build their bindings from.
#pragma once

#include <mirrorc/detail/hide_macros.h>

#include <mirrorc/luau.h>
#include <mirrorc/luau/shortcuts.h>
#include <mirrorc/tables.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>

MIRRORC_QUIET_BEGIN

namespace mirrorc::luau {

namespace binder {
struct Anchor;
/// Aborts where exceptions are off.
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
template <class P>
using Target = typename detail::TargetOf<std::remove_cv_t<P>>::Type;
} // namespace part

/// Keeps a script's function or table alive for C++. It may outlive its VM.
class Link {
public:
    Link() = default;
    explicit Link(std::shared_ptr<const binder::Anchor> anchor) : anchor_(std::move(anchor)) {}

    /// Whether the table has this function.
    bool has(const char* name) const;

    /// Calls the function of this name in the table, or with no name the function itself.
    template <class R, class... A>
    R call(const char* name, const Signature& signature, A&... arguments) const {
        const void* const addresses[] = {detail::address_of(arguments)..., nullptr};
        if constexpr (std::is_void_v<R>) {
            run(name, signature, addresses, nullptr);
        } else {
            Value result;
            run(name, signature, addresses, &result);
            return std::move(*static_cast<std::remove_cv_t<R>*>(result.ref().data()));
        }
    }

    /// Of the function that it stands in for, if it is one.
    const Signature& signature() const;

private:
    void run(const char* name, const Signature& signature, const void* const* arguments,
             Value* result) const;

    std::shared_ptr<const binder::Anchor> anchor_;
};

template <class F, class Returned, class... Passed>
void assign_script(void* function, const Link& link) {
    *static_cast<F*>(function) = F([link](typename Passed::Spelled... arguments) -> Returned {
        // The script may replace the very function that is running.
        const Link kept = link; // NOLINT(performance-unnecessary-copy-initialization)
        return kept.call<Returned>(nullptr, kept.signature(), arguments...);
    });
}

template <class F, class Returned, class... Passed>
constexpr Maker maker = {cpp_id<F>, &assign_script<std::remove_cv_t<F>, Returned, Passed...>};

template <class Script, class Base>
constexpr Subclass subclass([[maybe_unused]] Span<const char*> names) {
    if constexpr (std::is_default_constructible_v<Script>) {
        return {[](const Link& link) -> void* {
                    Script* script = new Script();
                    script->mirrorc_link = link;
                    return static_cast<Base*>(script);
                },
                [](void* object) { delete static_cast<Script*>(static_cast<Base*>(object)); },
                names};
    }
    return {};
}

} // namespace mirrorc::luau

MIRRORC_QUIET_END

#include <mirrorc/detail/restore_macros.h>
