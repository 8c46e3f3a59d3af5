// Prints compact JSON as fast as possible.
#pragma once

#include "../output.h"
#include "../simple_converted.h"
#include "../sink.h"

namespace mirrorc::saving {

/// Each function takes a position in the chunk and returns the new one.
class JsonPrinter final : public Output {
public:
    explicit JsonPrinter(std::string& text) : text_(text) {}

    /// Prints a `Plan::Simple` value. Only a struct may have a label.
    char* value(const Plan& plan, const void* from, Label label, char* out);

private:
    void take(std::string_view bytes) override {
        if (has_room(text_, bytes.size()))
            text_.append(bytes);
    }

    char* part(const Plan& plan, const void* from, char* out);
    char* fields(const Plan& plan, const void* from, char opening, char* out);
    char* list(const Plan& plan, const void* from, char* out);
    char* scalar(const Plan& plan, const void* from, bool is_held, char* out);
    char* quoted(std::string_view text, char* out);
    char* unusual(const Plan& plan, const void* from, bool is_held, char* out);
    char* tuple(const Plan& plan, const void* from, char* out);
    char* variant(const Plan& plan, const void* from, char* out);
    char* bitset(const Plan& plan, const void* from, char* out);
    char* multiset(const Plan& plan, const void* from, char* out);
    char* multimap(const Plan& plan, const void* from, char* out);
    char* put_char(char one, char* out) {
        out = make_room(out);
        *out = one;
        return out + 1;
    }

    std::string& text_;
    std::string scratch_;
    Buffer<Groups::Entry> entries_;
};

/// Appends a string with its quotes and escapes.
void append_quoted(std::string& out, std::string_view text);

/// Estimates the length of a save's text, so that its memory can be allocated once.
class JsonSizeEstimator final : public SizeEstimator {
public:
    explicit JsonSizeEstimator(unsigned indent) : indent_(indent) {}

    bool simple(const Plan& plan, const void* value) override;
    void scalar(const Plan& plan, const void* value) override { add(size_of_value(plan, value)); }
    void characters(const Plan&, std::string_view text) override { add(text.size() + 2); }
    void null() override { add(4); }
    void link(std::uint64_t) override { add(16 + 2 * (depth_ + 1) * indent_); }
    void name(std::string_view name) override { add(name.size() + 11); }
    void begin_object(const Plan&, Label label, bool) override;
    void begin_struct(const Plan&, std::uint64_t) override { open(); }
    void field(const Field& field) override { total += field.json_key_size - 1; }
    void end_struct() override { --depth_; }
    void begin_list(const Plan&, std::size_t) override { open(); }
    void end_list() override { --depth_; }
    void begin_map(std::size_t, bool) override { open(); }
    void begin_entry() override { open(); }
    void end_entry() override { --depth_; }
    void key_name(const Plan& plan, const void* value) override {
        total += size_of_value(plan, value) + 1;
    }
    void end_map(bool) override { --depth_; }
    void restart() override {
        SizeEstimator::restart();
        depth_ = 0;
    }

private:
    /// Counts a value with its comma and its indentation.
    void add(std::size_t size) { total += size + 1 + (indent_ == 0 ? 0 : 2 + depth_ * indent_); }
    void open() {
        add(indent_ == 0 ? 1 : 2 + depth_ * indent_);
        ++depth_;
    }
    std::size_t size_of_value(const Plan& plan, const void* value);
    std::size_t size_of_float(Coding coding, const void* value);
    std::size_t size_of_list(const Plan& plan, const void* value);
    std::size_t size_of_converted(const Plan& plan, const void* value);

    std::size_t indent_;
    std::size_t depth_ = 0;
    /// Most floats are assumed to be as long as the last one that was really printed.
    std::size_t floats_ = 0;
    std::size_t float_size_[2] = {12, 22};
};

} // namespace mirrorc::saving
