// The functions that generated C functions call. A generated function is one statement, which names
// a thunk or a row of the reflection tables, and how its arguments and its result are converted.
#pragma once

#include <mirrorc/detail/hide_macros.h>

#include <mirrorc/bindings.h>
#include <mirrorc/capi/results.h>
#include <mirrorc/guard.h>
#include <mirrorc/tables.h>

MIRRORC_QUIET_BEGIN

namespace mirrorc::capi {

/// The type of a variable that can store a copy of a member. A built-in array can be copied only
/// inside a struct.
template <class T>
using Own = detail::Whole<std::remove_cv_t<T>>;

inline const mirrorc_shape* erased(const Shape* shape) {
    return reinterpret_cast<const mirrorc_shape*>(shape);
}

/// Returns the error for an operation that the class does not allow.
MIRRORC_API mirrorc_status unsupported(const char* reason);

// Functions.

template <class Out, class Result, class... Address>
MIRRORC_INLINE void run_thunk(detail::Thunk thunk, void* object, Result result,
                              Address... addresses) {
    Out out;
    if constexpr (out::is_given_early<Out>) {
        const auto give = [&] { out.give(result); };
        Callback<void()> before_defaults_die(give);
        void* const arguments[] = {addresses..., &before_defaults_die};
        thunk(object, arguments, sizeof...(addresses), out.storage());
    } else {
        void* const arguments[] = {addresses..., nullptr};
        thunk(object, arguments, sizeof...(addresses), out.storage());
        out.give(result);
    }
}

/// Calls a thunk. All functions whose values convert in the same way share an instance. An
/// optimiser inlines it, and then the thunk too.
template <class Out, class... In, class Result, class... C>
MIRRORC_INLINE mirrorc_status call(detail::Thunk thunk, const void* object, Result result,
                                   C... arguments) {
    MIRRORC_TRY {
        capi::run_thunk<Out>(thunk, const_cast<void*>(object), result, In(arguments).address()...);
    }
    MIRRORC_CATCH
    return outcome();
}

/// Returns the address of the variable to which a thunk returns a reference.
inline void* variable_of(detail::Thunk reader) {
    out::Address found;
    reader(nullptr, nullptr, 0, found.storage());
    return const_cast<void*>(found.address);
}

// Properties. Where `result` is a `void*`, it points to a variable of the property's C type.

/// Reads a number, a raw pointer or a value struct that has no getter and is not a bit-field.
MIRRORC_API mirrorc_status get_bytes(const Property& property, const void* self, void* result);
MIRRORC_API mirrorc_status get_text(const Property& property, const void* self,
                                    mirrorc_text* result);
/// Returns the address of an object or a box that can be used in place.
MIRRORC_API mirrorc_status get_address(const Property& property, const void* self, void* result);
/// Returns a copy of an object that cannot be used in place.
MIRRORC_API mirrorc_status get_object(const Property& property, const void* self, void* result,
                                      const Heap* heap);
/// Returns a copy of a box that cannot be used in place.
MIRRORC_API mirrorc_status get_box(const Property& property, const void* self, void* result);

/// Reads any other number, raw pointer or value struct. The row is a constant, so an optimiser
/// inlines its getter.
template <std::size_t Size>
MIRRORC_INLINE mirrorc_status read_bytes(const Property& property, const void* self, void* result) {
    MIRRORC_TRY {
        property.read_(const_cast<void*>(self),
                       [&](const void* value) { std::memcpy(result, value, Size); });
    }
    MIRRORC_CATCH
    return outcome();
}

// These are for a property that has no setter and is no bit-field.
MIRRORC_API mirrorc_status set_bytes(const Property& property, void* self, const void* value);
MIRRORC_API mirrorc_status set_text(const Property& property, void* self, mirrorc_text value);
MIRRORC_API mirrorc_status set_object(const Property& property, void* self, const void* value);
/// Assigns a box by moving from `value`.
MIRRORC_API mirrorc_status set_box(const Property& property, void* self, void* value);

/// Sets any other property.
template <class In, class C>
MIRRORC_INLINE mirrorc_status write(const Property& property, void* self, C value) {
    MIRRORC_TRY {
        property.write_(self, In(value).address());
    }
    MIRRORC_CATCH
    return outcome();
}

// Lifetimes.

/// Makes a copy of `source`, or a default object if that is null. `result` points to a pointer.
MIRRORC_API mirrorc_status create(const Shape& shape, const Heap* heap, const void* source,
                                  void* result);
/// Writes the bytes of a default value struct.
MIRRORC_API mirrorc_status create_bytes(const Shape& shape, void* result);

/// Deletes an object of exactly this shape, whose memory is from `heap`.
MIRRORC_API mirrorc_status destroy(const Shape& shape, const Heap* heap, void* object);

/// Deletes any object, as a delete-expression does.
template <class T>
mirrorc_status delete_as([[maybe_unused]] void* object) {
    if constexpr (!detail::is_valid<detail::Destruction, T> ||
                  (__is_abstract(T) && !__has_virtual_destructor(T))) {
        return unsupported("the class has no public destructor");
    } else {
        MIRRORC_TRY {
            if constexpr (__is_abstract(T) || detail::is_valid<NewAndDelete, T>)
                delete static_cast<T*>(object);
            else
                ::delete static_cast<T*>(object);
        }
        MIRRORC_CATCH
        return outcome();
    }
}

template <class T>
MIRRORC_INLINE mirrorc_status destroy([[maybe_unused]] const Shape& shape, void* object) {
    // Most classes need no code of their own for this.
    if constexpr (!__is_polymorphic(T) && !has_own_new<T> && !has_own_delete<T>)
        return destroy(shape, &GlobalHeap::heap, object);
    else
        return delete_as<T>(object);
}

/// A tag that precedes the arguments of a marked constructor, which need not be public.
struct Marked {};

/// Makes the `Scripted` through which a script derives from `T`, and stores the address of its `T`.
template <class T, class Scripted, class... A>
void construct_scripted([[maybe_unused]] void* script, [[maybe_unused]] void* result,
                        [[maybe_unused]] A&&... arguments) {
    if constexpr (std::is_constructible_v<Scripted, A...>) {
        out::Object<Scripted> memory;
        auto* made = ::new (memory.storage()) Scripted(std::forward<A>(arguments)...);
        memory.give(&made);
        made->mirrorc_link.attach(*static_cast<const mirrorc_script*>(script));
        *static_cast<const void**>(result) = static_cast<T*>(made);
    } else {
        defer(unsupported(
            "the class is abstract, or has no such public constructor or no public destructor"));
    }
}

template <class T, class Scripted, class... A>
void construct_marked(void* script, void* result, A&&... arguments) {
    construct_scripted<T, Scripted>(script, result, Marked(), std::forward<A>(arguments)...);
}

template <class T, class Scripted>
struct DefaultScripted {
    static void thunk(void* script, void* const*, std::size_t, void* result) {
        construct_scripted<T, Scripted>(script, result);
    }
};

} // namespace mirrorc::capi

MIRRORC_QUIET_END

#include <mirrorc/detail/restore_macros.h>
