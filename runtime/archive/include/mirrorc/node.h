// Saved data in memory, independent of any type and any format.
#pragma once

#include <mirrorc/detail/hide_macros.h>

#include <mirrorc/shape.h>

#include <string>
#include <variant>
#include <vector>

namespace mirrorc {

/// Saved data in memory, like a JSON document. It stores only what JSON can, so that every format
/// can store it too. A float that is not finite becomes text, and text that is not UTF-8 becomes
/// `{"$bytes": "<hex>"}`.
class Node {
public:
    // The class is not exported, or MSVC would define its special members while `Member` is
    // incomplete.
    struct Member;

    /// A sequence of values, like an array in JSON.
    struct List {
        /// The values, in order.
        std::vector<Node> items;
        /// The kind of container that was saved, so that a patch can find the entries of a set or a
        /// map by key. Files do not store it.
        Kind origin = Kind::Vector;
    };

    /// A sequence of named values, like an object in JSON.
    struct Record {
        /// The members, in the order in which they are saved.
        std::vector<Member> members;
        /// The `Type::id` of the struct that was saved, so that a patch can look up former names.
        /// Files do not store it.
        std::uint64_t origin = 0;
    };

    /// The types that a node can contain. `std::int64_t` is used only for negative integers.
    using Data = std::variant<std::monostate, bool, std::int64_t, std::uint64_t, float, double,
                              std::string, List, Record>;

    /// Makes a null.
    Node();
    /// Makes a number of single precision, or text if the value is not finite.
    MIRRORC_API Node(float value);
    /// Makes a number of double precision, or text if the value is not finite.
    MIRRORC_API Node(double value);
    /// Makes a string from a copy of the text.
    MIRRORC_API Node(std::string_view text);
    /// Makes a string from text that ends in a zero.
    Node(const char* text);
    /// Makes a string from a copy of the text.
    Node(const std::string& text);
    /// Makes a list.
    Node(List list);
    /// Makes a record.
    Node(Record record);

    /// Makes a boolean from a `bool`, and an integer from any other integral type.
    template <class T, class = std::enable_if_t<std::is_integral_v<T>>>
    Node(T value);

    /// Returns its contents, for `std::visit`.
    const Data& data() const { return data_; }
    /// Returns true if it has no value.
    bool is_null() const { return data_.index() == 0; }

    /// Returns the contents as `T`, one of the types of `Data`, or null if they have another type.
    template <class T>
    const T* as() const {
        return std::get_if<T>(&data_);
    }
    /// Returns the list for editing, or null if the node is not a list.
    List* list() { return std::get_if<List>(&data_); }
    /// Returns the record for editing, or null if the node is not a record.
    Record* record() { return std::get_if<Record>(&data_); }

    /// Returns the member of a record with this key, or null.
    MIRRORC_API const Node* find(std::string_view key) const;
    /// Returns the string that the node was made from, UTF-8 or not, or nothing if it is not a
    /// string.
    MIRRORC_API std::optional<std::string> text() const;

private:
    Data data_;
};

/// One named value in a record.
struct Node::Member {
    /// The name, such as that of a property.
    std::string key;
    /// The value under that name.
    Node value;
};

// These need `Member` to be complete.
inline Node::Node() {}
inline Node::Node(const char* text) : Node(std::string_view(text)) {}
inline Node::Node(const std::string& text) : Node(std::string_view(text)) {}
inline Node::Node(List list) : data_(std::move(list)) {}
inline Node::Node(Record record) : data_(std::move(record)) {}

template <class T, class>
Node::Node(T value) {
    if constexpr (std::is_same_v<T, bool>)
        data_.emplace<bool>(value);
    else if (std::is_unsigned_v<T> || static_cast<std::int64_t>(value) >= 0)
        data_.emplace<std::uint64_t>(static_cast<std::uint64_t>(value));
    else
        data_.emplace<std::int64_t>(static_cast<std::int64_t>(value));
}

/// Orders two nodes, and returns a number below, at or above zero. A `double` equals the `float`
/// that it rounds to, and `-0.0` is below `0.0`. The order of a record's members matters.
MIRRORC_API int compare(const Node& left, const Node& right);

/// Returns true if `compare` finds no difference.
inline bool operator==(const Node& left, const Node& right) {
    return compare(left, right) == 0;
}

/// Returns true if `compare` finds a difference.
inline bool operator!=(const Node& left, const Node& right) {
    return compare(left, right) != 0;
}

} // namespace mirrorc

#include <mirrorc/detail/restore_macros.h>
