// Reads JSON item by item.
#include "../loader.h"
#include "json_source.h"

#include <mirrorc/json.h>

namespace mirrorc {
namespace saving {

namespace {

constexpr std::string_view bad_string =
    "this string is not UTF-8, has a control character or a wrong escape, or has no end";

} // namespace

JsonSource::JsonSource(std::string_view text)
    : text_(text.data() ? text : ""), end_(text_.data() + text_.size()), lengths_(text_) {
    constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
    cursor.position = text_.data() + (text_.substr(0, 3) == byte_order_mark ? 3 : 0);
    has_fast_path = true;
}

bool JsonSource::next_raw(Item& item) {
    const char* const at = skip_space(cursor.position, end_);
    item = {};
    item.start.position = at;
    const char* after = nullptr;
    switch (at != end_ ? *at : '\0') {
    case '{':
    case '[':
        item.form = *at == '{' ? Item::Record : Item::List;
        after = at + 1;
        break;
    case '"':
        item.form = Item::Text;
        after = scan_string(at + 1, end_, item.text, decoded_text_);
        if (!after)
            return malformed(at, bad_string);
        break;
    case 't':
    case 'f':
        item.form = Item::Boolean;
        item.bits = *at == 't' ? 1 : 0;
        after = scan_word(at, end_, *at == 't' ? "true" : "false");
        break;
    case 'n':
        after = scan_word(at, end_, "null");
        break;
    default:
        Number number{};
        after = scan_number(at, end_, number);
        if (after && is_infinite(number)) {
            const std::string_view digits(at, static_cast<std::size_t>(after - at));
            return fail(Error::OutOfRange, {"number overflow parsing '", digits, "'"});
        }
        item.form = number.form;
        item.bits = number.bits;
    }
    if (!after)
        return lacks(at, "a value");
    cursor.position = after;
    return true;
}

bool JsonSource::advance(Item& open) {
    const bool is_list = open.form == Item::List;
    const char* at = skip_space(cursor.position, end_);
    if (at != end_ && *at == (is_list ? ']' : '}')) {
        cursor.position = at + 1;
        return false;
    }
    if (open.parts_read++ != 0) {
        if (at == end_ || *at != ',')
            return lacks(at, is_list ? "`,` or `]`" : "`,` or `}`");
        ++at;
    }
    if (is_list) {
        cursor.position = at;
        return true;
    }

    const char* const name = scan_char(at, end_, '"');
    if (!name)
        return lacks(at, "a key in quotes");
    at = scan_string(name, end_, key, decoded_key_);
    if (!at)
        return malformed(name - 1, bad_string);
    written_key = {name, static_cast<std::size_t>(at - 1 - name)};
    const char* const value = scan_char(at, end_, ':');
    if (!value)
        return lacks(at, "`:`");
    cursor.position = value;
    return true;
}

bool JsonSource::is_before_reserved_key(const Item& record) {
    const char* at =
        record.parts_read == 0 ? cursor.position : scan_char(cursor.position, end_, ',');
    at = at ? scan_char(at, end_, '"') : nullptr;
    return at && at != end_ && (*at == '$' || *at == '\\');
}

bool JsonSource::may_have_inner_ids() {
    if (!has_ids_)
        has_ids_ = text_.find("$id\"") != text_.npos;
    return *has_ids_;
}

bool JsonSource::finish() {
    return skip_space(cursor.position, end_) == end_ ||
           lacks(cursor.position, "the end of the text");
}

MIRRORC_NOINLINE bool JsonSource::lacks(const char* at, std::string_view wanted) {
    at = skip_space(at, end_);
    if (at == end_)
        return malformed(at, join({"the text ends where ", wanted, " should be"}));
    if (*at == '\0' || static_cast<unsigned char>(*at) >= 0xfe)
        return malformed(at, "the text must be UTF-8, and this looks like UTF-16 or binary data");
    return malformed(at, join({"expected ", wanted}));
}

MIRRORC_NOINLINE bool JsonSource::malformed(const char* at, std::string_view cause) {
    const std::string_view before(text_.data(), static_cast<std::size_t>(at - text_.data()));
    std::size_t line = 1;
    for (const char byte : before)
        line += byte == '\n' ? 1 : 0;
    const std::size_t column = before.size() - before.rfind('\n');
    return fail(Error::Syntax, {"parse error at line ", std::to_string(line), ", column ",
                                std::to_string(column), ": ", cause});
}

} // namespace saving

Report JsonReader::read(ArchiveWriter& out) {
    saving::JsonSource source(text_);
    if (source.copy(out))
        source.finish();
    return {source.problem, source.explanation};
}

Report load(Ref object, JsonReader& reader, const Options& options) {
    const saving::BorrowedPlans plans(options, object);
    saving::JsonSource source(reader.text());
    return saving::load_from(source, object, *plans);
}

} // namespace mirrorc
