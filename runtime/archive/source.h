// A source is the input of a load: JSON text, a binary file or a `Node`, read one item at a time.
#pragma once

#include "plan.h"

namespace mirrorc::saving {

/// A position in a source, to return to later.
struct Mark {
    const char* position = nullptr;
    /// The node or the type of the next value, for sources in which the position is not enough.
    const void* upcoming = nullptr;
    /// A counter for the source's own use. A binary source counts the work that the file has
    /// caused.
    std::size_t work = 0;
};

/// A scalar value, or the start of a value that has parts.
struct Item {
    enum Form : std::uint8_t {
        Null,
        Boolean,
        Negative,
        Natural,
        Single,
        Double,
        /// A string, which need not be UTF-8.
        Text,
        /// The `Node` at `container`, which a binary file stores as one value.
        Document,

        // The following forms are open: call `Source::advance` on them until it returns false.

        List,
        Record,
        /// A `$ref` to the `$id` in `bits`.
        Link,
        /// A `$ref` to the name in `text`.
        Name,
        /// A `$value`. The value comes next, before the first `advance`.
        Wrapped,
        /// A `$root`. Its value comes next in the same way, and the first `advance` moves to
        /// `$objects`.
        Graph,
    };

    bool is_open() const { return form >= List; }
    Label label() const { return {text, bits}; }

    Form form = Null;
    /// A `bool` or an integer, the bits of a float, or the `$id` of a record or of a wrapper.
    std::uint64_t bits = 0;
    /// A string, or the `$type` of a record or a wrapper. It is valid until the next item is read.
    std::string_view text = {};
    /// The number of its parts, unless the source would have to look ahead. See `Source::length`.
    std::size_t count = 0;
    Mark start = {};

    // These are the state of `Source::advance`.
    std::size_t parts_read = 0;
    const void* container = nullptr;
};

/// The destination for some elements of a world's list. Each is an entity's number, alone or with a
/// component.
struct Rows {
    std::size_t count;
    const Plan& number;
    std::uint64_t* numbers;
    /// The plan of a simple component or of a struct with no fields. It is null if there are only
    /// numbers.
    const Plan* component = nullptr;
    /// An array of the components.
    char* components = nullptr;
};

class Source {
public:
    virtual ~Source() = default;

    /// Reads the start of the next value. If it returns false, `problem` has the error.
    virtual bool next(Item& item) = 0;
    /// Works like `next`, but need not recognise labels, references and wrappers.
    virtual bool next_raw(Item& item) { return next(item); }
    /// Moves to the next element of a list, or to the next `key` of any other open item. It returns
    /// false at the end, and after an error.
    virtual bool advance(Item& open) = 0;
    /// Returns the length of a list that has just been opened.
    virtual std::size_t length(const Item& list) { return list.count; }
    /// Reads a `Plan::Simple` value, if the data has exactly the form that a save would give it.
    /// Otherwise it returns false without moving the cursor, and the value may be partly written.
    virtual bool read_simple(const Plan&, void*) { return false; }
    /// Works like `read_simple` for the rest of a record whose label has been read.
    virtual bool read_simple_fields(const Item&, const Plan&, void*) { return false; }
    /// Works like `read_simple` for the next elements of a list in a world.
    virtual bool read_rows(Item&, const Rows&) { return false; }
    /// Returns false if a record's `$type` always comes first.
    virtual bool may_have_late_labels() const { return true; }
    /// Returns false if no struct that is stored by value has an `$id`.
    virtual bool may_have_inner_ids() { return true; }
    /// Fails unless all the data has been read.
    virtual bool finish() { return true; }

    /// Copies the next value to `out` unchanged.
    bool copy(ArchiveWriter& out, std::size_t depth = 0);
    bool fail(Error error, std::initializer_list<std::string_view> reason);
    /// Returns the key for use in a path. It lives as long as the source, but may still contain
    /// escapes.
    std::string_view lasting_key() const { return written_key.data() ? written_key : key; }
    bool has_failed() const { return problem != Error::Ok; }

    /// The current position. To go back, assign an earlier value of it.
    Mark cursor;
    /// The current key. It is valid until the next `advance`.
    std::string_view key;
    /// The key as the data spells it, if that differs.
    std::string_view written_key;
    /// It is false if `read_simple` never succeeds.
    bool has_fast_path = false;
    Error problem = Error::Ok;
    std::string explanation;

private:
    static bool copy_start(const Item& item, ArchiveWriter& out);
};

/// A source in which labels, references and wrappers are records with keys that start with `$`.
class KeyedSource : public Source {
public:
    bool next(Item& item) final;
    /// Never produces a form after `Item::Record`.
    bool next_raw(Item& item) override = 0;

protected:
    /// Returns whether the next key may start with `$`. A false positive is harmless.
    virtual bool is_before_reserved_key(const Item& record) = 0;

private:
    bool take_reserved(Item& record);
    bool take_bytes(Item& record);

    /// The text of a `$type`, a `$ref` or a `$bytes`.
    std::string decoded_;
};

class NodeSource final : public KeyedSource {
public:
    explicit NodeSource(const Node& node) { cursor.upcoming = &node; }

    bool next_raw(Item& item) override;
    bool advance(Item& open) override;

private:
    bool is_before_reserved_key(const Item& record) override;
};

/// Reads the next value into a `Node`.
Report read_node(Node& node, Source& source);

} // namespace mirrorc::saving
