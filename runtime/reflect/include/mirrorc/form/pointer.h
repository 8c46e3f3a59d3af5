// The forms of pointers and handles.
#pragma once

#include <mirrorc/form/container.h>

MIRRORC_QUIET_BEGIN

namespace mirrorc::detail {

/// The type that a handle points to, with its `const`. It is `void` if the handle cannot be
/// dereferenced.
template <class P, class = void>
struct TargetOf {
    using Type = void;
};

template <class P>
struct TargetOf<P, std::enable_if_t<std::is_pointer_v<Bare<Outcome<way::Target, P>>>>> {
    using Type = std::remove_pointer_t<Bare<Outcome<way::Target, P>>>;
};

template <class P>
using OwnerOf = decltype(detail::erase_target(std::declval<Outcome<way::Lock, P>>()));

template <class T>
using SizeOf = decltype(sizeof(T));

template <class T>
using Deletion = decltype(delete std::declval<T*>());

template <class P>
using UseCount = decltype(std::declval<const P&>().use_count() == 1);

template <class P>
using DeleterOf = typename P::deleter_type;

/// Returns false for a custom deleter, which may not match `new`.
template <class P>
constexpr bool deletes_its_target() {
    if constexpr (is_valid<DeleterOf, P>) {
        // The deleter is compared by name, which avoids including <memory> and accepts EASTL's too.
        return std::string_view(signature_with<DeleterOf<P>>()).find("::default_delete<") !=
               std::string_view::npos;
    }
    return true;
}

template <class P, class T>
struct PointerOperations {
    static const void* get(void* p) { return use<way::Target>(as<P>(p)); }

    static void reset(void* p) { use<way::Clear>(as<P>(p)); }

    static void release(void* p) { use<way::Release>(as<P>(p)); }

    static bool is_sole_owner(void* p) { return as<P>(p).use_count() == 1; }

    template <class Way>
    static void point(void* p, void* target) {
        use<Way>(as<P>(p), static_cast<T*>(target));
    }

    static void get_owner(void* p, void* owner) {
        as<OwnerOf<P>>(owner) = use<way::Lock>(as<P>(p));
    }

    static void share(void* p, void* owner, void* target) {
        as<P>(p) = Outcome<way::Lock, P>(as<OwnerOf<P>>(owner), static_cast<T*>(target));
    }
};

} // namespace mirrorc::detail

namespace mirrorc::form {

template <Ownership Owns, class TargetForm>
struct Handle {
    template <class P>
    static constexpr std::uint32_t traits() {
        using namespace detail;
        constexpr bool to_const = std::is_const_v<typename TargetOf<P>::Type>;
        return (std::is_pointer_v<P> ? plain_traits : traits_of<P, true>()) |
               when(to_const, Shape::ConstTarget);
    }

    template <class P>
    static constexpr detail::PointerShape describe() {
        using namespace detail;
        using T = typename TargetOf<P>::Type;
        using Operations = PointerOperations<P, T>;
        PointerShape shape{managed<P, traits<P>()>(Kind::Object), shape_in<Unknown, void>(), Owns};
        if constexpr (works<way::Clear, P>)
            shape.reset = &Operations::reset;
        if constexpr (!std::is_void_v<T>) {
            shape.target_shape = shape_in<TargetForm, T>();
            if (shape.target_shape->kind_ != Kind::Struct)
                shape.kind_ = Kind::Pointer;
            shape.get = &Operations::get;
            fill_binding<P, T>(shape);
        }
        return shape;
    }

private:
    template <class P, class T>
    static constexpr void fill_binding(detail::PointerShape& shape) {
        using namespace detail;
        using Operations = PointerOperations<P, T>;
        constexpr bool owner = Owns == Ownership::Unique || Owns == Ownership::Shared;
        if constexpr (Owns != Ownership::Unique && works<way::Bind, P, T*>)
            shape.bind = &Operations::template point<way::Bind>;
        else if constexpr (Owns == Ownership::Borrowed && works<way::Wrap, P, T*>)
            shape.bind = &Operations::template point<way::Wrap>;

        if constexpr (works<way::Adopt, P, T*>) {
            shape.adopt = &Operations::template point<way::Adopt>;
        } else if constexpr (owner && is_valid<SizeOf, T>) {
            if constexpr (is_valid<Deletion, T> && deletes_its_target<P>() &&
                          works<way::Wrap, P, T*>)
                shape.adopt = &Operations::template point<way::Wrap>;
        }

        if constexpr (Owns == Ownership::Shared && is_valid<UseCount, P>)
            shape.is_sole_owner = &Operations::is_sole_owner;
        if constexpr (Owns == Ownership::Unique) {
            if constexpr (deletes_its_target<P>() && works<way::Release, P>)
                shape.release = &Operations::release;
        } else if constexpr (is_valid<OwnerOf, P>) {
            shape.owner_shape = shape_in<Opaque, OwnerOf<P>>();
            shape.get_owner = &Operations::get_owner;
            shape.share = &Operations::share;
        }
    }
};

template <class TargetForm>
using Borrowed = Handle<Ownership::Borrowed, TargetForm>;
template <class TargetForm>
using Unique = Handle<Ownership::Unique, TargetForm>;
template <class TargetForm>
using Shared = Handle<Ownership::Shared, TargetForm>;
template <class TargetForm>
using Weak = Handle<Ownership::Weak, TargetForm>;

} // namespace mirrorc::form

MIRRORC_QUIET_END
