// A form is mirrorc's classification of a type, such as `Vector<Struct>`. A form and the C++ type
// together make a `Shape`. This file has the forms that contain no other form.
#pragma once

#include <mirrorc/adaptor.h>
#include <mirrorc/detail/shared_self.h>
#include <mirrorc/instance.h>
#include <mirrorc/shape.h>

#include <cstring>
#include <new>
#include <string>
#include <typeinfo>

MIRRORC_QUIET_BEGIN

namespace mirrorc::detail {

template <class Form, class T>
struct MIRRORC_HIDDEN Described {
    static constexpr auto shape = Form::template describe<T>();
};

template <class Form, class T>
constexpr const Shape* shape_in() {
    return &Described<Form, std::remove_cv_t<T>>::shape;
}

template <class T>
T& as(const void* address) {
    return *static_cast<T*>(const_cast<void*>(address));
}

/// A built-in array cannot be assigned or constructed from another, but a struct of one can.
template <class T>
struct Boxed {
    T elements;
};

template <class T>
using Whole = std::conditional_t<std::is_array_v<T>, Boxed<T>, T>;

template <class T>
using RealCall = decltype(std::declval<const T&>().MirrorcReal());

template <class T>
using NewExpression = decltype(new T());

// These replace the standard type traits, which instantiate a dozen classes each.
template <class T>
using Destruction = decltype(static_cast<T*>(nullptr)->~T());
template <class T>
using NothrowConstruction = std::enable_if_t<noexcept(T())>;
template <class T>
using NothrowMove = std::enable_if_t<noexcept(T(std::declval<T>()))>;
template <class T>
using NothrowMoveAssignment = std::enable_if_t<noexcept(std::declval<T&>() = std::declval<T>())>;

constexpr std::uint32_t when(bool condition, std::uint32_t traits) {
    return condition ? traits : 0;
}

inline constexpr std::uint32_t copy_traits = Shape::CopyConstructible | Shape::CopyAssignable;
inline constexpr std::uint32_t move_traits = Shape::MoveConstructible | Shape::MoveAssignable;
inline constexpr std::uint32_t plain_traits = Shape::DefaultConstructible | Shape::Destructible |
                                              copy_traits | move_traits | Shape::NothrowMovable |
                                              Shape::TriviallyCopyable | Shape::Plain;

/// C++ reports that a `vector<unique_ptr<T>>` is copyable, and a class that contains one too, and
/// then fails to compile the copy. So the form must say whether copying works, and likewise for a
/// move that might be a copy.
template <class T, bool Copyable, bool Movable = Copyable>
constexpr std::uint32_t traits_of() {
    constexpr bool nothrow = is_valid<NothrowMove, T>;
    constexpr bool copies = __is_constructible(T, const T&);
    constexpr bool moves = Movable || nothrow || (!copies && !__is_abstract(T));
    // A class that deletes only its copy constructor still has a copy assignment, and no move.
    constexpr bool assigns_by_move =
        Movable || nothrow || (moves && !__is_assignable(T&, const T&));
    return when(__is_constructible(T), Shape::DefaultConstructible) |
           when(__is_constructible(T) && is_valid<NewExpression, T>, Shape::Newable) |
           when(is_valid<Destruction, T> && !__is_abstract(T), Shape::Destructible) |
           when(Copyable && copies, Shape::CopyConstructible) |
           when(Copyable && __is_assignable(T&, const T&), Shape::CopyAssignable) |
           when(moves && __is_constructible(T, T&&), Shape::MoveConstructible) |
           when(assigns_by_move ? __is_assignable(T&, T&&) : is_valid<NothrowMoveAssignment, T>,
                Shape::MoveAssignable) |
           when(nothrow, Shape::NothrowMovable) |
           when(Copyable && copies && __is_trivially_copyable(T), Shape::TriviallyCopyable) |
           when(__has_virtual_destructor(T), Shape::VirtualDestructor);
}

/// Runs any of a type's special members. It is one function because each function costs a
/// relocation.
template <class T, std::uint32_t Traits>
MIRRORC_HIDDEN void* manage(Operation operation, [[maybe_unused]] void* target,
                            [[maybe_unused]] void* source) {
    [[maybe_unused]] T* const to = static_cast<T*>(target);
    [[maybe_unused]] T* const from = static_cast<T*>(source);
    // `CopyAssign` normally copy-constructs and then move-assigns, which avoids compiling a second
    // deep copy. Types with these traits are assigned directly; a string, for example, then keeps
    // its buffer.
    constexpr std::uint32_t direct =
        Shape::TriviallyCopyable | Shape::Terminated | Shape::AssignedByCopy;
    constexpr std::uint32_t by_move = Shape::CopyConstructible | Shape::MoveAssignable;
    switch (operation) {
    case Operation::Construct:
        if constexpr ((Traits & Shape::DefaultConstructible) != 0)
            ::new (target) T();
        break;
    case Operation::New:
        if constexpr ((Traits & Shape::Newable) != 0)
            return new T();
        break;
    case Operation::Destroy:
        if constexpr ((Traits & Shape::Destructible) != 0)
            to->~T();
        break;
    case Operation::Copy:
        if constexpr ((Traits & Shape::CopyConstructible) != 0)
            ::new (target) T(static_cast<const T&>(*from));
        break;
    case Operation::Move:
        if constexpr ((Traits & Shape::MoveConstructible) != 0)
            ::new (target) T(static_cast<T&&>(*from));
        break;
    case Operation::CopyAssign:
        if constexpr ((Traits & Shape::CopyAssignable) == 0)
            break;
        else if constexpr ((Traits & direct) == 0 && (Traits & by_move) == by_move)
            *to = T(static_cast<const T&>(*from));
        else
            *to = static_cast<const T&>(*from);
        break;
    case Operation::MoveAssign:
        if constexpr ((Traits & Shape::AssignedByCopy) != 0)
            *to = static_cast<const T&>(*from);
        else if constexpr ((Traits & Shape::MoveAssignable) != 0)
            *to = static_cast<T&&>(*from);
        break;
    case Operation::IntroduceOwner:
        if constexpr ((Traits & Shape::SharesItself) != 0)
            return introduce_owner(*from, *static_cast<ErasedOwner*>(target)) ? source : nullptr;
        break;
    case Operation::TypeInfo:
#if defined(__GXX_RTTI) || defined(_CPPRTTI)
        // A class without `GENERATED_BODY()` may come from a library that was built without RTTI.
        if constexpr (__is_polymorphic(T)) {
            if constexpr (is_valid<RealCall, T>)
                return const_cast<std::type_info*>(from ? &typeid(*from) : &typeid(T));
        }
#endif
        break;
    }
    return nullptr;
}

template <class T, std::uint32_t Traits>
constexpr Shape managed(Kind kind) {
    return {cpp_id<T>, kind, kind, Traits, sizeof(T), alignof(T), &manage<Whole<T>, Traits>};
}

/// Describes a class that is reflected as a number, and whose bytes are exactly that number's.
/// A specialisation has the type `Number`, and the functions `unwrap` and `wrap`.
template <class T, class = void>
struct WrappedNumber {};

template <class T>
using NumberIn = typename WrappedNumber<T>::Number;

// A duration is detected by its members, which avoids including <chrono>. A `time_point` has them
// all except `count`.
template <class T>
using DurationCount =
    std::enable_if_t<std::is_arithmetic_v<typename T::rep> &&
                         sizeof(T) == sizeof(typename T::rep) && T::period::den != 0,
                     decltype(std::declval<const T&>().count())>;

template <class T>
struct WrappedNumber<T, std::enable_if_t<is_valid<DurationCount, T>>> {
    using Number = DurationCount<T>;
    static constexpr Number unwrap(const T& duration) { return duration.count(); }
    static constexpr T wrap(Number count) { return static_cast<T>(count); }
};

template <class T>
constexpr Kind scalar_kind() {
    if constexpr (std::is_enum_v<T>) {
        return scalar_kind<std::underlying_type_t<T>>();
    } else if constexpr (is_valid<NumberIn, T>) {
        return scalar_kind<NumberIn<T>>();
    } else if constexpr (std::is_same_v<T, bool>) {
        return Kind::Boolean;
    } else if constexpr (std::is_class_v<T> || std::is_union_v<T> ||
                         !std::is_convertible_v<T, double>) {
        static_assert(sizeof(T) == 0, "mirrorc saw a number here: check the `arguments` of the "
                                      "container's [[type]], and generate again");
        return Kind::Opaque;
    } else if constexpr (sizeof(T) > 8) {
        return Kind::Opaque;
    } else if constexpr (std::is_floating_point_v<T>) {
        return sizeof(T) == 4 ? Kind::F32 : Kind::F64;
    } else {
        constexpr int width = sizeof(T) == 8 ? 3 : sizeof(T) / 2;
        return Kind(int(std::is_signed_v<T> ? Kind::I8 : Kind::U8) + width);
    }
}

template <class T>
constexpr Shape enum_shape(Resolver resolve) {
    static_assert(std::is_enum_v<T>, "mirrorc saw an enum here: check the `arguments` of the "
                                     "container's [[type]], and generate again");
    return {cpp_id<T>, Kind::Enum, scalar_kind<T>(), plain_traits,
            sizeof(T), alignof(T), nullptr,          resolve};
}

template <class T>
using CString = decltype(std::declval<T&>().c_str());

template <class T>
constexpr std::size_t unit_size() {
    if constexpr (std::is_pointer_v<T>)
        return sizeof(std::remove_pointer_t<T>);
    else if constexpr (works<way::Unit, T>)
        return sizeof(*std::declval<Outcome<way::Unit, T>>());
    else
        return 1;
}

/// These work on the bytes of the string's own code units.
template <class T>
struct StringOperations {
    static std::string_view view(void* string) {
        T& text = as<T>(string);
        if constexpr (std::is_array_v<T>) {
            const std::string_view all(text, sizeof(T));
            return all.substr(0, all.find('\0'));
        } else if constexpr (std::is_pointer_v<T>) {
            using Traits = std::char_traits<std::remove_cv_t<std::remove_pointer_t<T>>>;
            return text ? way::bytes_of(text, Traits::length(text)) : "";
        } else {
            static_assert(works<way::View, T>, "this string needs a mirrorc::Adaptor with view()");
            return use<way::View>(text);
        }
    }

