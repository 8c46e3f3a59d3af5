// The fast path of a binary load, for values whose types have not changed since they were saved. It
// gives up if anything is unexpected, and the loader then reads the same bytes to say what is
// wrong.
#include "../vectors.h"
#include "binary_source.h"

namespace mirrorc::saving {

namespace {

/// Its functions return the position after what they read, or null.
class SimpleReader {
public:
    SimpleReader(const char* end, const FileSchema& schema, GroupLoader& groups)
        : end_(end), schema_(schema), groups_(groups) {}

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
        return plan.runs.empty() ? rare(plan, to, at) : structs(plan, to, 1, {}, at);
    }

    const char* rows(const Rows& to, const char* at) {
        const Plan* const plan = to.component;
        const bool is_tag = plan && !plan->is(Plan::Simple);
        for (std::size_t row = 0; at && row < to.count; ++row) {
            if (static_cast<std::size_t>(end_ - at) < to.number.size)
                return nullptr;
            to.numbers[row] =
                to.number.size == 4 ? read_as<std::uint32_t>(at) : read_as<std::uint64_t>(at);
            at += to.number.size;
            if (is_tag)
                at = at != end_ && *at == 0 ? at + 1 : nullptr;
            else if (plan)
                at = value(*plan, to.components + row * plan->size, at);
        }
        return at;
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
        return plan.runs.empty() ? values(plan, to, count, filler, at)
                                 : structs(plan, to, count, filler, at);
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
        if (plan.coding == Coding::Variant)
            return variant(plan, to, at);
        if (plan.coding == Coding::Converted)
            return is_multimap(plan) ? multimap(plan, to, at) : converted(plan, to, at);
        if (plan.coding == Coding::Array)
            return plan.is_contiguous ? list(plan, to, plan.length, at) : bitset(plan, to, at);
        if (plan.number == Kind::Boolean)
            return at != end_ && static_cast<unsigned char>(*at) <= 1 ? bytes(to, 1, at) : nullptr;
        std::string_view text;
        at = take_text(at, end_, text);
        if (!at || text.size() > plan.length)
            return nullptr;
        assign_characters(plan, to, text);
        return at;
    }

    const char* variant(const Plan& plan, char* to, const char* at) {
        std::uint64_t tag = 0;
        at = take_varint(at, end_, tag);
        if (at && tag == null_tag)
            return choose_no_value(plan, to) ? at : nullptr;
        const std::uint64_t definition = (tag - first_object_tag) / 4;
        if (!at || tag != first_object_tag + 4 * definition + typed_object ||
            definition >= schema_.definition_count)
            return nullptr;
        const std::size_t index =
            schema_.types[static_cast<std::size_t>(definition)].alternative_of(plan);
        char* const held = index != SIZE_MAX ? choose_alternative(plan, to, index) : nullptr;
        return held ? value(*plan.parts[index]->element, held, at) : nullptr;
    }

    const char* bitset(const Plan& plan, char* to, const char* at) const {
        if (static_cast<std::size_t>(end_ - at) < plan.length)
            return nullptr;
        std::uint64_t all = 0;
        for (std::size_t first = 0; first < plan.length; first += 8) {
            std::uint64_t word = 0;
            if (plan.length - first >= 8)
                word = read_as<std::uint64_t>(at + first);
            else
                copy_bytes(reinterpret_cast<char*>(&word), at + first, plan.length - first);
            all |= word;
            // The product gathers the lowest bits of the eight bytes in its top byte.
            to[first / 8] = static_cast<char>(word * 0x0102040810204080 >> 56);
        }
        return (all & ~in_each_byte(1)) == 0 ? at + plan.length : nullptr;
    }

    /// Reads an atomic or a multiset.
    MIRRORC_NOINLINE const char* converted(const Plan& plan, char* to, const char* at) {
        AtomicValue number;
        void* const saved = is_multiset(plan) ? groups_.begin(plan, to).list_address : number.bytes;
        at = value(*plan.element, static_cast<char*>(saved), at);
        if (at)
            converted_shape(plan).write(to, saved);
        return at;
    }

    MIRRORC_NOINLINE const char* multimap(const Plan& plan, char* to, const char* at) {
        const Plan& keys = *plan.element->key;
        std::uint64_t header = 0;
        at = take_varint(at, end_, header);
        if (!at || header % 2 != (are_names(keys) ? 1 : 0))
            return nullptr;
        const GroupLoader::Group& group = groups_.begin(plan, to);
        for (std::uint64_t left = header / 2; left != 0; --left) {
            at = value(keys, static_cast<char*>(group.key_address), at);
            at = at ? value(*plan.element->element, static_cast<char*>(group.list_address), at)
                    : nullptr;
            if (!at || !GroupLoader::add(group, to))
                return nullptr;
        }
        return at;
    }

    const char* end_;
    const FileSchema& schema_;
    GroupLoader& groups_;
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
    at = SimpleReader(end_, *schema_, groups_).value(plan, static_cast<char*>(value), at);
    cursor.position = at ? at : cursor.position;
    return at;
}

bool BinarySource::read_rows(Item& list, const Rows& rows) {
    const FileType& type = *static_cast<const FileType*>(list.container);
    const bool is_match =
        rows.component ? type.code == TypeCode::Map && type.first->parts[0]->matches(rows.number) &&
                             type.first->parts[1]->matches(*rows.component)
                       : type.code == TypeCode::List && type.first->matches(rows.number);
    const char* const at =
        is_match ? SimpleReader(end_, *schema_, groups_).rows(rows, cursor.position) : nullptr;
    if (!at)
        return false;
    cursor.position = at;
    list.parts_read += rows.count;
    return true;
}

bool BinarySource::read_simple_fields(const Item& record, const Plan& plan, void* value) {
    if (!static_cast<const FileType*>(record.container)->matches(plan))
        return false;
    const char* const at = SimpleReader(end_, *schema_, groups_)
                               .value(plan, static_cast<char*>(value), cursor.position);
    cursor.position = at ? at : cursor.position;
    return at;
}

} // namespace mirrorc::saving
