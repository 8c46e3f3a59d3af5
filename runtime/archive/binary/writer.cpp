// Writing a binary file.
#include "../output.h"
#include "../saver.h"
#include "../values.h"
#include "schema.h"

#include <mirrorc/binary.h>
#include <mirrorc/json.h>

namespace mirrorc {
namespace saving {

namespace {

std::size_t binary_size(const Plan& plan, const void* value);

MIRRORC_INLINE std::size_t size_of_runs(const Plan& plan, const void* value) {
    std::size_t size = 0;
    for (const Run& run : plan.runs)
        size += run.plan ? binary_size(*run.plan, offset_by(value, run.offset)) : run.size;
    return size;
}

/// Of a simple value. It may be a little too high.
std::size_t binary_size(const Plan& plan, const void* value) {
    if (plan.coding == Coding::String) {
        const std::size_t size = view_string(plan, value).size();
        return varint_size(size) + size;
    }
    if (plan.is(Plan::Flat) || plan.coding <= Coding::Characters)
        return plan.size + (plan.coding == Coding::Characters ? varint_size(plan.size) : 0);
    if (plan.coding == Coding::Struct)
        return size_of_runs(plan, value);
    const Plan& element = *plan.element;
    const std::size_t count = plan.count(value);
    std::size_t size = varint_size(count);
    if (element.is(Plan::Flat) || count == 0)
        return size + count * element.size;
    const char* next = static_cast<const char*>(plan.at(value, 0));
    for (const char* const end = next + count * element.size; next != end; next += element.size)
        size += element.coding == Coding::Struct ? size_of_runs(element, next)
                                                 : binary_size(element, next);
    return size;
}

/// Adds up the size that a file will have, so that its memory can be allocated once.
class BinaryScale final : public Sink {
public:
    bool simple(const Plan& plan, const void* value) override {
        total += binary_size(plan, value);
        return true;
    }
    void scalar(const Plan& plan, const void* value) override { simple(plan, value); }
    void characters(const Plan&, std::string_view text) override { total += text.size() + 2; }
    void null() override { ++total; }
    void link(std::uint64_t id) override { total += 2 + varint_size(id); }
    void name(std::string_view name) override { total += name.size() + 3; }
    void begin_contents() override { ++total; }
    void begin_object(const Plan&, Label, bool) override { total += 3; }
    void begin_struct(const Plan&, std::uint64_t) override { ++total; }
    void begin_list(const Plan&, std::size_t count) override { total += varint_size(count); }
    void begin_map(std::size_t count, bool) override { total += varint_size(2 * count); }
    void key_name(const Plan& plan, const void* value) override { simple(plan, value); }
    void restart() override { total = 0; }

    std::size_t total = 0;
};

/// Unless pointers lead to other objects, a type has the same schema in every file.
struct WrittenSchema final : Memo {
    explicit WrittenSchema(std::string written) : bytes(std::move(written)) {}

    std::string bytes;
};

class BinarySink final : public Sink, private Output {
public:
    explicit BinarySink(std::vector<std::byte>& bytes)
        : bytes_(bytes), file_start_(bytes.size()), out_(start()) {}

    bool simple(const Plan& plan, const void* value) override {
        out_ = put_value(plan, static_cast<const char*>(value), out_);
        return true;
    }
    void scalar(const Plan& plan, const void* value) override { simple(plan, value); }
    void characters(const Plan&, std::string_view text) override { out_ = put_text(text, out_); }

    void document(const Node& node) override {
        std::string text;
        JsonWriter writer(text);
        if (failure)
            failure = write(node, writer);
        out_ = put_text(text, out_);
    }

    void null() override { add(null_tag); }
    void link(std::uint64_t id) override { add(link_tag), add(id); }
    void name(std::string_view name) override { add(name_tag), out_ = put_text(name, out_); }
    void begin_contents() override { add(1); }

    void begin_object(const Plan& plan, Label label, bool is_root) override {
        // The outermost value always has the first definition, so it needs no entry by itself.
        if (is_root) {
            root_ = &plan;
        } else if (!has_objects_) {
            has_objects_ = true;
            schema_.index_of(*root_);
        }
        const std::size_t index = is_root ? 0 : schema_.index_of(plan);
        add(first_object_tag + 4 * index + (label.type.empty() ? 0 : 2) + (label.id == 0 ? 0 : 1));
        if (label.id != 0)
            add(label.id);
    }

    void begin_struct(const Plan& plan, std::uint64_t id) override {
        if (any_in(inner_targets, [&](const Type* type) { return *type == *plan.type; }))
            add(id);
        if (plan.fields.empty())
            add(0);
    }

