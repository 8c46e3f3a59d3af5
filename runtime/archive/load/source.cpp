// The code that all sources share, and the source that reads a `Node`.
#include "../source.h"

namespace mirrorc::saving {

namespace {

bool copy_text(std::string_view bytes, ArchiveWriter& out) {
    return is_utf8(bytes) ? out.text(bytes) : static_cast<bool>(write(Node(bytes), out));
}

/// Returns the value of an item that is not open.
Node node_of(const Item& item) {
    switch (item.form) {
    case Item::Boolean:
        return item.bits != 0;
    case Item::Negative:
        return static_cast<std::int64_t>(item.bits);
    case Item::Natural:
        return item.bits;
    case Item::Single:
        return read_as<float>(&item.bits);
    case Item::Double:
        return read_as<double>(&item.bits);
    case Item::Text:
        return item.text;
    default:
        return {};
    }
}

class SourceReader final : public ArchiveReader {
public:
    explicit SourceReader(Source& source) : source_(source) {}

    Report read(ArchiveWriter& out) override {
        source_.copy(out);
        return {source_.problem, source_.explanation};
    }

private:
    Source& source_;
};

} // namespace

std::string describe(const Item& item) {
    if (item.form == Item::Document)
        return describe(*static_cast<const Node*>(item.container));
    if (item.is_open())
        return item.form == Item::List ? "a list" : "a record";
    return describe(node_of(item));
}

Report read_node(Node& node, Source& source) {
    SourceReader reader(source);
    return read(node, reader);
}

bool Source::fail(Error error, std::initializer_list<std::string_view> reason) {
    if (!has_failed()) {
        problem = error;
        explanation = join(reason);
    }
    return false;
}

bool Source::copy(ArchiveWriter& out, std::size_t depth) {
    Item item;
    if (!next_raw(item) || !copy_start(item, out))
        return false;
    if (!item.is_open())
        return true;
    if (depth >= max_depth)
        return fail(Error::OutOfRange, {too_deep_reason});
    if ((item.form == Item::Wrapped || item.form == Item::Graph) && !copy(out, depth + 1))
        return false;
    while (advance(item)) {
        if ((item.form != Item::List && !out.key(key)) || !copy(out, depth + 1))
            return false;
    }
    return !has_failed() && (item.form == Item::List ? out.end_list() : out.end_record());
}

/// Copies an item up to its first part.
MIRRORC_NOINLINE bool Source::copy_start(const Item& item, ArchiveWriter& out) {
    switch (item.form) {
    case Item::Text:
        return copy_text(item.text, out);
    case Item::Natural:
        return out.u64(item.bits);
    case Item::Document:
        return static_cast<bool>(write(*static_cast<const Node*>(item.container), out));
    case Item::List:
        return out.begin_list(item.count);
    case Item::Link:
        return out.begin_record(1) && out.key(reference_key) && out.u64(item.bits);
    case Item::Name:
        return out.begin_record(1) && out.key(reference_key) && copy_text(item.text, out);
    case Item::Graph:
        return out.begin_record(2) && out.key(root_key);
    case Item::Record:
    case Item::Wrapped:
        break;
    default:
        return static_cast<bool>(write(node_of(item), out));
    }
    const bool is_wrapped = item.form == Item::Wrapped;
    const std::size_t labels = (item.text.empty() ? 0 : 1) + (item.bits == 0 ? 0 : 1);
    return out.begin_record(labels + (is_wrapped ? 1 : item.count)) &&
           (item.text.empty() || (out.key(type_key) && out.text(item.text))) &&
           (item.bits == 0 || (out.key(id_key) && out.u64(item.bits))) &&
           (!is_wrapped || out.key(value_key));
}

bool KeyedSource::next(Item& item) {
    if (!next_raw(item))
        return false;
    while (item.form == Item::Record && is_before_reserved_key(item)) {
        const Mark before = cursor;
        const std::size_t parts_read = item.parts_read;
        if (!advance(item) || !take_reserved(item)) {
            // The key is left to be read like any other.
            cursor = before;
            item.parts_read = parts_read;
            break;
        }
    }
    return !has_failed();
}

/// Returns false if the key or its value is not one that a save would write here.
bool KeyedSource::take_reserved(Item& record) {
    const bool is_first = record.parts_read == 1;
    if (key == value_key || (key == root_key && is_first)) {
        record.form = key == value_key ? Item::Wrapped : Item::Graph;
        return true;
    }
    if (key == bytes_key)
        return is_first && take_bytes(record);
    const bool is_type = key == type_key;
    const bool is_id = key == id_key;
    Item given;
    if ((!is_type && !is_id && key != reference_key) || !next_raw(given))
        return false;
    if (is_id) {
        const bool is_new = given.form == Item::Natural && given.bits != 0 && record.bits == 0;
        record.bits = is_new ? given.bits : record.bits;
        return is_new;
    }
    if (is_type && (given.form != Item::Text || given.text.empty() || !record.text.empty()))
        return false;
    if (!is_type && !is_first)
        return false;
    if (given.form == Item::Natural) {
        record.form = Item::Link;
        record.bits = given.bits;
        return true;
    }
    if (given.form == Item::Text)
        decoded_ = given.text;
    else if (given.form != Item::Record || !advance(given) || key != bytes_key ||
             !take_bytes(given))
        return false;
    record.form = is_type ? Item::Record : Item::Name;
    record.text = decoded_;
    return true;
}

bool KeyedSource::take_bytes(Item& record) {
    Item digits;
    if (!next_raw(digits) || digits.form != Item::Text || !decode_hex(digits.text, decoded_) ||
        advance(record))
        return false;
    record.form = Item::Text;
    record.text = decoded_;
    return true;
}

bool NodeSource::next_raw(Item& item) {
    const Node& node = *static_cast<const Node*>(cursor.upcoming);
    item = {};
    item.start = cursor;
    item.container = &node;
    visit_data(node, [&](const auto& value) {
        using T = std::decay_t<decltype(value)>;
        if constexpr (std::is_arithmetic_v<T>) {
            std::memcpy(&item.bits, &value, sizeof value);
            item.form = std::is_same_v<T, bool>     ? Item::Boolean
                        : std::is_same_v<T, float>  ? Item::Single
                        : std::is_same_v<T, double> ? Item::Double
                        : std::is_signed_v<T>       ? Item::Negative
                                                    : Item::Natural;
        } else if constexpr (std::is_same_v<T, std::string>) {
            item.form = Item::Text;
            item.text = value;
        } else if constexpr (std::is_same_v<T, Node::List>) {
            item.form = Item::List;
            item.count = value.items.size();
        } else if constexpr (std::is_same_v<T, Node::Record>) {
            item.form = Item::Record;
            item.count = value.members.size();
        }
    });
    return true;
}

bool NodeSource::advance(Item& open) {
    if (open.parts_read == open.count)
        return false;
    const Node& node = *static_cast<const Node*>(open.container);
    if (const auto* list = node.as<Node::List>()) {
        cursor.upcoming = &list->items[open.parts_read++];
        return true;
    }
    const Node::Member& member = node.as<Node::Record>()->members[open.parts_read++];
    key = member.key;
    cursor.upcoming = &member.value;
    return true;
}

bool NodeSource::is_before_reserved_key(const Item& record) {
    const auto& members = static_cast<const Node*>(record.container)->as<Node::Record>()->members;
    return record.parts_read < members.size() && is_reserved(members[record.parts_read].key);
}

} // namespace mirrorc::saving
