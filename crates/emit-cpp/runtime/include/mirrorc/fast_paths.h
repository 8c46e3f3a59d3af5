// The inline members of `Property` and `Function`. Where object and values are of exactly the
// declared types, they come down to a few comparisons. All else goes to the library.
#pragma once

#include <mirrorc/type.h>

namespace mirrorc {

inline void* Property::direct(const Ref& object, std::uint32_t obstacles) const {
    if (object.shape().cpp_id != owner->cpp_id || (flags & obstacles) != 0)
        return nullptr;
    return static_cast<char*>(object.data()) + offset;
}

template <class T>
Result<T> Property::get(Ref object) const {
    if (const void* member = direct(object, Indirect); member && shape->cpp_id == cpp_id<T>)
        return *static_cast<const T*>(member);
    // A getter may return a temporary, which a view would outlive.
    if (std::is_same_v<T, std::string_view> && read_ && !shape->can(Shape::View))
        return Error::Unsupported;
    std::optional<Result<T>> value;
    const Result<> found = read(object, [&](Ref member) { value.emplace(member.get<T>()); });
    return found ? std::move(*value) : Result<T>(found.error());
}

namespace detail {
/// Copies a `Shape::Plain` value without the call that a `memcpy` of unknown size would be.
inline void copy_plain(void* to, const void* from, std::size_t size) {
    switch (size) {
    case 1:
        return void(std::memcpy(to, from, 1));
    case 4:
        return void(std::memcpy(to, from, 4));
    case 8:
        return void(std::memcpy(to, from, 8));
    default:
        return void(std::memcpy(to, from, size));
    }
}
} // namespace detail

inline Result<Value> Property::get(Ref object) const {
    const void* member = direct(object, Indirect);
    if (!member || (shape->traits_ & Shape::Plain) == 0)
        return copy(object);
    return [&] {
        Result<Value> result{std::in_place_t{}};
        void* storage = ValueAccess::prepare(*result, *shape);
        detail::copy_plain(storage, member, shape->size_);
        ValueAccess::commit(*result, storage, *shape);
        return result;
    }();
}

template <class T>
Result<> Property::set(Ref object, T&& value) const {
    using Bare = detail::Bare<T>;
    void* member = object.is_const() ? nullptr : direct(object, Indirect | Const);
    if constexpr (detail::is_erased<Bare>) {
        const Ref source = std::forward<T>(value);
        if (member && source.shape().cpp_id == shape->cpp_id && (shape->traits_ & Shape::Plain)) {
            detail::copy_plain(member, source.data(), shape->size_);
            return {};
        }
        return assign(object, source);
    } else {
        if constexpr (std::is_assignable_v<Bare&, T> &&
                      (std::is_trivially_copyable_v<Bare> || std::is_same_v<Bare, std::string>)) {
            if (member && shape->cpp_id == cpp_id<Bare>) {
                *static_cast<Bare*>(member) = std::forward<T>(value);
                return {};
            }
        }
        return assign(object, Ref(std::forward<T>(value)));
    }
}

template <std::size_t... Index, class... Refs>
bool Function::fits(const Ref& object, std::index_sequence<Index...>,
                    const Refs&... arguments) const {
    const bool object_fits = object.shape().cpp_id == owner->cpp_id
                                 ? !object.is_const() || (flags & (Const | Static)) != 0
                                 : is(Static);
    return object_fits && sizeof...(Refs) >= required && sizeof...(Refs) <= parameters.size() &&
           ((arguments.shape().cpp_id == parameters[Index].shape->cpp_id &&
             arguments.allows(parameters[Index].passing)) &&
            ...);
}

template <class... Refs>
Result<Value> Function::invoke_refs(const Ref& object, const Refs&... arguments) const {
    const bool plain = !result || (result->traits_ & Shape::Plain) != 0;
    if (!plain || result_passing != Passing::Value ||
        !fits(object, std::index_sequence_for<Refs...>{}, arguments...))
        return apply(object, detail::arguments_of(arguments...));
    return [&] {
        void* const addresses[] = {arguments.data()..., nullptr};
        Result<Value> returned{std::in_place_t{}};
        Value& value = *returned;
        void* storage = result ? ValueAccess::prepare(value, *result) : nullptr;
        thunk_(object.data(), addresses, sizeof...(Refs), storage);
        if (result)
            ValueAccess::commit(value, storage, *result);
        return returned;
    }();
}

template <class R, class... Refs>
Result<R> Function::call_refs(const Ref& object, const Refs&... arguments) const {
    if constexpr (std::is_scalar_v<R> || std::is_void_v<R>) {
        const bool exact = result ? result->cpp_id == cpp_id<R> : std::is_void_v<R>;
        if (exact && result_passing == Passing::Value &&
            fits(object, std::index_sequence_for<Refs...>{}, arguments...)) {
            void* const addresses[] = {arguments.data()..., nullptr};
            std::conditional_t<std::is_void_v<R>, Error, R> value{};
            thunk_(object.data(), addresses, sizeof...(Refs), &value);
            return value;
        }
    }
    Result<Value> returned = apply(object, detail::arguments_of(arguments...));
    if constexpr (std::is_void_v<R>) {
        return returned.error();
    } else {
        static_assert(!std::is_same_v<R, std::string_view>,
                      "a view could outlive the result: use invoke(), or std::string");
        if (!returned)
            return returned.error();
        const Ref value = std::move(*returned);
        if (value.allows(Passing::Move) && value.shape().cpp_id == cpp_id<R>)
            return std::move(*static_cast<R*>(value.data()));
        if constexpr (detail::seems_copyable<R>())
            return value.get<R>();
        return Error::WrongType;
    }
}

template <class... A>
Result<Value> Function::invoke(Ref object, A&&... arguments) const {
    return invoke_refs(object, Ref(std::forward<A>(arguments))...);
}

template <class R, class... A>
Result<R> Function::call(Ref object, A&&... arguments) const {
    return call_refs<R>(object, Ref(std::forward<A>(arguments))...);
}

} // namespace mirrorc