    void begin_list(const Plan& plan, std::size_t count) override {
        const bool has_fixed_length = plan.coding == Coding::Array || plan.coding == Coding::Pair;
        if (!has_fixed_length || count == 0)
            add(count);
    }

    void begin_map(std::size_t count, bool by_name) override { add(2 * count + (by_name ? 1 : 0)); }
    void key_name(const Plan& plan, const void* value) override { simple(plan, value); }

    void begin_graph(std::size_t count) override {
        out_ = put(out_, binary_signature.data(), binary_signature.size());
        add(binary_version);
        add(count);
    }

    /// Writes the schema and what follows it.
    void finish() {
        const bool is_usual = !has_objects_ && inner_targets.empty();
        std::unique_ptr<Memo> unusual;
        std::unique_ptr<Memo>& memo = is_usual ? root_->written_schema : unusual;
        if (!memo) {
            schema_.index_of(*root_);
            memo = std::make_unique<WrittenSchema>(schema_.finish(inner_targets));
        }
        const std::string& schema = static_cast<const WrittenSchema&>(*memo).bytes;
        out_ = make_room(put(out_, schema.data(), schema.size()));
        write_as(out_, static_cast<std::uint32_t>(schema.size()));
        flush(out_ + 4);
        const std::uint64_t sum = checksum_.finish(file());
        const auto* first = reinterpret_cast<const std::byte*>(&sum);
        bytes_.insert(bytes_.end(), first, first + sizeof sum);
    }

private:
    void take(std::string_view piece) override {
        const auto* first = reinterpret_cast<const std::byte*>(piece.data());
        bytes_.insert(bytes_.end(), first, first + piece.size());
        checksum_.catch_up(file());
    }

    std::string_view file() const {
        return {reinterpret_cast<const char*>(bytes_.data()) + file_start_,
                bytes_.size() - file_start_};
    }

    void add(std::uint64_t number) { out_ = put_varint(make_room(out_), number); }

    MIRRORC_INLINE char* put_text(std::string_view text, char* out) {
        return put(put_varint(make_room(out), text.size()), text.data(), text.size());
    }

    MIRRORC_INLINE char* put_runs(const Plan& plan, const char* from, char* out) {
        for (const Run& run : plan.runs)
            out = run.plan ? put_value(*run.plan, from + run.offset, out)
                           : put(out, from + run.offset, run.size);
        return out;
    }

    char* put_value(const Plan& plan, const char* from, char* out) {
        if (plan.coding == Coding::String)
            return put_text(view_string(plan, from), out);
        if (plan.coding == Coding::Characters)
            return put_text(view_characters(plan, from), out);
        if (plan.is(Plan::Flat) || plan.coding <= Coding::Enum)
            return put(out, from, plan.size);
        if (plan.coding == Coding::Struct)
            return put_runs(plan, from, out);

        // An optional is written as a list of none or one.
        const Plan& element = *plan.element;
        const std::size_t count = plan.count(from);
        if (plan.coding != Coding::Array)
            out = put_varint(make_room(out), count);
        if (count == 0)
            return out;
        const char* next = static_cast<const char*>(plan.at(from, 0));
        if (element.is(Plan::Flat))
            return put(out, next, count * element.size);
        for (const char* const end = next + count * element.size; next != end; next += element.size)
            out = element.coding == Coding::Struct ? put_runs(element, next, out)
                                                   : put_value(element, next, out);
        return out;
    }

    std::vector<std::byte>& bytes_;
    std::size_t file_start_;
    char* out_;
    Checksum checksum_;
    SchemaWriter schema_;
    const Plan* root_ = nullptr;
    bool has_objects_ = false;
};

} // namespace
} // namespace saving

Report save(Ref object, BinaryWriter& writer, const Options& options) {
    using namespace saving;
    const BorrowedPlans plans(options);
    Saver saver(*plans, object);
    BinaryScale scale;
    if (!saver.prepare(&scale))
        return std::move(saver.report);
    const Plan& root = saver.root_plan();
    const auto* known = static_cast<const WrittenSchema*>(root.written_schema.get());
    Appending<std::vector<std::byte>> bytes(writer.bytes());
    bytes.reserve(scale.total + scale.total / 64 + (known ? known->bytes.size() + 32 : 1024));
    BinarySink sink(writer.bytes());
    if (saver.write(sink)) {
        sink.finish();
        bytes.is_kept = true;
    }
    return std::move(saver.report);
}

std::vector<std::byte> detail::to_binary(Ref object, const Options& options) {
    std::vector<std::byte> bytes;
    BinaryWriter writer(bytes);
    if (const Report saved = save(object, writer, options); !saved)
        saving::refuse_save(saved);
    return bytes;
}

} // namespace mirrorc
