// The declarations that saving, loading and patching share. The archive's code uses these terms:
//
// - A plan (plan.h) says how the values of one type are saved and loaded.
// - A simple value is one that the fast paths can handle. See `Plan::Simple`.
// - A sink (sink.h) receives a save, and a source (source.h) feeds a load.
// - A record is a JSON object. Its label is its `$type` and its `$id`.
// - A link is a `$ref` to an `$id`, as opposed to a `$ref` to a resolver's name.
// - A wrapper is a record whose `$value` is the contents of an optional or a pointer.
// - An owner is a unique or shared pointer, and an observer is a raw or weak one.
// - A deep object is one that a save has moved to `$objects`, to limit the nesting.
#pragma once

#include <mirrorc/detail/buffer.h>
#include <mirrorc/detail/lookup.h>
#include <mirrorc/patch.h>
#include <mirrorc/registry.h>

// This keeps a function out of a hot loop, or out of the stack frame of a recursive caller.
#if defined(_MSC_VER) && !defined(__clang__)
#define MIRRORC_NOINLINE __declspec(noinline)
#else
#define MIRRORC_NOINLINE __attribute__((noinline))
#endif

namespace mirrorc::saving {

struct Item;
struct Plan;

using detail::any_in;
using detail::Buffer;
using detail::Lookup;

// No property's name starts with `$`.
constexpr std::string_view bytes_key = "$bytes";
constexpr std::string_view id_key = "$id";
constexpr std::string_view objects_key = "$objects";
constexpr std::string_view reference_key = "$ref";
constexpr std::string_view root_key = "$root";
constexpr std::string_view type_key = "$type";
constexpr std::string_view value_key = "$value";

static_assert(max_depth == 256);
constexpr std::string_view too_deep_reason = "nested more than 256 levels deep";

inline bool is_reserved(std::string_view key) {
    return !key.empty() && key.front() == '$';
}

/// Returns whether a member is an `$id`, or a `$ref` to one.
inline bool is_link(const Node::Member& member) {
    return (member.key == id_key || member.key == reference_key) &&
           member.value.as<std::uint64_t>();
}

/// Returns whether the contents could be mistaken for an empty optional, a label or a reference.
inline bool needs_wrapper(const Node& contents) {
    const auto* record = contents.as<Node::Record>();
    const auto reserved = [](const Node::Member& member) { return is_reserved(member.key); };
    return contents.is_null() || (record && any_in(record->members, reserved));
}

/// Returns the contents of an optional or an owner, without their wrapper if they have one.
inline const Node& contents_of(const Node& node) {
    const Node* wrapped = node.find(value_key);
    return wrapped ? *wrapped : node;
}

/// Returns the indices below `count`, sorted by `less`. Callers share it because each use of
/// `std::sort` would be compiled separately.
Buffer<std::size_t> sorted_positions(std::size_t count,
                                     Callback<bool(std::size_t, std::size_t)> less);

/// Works like `std::visit`, which takes far longer to compile.
template <class Visit>
auto visit_data(const Node& node, const Visit& visit) {
    static_assert(std::variant_size_v<Node::Data> == 9);
    switch (node.data().index()) {
    case 1:
        return visit(*std::get_if<1>(&node.data()));
    case 2:
        return visit(*std::get_if<2>(&node.data()));
    case 3:
        return visit(*std::get_if<3>(&node.data()));
    case 4:
        return visit(*std::get_if<4>(&node.data()));
    case 5:
        return visit(*std::get_if<5>(&node.data()));
    case 6:
        return visit(*std::get_if<6>(&node.data()));
    case 7:
        return visit(*std::get_if<7>(&node.data()));
    case 8:
        return visit(*std::get_if<8>(&node.data()));
    default:
        return visit(std::monostate());
    }
}

template <class T>
T read_as(const void* address) {
    T value;
    std::memcpy(&value, address, sizeof value);
    return value;
}

template <class T>
void write_as(void* address, T value) {
    std::memcpy(address, &value, sizeof value);
}

/// Adds an offset to an address. The result is not const, because the operations of shapes take
/// `void*`.
inline char* offset_by(const void* address, std::size_t offset) {
    return static_cast<char*>(const_cast<void*>(address)) + offset;
}

inline bool is_within(const void* address, const void* start, std::size_t size) {
    return reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(start) <
           size;
}

/// Gives a variable another value until the end of the scope.
template <class T>
class Scoped {
public:
    Scoped(T& variable, T value) : variable_(variable), outer_(variable) { variable = value; }
    Scoped(const Scoped&) = delete;
    ~Scoped() { variable_ = outer_; }

private:
    T& variable_;
    T outer_;
};

/// The depth of a walk. Lists and records count as levels. Optionals, serializers and pointers to
/// anything but a struct count as wrappers.
struct Nesting {
    std::size_t levels = 0;
    std::size_t wrappers = 0;
};

/// The `$type` and the `$id` before an object's properties. An empty type or a zero id is omitted.
struct Label {
    bool empty() const { return type.empty() && id == 0; }