    static bool assign(void* string, std::string_view source) {
        [[maybe_unused]] T& text = as<T>(string);
        if constexpr (std::is_array_v<T>) {
            if (source.size() >= sizeof(T))
                return false;
            std::memmove(text, source.data(), source.size());
            std::memset(text + source.size(), 0, sizeof(T) - source.size());
        } else if constexpr (std::is_pointer_v<T>) {
            text = reinterpret_cast<T>(const_cast<char*>(source.data()));
        } else if constexpr (works<way::Assign, T, std::string_view&>) {
            use<way::Assign>(text, source);
        } else {
            static_assert(std::is_constructible_v<T, const char*>,
                          "this string needs a mirrorc::Adaptor with assign()");
            text = T(std::string(source).c_str());
        }
        return true;
    }
};

template <class T>
using ValueType = typename T::value_type;

/// Guesses whether a type that mirrorc did not look into can be copied.
template <class T>
constexpr bool seems_copyable() {
    if constexpr (is_valid<ValueType, T>) {
        if constexpr (!std::is_same_v<std::remove_cv_t<ValueType<T>>, T> &&
                      !std::is_void_v<ValueType<T>>)
            return seems_copyable<std::remove_cv_t<ValueType<T>>>();
    }
    return std::is_copy_constructible_v<Whole<T>>;
}

} // namespace mirrorc::detail

