// Converts a script's values to those that the functions of a `[[bind]]` library take.
#pragma once

#include <mirrorc/detail/hide_macros.h>

#include <mirrorc/invalidate.h>

#include <atomic>
#include <cstdarg>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

MIRRORC_QUIET_BEGIN

namespace mirrorc::library {

/// The type that scripts see in place of a class that is only declared. No such object exists: a
/// pointer to one is a pointer to a `T`.
template <class T>
struct Opaque {
    Opaque() = delete;
    Opaque(const Opaque&) = delete;
    Opaque& operator=(const Opaque&) = delete;
};

/// Casts between a pointer and the number or the `Opaque` that represents it.
template <class To, class From>
To cast(From value) {
    if constexpr (std::is_pointer_v<To> && std::is_pointer_v<From>)
        return reinterpret_cast<To>(value);
    else if constexpr (std::is_pointer_v<To>)
        return reinterpret_cast<To>(static_cast<std::uintptr_t>(value)); // NOLINT(*-int-to-ptr)
    else
        return reinterpret_cast<std::uintptr_t>(value);
}

/// Expires scripts' references to the objects that a library is likely to destroy along with this
/// one. `owner` is spared.
MIRRORC_API void end_dependents(Ref object, const void* owner);

/// Expires every script's reference to an object that the library is about to destroy. `owner` is
/// the object whose method does so.
template <class T>
T* release(T* object, const void* owner = nullptr) {
    if (const Type* const type = object ? detail::registered_type<std::remove_cv_t<T>>() : nullptr)
        library::end_dependents(Ref(object, *type), owner);
    mirrorc::invalidate(object);
    return object;
}

template <class T>
T* address_or_null(std::optional<T>& value) {
    return value ? &*value : nullptr;
}

/// Passes a string to a function as a buffer for text, and afterwards cuts it where that text ends.
class TextBuffer {
public:
    /// Returns the size that is asked for, or more if the text needs it.
    template <class Size>
    static std::size_t size_for(const std::string& text, Size asked) {
        const std::size_t needed = std::strlen(text.c_str()) + 1;
        const std::size_t size = asked > 0 ? static_cast<std::size_t>(asked) : 0;
        return size > needed ? size : needed;
    }

    template <class Size>
    TextBuffer(std::string& text, Size asked) : text_(text) {
        text_.resize(size_for(text, asked));
    }

    TextBuffer(const TextBuffer&) = delete;
    TextBuffer& operator=(const TextBuffer&) = delete;
    ~TextBuffer() { text_.resize(std::strlen(text_.c_str())); }

    char* data() { return text_.data(); }

private:
    std::string& text_;
};

inline std::vector<const char*> pointers_to(const std::vector<std::string>& texts) {
    std::vector<const char*> pointers;
    pointers.reserve(texts.size());
    for (const std::string& text : texts)
        pointers.push_back(text.c_str());
    return pointers;
}

/// Whether `printf` can be given this format and one `int`, or else one `double`.
inline bool prints_one_number(const char* format, bool is_integer) {
    bool has_printed = false;
    for (const char* next = format; (next = std::strchr(next, '%')) != nullptr; ++next) {
        if (*++next == '%')
            continue;
        next += std::strspn(next, "-+ #'0123456789.");
        const char* const conversions = is_integer ? "diuxXoc" : "fFeEgGaA";
        if (*next == '\0' || !std::strchr(conversions, *next) || std::exchange(has_printed, true))
            return false;
    }
    return true;
}

/// Throws `std::invalid_argument`, or aborts if exceptions are off.
[[noreturn]] inline void refuse(const std::string& message) {
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
    throw std::invalid_argument(message);
#else
    std::fprintf(stderr, "mirrorc: %s\n", message.c_str());
    std::abort();
#endif
}

inline const char* number_format(const char* format, bool is_integer) {
    if (format && !prints_one_number(format, is_integer))
        refuse(is_integer ? "the format may print only one integer, as %d does"
                          : "the format may print only one number, as %f does");
    return format;
}

/// Returns the elements of a list, after checking that it has at least `length`.
template <class List, class Length>
auto* at_least(List& list, Length length) {
    const auto needed = static_cast<double>(length);
    if (!(needed >= 0 && needed <= static_cast<double>(list.size())))
        refuse("the list has " + std::to_string(list.size()) +
               " elements, and the function needs " + std::to_string(length));
    return list.data();
}

template <class Index, class Length>
Index below(Index index, Length length) {
    const auto wanted = static_cast<double>(index);
    if (!(wanted >= 0 && wanted < static_cast<double>(length)))
        refuse("the index " + std::to_string(index) + " is out of range, since there are " +
               std::to_string(length) + " elements");
    return index;
}

/// Appends two zeros, since a function that takes its elements in pairs may read past the first.
template <class List>
List with_zeros(List list) {
    list.resize(list.size() + 2);
    return list;
}

/// Receives a pointer from a function, and copies the array that it points to after the call.
template <class Pointer, class List, class Length>
struct Received {
    Pointer* address() { return &first; }

