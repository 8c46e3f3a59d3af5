// Writes JSON.
#include "../numbers/digits.h"
#include "../sized_save.h"
#include "printer.h"

#include <mirrorc/json.h>

namespace mirrorc {

namespace saving {

/// Prints simple values itself, and leaves the rest to the writer.
class JsonSink final : public CallSink {
public:
    explicit JsonSink(JsonWriter& writer)
        : CallSink(writer), writer_(writer), printer_(writer.text_) {}

    bool simple(const Plan& plan, const void* value) override {
        Label label;
        // A variant takes the general path, since an optional or a pointer around it may need a
        // wrapper.
        const bool needs_care = plan.coding == Coding::Variant || (is_retry_ && may_give_up(plan));
        if (writer_.indent_ != 0 || needs_care || !prepare_bypass(plan, label))
            return false;
        char* const out = printer_.start();
        *out = ',';
        const bool follows =
            std::exchange(writer_.last_, JsonWriter::Last::Value) == JsonWriter::Last::Value;
        printer_.flush(printer_.value(plan, value, label, out + (follows ? 1 : 0)));
        return true;
    }

    void field(const Field& field) override {
        if (writer_.indent_ != 0)
            return CallSink::field(field);
        const bool follows =
            std::exchange(writer_.last_, JsonWriter::Last::Key) == JsonWriter::Last::Value;
        writer_.text_.append(&field.json_key[follows ? 0 : 1],
                             field.json_key_size - (follows ? 0 : 1));
    }

    static Report save(Ref object, JsonWriter& writer, const Options& options) {
        JsonSizeEstimator estimator(writer.indent_);
        bool has_given_up = false;
        return save_sized(object, options, estimator, [&](Saver& saver) {
            Appending text(writer.text_, estimator.total + estimator.total / 16);
            JsonWriter progress = writer;
            JsonSink sink(progress);
            sink.printer_.is_limited = estimator.has_guessed;
            sink.is_retry_ = has_given_up;
            text.is_kept =
                saver.write(sink) && !sink.printer_.has_overflowed && !sink.printer_.has_given_up;
            has_given_up = has_given_up || sink.printer_.has_given_up;
            writer.last_ = text.is_kept ? progress.last_ : writer.last_;
            return text.is_kept;
        });
    }

private:
    JsonWriter& writer_;
    JsonPrinter printer_;
    /// The fast path has given up on this object before.
    bool is_retry_ = false;
};

namespace {

/// The text of a number. The view is valid as long as this object lives.
class Digits {
public:
    Digits(std::uint64_t bits, bool is_negative) : end_(put_integer(text_, bits, is_negative)) {}
    template <class Float>
    explicit Digits(Float number) : end_(put_float(text_, number)) {}
    Digits(const Digits&) = delete;

    std::string_view view() const { return {text_, static_cast<std::size_t>(end_ - text_)}; }

private:
    char text_[number_room];
    char* end_;
};

} // namespace
} // namespace saving

bool JsonWriter::null() {
    return put("null");
}

bool JsonWriter::boolean(bool value) {
    return put(value ? "true" : "false");
}

bool JsonWriter::i64(std::int64_t value) {
    return put(saving::Digits(static_cast<std::uint64_t>(value), value < 0).view());
}

bool JsonWriter::u64(std::uint64_t value) {
    return put(saving::Digits(value, false).view());
}

bool JsonWriter::f32(float value) {
    const Node number(value);
    return number.as<float>() ? put(saving::Digits(value).view()) : text(*number.as<std::string>());
}

bool JsonWriter::f64(double value) {
    const Node number(value);
    return number.as<double>() ? put(saving::Digits(value).view())
                               : text(*number.as<std::string>());
}

bool JsonWriter::text(std::string_view value) {
    put("");
    saving::append_quoted(text_, value);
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

Report save(Ref object, JsonWriter& writer, const Options& options) {
    return saving::JsonSink::save(object, writer, options);
}

std::string detail::to_json(Ref object, const Options& options) {
    std::string text;
    JsonWriter writer(text);
    if (const Report saved = save(object, writer, options); !saved)
        saving::refuse_save(saved);
    return text;
}

} // namespace mirrorc
