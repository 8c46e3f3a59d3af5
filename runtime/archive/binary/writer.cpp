// Writes a binary file.
#include "../output.h"
#include "../simple_converted.h"
#include "../sized_save.h"
#include "schema.h"

#include <mirrorc/binary.h>
#include <mirrorc/json.h>

namespace mirrorc {
namespace saving {

namespace {

class BinarySizeEstimator final : public SizeEstimator {
public:
    bool simple(const Plan& plan, const void* value) override {
        total += size_of_value(plan, value);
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

private:
    /// The result may be a little too high.
    MIRRORC_INLINE std::size_t size_of_value(const Plan& plan, const void* value) {
        if (plan.coding == Coding::String) {
            const std::size_t size = view_string(plan, value).size();
            return varint_size(size) + size;
        }
        if (plan.is(Plan::Flat) || plan.coding <= Coding::Characters)
            return plan.size + (plan.coding == Coding::Characters ? varint_size(plan.size) : 0);
        return size_of_parts(plan, value);
    }

    std::size_t size_of_parts(const Plan& plan, const void* value) {
        std::size_t size = 0;
        if (!plan.runs.empty()) {
            for (const Run& run : plan.runs)
                size +=
                    run.plan ? size_of_value(*run.plan, offset_by(value, run.offset)) : run.size;
            return size;
        }
        if (plan.coding == Coding::Variant) {
            const Object held = active_alternative(plan, value);
            return held.plan ? 2 + size_of_value(*held.plan->element, held.address) : 1;
        }
        if (plan.coding == Coding::Converted)
            return size_of_converted(plan, value);
        if (plan.container().bit)
            return plan.length;
        const Plan& element = *plan.element;
        const std::size_t count = plan.count(value);
        if (element.is(Plan::Flat) || count == 0)
            return varint_size(count) + count * element.size;
        const void* const first = plan.at(value, 0);
        const auto size_at = [&](std::size_t index) {
            return size_of_value(element, offset_by(first, index * element.size));
        };
        if (const auto guessed =
                count >= Sample::least_count ? guess(count, size_at) : std::nullopt)
            return *guessed;
        for (std::size_t index = 0; index < count; ++index)
            size += size_at(index);
        return varint_size(count) + size;
    }

    MIRRORC_NOINLINE std::size_t size_of_converted(const Plan& plan, const void* value) {
        const Plan& saved = *plan.element;
        if (!is_multimap(plan) && !is_multiset(plan))
            return saved.size;
        std::size_t size = varint_size(2 * plan.count(value));
        each_entry(plan, value, [&](const void* key, void* element) {
            size += key ? size_of_value(*saved.key, key) + 1 : 0;
            size += size_of_value(key ? *saved.element->element : *saved.element, element);
            return true;
        });
        return size;
    }
};

/// A cached schema. A type has the same schema in every file, unless pointers add other types.
struct WrittenSchema final : FormatCache {
    explicit WrittenSchema(std::string written) : bytes(std::move(written)) {}

    std::string bytes;
};

class BinarySink final : public Sink, public Output {
public:
    explicit BinarySink(std::vector<std::byte>& bytes)
        : bytes_(bytes), file_start_(bytes.size()), out_(start()) {}

