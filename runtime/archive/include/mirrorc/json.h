// Saves and loads JSON. docs/serialization.md describes how each type is written.
#pragma once

#include <mirrorc/archive.h>

namespace mirrorc {

namespace saving {
class JsonSink;
}

/// Writes JSON, either on one line or with `indent` spaces for each level.
class MIRRORC_API JsonWriter final : public ArchiveWriter {
public:
    /// Makes a writer that appends to `text`, which must outlive it.
    explicit JsonWriter(std::string& text, unsigned indent = 0) : text_(text), indent_(indent) {}

    bool null() override;
    bool boolean(bool value) override;
    bool i64(std::int64_t value) override;
    bool u64(std::uint64_t value) override;
    bool f32(float value) override;
    bool f64(double value) override;
    bool text(std::string_view value) override;
    bool begin_list(std::size_t count) override;
    bool end_list() override;
    bool begin_record(std::size_t count) override;
    bool key(std::string_view name) override;
    bool end_record() override;

private:
    friend class saving::JsonSink;

    enum class Last { Opening, Key, Value };

    bool put(std::string_view token);
    bool open(std::string_view bracket);
    bool close(char bracket);
    void new_line();

    std::string& text_;
    unsigned indent_;
    std::size_t depth_ = 0;
    Last last_ = Last::Key;
};

/// Reads JSON. It keeps a view of the text, and does not copy it.
class MIRRORC_API JsonReader final : public ArchiveReader {
public:
    /// Reads this JSON, which must outlive the reader.
    explicit JsonReader(std::string_view text) : text_(text) {}

    Report read(ArchiveWriter& out) override;
    /// Returns the JSON that it reads.
    std::string_view text() const { return text_; }

private:
    std::string_view text_;
};

/// Saves an object as JSON. After a failure, the writer's text is unchanged.
MIRRORC_API Report save(Ref object, JsonWriter& writer, const Options& options = {});
/// Loads an object from JSON. After a failure the object is unchanged.
MIRRORC_API Report load(Ref object, JsonReader& reader, const Options& options = {});

namespace detail {
MIRRORC_API std::string to_json(Ref object, const Options& options);
} // namespace detail

/// Returns an object, a world or the value of a `Ref` as JSON. It throws `SaveError` if the value
/// cannot be saved. To get a `Report` instead, or indented text, `save` to a `JsonWriter`.
template <class T>
std::string to_json(const T& object, const Options& options = {}) {
    return detail::to_json(detail::as_saved(object), options);
}

/// Loads JSON into a value whose type is known only at run time.
inline Report from_json(Ref object, std::string_view text, const Options& options = {}) {
    JsonReader reader(text);
    return load(object, reader, options);
}

/// Loads JSON into an object or a world. Properties that the text lacks keep their values, and a
/// failure changes nothing.
template <class T>
Report from_json(T& object, std::string_view text, const Options& options = {}) {
    return mirrorc::from_json(detail::as_saved(object), text, options);
}

} // namespace mirrorc
