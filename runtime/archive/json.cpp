// The only source that needs nlohmann/json.
#include <mirrorc/json.h>

// The parser has no use for <filesystem>, which is slow to compile.
#if !defined(JSON_HAS_FILESYSTEM) && !defined(JSON_HAS_EXPERIMENTAL_FILESYSTEM)
#define JSON_HAS_FILESYSTEM 0
#define JSON_HAS_EXPERIMENTAL_FILESYSTEM 0
#endif
#include <nlohmann/json.hpp>

#include <charconv>
#include <cstdio>

namespace mirrorc {

namespace {

class Digits {
public:
    /// A float gets the fewest digits that read back as it, and always a point or an exponent.
    template <class Number>
    explicit Digits(Number value) : end_(std::to_chars(text_, std::end(text_), value).ptr) {
        if (std::is_floating_point_v<Number> && view().find_first_of(".e") == view().npos) {
            *end_++ = '.';
            *end_++ = '0';
        }
    }
    Digits(const Digits&) = delete;

    std::string_view view() const { return {text_, static_cast<std::size_t>(end_ - text_)}; }

private:
    char text_[32];
    char* end_;
};

void append_escaped(std::string& text, unsigned char byte) {
    const std::size_t named = std::string_view("\"\\\b\f\n\r\t").find(static_cast<char>(byte));
    if (named != std::string_view::npos)
        text.append({'\\', "\"\\bfnrt"[named]});
    else
        text.append("\\u00").append({"01"[byte >> 4], "0123456789abcdef"[byte & 0xf]});
}

/// What nlohmann's parser calls. It does not recurse, and with `parse_error` here, does not throw.
struct Relay {
    bool null() { return out.null(); }
    bool boolean(bool value) { return out.boolean(value); }
    /// Only a number with a minus sign comes here, so a zero is `-0`.
    bool number_integer(std::int64_t value) { return value == 0 ? out.f64(-0.0) : out.i64(value); }
    bool number_unsigned(std::uint64_t value) { return out.u64(value); }
    bool number_float(double value, const std::string&) { return out.f64(value); }
    bool string(std::string& value) { return out.text(value); }
    static bool binary(nlohmann::json::binary_t&) { return false; }
    bool start_object(std::size_t) { return out.begin_record(0); }
    bool key(std::string& name) { return out.key(name); }
    bool end_object() { return out.end_record(); }
    bool start_array(std::size_t) { return out.begin_list(0); }
    bool end_array() { return out.end_list(); }

    bool parse_error(std::size_t, const std::string&, const nlohmann::json::exception& error) {
        constexpr int number_overflow = 406;
        // It starts with a tag such as `[json.exception.parse_error.101] `.
        const std::string_view text = error.what();
        report = {error.id == number_overflow ? Error::OutOfRange : Error::Syntax,
                  std::string(text.substr(text.find(' ') + 1))};
        return false;
    }

    ArchiveWriter& out;
    Report report = {};
};

} // namespace

bool JsonWriter::null() {
    return put("null");
}

bool JsonWriter::boolean(bool value) {
    return put(value ? "true" : "false");
}

bool JsonWriter::i64(std::int64_t value) {
    return put(Digits(value).view());
}

bool JsonWriter::u64(std::uint64_t value) {
    return put(Digits(value).view());
}

bool JsonWriter::f32(float value) {
    // Parsers round to a double first. That takes the shortest digits of this one float to the
    // next.
    constexpr float rounded_twice = 0x1.5c87fap-84f;
    if (value == rounded_twice || value == -rounded_twice)
        return f64(value);
    return put(Digits(value).view());
}

bool JsonWriter::f64(double value) {
    return put(Digits(value).view());
}

bool JsonWriter::text(std::string_view value) {
    put("\"");
    std::size_t written = 0;
    for (std::size_t at = 0; at < value.size(); ++at) {
        const auto byte = static_cast<unsigned char>(value[at]);
        if (byte < ' ' || byte == '"' || byte == '\\') {
            append_escaped(text_.append(value.data() + written, at - written), byte);
            written = at + 1;
        }
    }
    text_.append(value.substr(written)).push_back('"');
    return true;
}

bool JsonWriter::begin_list(std::size_t) {
    return open("[");
}

bool JsonWriter::end_list() {
    return close(']');
}

bool JsonWriter::begin_record(std::size_t) {
    return open("{");
}

bool JsonWriter::key(std::string_view name) {
    text(name);
    text_ += indent_ == 0 ? ":" : ": ";
    last_ = Last::Key;
    return true;
}

bool JsonWriter::end_record() {
    return close('}');
}

bool JsonWriter::put(std::string_view token) {
    if (last_ == Last::Value)
        text_ += ',';
    if (last_ != Last::Key)
        new_line();
    text_ += token;
    last_ = Last::Value;
    return true;
}

bool JsonWriter::open(std::string_view bracket) {
    put(bracket);
    ++depth_;
    last_ = Last::Opening;
    return true;
}

bool JsonWriter::close(char bracket) {
    --depth_;
    if (last_ == Last::Value)
        new_line();
    text_ += bracket;
    last_ = Last::Value;
    return true;
}

void JsonWriter::new_line() {
    if (indent_ != 0)
        text_.append(1, '\n').append(depth_ * indent_, ' ');
}

Report JsonReader::read(ArchiveWriter& out) {
    // The parser would take it for the end, and overlook what follows.
    if (const std::size_t nul = text_.find('\0'); nul != text_.npos)
        return {Error::Syntax, "byte " + std::to_string(nul) + " is a NUL: the text must be UTF-8"};
    Relay relay{out};
    nlohmann::json::sax_parse(text_.data(), text_.data() + text_.size(), &relay);
    return relay.report;
}

std::string detail::to_json(Ref object, const Options& options) {
    std::string text;
    JsonWriter writer(text);
    const Report saved = save(object, writer, options);
    if (saved)
        return text;
    std::fprintf(stderr, "mirrorc: to_json: %s\n", saved.message().c_str());
    return {};
}

} // namespace mirrorc
