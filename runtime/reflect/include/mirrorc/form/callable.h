// The forms of parameters, and of `std::function` and its like.
#pragma once

#include <mirrorc/form/converted.h>
#include <mirrorc/form/parts.h>

MIRRORC_QUIET_BEGIN

namespace mirrorc::tables {

template <class T, class Form>
using ShapeType = decltype(Form::template describe<T>());

/// The shape of a property, a parameter or a result. It is not `constexpr`, so that a shard can
/// declare it `extern` and leave another shard to compile the functions that it points to.
template <class T, class Form>
struct MIRRORC_HIDDEN SharedShape {
    static const ShapeType<T, Form> shape;
};

template <class T, class Form>
const ShapeType<T, Form> SharedShape<T, Form>::shape = detail::Described<Form, T>::shape;

template <class T, class Form = form::Scalar>
constexpr const Shape* shape = &SharedShape<std::remove_cv_t<T>, Form>::shape;

} // namespace mirrorc::tables

namespace mirrorc::form {

/// A parameter or result of type `T`, which is passed as `Declared` says.
template <class T, class Form = Scalar, Passing Declared = Passing::Value>
struct Pass {
    using Cpp = T;
    using Spelled = std::conditional_t<
        Declared == Passing::Value, T,
        std::conditional_t<Declared == Passing::ConstReference, const T&,
                           std::conditional_t<Declared == Passing::Reference, T&, T&&>>>;

    static constexpr Passing actual_passing() {
        if constexpr (Declared == Passing::Value)
            return detail::part_can<Form, T>(Shape::CopyConstructible) ? Declared : Passing::Move;
        return Declared;
    }

    static constexpr const Shape* shape() { return tables::shape<T, Form>; }

    static constexpr Parameter parameter(std::string_view name, std::string_view text = {}) {
        return {name, shape(), actual_passing(), text};
    }

    /// Returns the argument with the exact type and value category that select the intended
    /// overload.
    static decltype(auto) from(void* argument) {
        if constexpr (std::is_function_v<T>)
            return *reinterpret_cast<T*>(argument);
        else if constexpr (actual_passing() == Passing::Move)
            return static_cast<T&&>(*static_cast<T*>(argument));
        else if constexpr (actual_passing() == Passing::Reference)
            return *static_cast<T*>(argument);
        else
            return *static_cast<const T*>(argument);
    }

    template <class Call>
    static void store(void* result, const Call& call) {
        if constexpr (Declared == Passing::Value) {
            ::new (result) T(call());
        } else {
            const T& value = call();
            *static_cast<const void**>(result) = detail::address_of(value);
        }
    }

    static constexpr Passing declared = Declared;
};

/// The result of a function that has none.
struct Nothing {
    static constexpr const Shape* shape() { return nullptr; }

    template <class Call>
    static void store(void*, const Call& call) {
        call();
    }

    static constexpr Passing declared = Passing::Value;
};

template <class Returned, class... Passed>
struct MIRRORC_HIDDEN Callable {
    template <class F>
    static constexpr std::uint32_t traits() {
        return detail::traits_of<F, true>();
    }

    template <class F>
    static constexpr detail::CallableShape describe() {
        return {detail::managed<F, traits<F>()>(Kind::Function),
                {&thunk<F>,
                 {parameters, sizeof...(Passed)},
                 sizeof...(Passed),
                 Returned::shape(),
                 Returned::declared},
                &is_set<F>};
    }

private:
    // The last element keeps the array from being empty.
    static constexpr Parameter parameters[] = {Passed::parameter({})..., {}};

    template <class F>
    static bool is_set(void* function) {
        return static_cast<bool>(detail::as<F>(function));
    }

    template <class F, std::size_t... Index>
    static decltype(auto) call(F& function, [[maybe_unused]] void* const* arguments,
                               std::index_sequence<Index...>) {
        return function(Passed::from(arguments[Index])...);
    }

    template <class F>
    static void thunk(void* function, void* const* arguments, std::size_t, void* result) {
        Returned::store(result, [&]() -> decltype(auto) {
            return call(detail::as<F>(function), arguments, std::index_sequence_for<Passed...>{});
        });
    }
};

/// `Call` is the form that a `std::function` with its parameters would have.
template <class Call>
struct Event : Call {
    template <class E>
    static constexpr auto describe() {
        auto shape = Call::template describe<E>();
        shape.kind_ = shape.plain_kind_ = Kind::Event;
        return shape;
    }
};

} // namespace mirrorc::form

MIRRORC_QUIET_END