// Each form has `describe<T>()`, and `traits<T>()`, which says what a container may do with a `T`.
namespace mirrorc::form {

/// The form of a `bool`, a number, a duration, or an enum without a marker.
struct Scalar {
    template <class T>
    static constexpr std::uint32_t traits() {
        return detail::plain_traits;
    }

    template <class T>
    static constexpr Shape describe() {
        constexpr Kind kind = detail::scalar_kind<T>();
        constexpr std::uint32_t own = detail::when(std::is_class_v<T>, Shape::Duration);
        return {cpp_id<T>, kind, kind, detail::plain_traits | own, sizeof(T), alignof(T)};
    }
};

/// The form of a number in a container. It checks the kind, since the project may have declared the
/// container wrongly.
template <Kind Declared>
struct Number : Scalar {
    template <class T>
    static constexpr Shape describe() {
        constexpr Kind kind = detail::scalar_kind<T>();
        // A compiler's flags decide whether `char` has a sign.
        static_assert(kind == Declared || (Declared == Kind::I8 && kind == Kind::U8) ||
                          (Declared == Kind::U8 && kind == Kind::I8),
                      "mirrorc saw another number here: check the `arguments` of the container's "
                      "[[type]], and generate again");
        return Scalar::describe<T>();
    }
};

struct Enum : Scalar {
    template <class T>
    static constexpr Shape describe() {
        return detail::enum_shape<T>(&detail::linked_type<T>);
    }
};

/// An enum whose `Type`, if it has one, is found only once its module is registered.
struct ForeignEnum : Scalar {
    template <class T>
    static constexpr Shape describe() {
        return detail::enum_shape<T>(&detail::registered_type<T>);
    }
};

template <bool Linked, bool Copyable>
struct Record {
    template <class T>
    static constexpr std::uint32_t traits() {
        return detail::traits_of<T, Copyable || __is_trivially_copyable(T)>();
    }

