// What generated C functions convert their arguments and results with.
#pragma once

#include <mirrorc/bindings.h>
#include <mirrorc/link.h>
#include <mirrorc/tables.h>

MIRRORC_QUIET_BEGIN

namespace mirrorc::capi {

using detail::as;

/// A member's type as a variable of its own. A built-in array can be copied only inside a struct.
template <class T>
using Own = detail::Whole<std::remove_cv_t<T>>;

inline const mirrorc_shape* erased(const Shape* shape) {
    return reinterpret_cast<const mirrorc_shape*>(shape);
}

/// Turns a pointer of C's into one of C++'s, or back.
template <class Pointer>
Pointer pointer(const volatile void* address) {
    return static_cast<Pointer>(const_cast<void*>(address));
}

/// A member that the compiler knows as another type, or not at all.
template <class T>
T& member(const void* object, std::size_t offset) {
    return as<T>(static_cast<const char*>(object) + offset);
}

/// Picks the overload that takes a constant reference.
template <class T>
const T& constant(const T& value) {
    return value;
}

/// A copy of bytes that need not be aligned, as those of a script's value are not.
template <class T>
class Copy {
public:
    explicit Copy(const void* source, std::size_t offset = 0) {
        std::memcpy(bytes_, static_cast<const char*>(source) + offset, sizeof(T));
    }

    T& get() { return *std::launder(reinterpret_cast<T*>(bytes_)); }

private:
    alignas(T) unsigned char bytes_[sizeof(T)];
};

/// Such bytes where they lie if they are aligned, and otherwise a copy that is written back.
template <class T>
class InPlace {
public:
    explicit InPlace(const void* source) : source_(const_cast<void*>(source)), used_(source_) {
        if (reinterpret_cast<std::uintptr_t>(source) % alignof(T) != 0)
            used_ = std::memcpy(bytes_, source, sizeof(T));
    }
    InPlace(const InPlace&) = delete;
    ~InPlace() {
        if (!std::is_const_v<T> && used_ != source_)
            std::memcpy(source_, bytes_, sizeof(T));
    }

    T* pointer() const { return static_cast<T*>(used_); }
    T& get() const { return *pointer(); }

private:
    void* source_;
    void* used_;
    alignas(T) unsigned char bytes_[sizeof(T)];
};

template <class T>
T text(mirrorc_text source) {
    const std::string_view view(source.data ? source.data : "", source.size);
    if constexpr (std::is_same_v<T, std::string> || std::is_same_v<T, std::string_view>) {
        return T(view);
    } else if constexpr (std::is_default_constructible_v<T>) {
        T result = T();
        detail::StringOperations<T>::assign(std::addressof(result), view);
        return result;
    } else {
        return T(view.data());
    }
}

/// Copies text to where it lasts until the thread's next call.
MIRRORC_API mirrorc_text keep(std::string_view text);

template <class T>
void give_text(mirrorc_text* result, const T& string) {
    *result = keep(detail::StringOperations<T>::view(const_cast<T*>(std::addressof(string))));
}

template <class T>
void give_bytes(void* result, const T& value, std::size_t offset = 0) {
    std::memcpy(static_cast<char*>(result) + offset, std::addressof(value), sizeof(T));
}

template <class Result, class T>
void give_address(Result** result, const T& value) {
    *result = pointer<Result*>(std::addressof(value));
}

/// Storage that `mirrorc_destroy` can free.
class MIRRORC_API Storage {
public:
    Storage(std::size_t size, std::size_t alignment);
    Storage(const Storage&) = delete;
    ~Storage();

    void* get() const { return data_; }
    void* release() { return std::exchange(data_, nullptr); }

private:
    void* data_;
    std::size_t alignment_;
};

template <class T, class Make>
void give_box(void** result, const Make& make) {
    Storage storage(sizeof(T), alignof(T));
    ::new (storage.get()) std::remove_cv_t<T>(make());
    *result = storage.release();
}

template <class T>
using NewAndDelete = decltype(delete new T(std::declval<T (&)()>()()));

/// A class's own `operator new` is used if it can be, since C++ may be given the object to delete.
template <class T, class Make>
T* create(const Make& make) {
    if constexpr (detail::is_valid<NewAndDelete, T>)
        return new T(make());
    else
        return ::new T(make());
}

template <class T>
void destroy(void* object) {
    [[maybe_unused]] T* const typed = static_cast<T*>(object);
    if constexpr (!std::is_destructible_v<T> ||
                  (std::is_abstract_v<T> && !std::has_virtual_destructor_v<T>))
        refuse("the class has no public destructor");
    else if constexpr (std::is_abstract_v<T> || detail::is_valid<NewAndDelete, T>)
        delete typed;
    else
        ::delete typed;
}

template <class T, class Result, class Make>
void give_object(Result** result, const Make& make) {
    *result = pointer<Result*>(create<T>(make));
}

/// Makes a `Made`, which is `T` or the class through which scripts derive from it.
template <class T, class Made = T, class Result, class... A>
Made* construct(Result** result, A&&... arguments) {
    if constexpr (std::is_constructible_v<Made, A...>) {
        Made* const made = create<Made>([&] { return Made(std::forward<A>(arguments)...); });
        *result = pointer<Result*>(static_cast<T*>(made));
        return made;
    } else {
        (static_cast<void>(arguments), ..., static_cast<void>(result));
        refuse("the class is abstract, or has no such public constructor or no public destructor");
        return nullptr;
    }
}

/// Comes before the arguments of a marked constructor, which need not be public.
struct Marked {};

template <class T, class Scripted, class Result, class... A>
void construct_scripted(Result** result, const mirrorc_script& script, A&&... arguments) {
    if (Scripted* const made = construct<T, Scripted>(result, std::forward<A>(arguments)...))
        made->mirrorc_link.attach(script);
}

template <class T>
void construct_bytes([[maybe_unused]] void* result) {
    if constexpr (std::is_default_constructible_v<T>)
        give_bytes(result, T());
    else
        refuse("the struct has no public default constructor");
}

template <class T>
void assign([[maybe_unused]] T& member, [[maybe_unused]] const T& value) {
    if constexpr (std::is_copy_assignable_v<T>)
        member = value;
    else
        refuse("the class cannot be assigned");
}

template <class T, class Number>
void assign_number(T& member, Number value) {
    member = static_cast<std::remove_cv_t<T>>(value);
}

template <class T>
void assign_text(T& string, mirrorc_text source) {
    const std::string_view view(source.data, source.size);
    if (!detail::StringOperations<T>::assign(std::addressof(string), view))
        defer(fail(MIRRORC_OUT_OF_RANGE, "the text is too long for the array that holds it"));
}

template <class T>
void assign_box(T& member, const mirrorc_shape* shape, void* value) {
    defer(mirrorc_assign({std::addressof(member), shape}, {value, shape}, true));
}

template <class T>
void give_copy(void** result, const mirrorc_shape* shape, T&& value) {
    if constexpr (std::is_reference_v<T> || std::is_const_v<T>)
        defer(mirrorc_create(shape, std::addressof(value), result));
    else
        give_box<T>(result, [&]() -> T { return std::move(value); });
}

} // namespace mirrorc::capi

MIRRORC_QUIET_END
