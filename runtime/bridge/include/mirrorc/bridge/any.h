// C++ wrappers for the values and replies of the C interface. Both engines and games use them.
#pragma once

#include <mirrorc/detail/hide_macros.h>

#include <mirrorc/bridge/table.h>

#include <cstring>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace mirrorc::bridge {

/// Returns true if the value's contents are the bytes in `text` and `count`.
inline bool has_bytes(const mcb_value& value) {
    return value.kind == MCB_TEXT || value.kind >= MCB_NATIVE;
}

/// Returns the length of `items`, which counts both keys and values in a map. It is zero for a
/// value that is neither a list nor a map.
inline std::size_t item_count(const mcb_value& value) {
    return std::size_t{value.count} * (value.kind == MCB_MAP ? 2 : value.kind == MCB_LIST ? 1 : 0);
}

/// Stores the text and the items of values for the duration of a call. Small values need no
/// allocation.
class Arena {
public:
    Arena() {}
    Arena(const Arena&) = delete;
    Arena& operator=(const Arena&) = delete;

    /// Allocates `count` objects, and fills them with zeros.
    template <class T>
    T* make(std::size_t count) {
        static_assert(std::is_trivial_v<T> && alignof(T) <= 8);
        const std::size_t words = (count * sizeof(T) + 7) / 8;
        std::uint64_t* memory = near_ + used_;
        if (words <= capacity - used_)
            used_ += words;
        else
            memory = far_.emplace_back(new std::uint64_t[words]).get();
        return static_cast<T*>(std::memset(memory, 0, words * 8));
    }

    mcb_value text(std::string_view text) {
        char* const copied = make<char>(text.size() + 1);
        text.copy(copied, text.size());
        mcb_value value = {MCB_TEXT, static_cast<std::uint32_t>(text.size()), {}};
        value.as.text = copied;
        return value;
    }

    /// Makes `value` a list or a map, and returns its items for the caller to fill.
    mcb_value* items(mcb_value& value, std::uint32_t kind, std::size_t count) {
        mcb_value* const all = make<mcb_value>(kind == MCB_MAP ? 2 * count : count);
        value = {kind, static_cast<std::uint32_t>(count), {}};
        value.as.items = all;
        return all;
    }

    mcb_value copy(const mcb_value& source) {
        mcb_value value = source;
        if (has_bytes(source))
            value.as.text = text({source.as.text, source.count}).as.text;
        if (source.kind == MCB_LIST || source.kind == MCB_MAP) {
            mcb_value* const all = items(value, source.kind, source.count);
            for (std::size_t at = 0; at < item_count(source); ++at)
                all[at] = copy(source.as.items[at]);
        }
        return value;
    }

private:
    static constexpr std::size_t capacity = 48;

    std::uint64_t near_[capacity];
    std::size_t used_ = 0;
    std::vector<std::unique_ptr<std::uint64_t[]>> far_;
};

/// Returns the value for a `bool`, an integer or a float.
template <class T>
mcb_value number_value(T number) {
    mcb_value value = {MCB_INT, 0, {}};
    if constexpr (std::is_same_v<T, bool>)
        value.kind = MCB_BOOL, value.as.boolean = number;
    else if constexpr (std::is_floating_point_v<T>)
        value.kind = MCB_REAL, value.as.real = static_cast<double>(number);
    else
        value.as.integer = static_cast<std::int64_t>(number);
    return value;
}

/// Returns the value that refers to this object, or nil for an id of zero.
inline mcb_value object_value(std::uint64_t id) {
    mcb_value value = {id == 0 ? MCB_NIL : MCB_OBJECT, 0, {}};
    value.as.object = id;
    return value;
}

/// Returns the name of an `mcb_kind` for error messages, such as "an integer".
inline const char* kind_name(std::uint32_t kind) {
    static const char* const names[] = {"null",       "a bool",     "an integer",   "a float",
                                        "a string",   "a Vector2",  "a Vector3",    "a Vector4",
                                        "a Vector2i", "a Vector3i", "a Vector4i",   "a Color",
                                        "an object",  "an array",   "a dictionary", "an integer"};
    return kind < MCB_ANY ? names[kind] : "a value";
}

