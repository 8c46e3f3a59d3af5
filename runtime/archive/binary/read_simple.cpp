// The fast path of a binary load, for values whose types have not changed since they were saved. It
// gives up at the first surprise, and the loader then goes over the same bytes to say what is
// wrong.
#include "../vectors.h"
#include "binary_source.h"

namespace mirrorc::saving {

namespace {

/// Its functions give the position after what they read, or null.
class SimpleReader {
public:
    explicit SimpleReader(const char* end) : end_(end) {}

    MIRRORC_INLINE const char* value(const Plan& plan, char* to, const char* at) {
        if (plan.coding == Coding::String) {
            std::string_view text;
            at = take_text(at, end_, text);
            return at && assign_string(plan, to, text, end_) ? at : nullptr;
        }
        if (plan.is(Plan::Flat))
            return bytes(to, plan.size, at);
        if (plan.coding == Coding::Vector) {
            std::size_t count = 0;
            at = take_count(at, end_, count);
            const std::uint64_t least = std::uint64_t{count} * plan.element->least_bytes;
            return at && least <= static_cast<std::uint64_t>(end_ - at) ? list(plan, to, count, at)
                                                                        : nullptr;
        }
        if (plan.coding == Coding::Optional) {
            if (at == end_ || static_cast<unsigned char>(*at) > 1)
                return nullptr;
            char* const contents = static_cast<char*>(renew_contents(plan, to, *at != 0));
            return *at == 0   ? at + 1
                   : contents ? elements(*plan.element, contents, 1, {}, at + 1)
                              : nullptr;
        }
        return plan.coding == Coding::Struct ? structs(plan, to, 1, {}, at) : rare(plan, to, at);
    }

private:
    MIRRORC_INLINE const char* bytes(char* to, std::size_t size, const char* at) const {
        if (static_cast<std::size_t>(end_ - at) < size)
            return nullptr;
        copy_bytes(to, at, size);
        return at + size;
    }

    MIRRORC_INLINE const char* list(const Plan& plan, char* to, std::size_t count, const char* at) {
        VectorFiller filler;
        if (!filler.begin(plan, to, count))
            return nullptr;
        return count == 0 ? at : elements(*plan.element, filler.first, count, filler, at);
    }

    MIRRORC_INLINE const char* elements(const Plan& plan, char* to, std::size_t count,
                                        VectorFiller filler, const char* at) {
        if (plan.is(Plan::Flat) && !filler.constructs())
            return bytes(to, count * plan.size, at);
        return plan.coding == Coding::Struct ? structs(plan, to, count, filler, at)
                                             : values(plan, to, count, filler, at);
    }

    MIRRORC_NOINLINE const char* structs(const Plan& plan, char* to, std::size_t count,
                                         VectorFiller filler, const char* at) {
        const Span<Run> runs(plan.runs.begin(), plan.runs.size());
        for (; count != 0; --count, to += plan.size) {
            filler.construct(plan, to);
            for (const Run& run : runs) {
                at = run.plan ? value(*run.plan, to + run.offset, at)
                              : bytes(to + run.offset, run.size, at);
                if (!at)
                    return nullptr;
            }
        }
        return at;
    }

    MIRRORC_NOINLINE const char* values(const Plan& plan, char* to, std::size_t count,
                                        VectorFiller filler, const char* at) {
        for (; at && count != 0; --count, to += plan.size) {
            filler.construct(plan, to);
            at = value(plan, to, at);
        }
        return at;
    }

    MIRRORC_NOINLINE const char* rare(const Plan& plan, char* to, const char* at) {
        if (plan.coding == Coding::Array)
            return list(plan, to, plan.length, at);
        if (plan.number == Kind::Boolean)
            return at != end_ && static_cast<unsigned char>(*at) <= 1 ? bytes(to, 1, at) : nullptr;
        std::string_view text;
        at = take_text(at, end_, text);
        if (!at || text.size() > plan.length)
            return nullptr;
        assign_characters(plan, to, text);
        return at;
    }

    const char* end_;
};

} // namespace

bool BinarySource::read_simple(const Plan& plan, void* value) {
    const auto* type = static_cast<const FileType*>(cursor.upcoming);
    const char* at = cursor.position;
    if (type == &root_) {
        // The outermost value has the first definition, and here it must have no label.
        if (at == end_ || *at != first_object_tag || schema_->definition_count == 0)
            return false;
        ++at;
        type = &schema_->types[0];
        type = type->code == TypeCode::Alias && type->name.empty() ? type->first : type;
    }
    if (type == &graph_ || !type->matches(plan))
        return false;
    at = SimpleReader(end_).value(plan, static_cast<char*>(value), at);
    cursor.position = at ? at : cursor.position;
    return at;
}

bool BinarySource::read_simple_fields(const Item& record, const Plan& plan, void* value) {
    if (!static_cast<const FileType*>(record.container)->matches(plan))
        return false;
    const char* const at =
        SimpleReader(end_).value(plan, static_cast<char*>(value), cursor.position);
    cursor.position = at ? at : cursor.position;
    return at;
}

} // namespace mirrorc::saving
