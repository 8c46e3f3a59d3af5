// Where a load reads from: JSON text, a binary file or a `Node`, one item at a time.
#pragma once

#include "plan.h"

namespace mirrorc::saving {

/// A place in a source, to come back to.
struct Mark {
    const char* position = nullptr;
    /// What describes the next value, if the position does not: its node, or its type.
    const void* upcoming = nullptr;
    /// The source's own count of what it has passed.
    std::size_t tally = 0;
};

/// A value that has no parts, or the start of one that has.
struct Item {
    enum Form : std::uint8_t {
        Null,
        Boolean,
        Negative,
        Natural,
        Single,
        Double,
        /// Any bytes.
        Text,
        /// The `Node` at `container`, which a binary file holds as one value.
        Document,

        // These are open: `Source::step` must be called on them until it says false.

        List,
        Record,
        /// A `$ref` to the `$id` in `bits`.
        Link,
        /// A `$ref` to the name in `text`.
        Name,
        /// A `$value`. That value comes next, before the first step.
        Wrapped,
        /// A `$root`, which comes next in the same way. The step after it leads to `$objects`.
        Graph,
    };

    bool is_open() const { return form >= List; }
    Label label() const { return {text, bits}; }

    Form form = Null;
    /// A `bool` or an integer, the bits of a float, or the `$id` of a record or of a wrapper.
    std::uint64_t bits = 0;
    /// A string, or the `$type` of a record or of a wrapper. It lasts until the next item.
    std::string_view text = {};
    /// The number of its parts, unless the source would have to look ahead. See `Source::length`.
    std::size_t count = 0;
    Mark start = {};

    // For `Source::step`.
    std::size_t steps = 0;
    const void* container = nullptr;
};

/// Where to put some elements of a list. Each is an entity's number, alone or with a component.
struct Rows {
    std::size_t count;
    const Plan& number;
    std::uint64_t* numbers;
    /// It is simple, or is a struct with no fields. Null if the numbers are alone.
    const Plan* component = nullptr;
    /// They lie side by side.
    char* components = nullptr;
};

class Source {
public:
    virtual ~Source() = default;

    /// Reads the start of the next value. After false, `problem` has the error.
    virtual bool next(Item& item) = 0;
    /// The same, but it need not recognise labels, references and wrappers.
    virtual bool next_raw(Item& item) { return next(item); }
    /// Moves on to the next element of a list, or to the next `key` of anything else that is open.
    /// It says false at the end, and after an error.
    virtual bool step(Item& open) = 0;
    /// Of a list that has just been opened.
    virtual std::size_t length(const Item& list) { return list.count; }
    /// Reads a `Plan::Simple` value, if the data has just the form that a save would give it.
    /// Otherwise it stays where it is and says false, and the value may be partly written.
    virtual bool read_simple(const Plan&, void*) { return false; }
    /// The same for the rest of a record whose label has been read.
    virtual bool read_simple_fields(const Item&, const Plan&, void*) { return false; }
    /// The same for the next elements of a list in a world.
    virtual bool read_rows(Item&, const Rows&) { return false; }
    /// False if a record's `$type` always comes first.
    virtual bool may_have_late_labels() const { return true; }
    /// False if no struct that is held by value has an `$id`.
    virtual bool may_have_inner_ids() { return true; }
    /// Fails unless all has been read.
    virtual bool finish() { return true; }

    /// Passes the next value on as it is.
    bool copy(ArchiveWriter& out, std::size_t depth = 0);
    bool fail(Error error, std::initializer_list<std::string_view> reason);
    /// For a path. It lasts as long as the source, but may have its escapes still in it.
    std::string_view lasting_key() const { return written_key.data() ? written_key : key; }
    bool has_failed() const { return problem != Error::Ok; }

    /// Assign a mark that was read from here to go back to it.
    Mark cursor;
    /// It lasts until the next step.
    std::string_view key;
    /// The key as the data spells it, if that differs.
    std::string_view written_key;
    /// False if `read_simple` never succeeds.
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
    /// Gives no form after `Item::Record`.
    bool next_raw(Item& item) override = 0;

protected:
    /// May say true of any key.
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
    bool step(Item& open) override;

private:
    bool is_before_reserved_key(const Item& record) override;
};

/// Reads the next value into a `Node`.
Report read_node(Node& node, Source& source);

} // namespace mirrorc::saving
