// Non-owning views that C++17 lacks.
#pragma once

#include <mirrorc/detail/hide_macros.h>

#include <cstddef>
#include <type_traits>
#include <utility>

namespace mirrorc {

/// A read-only view of contiguous elements, like a `std::span<const T>`.
template <class T>
class Span {
public:
    constexpr Span() = default;
    /// Views the `size` elements that start at `data`.
    constexpr Span(const T* data, std::size_t size) : data_(data), size_(size) {}
    /// Views a whole array.
    template <std::size_t N>
    constexpr Span(const T (&array)[N]) : data_(array), size_(N) {}

    /// Returns the address of the first element.
    constexpr const T* begin() const { return data_; }
    /// Returns the address after the last element.
    constexpr const T* end() const { return data_ + size_; }
    /// Returns the number of elements.
    constexpr std::size_t size() const { return size_; }
    /// Returns true if there are no elements.
    constexpr bool empty() const { return size_ == 0; }
    /// Returns an element. It does not check the index.
    constexpr const T& operator[](std::size_t index) const { return data_[index]; }

private:
    const T* data_ = nullptr;
    std::size_t size_ = 0;
};

template <class Signature>
class Callback;

/// A function parameter that takes any lambda without allocating. It must not be stored.
/// A lambda that returns nothing counts as returning `R()`, which for a `Result<>` is success.
template <class R, class... A>
class Callback<R(A...)> {
public:
    /// Refers to `function`, which must outlive the callback.
    template <class F, class = std::enable_if_t<!std::is_same_v<F, Callback>>>
    Callback(const F& function) : function_(&function), call_(&call<F>) {}

    /// Calls the function.
    R operator()(A... arguments) const { return call_(function_, std::forward<A>(arguments)...); }

private:
    template <class F>
    static R call(const void* erased, A... arguments) {
        const F& function = *static_cast<const F*>(erased);
        if constexpr (std::is_void_v<decltype(function(std::forward<A>(arguments)...))>) {
            function(std::forward<A>(arguments)...);
            return R();
        } else {
            return function(std::forward<A>(arguments)...);
        }
    }

    const void* function_;
    R (*call_)(const void*, A...);
};

} // namespace mirrorc

#include <mirrorc/detail/restore_macros.h>