    bool simple(const Plan& plan, const void* value) override {
        if (is_retry && may_give_up(plan))
            return false;
        out_ = put_value(plan, static_cast<const char*>(value), out_);
        return true;
    }
    bool simple_entry(const Plan& number, const void* key, const Plan& plan,
                      const void* value) override {
        if (is_retry)
            return false;
        char* const out = make_room(out_);
        write_as(out, read_integer(key, number.number));
        out_ = put_value(plan, static_cast<const char*>(value), out + number.size);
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
        if (is_root)
            root_ = &plan;
        const std::size_t tag = is_root ? first_object_tag : tag_of(plan);
        add(tag + (label.type.empty() ? 0 : typed_object) + (label.id == 0 ? 0 : 1));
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

    /// Writes the schema, its size and the checksum.
    void finish() {
        const bool is_usual = !has_objects_ && inner_targets.empty();
        std::unique_ptr<FormatCache> unusual;
        std::unique_ptr<FormatCache>& cache = is_usual ? root_->written_schema : unusual;
        if (!cache) {
            schema_.index_of(*root_);
            cache = std::make_unique<WrittenSchema>(schema_.finish(inner_targets));
        }
        const std::string& schema = static_cast<const WrittenSchema&>(*cache).bytes;
        out_ = make_room(put(out_, schema.data(), schema.size()));
        write_as(out_, static_cast<std::uint32_t>(schema.size()));
        flush(out_ + 4);
        const std::uint64_t sum = checksum_.finish(file());
        const auto* first = reinterpret_cast<const std::byte*>(&sum);
        bytes_.insert(bytes_.end(), first, first + sizeof sum);
    }

    /// The fast path has given up on this object before.
    bool is_retry = false;

private:
    /// Returns the pointer tag for an object inside the outermost one.
    std::size_t tag_of(const Plan& plan) {
        if (!has_objects_) {
            has_objects_ = true;
            schema_.index_of(*root_);
        }
        return first_object_tag + 4 * schema_.index_of(plan);
    }

    void take(std::string_view piece) override {
        if (!has_room(bytes_, piece.size() + sizeof(std::uint64_t)))
            return;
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

    MIRRORC_INLINE char* put_value(const Plan& plan, const char* from, char* out) {
        if (plan.is_standard_string)
            return put_text(*reinterpret_cast<const std::string*>(from), out);
        if (plan.is(Plan::Flat) || plan.coding == Coding::Boolean)
            return put(out, from, plan.size);
        if (!plan.runs.empty())
            return put_structs(plan, from, 1, out);
        if (plan.coding == Coding::Optional) {
            const char* const contents = static_cast<const char*>(plan.at(from, 0));
            out = put_varint(make_room(out), contents ? 1 : 0);
            return contents ? put_elements(*plan.element, contents, 1, out) : out;
        }
        if (plan.coding != Coding::Vector)
            return put_rare(plan, from, out);
        const std::size_t count = plan.count(from);
        out = put_varint(make_room(out), count);
        return count == 0 ? out
                          : put_elements(*plan.element, static_cast<const char*>(plan.at(from, 0)),
                                         count, out);
    }

    MIRRORC_INLINE char* put_elements(const Plan& plan, const char* from, std::size_t count,
                                      char* out) {
        if (plan.is(Plan::Flat))
            return put(out, from, count * plan.size);
        return plan.runs.empty() ? put_values(plan, from, count, out)
                                 : put_structs(plan, from, count, out);
    }

    MIRRORC_NOINLINE char* put_structs(const Plan& plan, const char* from, std::size_t count,
                                       char* out) {
        const Span<Run> runs(plan.runs.begin(), plan.runs.size());
        for (; count != 0; --count, from += plan.size) {
            for (const Run& run : runs)
                out = run.plan ? put_value(*run.plan, from + run.offset, out)
                               : put(out, from + run.offset, run.size);
        }
        return out;
    }

    MIRRORC_NOINLINE char* put_values(const Plan& plan, const char* from, std::size_t count,
                                      char* out) {
        for (; count != 0; --count, from += plan.size)
            out = put_value(plan, from, out);
        return out;
    }

    MIRRORC_NOINLINE char* put_rare(const Plan& plan, const char* from, char* out) {
        if (plan.coding == Coding::Variant)
            return put_variant(plan, from, out);
        if (plan.coding == Coding::Converted)
            return is_multimap(plan) ? put_multimap(plan, from, out)
                                     : put_converted(plan, from, out);
        if (plan.coding == Coding::Array && !plan.is_contiguous)
            return put_bitset(plan, from, out);
        if (plan.coding == Coding::Array)
            return put_elements(*plan.element, static_cast<const char*>(plan.at(from, 0)),
                                plan.length, out);
        if (plan.coding == Coding::Enum)
            return put(out, from, plan.size);
        return put_text(plan.coding == Coding::String ? view_string(plan, from)
                                                      : view_characters(plan, from),
                        out);
    }

    char* put_variant(const Plan& plan, const char* from, char* out) {
        const Object held = active_alternative(plan, from);
        has_given_up = has_given_up || !held.address;
        out = put_varint(make_room(out), held.plan ? tag_of(*held.plan) + typed_object : 0);
        return held.plan
                   ? put_value(*held.plan->element, static_cast<const char*>(held.address), out)
                   : out;
    }

    char* put_bitset(const Plan& plan, const char* from, char* out) {
        for (std::size_t left = plan.length; left != 0;) {
            // Each byte of the word keeps one bit of the eight, and the sum carries it to the top.
            const std::uint64_t apart =
                in_each_byte(static_cast<unsigned char>(*from++)) & 0x8040201008040201;
            out = make_room(out);
            write_as(out, (apart + in_each_byte(0x7f)) >> 7 & in_each_byte(1));
            const std::size_t count = left < 8 ? left : 8;
            out += count;
            left -= count;
        }
        return out;
    }

    /// Writes an atomic or a multiset.
    MIRRORC_NOINLINE char* put_converted(const Plan& plan, const char* from, char* out) {
        const Plan& saved = *plan.element;
        if (!is_multiset(plan)) {
            out = make_room(out);
            write_as(out, AtomicValue(plan, from));
            return out + saved.size;
        }
        out = put_varint(make_room(out), plan.count(from));
        const auto put_one = [&](const void*, const void* element) {
            out = put_value(*saved.element, static_cast<const char*>(element), out);
        };
        static_cast<void>(plan.container().each(offset_by(from, 0), put_one));
        return out;
    }

    MIRRORC_NOINLINE char* put_multimap(const Plan& plan, const char* from, char* out) {
        const Plan& keys = *plan.element->key;
        const Plan& element = *plan.element->element->element;
        const Groups groups(plan, from, entries_);
        has_given_up = has_given_up || groups.has_unnamable_key;
        out = put_varint(make_room(out), 2 * groups.count + (are_names(keys) ? 1 : 0));
        groups.each([&](const void* key, std::size_t first, std::size_t count) {
            out = put_value(keys, static_cast<const char*>(key), out);
            out = put_varint(make_room(out), count);
            for (std::size_t at = first; at != first + count; ++at)
                out = put_value(element, groups.value(at), out);
        });
        return out;
    }

    std::vector<std::byte>& bytes_;
    std::size_t file_start_;
    char* out_;
    Checksum checksum_;
    SchemaWriter schema_;
    Buffer<Groups::Entry> entries_;
    const Plan* root_ = nullptr;
    bool has_objects_ = false;
};

} // namespace
} // namespace saving

Report save(Ref object, BinaryWriter& writer, const Options& options) {
    using namespace saving;
    BinarySizeEstimator estimator;
    bool has_given_up = false;
    return save_sized(object, options, estimator, [&](Saver& saver) {
        const auto* known =
            static_cast<const WrittenSchema*>(saver.root_plan().written_schema.get());
        const std::size_t schema = known ? known->bytes.size() + 32 : 1024;
        Appending bytes(writer.bytes(), estimator.total + estimator.total / 64 + schema);
        BinarySink sink(writer.bytes());
        sink.is_limited = estimator.has_guessed;
        sink.is_retry = has_given_up;
        const bool is_written = saver.write(sink);
        has_given_up = has_given_up || sink.has_given_up;
        if (!is_written || sink.has_given_up)
            return false;
        sink.finish();
        bytes.is_kept = !sink.has_overflowed;
        return bytes.is_kept;
    });
}

std::vector<std::byte> detail::to_binary(Ref object, const Options& options) {
    std::vector<std::byte> bytes;
    BinaryWriter writer(bytes);
    if (const Report saved = save(object, writer, options); !saved)
        saving::refuse_save(saved);
    return bytes;
}

} // namespace mirrorc