    template <class T>
    static constexpr Shape describe() {
        static_assert(std::is_class_v<T> || std::is_union_v<T>,
                      "mirrorc saw a class here: check the `arguments` of the container's "
                      "[[type]], and generate again");
        Shape shape{cpp_id<T>, Kind::Struct};
        if constexpr (Linked)
            shape.resolve_ = &detail::linked_type<T>;
        else
            shape.resolve_ = &detail::registered_type<T>;
        return shape;
    }
};

using Struct = Record<true, true>;
using NoCopyStruct = Record<true, false>;
using ForeignStruct = Record<false, true>;
using NoCopyForeignStruct = Record<false, false>;

template <std::uint32_t Extra>
struct Text {
    template <class T>
    static constexpr std::uint32_t traits() {
        constexpr bool terminated = std::is_pointer_v<T> || detail::is_valid<detail::CString, T>;
        return detail::traits_of<detail::Whole<T>, true>() | Extra |
               detail::when(terminated, Shape::Terminated) |
               detail::when(detail::unit_size<T>() != 1, Shape::Wide);
    }

    template <class T>
    static constexpr detail::StringShape describe() {
        using Operations = detail::StringOperations<T>;
        return {detail::managed<T, traits<T>()>(Kind::String), &Operations::view,
                &Operations::assign, detail::unit_size<T>()};
    }
};

using String = Text<0>;
using StringView = Text<Shape::View>;

/// The form of an unreflected type that is passed by value, and so is complete.
template <bool MayCopy>
struct Unreflected {
    template <class T>
    static constexpr std::uint32_t traits() {
        return detail::traits_of<detail::Whole<T>, MayCopy && detail::seems_copyable<T>()>();
    }

    template <class T>
    static constexpr Shape describe() {
        return detail::managed<T, traits<T>()>(Kind::Opaque);
    }
};

using Opaque = Unreflected<true>;
using NoCopyOpaque = Unreflected<false>;

/// The form of an unreflected type that is passed by reference, and so may be incomplete.
struct Unknown {
    template <class T>
    static constexpr std::uint32_t traits() {
        return 0;
    }

    template <class T>
    static constexpr Shape describe() {
        return {cpp_id<T>};
    }
};

} // namespace mirrorc::form

MIRRORC_QUIET_END
