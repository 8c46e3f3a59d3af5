// The inline members of `Property` and `Function`. If the object and the values have exactly the
// declared types, these take only a few comparisons. Every other case calls into the runtime
// library.
#pragma once

#include <mirrorc/type.h>

namespace mirrorc {

namespace detail {

/// Hides the object's size from GCC, which would warn of accesses past its end on paths that the
/// checks rule out.
MIRRORC_INLINE void* of_unknown_size(void* address) {
#if defined(__GNUC__) && !defined(__clang__)
    asm("" : "+r"(address));
#endif
    return address;
}

/// Copies a `Shape::Plain` value without the call that a `memcpy` of unknown size would be.
MIRRORC_INLINE void copy_plain(void* to, const void* from, std::size_t size) {
    if (size == 4)
        std::memcpy(to, from, 4);
    else if (size == 8)
        std::memcpy(to, from, 8);
    else
        std::memcpy(to, from, size);
}

inline bool has(const Shape& shape, std::uint32_t traits) {
    return (shape.traits_ & traits) != 0;
}

/// Returns a copy of the value that `read` passes to its visitor.
template <class T, class Read>
Result<T> get_visited(const Read& read) {
    std::optional<Result<T>> value;
    const Result<> found = read([&](Ref visited) { value.emplace(visited.get<T>()); });
    return found ? std::move(*value) : Result<T>(found.error());
}

inline bool is_assignable(const Shape& shape) {
    return has(shape.complete(), Shape::MoveAssignable | Shape::CopyAssignable);
}

/// Returns true for a `bool`, a number or an enum.
inline bool is_number(Kind kind) {
    return kind <= Kind::F64 || kind == Kind::Enum;
}

} // namespace detail

MIRRORC_INLINE bool Property::is_direct(const Ref& object, std::uint32_t obstacles) const {
    return MIRRORC_LIKELY(object.shape().cpp_id == owner->cpp_id && (flags & obstacles) == 0);
}

MIRRORC_INLINE void* Property::address_in(const Ref& object) const {
    return static_cast<char*>(detail::of_unknown_size(object.data())) + offset;
}

template <class T>
MIRRORC_INLINE Result<T> Property::get(Ref object) const {
    if (is_direct(object, Indirect) && MIRRORC_LIKELY(shape->cpp_id == cpp_id<T>))
        return *static_cast<const T*>(address_in(object));
    return convert<T>(object.rebuilt());
}

template <class T>
Result<T> Property::convert(Ref object) const {
    // A getter may return a temporary, which a view would outlive.
    if (std::is_same_v<T, std::string_view> && read_ && !shape->can(Shape::View))
        return Error::Unsupported;
    return detail::get_visited<T>([&](const auto& show) { return read(object, show); });
}

MIRRORC_INLINE Result<Value> Property::get(Ref object) const {
    if (is_direct(object, Indirect) && MIRRORC_LIKELY(detail::has(*shape, Shape::Plain))) {
        return ValueAccess::plain(shape, [&](void* storage) {
            detail::copy_plain(storage, address_in(object), shape->size_);
        });
    }
    return copy(object.rebuilt());
}

template <class T>
MIRRORC_INLINE Result<> Property::set(Ref object, T&& value) const {
    using Bare = detail::Bare<T>;
    const bool direct = !object.is_const() && is_direct(object, Indirect | Const);
    if constexpr (detail::is_erased<Bare>) {
        const Ref source = std::forward<T>(value);
        if (direct && source.shape().cpp_id == shape->cpp_id && detail::has(*shape, Shape::Plain) &&
            source.data() != address_in(object)) {
            detail::copy_plain(address_in(object), detail::of_unknown_size(source.data()),
                               shape->size_);
            return {};
        }
        return assign(object.rebuilt(), source.rebuilt());
    } else {
        if constexpr (std::is_assignable_v<Bare&, T> &&
                      (std::is_trivially_copyable_v<Bare> || std::is_same_v<Bare, std::string>)) {
            if (direct && MIRRORC_LIKELY(shape->cpp_id == cpp_id<Bare>)) {
                *static_cast<Bare*>(address_in(object)) = std::forward<T>(value);
                return {};
            }
        }
        return assign(object.rebuilt(), Ref(std::forward<T>(value)));
    }
}

MIRRORC_INLINE bool Function::suits(const Ref& object, std::size_t count) const {
    const bool object_suits = MIRRORC_LIKELY(object.shape().cpp_id == owner->cpp_id)
                                  ? !object.is_const() || (flags & (Const | Static)) != 0
                                  : is(Static);
    return object_suits && is(PlainResult) &&
           (MIRRORC_LIKELY(count == parameters.size()) ||
            (count >= required && count < parameters.size()));
}

MIRRORC_INLINE bool Function::takes_as_is(std::size_t index, const Ref& argument) const {
    const Parameter& parameter = parameters[index];
    return argument.shape().cpp_id == parameter.shape->cpp_id &&
           (parameter.passing <= Passing::ConstReference || argument.allows(parameter.passing));
}

template <class... A>
MIRRORC_INLINE bool Function::fits(const Ref& object, A&&... arguments) const {
    // NOLINTNEXTLINE(misc-const-correctness): it changes unless there are no arguments.
    [[maybe_unused]] std::size_t index = 0;
    return MIRRORC_LIKELY(suits(object, sizeof...(A)) &&
                          (takes_as_is(index++, Ref(std::forward<A>(arguments))) && ...));
}

template <class... A>
MIRRORC_INLINE Result<Value> Function::invoke(Ref object, A&&... arguments) const {
    if (fits(object, std::forward<A>(arguments)...)) {
        // NOLINTNEXTLINE(bugprone-use-after-move): `fits` moves nothing.
        void* const addresses[] = {Ref(arguments).data()..., nullptr};
        return ValueAccess::plain(result, [&](void* storage) {
            thunk_(object.data(), addresses, sizeof...(A), storage);
        });
    }
    return apply(object.rebuilt(), detail::arguments_of(std::forward<A>(arguments)...));
}

template <class R, class... A>
MIRRORC_INLINE Result<R> Function::call(Ref object, A&&... arguments) const {
    if constexpr (std::is_scalar_v<R> || std::is_void_v<R>) {
        if (MIRRORC_LIKELY(result ? result->cpp_id == cpp_id<R> : std::is_void_v<R>) &&
            fits(object, std::forward<A>(arguments)...)) {
            void* const addresses[] = {Ref(arguments).data()..., nullptr};
            std::conditional_t<std::is_void_v<R>, Error, R> value{};
            thunk_(object.data(), addresses, sizeof...(A), &value);
            return value;
        }
    }
    return apply_as<R>(object.rebuilt(), detail::arguments_of(std::forward<A>(arguments)...));
}

template <class R>
Result<R> Function::apply_as(Ref object, Span<Ref> arguments) const {
    if constexpr (std::is_void_v<R>) {
        return apply(object, arguments).error();
    } else {
        static_assert(!std::is_same_v<R, std::string_view>,
                      "a view could outlive the result: use invoke(), or std::string");
        if (!may_return(shape_of<R>()))
            return Error::WrongType;
        Result<Value> returned = apply(object, arguments);
        if (!returned)
            return returned.error();
        if constexpr (!std::is_arithmetic_v<R> && !std::is_same_v<R, std::string>) {
            if (ValueAccess::points_into_temporaries(*returned))
                return Error::Unsupported;
        }
        const Ref value = std::move(*returned);
        if (value.allows(Passing::Move) && value.shape().cpp_id == cpp_id<R>)
            return std::move(*static_cast<R*>(value.data()));
        if constexpr (detail::seems_copyable<R>())
            return value.get<R>();
        return Error::WrongType;
    }
}

} // namespace mirrorc