/// A value of any kind, which owns its text and its items. The accessors convert between numbers,
/// and otherwise return zero for the wrong kind. Use `raw()` to read vectors, lists and maps.
class Any {
public:
    Any() = default;
    /// Copies the value, with its text or its items.
    Any(const mcb_value& value) : value_(value) {
        if (has_bytes(value) || value.kind == MCB_LIST || value.kind == MCB_MAP)
            value_ = (arena_ = std::make_shared<Arena>())->copy(value);
    }
    /// Makes a boolean, an integer or a float.
    template <class T, class = std::enable_if_t<std::is_arithmetic_v<T>>>
    Any(T number) : value_(number_value(number)) {}
    /// Makes a string from a copy of the text.
    Any(std::string_view text) : arena_(std::make_shared<Arena>()), value_(arena_->text(text)) {}
    /// Makes a string from null-terminated text.
    Any(const char* text) : Any(std::string_view(text)) {}

    /// Returns the value in its C form. It is valid for as long as this `Any` is.
    const mcb_value& raw() const { return value_; }
    /// Returns its `mcb_kind`.
    std::uint32_t kind() const { return value_.kind; }

    /// Returns true only for a boolean that is true.
    bool boolean() const { return kind() == MCB_BOOL && value_.as.boolean != 0; }
    /// Returns an integer, or a float without its fraction if that fits. Otherwise it returns zero.
    std::int64_t integer() const {
        const bool fits =
            kind() == MCB_REAL && value_.as.real >= -0x1p63 && value_.as.real < 0x1p63;
        return fits                ? static_cast<std::int64_t>(value_.as.real)
               : kind() == MCB_INT ? value_.as.integer
                                   : 0;
    }
    /// Returns any number as a `double`, and zero for another kind.
    double real() const {
        return kind() == MCB_REAL ? value_.as.real : static_cast<double>(integer());
    }
    /// Returns the id of an object, and zero for another kind.
    std::uint64_t object() const { return kind() == MCB_OBJECT ? value_.as.object : 0; }
    /// Returns the text of a string, and empty text for another kind.
    std::string_view text() const {
        return kind() == MCB_TEXT ? std::string_view(value_.as.text, value_.count) : "";
    }

private:
    std::shared_ptr<Arena> arena_;
    mcb_value value_ = {};
};

/// The result of a call, or its error. It tests true on success, whatever the value.
struct Outcome {
    /// Makes the outcome of a call that has failed for this reason.
    static Outcome failure(std::string message) {
        return {{}, message.empty() ? "it failed" : std::move(message)};
    }

    /// Returns true if the call has succeeded.
    explicit operator bool() const { return error.empty(); }

    /// Returns a reply that stores the result or the error in this outcome.
    mcb_reply reply() {
        return {this, [](void* to, const mcb_value* it) { static_cast<Outcome*>(to)->value = *it; },
                [](void* to, const char* why) { *static_cast<Outcome*>(to) = failure(why); }};
    }

    /// Passes the value or the error on to a reply.
    void send(const mcb_reply& to) const {
        if (*this)
            to.value(to.context, &value.raw());
        else
            to.fail(to.context, error.c_str());
    }

    /// The result, which is nil if there is none.
    Any value = {};
    /// The reason for the failure. It is empty on success.
    std::string error = {};
};

/// A reply that passes the result to `take` without copying it, and stores an error.
template <class Take>
struct Receiver {
    explicit Receiver(Take function) : take(function) {}
    Receiver(const Receiver&) = delete;

    Take take;
    std::string error;
    const mcb_reply reply = {
        this, [](void* to, const mcb_value* it) { static_cast<Receiver*>(to)->take(*it); },
        [](void* to, const char* why) {
            static_cast<Receiver*>(to)->error = Outcome::failure(why).error;
        }};
};

/// An array for the arguments of one call. It allocates only if there are more than a few.
template <class T>
class Few {
public:
    explicit Few(std::size_t count) : far_(count > capacity ? new T[count] : nullptr) {}

    T* data() { return far_ ? far_.get() : near_; }
    T& operator[](std::size_t index) { return data()[index]; }

private:
    static constexpr std::size_t capacity = 4;

    T near_[capacity];
    std::unique_ptr<T[]> far_;
};

} // namespace mirrorc::bridge

#include <mirrorc/detail/restore_macros.h>
