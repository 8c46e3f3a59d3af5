// Implements `gd::Variant`, and the text in which Godot's values are saved for a reload.
#include "../internal.h"

#include <charconv>

namespace mirrorc {

namespace {

using bridge::item_count;

/// Returns the bytes of a value, without those of its items.
std::string_view own_bytes(const mcb_value& value) {
    if (bridge::has_bytes(value))
        return {value.as.text, value.count};
    const std::size_t size = gd::detail::facts(gd::detail::type_of_kind(value.kind)).size;
    return {reinterpret_cast<const char*>(&value.as),
            value.kind == MCB_OBJECT ? sizeof value.as.object : size};
}

void hold_objects(const mcb_value& value, std::vector<bridge::Object>& held) {
    const bool is_object = value.kind == MCB_OBJECT;
    if (const std::uint64_t id = is_object ? value.as.object : bridge::detail::holder_in(value))
        held.emplace_back(id);
    for (std::size_t at = 0; at < item_count(value); ++at)
        hold_objects(value.as.items[at], held);
}

/// Writes a value's kind, its count and its bytes in hexadecimal, and then its items.
void write_value(const mcb_value& value, std::string& out) {
    out += std::to_string(value.kind) + " " + std::to_string(value.count) + " ";
    for (const char byte : own_bytes(value)) {
        out += "0123456789abcdef"[static_cast<unsigned char>(byte) >> 4];
        out += "0123456789abcdef"[byte & 15];
    }
    out += ' ';
    for (std::size_t at = 0; at < item_count(value); ++at)
        write_value(value.as.items[at], out);
}

std::string_view next_word(std::string_view& text) {
    const std::string_view word = text.substr(0, text.find(' '));
    text.remove_prefix(std::min(text.size(), word.size() + 1));
    return word;
}

template <class T>
T number_in(std::string_view word, int base = 10) {
    T number = 0;
    std::from_chars(word.data(), word.data() + word.size(), number, base);
    return number;
}

mcb_value read_value(std::string_view& text, bridge::Arena& arena) {
    mcb_value value = {};
    value.kind = number_in<std::uint32_t>(next_word(text));
    value.count = number_in<std::uint32_t>(next_word(text));
    std::string bytes;
    for (std::string_view digits = next_word(text); digits.size() >= 2; digits.remove_prefix(2))
        bytes += static_cast<char>(number_in<unsigned char>(digits.substr(0, 2), 16));
    if (bridge::has_bytes(value)) {
        value.as.text = arena.text(bytes).as.text;
    } else if (value.kind == MCB_LIST || value.kind == MCB_MAP) {
        mcb_value* const items = arena.items(value, value.kind, value.count);
        for (std::size_t at = 0; at < item_count(value); ++at)
            items[at] = read_value(text, arena);
    } else {
        bytes.copy(reinterpret_cast<char*>(&value.as), sizeof value.as);
    }
    return value;
}

/// As in Godot, a `String` and a `StringName` with the same text are the same key.
std::string as_key(mcb_value key) {
    if (key.kind == gd::detail::kind_of(gd::VariantType::StringName))
        key.kind = MCB_TEXT;
    std::string text;
    write_value(key, text);
    return text;
}

} // namespace

std::optional<std::string> bridge::detail::name_godot_value(Ref value) {
    Codec codec;
    mcb_value encoded;
    if (!codec.encode(value, encoded))
        return std::nullopt;
    // A plain `Object` is saved this way too, so a property may change between the two types.
    if (encoded.kind == MCB_OBJECT)
        return std::to_string(encoded.as.object);
    std::string text;
    write_value(encoded, text);
    return text;
}

bool bridge::detail::bind_godot_value(Ref value, std::string_view name) {
    Arena arena;
    const bool is_id = name.find(' ') == name.npos;
    return Codec().decode(
        is_id ? object_value(number_in<std::uint64_t>(name)) : read_value(name, arena), value);
}

namespace gd {

Variant::Variant(const mcb_value& value) : value_(value) {
    hold_objects(value, held_);
}

Variant Variant::from(Ref value) {
    bridge::detail::Codec codec;
    if (mcb_value encoded; codec.encode(value, encoded))
        return Variant(encoded);
    bridge::log("cannot make a Variant: " + codec.error, MCB_ERROR);
    return {};
}

Variant Variant::dictionary(const std::vector<std::pair<Variant, Variant>>& entries) {
    bridge::Arena arena;
    mcb_value map;
    mcb_value* item = arena.items(map, MCB_MAP, entries.size());
    for (const auto& [key, value] : entries) {
        *item++ = key.raw();
        *item++ = value.raw();
    }
    return Variant(map);
}

std::vector<std::pair<Variant, Variant>> Variant::entries() const {
    std::vector<std::pair<Variant, Variant>> all;
    for (std::size_t at = 0; raw().kind == MCB_MAP && at < item_count(raw()); at += 2)
        all.emplace_back(Variant(raw().as.items[at]), Variant(raw().as.items[at + 1]));
    return all;
}

Variant Variant::get(const Variant& key) const {
    const std::string wanted = as_key(key.raw());
    for (std::size_t at = 0; raw().kind == MCB_MAP && at < item_count(raw()); at += 2) {
        if (as_key(raw().as.items[at]) == wanted)
            return Variant(raw().as.items[at + 1]);
    }
    return {};
}

void Variant::set(const Variant& key, const Variant& value) {
    std::vector<std::pair<Variant, Variant>> all = entries();
    const std::string wanted = as_key(key.raw());
    std::size_t at = 0;
    while (at < all.size() && as_key(all[at].first.raw()) != wanted)
        ++at;
    if (at == all.size())
        all.emplace_back(key, value);
    else
        all[at].second = value;
    *this = dictionary(all);
}

} // namespace gd
} // namespace mirrorc
