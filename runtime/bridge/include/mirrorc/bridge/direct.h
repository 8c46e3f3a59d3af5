// Direct calls from the host, which do not use the reflection tables.
#pragma once

#include <mirrorc/detail/hide_macros.h>

#include <mirrorc/bridge/table.h>
#include <mirrorc/config.h>
#include <mirrorc/script/number.h>

#include <cstdint>
#include <cstring>
#include <exception>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

MIRRORC_QUIET_BEGIN

namespace mirrorc::bridge::rows {

/// Runs `body`, and reports an exception to `reply`. Returns true if there was no exception.
template <class Body>
MIRRORC_INLINE bool guard([[maybe_unused]] const mcb_reply* reply, const Body& body) {
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
    try {
        body();
        return true;
    } catch (const std::exception& error) {
        reply->fail(reply->context, error.what());
    } catch (...) {
        reply->fail(reply->context, "C++ threw something that is no std::exception");
    }
    return false;
#else
    body();
    return true;
#endif
}

// Each of these structs reads and writes one family of types in a direct call. `size` is the number
// of bytes that a result occupies.

struct Nothing {
    static constexpr bool works = true;
    static constexpr std::size_t size = 0;
};

template <class T>
struct Number {
    using Cpp = std::remove_cv_t<T>;
    using Wire =
        std::conditional_t<std::is_same_v<Cpp, bool>, std::uint8_t,
                           std::conditional_t<std::is_floating_point_v<Cpp>, double, std::int64_t>>;
    /// A duration takes the general path.
    static constexpr bool works = !std::is_class_v<Cpp>;
    static constexpr std::size_t size = sizeof(Wire);

    static bool fits([[maybe_unused]] const void* from) {
        if constexpr (std::is_enum_v<Cpp>) {
            return Number<std::underlying_type_t<Cpp>>::fits(from);
        } else if constexpr (std::is_same_v<Wire, std::int64_t> && sizeof(Cpp) < sizeof(Wire)) {
            Cpp narrow{};
            const auto wide = script::Integer::of(*static_cast<const Wire*>(from));
            return script::fits(script::convert(wide, narrow));
        } else {
            return true;
        }
    }
    static Cpp read(const void* from) { return static_cast<Cpp>(*static_cast<const Wire*>(from)); }
    static void write(void* to, const mcb_reply*, Cpp value) {
        *static_cast<Wire*>(to) = static_cast<Wire>(value);
    }
};

template <class T, std::size_t Count>
struct Packed {
    using Cpp = std::remove_cv_t<T>;
    static constexpr bool works =
        std::is_default_constructible_v<Cpp> && std::is_copy_assignable_v<Cpp>;
    static constexpr std::size_t size = 4 * Count;

    static bool fits(const void*) { return true; }
    static Cpp read(const void* from) {
        Cpp value = Cpp();
        std::memcpy(static_cast<void*>(&value), from, size);
        return value;
    }
    static void write(void* to, const mcb_reply*, const Cpp& value) {
        std::memcpy(to, &value, size);
    }
};

/// An engine's own string types take the general path.
template <class T>
struct Text {
    using Cpp = std::remove_cv_t<T>;
    static constexpr bool works = std::is_same_v<Cpp, std::string> ||
                                  std::is_same_v<Cpp, std::string_view> ||
                                  std::is_same_v<Cpp, const char*>;
    static constexpr std::size_t size = 0;

    static bool fits(const void*) { return true; }
    static auto read(const void* from) {
        const mcb_value& value = *static_cast<const mcb_value*>(from);
        if constexpr (std::is_pointer_v<Cpp>)
            return value.as.text;
        else
            return Cpp(value.as.text, value.count);
    }
    static void write(void*, const mcb_reply* reply, const std::string& text) {
        mcb_value value = {MCB_TEXT, static_cast<std::uint32_t>(text.size()), {}};
        value.as.text = text.c_str();
        reply->value(reply->context, &value);
    }
    static void write(void* to, const mcb_reply* reply, std::string_view text) {
        write(to, reply, std::string(text));
    }
    static void write(void* to, const mcb_reply* reply, const char* text) {
        write(to, reply, std::string(text ? text : ""));
    }
};

/// Reports that an integer is out of range for its parameter.
void refuse(const mcb_reply* reply, std::size_t parameter, const void* integer);

template <class Callee, class Returned, class... Passed, std::size_t... Index>
MIRRORC_INLINE void call_directly(void* self, [[maybe_unused]] const void* const* arguments,
                                  [[maybe_unused]] void* result, const mcb_reply* reply,
                                  std::index_sequence<Index...>) {
    const bool fit = ((MIRRORC_LIKELY(Passed::fits(arguments[Index])) ||
                       (refuse(reply, Index, arguments[Index]), false)) &&
                      ...);
    const auto call = [&] {
        if constexpr (std::is_same_v<Returned, Nothing>)
            Callee::call(self, Passed::read(arguments[Index])...);
        else
            Returned::write(result, reply, Callee::call(self, Passed::read(arguments[Index])...));
    };
    [[maybe_unused]] const bool done = fit && guard(reply, call);
    if constexpr (Returned::size != 0) {
        if (!done)
            std::memset(result, 0, Returned::size);
    }
}

template <class Callee, class Returned, class... Passed>
constexpr mcb_direct direct() {
    if constexpr ((Returned::works && ... && Passed::works)) {
        return [](void* self, const void* const* arguments, void* result, const mcb_reply* reply) {
            call_directly<Callee, Returned, Passed...>(self, arguments, result, reply,
                                                       std::index_sequence_for<Passed...>{});
        };
    } else {
        return nullptr;
    }
}

/// Reads the member at `Offset`, or writes it if there is a value.
template <class T, std::size_t Offset>
struct Place {
    static T& call(void* self) { return *reinterpret_cast<T*>(static_cast<char*>(self) + Offset); }
    static void call(void* self, T&& value) { call(self) = std::move(value); }
};

template <class Wire, std::size_t Offset>
constexpr mcb_direct get = direct<Place<typename Wire::Cpp, Offset>, Wire>();

template <class Wire, std::size_t Offset>
constexpr mcb_direct set = direct<Place<typename Wire::Cpp, Offset>, Nothing, Wire>();

} // namespace mirrorc::bridge::rows

MIRRORC_QUIET_END

#include <mirrorc/detail/restore_macros.h>
