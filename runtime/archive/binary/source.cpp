// Reads a binary file item by item.
#include "../loader.h"
#include "../values.h"
#include "binary_source.h"

#include <mirrorc/binary.h>
#include <mirrorc/json.h>

namespace mirrorc {
namespace saving {

namespace {

/// Returns whether JSON would wrap the item, if it were the contents of an optional or an owner.
bool is_ambiguous(const Item& item) {
    switch (item.form) {
    case Item::Text:
        return !is_utf8(item.text);
    case Item::Document:
        return needs_wrapper(*static_cast<const Node*>(item.container));
    case Item::Record:
        return !item.label().empty();
    default:
        return item.form == Item::Null || item.form > Item::Record;
    }
}

constexpr std::string_view cut_short = "a value runs past its end";

} // namespace

bool BinarySource::open(Span<std::byte> bytes, std::unique_ptr<FormatCache>& cache) {
    const std::string_view file(reinterpret_cast<const char*>(bytes.begin()), bytes.size());
    const std::size_t header = binary_signature.size() + 1;
    if (file.substr(0, binary_signature.size()) != binary_signature)
        return fail(Error::Syntax,
                    {"it is not a binary save: its first bytes are not the signature"});
    if (file.size() < header + binary_trailer_size)
        return damaged("it is cut short");
    if (const auto version = static_cast<unsigned char>(file[header - 1]);
        version != binary_version) {
        return fail(Error::Unsupported,
                    {"the file has version ", std::to_string(version),
                     " of the binary format, and this runtime reads version 1"});
    }
    const char* const trailer = file.data() + file.size() - binary_trailer_size;
    if (Checksum().finish(file.substr(0, file.size() - 8)) != read_as<std::uint64_t>(trailer + 4))
        return damaged("its checksum is wrong, so it was cut short or changed");
    const std::size_t schema_size = read_as<std::uint32_t>(trailer);
    if (schema_size > file.size() - header - binary_trailer_size)
        return damaged("its schema is larger than the file");
    end_ = trailer - schema_size;
    size_ = file.size();

    const std::string_view schema(end_, schema_size);
    if (!cache || static_cast<const FileSchema&>(*cache).bytes != schema) {
        auto parsed = std::make_unique<FileSchema>();
        if (!parsed->parse(schema))
            return damaged("its schema is malformed");
        cache = std::move(parsed);
    }
    schema_ = static_cast<const FileSchema*>(cache.get());

    cursor.position = file.data() + header;
    if (!read_varint(deep_objects_.length))
        return false;
    root_.code = pointer_.code = TypeCode::Pointer;
    deep_objects_.code = TypeCode::Array;
    deep_objects_.first = &pointer_;
    character_.code = static_cast<TypeCode>(Kind::I8);
    cursor.upcoming = deep_objects_.length != 0 ? &graph_ : &root_;
    has_fast_path = true;
    return true;
}

bool BinarySource::next(Item& item) {
    const Mark start = cursor;
    item = {};
    const bool is_read = read(static_cast<const FileType*>(cursor.upcoming), item, 0);
    item.start = start;
    return is_read;
}

/// `depth` counts the optionals, pointers and aliases on the way to this one item.
bool BinarySource::read(const FileType* type, Item& item, std::size_t depth) {
    for (; type->code == TypeCode::Alias && depth <= max_depth; ++depth)
        type = type->first;
    if (depth > max_depth)
        return fail(Error::OutOfRange, {too_deep_reason});
    if (type == &graph_) {
        item.form = Item::Graph;
        cursor.upcoming = &root_;
        return true;
    }
    switch (type->code) {
    case TypeCode::String:
        item.form = Item::Text;
        return read_text(item.text);
    case TypeCode::Enum:
    case TypeCode::Mask:
        return read_enum(*type, item);
    case TypeCode::Characters:
        return read_characters(*type, item);
    case TypeCode::Struct:
    case TypeCode::StructWithId:
        return read_struct(*type, item);
    case TypeCode::Pointer:
        return read_pointer(type == &root_, item, depth);
    case TypeCode::Optional:
        if (cursor.position == end_ || static_cast<unsigned char>(*cursor.position) > 1)
            return damaged("an optional is neither empty nor full");
        return *cursor.position++ == 0 || read_contents(*type->first, {}, item, depth);
    case TypeCode::Document:
        return read_document(item);
    default:
        return type->code < TypeCode::String ? read_number(static_cast<Kind>(type->code), item)
                                             : read_list(*type, item);
    }
}

bool BinarySource::read_number(Kind kind, Item& item) {
    const char* const at = cursor.position;
    if (static_cast<std::size_t>(end_ - at) < size_of(kind))
        return damaged(cut_short);
    cursor.position += size_of(kind);
    if (is_floating(kind)) {
        const bool is_single = kind == Kind::F32;
        item.form = is_single ? Item::Single : Item::Double;
        item.bits = read_integer(at, is_single ? Kind::U32 : Kind::U64);
        const std::uint64_t exponent = is_single ? 0x7f800000 : 0x7ff0000000000000;
        if ((item.bits & exponent) == exponent) {
            scratch_ = *(is_single ? Node(read_as<float>(at)) : Node(read_as<double>(at))).text();
            item = {Item::Text, 0, scratch_};
        }
        return true;
    }
    item.bits = read_integer(at, kind);
    item.form = kind == Kind::Boolean && item.bits <= 1 ? Item::Boolean
                : is_negative(item.bits, kind)          ? Item::Negative
                                                        : Item::Natural;
    return true;
}

bool BinarySource::read_enum(const FileType& type, Item& item) {
    if (!read_number(type.number, item))
        return false;
    const bool is_mask = type.code == TypeCode::Mask;
    const std::string_view name =
        enum_name(type.enumerators, is_mask, type.number, item.bits, scratch_);
    if (!name.empty())
        item = {Item::Text, 0, name};
    else if (is_mask && item.form == Item::Negative)
        item = {Item::Natural, unsigned_bits(item.bits, type.number)};
    return charge(name.size() / 64 + (is_mask ? type.enumerators.size() / 256 : 0));
}

bool BinarySource::read_characters(const FileType& type, Item& item) {
    std::string_view text;
    if (!read_text(text))
        return false;
    if (text.size() > type.length)
        return damaged("a text is longer than its array");
    if (text.size() < type.length) {
        item = {Item::Text, 0, text};
        return true;
    }
    cursor.position = text.data();
    item.form = Item::List;
    item.count = text.size();
    item.container = &type;
    return true;
}

/// Reads the start of a list, an array, a pair, a tuple or a map.
bool BinarySource::read_list(const FileType& type, Item& item) {
    std::uint64_t count = type.code == TypeCode::Pair ? type.parts.size() : type.length;
    const bool is_counted = type.code == TypeCode::List || type.code == TypeCode::Map;
    if (is_counted ? !read_varint(count) : count == 0 && !read_zero())
        return false;
    const bool is_map = type.code == TypeCode::Map;
    item.form = is_map && count % 2 != 0 ? Item::Record : Item::List;
    count /= is_map ? 2 : 1;
    if (count > static_cast<std::uint64_t>(end_ - cursor.position))
        return damaged("a count promises more elements than there are bytes");
    item.count = static_cast<std::size_t>(count);
    item.container = &type;
    return (type.code == TypeCode::Pair && count == 2) || charge(count);
}

bool BinarySource::read_struct(const FileType& type, Item& item) {
    item.form = Item::Record;
    item.count = type.fields.size();
    item.container = &type;
    return (type.code == TypeCode::Struct || read_varint(item.bits)) &&
           (item.count != 0 || read_zero());
}

bool BinarySource::read_pointer(bool is_root, Item& item, std::size_t depth) {
    std::uint64_t tag = 0;
    if (!read_varint(tag))
        return false;
    if (tag < first_object_tag) {
        item.form = tag == null_tag ? Item::Null : tag == link_tag ? Item::Link : Item::Name;
        if (is_root)
            return damaged("it holds no object");
        return tag == null_tag || (tag == link_tag ? read_varint(item.bits) : read_text(item.text));
    }
    tag -= first_object_tag;
    if (tag / 4 >= schema_->definition_count)
        return damaged("an object has a definition that the schema lacks");
    const FileType& type = schema_->types[static_cast<std::size_t>(tag / 4)];
    Label label{(tag & 2) != 0 ? type.name : ""};
    if (((tag & 1) != 0 && !read_varint(label.id)) || !charge(label.type.size() / 64))
        return false;
    if (type.code == TypeCode::Struct || type.code == TypeCode::StructWithId) {
        const bool is_read = read_struct(type, item);
        item.text = label.type;
        item.bits = label.id != 0 ? label.id : item.bits;
        return is_read;
    }
    const bool is_never_wrapped = is_root && label.empty() && type.name.empty();
    return is_never_wrapped ? read(&type, item, depth + 1)
                            : read_contents(type, label, item, depth);
}

/// Reads the contents of an optional or an owner.
bool BinarySource::read_contents(const FileType& type, Label label, Item& item, std::size_t depth) {
    const Mark start{cursor.position, &type, cursor.work};
    if (label.empty()) {
        if (!read(&type, item, depth + 1))
            return false;
        if (!is_ambiguous(item))
            return true;
    }
    cursor = start;
    item = {Item::Wrapped, label.id, label.type};
    return true;
}

MIRRORC_NOINLINE bool BinarySource::read_document(Item& item) {
    std::string_view text;
    if (!read_text(text))
        return false;
    JsonReader reader(text);
    if (const Report done = mirrorc::read(document_, reader); !done)
        return fail(done.error, {done.reason});
    item.form = Item::Document;
    item.container = &document_;
    return true;
}

bool BinarySource::advance(Item& open) {
    if (open.form == Item::Graph && open.parts_read++ == 0) {
        key = objects_key;
        cursor.upcoming = &deep_objects_;
        return true;
    }
    if (open.form > Item::Record || open.parts_read == open.count)
        return false;
    const FileType& type = *static_cast<const FileType*>(open.container);
    const std::size_t index = open.parts_read++;
    if (open.form == Item::List) {
        cursor.upcoming = type.code == TypeCode::Characters ? &character_
                          : type.code == TypeCode::Pair     ? type.parts[index]
                                                            : type.first;
        return true;
    }
    if (type.code != TypeCode::Map) {
        key = type.fields[index].key;
        cursor.upcoming = type.fields[index].type;
        return key.size() < 64 || charge(key.size() / 64);
    }
    return read_key(*type.first);
}

MIRRORC_NOINLINE bool BinarySource::read_key(const FileType& entry) {
    Item name;
    if (!read(entry.parts[0], name, 0))
        return false;
    if (name.form != Item::Text || is_reserved(name.text) || !is_utf8(name.text))
        return damaged("a key of a map is no name");
    // A path may refer to the key for as long as the load lasts.
    key = name.text.data() == scratch_.data() ? made_keys_.emplace_back() = name.text : name.text;
    cursor.upcoming = entry.parts[1];
    return true;
}

bool BinarySource::finish() {
    return cursor.position == end_ || damaged("bytes are left over after its value");
}

bool BinarySource::read_varint(std::uint64_t& number) {
    const char* const after = take_varint(cursor.position, end_, number);
    cursor.position = after ? after : cursor.position;
    return after || damaged(cut_short);
}

bool BinarySource::read_text(std::string_view& text) {
    const char* const after = take_text(cursor.position, end_, text);
    cursor.position = after ? after : cursor.position;
    return after || damaged(cut_short);
}

/// Reads the zero byte that represents a value with no parts.
bool BinarySource::read_zero() {
    if (cursor.position == end_ || *cursor.position != 0)
        return damaged("an empty value is not zero");
    ++cursor.position;
    return true;
}

/// Limits the work, since nested counts and long names could need far more memory than the file has
/// bytes.
bool BinarySource::charge(std::uint64_t work) {
    cursor.work += static_cast<std::size_t>(work);
    return cursor.work / work_per_byte <= size_ ||
           damaged("it asks for more than its size justifies");
}

MIRRORC_NOINLINE bool BinarySource::damaged(std::string_view cause) {
    return fail(Error::Syntax, {"the file is damaged: ", cause});
}

} // namespace saving

Report BinaryReader::read(ArchiveWriter& out) {
    std::unique_ptr<saving::FormatCache> schema;
    saving::BinarySource source;
    if (source.open(bytes_, schema) && source.copy(out))
        source.finish();
    return {source.problem, source.explanation};
}

Report load(Ref object, BinaryReader& reader, const Options& options) {
    const saving::BorrowedPlans plans(options, object);
    std::unique_ptr<saving::FormatCache>& schema = plans->of(object.shape()).read_schema;
    saving::BinarySource source;
    if (!source.open(reader.bytes(), schema))
        return {source.problem, source.explanation};
    return saving::load_from(source, object, *plans);
}

} // namespace mirrorc