    std::string_view type = {};
    std::uint64_t id = 0;
};

bool is_utf8(std::string_view text);
/// Replaces `bytes` with the value of a `$bytes` member, or returns false if that is malformed.
bool decode_hex(std::string_view digits, std::string& bytes);
/// Parses the text that a `Node` stores for a float that is not finite.
std::optional<double> non_finite_double(std::string_view text);
std::optional<float> non_finite_float(std::string_view text);
/// Rounds to a float. It returns nothing if the result would be infinite.
std::optional<float> narrowed(double value);

/// Describes a value for a message: a scalar as it is written, and anything else by its kind.
std::string describe(const Node& node);
std::string describe(const Shape& shape);
std::string describe(const Item& item);
std::string describe_key(const Plan& plan, const void* key);
std::string join(std::initializer_list<std::string_view> parts);

/// The path to a value. It is a linked list on the call stack, so it costs nothing until it is
/// printed.
struct Place {
    Place member(std::string_view key) const { return {this, depth + 1, key}; }
    Place element(std::size_t at) const { return {this, depth + 1, {}, at}; }
    Place entry(const Node& key) const { return {this, depth + 1, {}, 0, &key}; }
    Place entry(const Plan& plan, const void* key) const {
        return {this, depth + 1, {}, 0, key, &plan};
    }
    Place entry(const Item& key) const { return {this, depth + 1, {}, 0, nullptr, nullptr, &key}; }
    std::string text() const;

    const Place* outer = nullptr;
    std::size_t depth = 0;
    std::string_view name = {};
    std::size_t index = 0;
    /// The key of a map entry: a value of `key_plan`, or a `Node` if there is no plan.
    const void* map_key = nullptr;
    const Plan* key_plan = nullptr;
    /// A key that is still being loaded.
    const Item* unloaded_key = nullptr;
};

/// The base class of a traversal that stops at its first error. Its methods return false to stop.
struct Walk {
    bool fail(Error error, const Place& place, std::initializer_list<std::string_view> reason);
    bool expected(std::string_view wanted, const Node& found, const Place& place);
    bool too_deep(const Place& place);
    bool opaque(const Place& place);
    bool links_in_serializer(const Place& place);
    /// Reports that a deferred action has failed, although its value was checked.
    bool not_stored(const Place& place);

    Report report;
};

/// Converts a walk's success to a callback's result. The walk's report has the real error.
inline Result<> as_result(bool saved) {
    return saved ? Error::Ok : Error::Unsupported;
}

/// Works like `write`, inside `depth` open lists and records.
Report write_nested(const Node& data, ArchiveWriter& archive, std::size_t depth);

/// Throws `SaveError`, or aborts if exceptions are off.
[[noreturn]] void refuse_save(const Report& report);

} // namespace mirrorc::saving