    ~Received() noexcept(false) {
        const auto count = first ? length() : 0;
        list.assign(first, first + (count > 0 ? count : 0));
    }

    List& list;
    Length length;
    Pointer first = nullptr;
};

template <class Address, class List, class Length>
Received<std::remove_pointer_t<Address>, List, Length> receive(List& list, Length length) {
    return {list, length};
}

/// Passes `call` a `va_list` of the arguments that follow it.
template <class Call>
void with_va_list(const Call* call, ...) { // NOLINT(cert-dcl50-cpp)
    std::va_list list;
    va_start(list, call);
    (*call)(list);
    va_end(list);
}

/// Passes `call` a `va_list` that contains one string.
template <class Call>
void with_text(const std::string& text, const Call& call) {
    library::with_va_list(&call, text.c_str());
}

/// Returns the user pointer for a callback that the library uses only during the call.
template <class Function>
void* lend(const Function& callback) {
    return const_cast<Function*>(&callback);
}

/// Returns the user pointer for a callback that the library may store. Nothing says when it has
/// finished with it, so the copy is never freed.
template <class Function>
void* keep(const Function& callback) {
    struct Kept {
        Function callback;
        Kept* earlier;
    };
    // The list shows a leak checker that these are kept on purpose.
    static std::atomic<Kept*> last{nullptr};
    auto* const kept = new Kept{callback, nullptr};
    kept->earlier = last.exchange(kept);
    return &kept->callback;
}

/// A tag that replaces the length of text or a list that ends in a zero.
struct Terminated {};
/// A tag that replaces the length for a pointer to one number.
struct One {};

/// Copies the text or the array that a function returns, and then hands it to `free`. The length
/// comes from a function, since the same call may set it.
template <class Copy, class Element, class Length, class Free>
Copy copy_of(Element* first, const Length& length, const Free& free) {
    if (!first)
        return {};
    using Bare = std::remove_const_t<Element>;
    using Stored = std::conditional_t<std::is_void_v<Bare>, unsigned char, Bare>;
    const auto* const start = static_cast<const Stored*>(first);
    Copy copy{};
    if constexpr (std::is_same_v<Length, One>) {
        copy = *start;
    } else if constexpr (std::is_same_v<Length, Terminated>) {
        const Stored* end = start;
        while (*end != Stored())
            ++end;
        copy.assign(start, end);
    } else if (const auto count = length(); count > 0) {
        copy.assign(start, start + count);
    }
    free(const_cast<Bare*>(first));
    return copy;
}

#if defined(__cpp_rtti) || defined(__GXX_RTTI) || defined(_CPPRTTI)
template <class Derived, class T>
bool is_really(const T* object, detail::Real& whole) {
    const auto* const derived = dynamic_cast<const Derived*>(object);
    if (derived)
        whole = {detail::linked_type<Derived>(), derived};
    return derived != nullptr;
}

template <class T, class... Derived>
MIRRORC_HIDDEN detail::Real find_real(const void* object) {
    detail::Real whole = {detail::linked_type<T>(), object};
    (void)(library::is_really<Derived>(static_cast<const T*>(object), whole) || ...);
    return whole;
}

/// Finds the class of an object among those that derive from `T`, each of which is listed before
/// its own bases.
template <class T, class... Derived>
constexpr detail::Real (*real_among)(const void*) = &find_real<T, Derived...>;
#else
template <class T, class... Derived>
constexpr detail::Real (*real_among)(const void*) = nullptr;
#endif

} // namespace mirrorc::library

MIRRORC_QUIET_END

#include <mirrorc/detail/restore_macros.h>
