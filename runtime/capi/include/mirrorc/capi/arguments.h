// How a C argument becomes the C++ value that a thunk takes. Each class is constructed from the
// argument, and its `address()` returns the address of the value.
#pragma once

#include <mirrorc/capi.h>
#include <mirrorc/detail/text.h>
#include <mirrorc/form/value.h>

namespace mirrorc::capi {

/// Casts a pointer of the C ABI to a C++ pointer, or back.
template <class Pointer>
Pointer pointer(const volatile void* address) {
    return static_cast<Pointer>(const_cast<void*>(address));
}

namespace in {

/// An object or a box, which is a C++ value already.
struct Address {
    explicit Address(const void* given) : value(const_cast<void*>(given)) {}
    void* address() const { return value; }

    void* value;
};

/// A copy of an object, for a setter to move from.
template <class T>
struct Copy {
    explicit Copy(const void* given) : value(*static_cast<const T*>(given)) {}
    void* address() { return detail::address_of(value); }

    T value;
};

template <class T, bool IsWrapped = std::is_class_v<T>>
struct Number {
    template <class C>
    explicit Number(C given) : value(static_cast<T>(given)) {}
    void* address() { return &value; }

    T value;
};

template <class T>
struct Number<T, true> {
    template <class C>
    explicit Number(C given)
        : value(detail::WrappedNumber<T>::wrap(static_cast<detail::NumberIn<T>>(given))) {}
    void* address() { return &value; }

    T value;
};

template <class T>
struct Pointer {
    explicit Pointer(const volatile void* given) : value(pointer<T>(given)) {}
    void* address() { return &value; }

    T value;
};

template <class T, bool IsWide = detail::unit_size<T>() != 1>
struct Text {
    explicit Text(mirrorc_text given) : value(make({given.data ? given.data : "", given.size})) {}
    void* address() { return detail::address_of(value); }

    static T make(std::string_view view) {
        if constexpr (std::is_same_v<T, std::string> || std::is_same_v<T, std::string_view>) {
            return T(view);
        } else if constexpr (std::is_default_constructible_v<T>) {
            T result = T();
            detail::StringOperations<T>::assign(detail::address_of(result), view);
            return result;
        } else {
            return T(view.data());
        }
    }

    T value;
};

template <class T>
struct Text<T, true> {
    explicit Text(mirrorc_text given) {
        const auto bytes =
            detail::from_utf8({given.data, given.size}, detail::unit_size<T>(), units);
        if (!bytes)
            detail::refuse_text();
        detail::StringOperations<T>::assign(address(), *bytes);
    }
    void* address() { return detail::address_of(value); }

    /// If `value` is a view, it points into this.
    std::string units;
    T value = T();
};

/// A copy of a script's value, whose own bytes need not be aligned.
template <class T>
struct Bytes {
    explicit Bytes(const void* given) { std::memcpy(bytes, given, sizeof(T)); }
    void* address() { return bytes; }

    alignas(T) unsigned char bytes[sizeof(T)];
};

/// Uses a script's value in place if it is aligned. Otherwise it uses a copy, and writes that back.
template <class T>
class InPlace {
public:
    explicit InPlace(const void* given) : source_(const_cast<void*>(given)), used_(source_) {
        if (reinterpret_cast<std::uintptr_t>(given) % alignof(T) != 0)
            used_ = std::memcpy(bytes_, given, sizeof(T));
    }
    InPlace(const InPlace&) = delete;
    InPlace& operator=(const InPlace&) = delete;
    ~InPlace() {
        if (!std::is_const_v<T> && used_ != source_)
            std::memcpy(source_, bytes_, sizeof(T));
    }

    void* address() const { return used_; }

private:
    void* source_;
    void* used_;
    alignas(T) unsigned char bytes_[sizeof(T)];
};

/// A pointer to a script's value, or null.
template <class T>
struct PointerToValue {
    explicit PointerToValue(const void* given)
        : target(given), value(pointer<T>(target.address())) {}
    void* address() { return &value; }

    InPlace<std::remove_pointer_t<T>> target;
    T value;
};

} // namespace in
} // namespace mirrorc::capi
