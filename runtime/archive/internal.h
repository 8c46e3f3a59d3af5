// What saving, loading and patching share.
#pragma once

#include <mirrorc/detail/buffer.h>
#include <mirrorc/detail/lookup.h>
#include <mirrorc/patch.h>
#include <mirrorc/registry.h>

// For what must stay out of a hot loop, or out of the stack frame of a recursive function.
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

/// Whether a member ties one part of the data to another by a number.
inline bool is_link(const Node::Member& member) {
    return (member.key == id_key || member.key == reference_key) &&
           member.value.as<std::uint64_t>();
}

/// Whether it could be taken for an empty optional, or for what an owner says of its object.
inline bool needs_wrapper(const Node& contents) {
    const auto* record = contents.as<Node::Record>();
    const auto reserved = [](const Node::Member& member) { return is_reserved(member.key); };
    return contents.is_null() || (record && any_in(record->members, reserved));
}

/// What an optional or an owner holds, with or without the record that wraps it.
inline const Node& contents_of(const Node& node) {
    const Node* wrapped = node.find(value_key);
    return wrapped ? *wrapped : node;
}

/// The numbers below `count`, in the order that `less` gives them. Each use of `std::sort` would
/// be compiled anew.
Buffer<std::size_t> sorted_positions(std::size_t count,
                                     Callback<bool(std::size_t, std::size_t)> less);

/// As `std::visit`, which takes far longer to compile.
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

/// The same as a `void*` that may be written, which is what the operations of shapes take.
inline char* offset_by(const void* address, std::size_t offset) {
    return static_cast<char*>(const_cast<void*>(address)) + offset;
}

inline bool lies_in(const void* address, const void* start, std::size_t size) {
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

/// How deep a walk is. Optionals, serializers and pointers to anything but a struct are wrappers.
struct Nesting {
    bool is_too_deep() const { return levels > max_depth || wrappers > max_depth; }

    std::size_t levels = 0;
    std::size_t wrappers = 0;
};

/// What stands before the properties of an object: `$type` unless it is empty, `$id` unless zero.
struct Label {
    bool empty() const { return type.empty() && id == 0; }

    std::string_view type = {};
    std::uint64_t id = 0;
};

bool is_utf8(std::string_view text);
/// Reads the text that a `Node` makes of a float that is not finite.
std::optional<double> non_finite_double(std::string_view text);
std::optional<float> non_finite_float(std::string_view text);
/// Nothing if it would round to infinity.
std::optional<float> narrowed(double value);

/// For messages: a scalar as it is written, and anything else by its kind.
std::string describe(const Node& node);
std::string describe(const Shape& shape);
std::string describe(const Item& item);
std::string describe_key(const Plan& plan, const void* key);
std::string join(std::initializer_list<std::string_view> parts);

/// A path as a chain through the call stack, so that it costs nothing until it is printed.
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
    /// A value of `key_plan`, or a `Node` if there is no plan.
    const void* map_key = nullptr;
    const Plan* key_plan = nullptr;
    /// A key that is still being loaded.
    const Item* unloaded_key = nullptr;
};

/// The base of a walk that ends at its first error. Its steps return whether it goes on.
struct Walk {
    bool fail(Error error, const Place& place, std::initializer_list<std::string_view> reason);
    bool expected(std::string_view wanted, const Node& found, const Place& place);
    bool too_deep(const Place& place);
    bool opaque(const Place& place);
    bool links_in_serializer(const Place& place);

    Report report;
};

/// For the callbacks of a walk, whose report holds the real error.
inline Result<> going_on(bool saved) {
    return saved ? Error::Ok : Error::Unsupported;
}

/// As `write`, inside so many open lists and records.
Report write_nested(const Node& data, ArchiveWriter& archive, std::size_t depth);

/// Throws `SaveError`, or aborts if exceptions are off.
[[noreturn]] void refuse_save(const Report& report);

} // namespace mirrorc::saving
