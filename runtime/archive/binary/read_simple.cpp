// The fast path of a binary load, for values whose types have not changed since they were saved. It
// gives up at the first surprise, and the loader then goes over the same bytes to say what is
// wrong.
#include "../values.h"
#include "binary_source.h"

namespace mirrorc::saving {

namespace {

/// Its functions give the position after what they read, or null.
class SimpleReader {
public:
    explicit SimpleReader(const char* end) : end_(end) {}

    const char* value(const Plan& plan, char* to, const char* at) {
        if (plan.coding == Coding::String || plan.coding == Coding::Characters)
            return text(plan, to, at);
        if (plan.is(Plan::Flat))
            return bytes(to, plan.size, at);
        if (plan.coding == Coding::Struct)
            return runs(plan, to, at);
        if (plan.number == Kind::Boolean)
            return at != end_ && static_cast<unsigned char>(*at) <= 1 ? bytes(to, 1, at) : nullptr;

        // An optional is read as a list of none or one.
        const Plan& element = *plan.element;
        std::size_t count = plan.length;
        if (plan.coding != Coding::Array) {
            if (plan.coding == Coding::Optional && at != end_ &&
                static_cast<unsigned char>(*at) > 1)
                return nullptr;
            at = take_count(at, end_, count);
            if (!at ||
                std::uint64_t{count} * element.least_bytes >
                    static_cast<std::uint64_t>(end_ - at) ||
                !renew_elements(plan, to, count))
                return nullptr;
        }
        if (count == 0)
            return at;
        char* next = static_cast<char*>(plan.at(to, 0));
        if (element.is(Plan::Flat))
            return bytes(next, count * element.size, at);
        for (const char* const last = next + count * element.size; at && next != last;
             next += element.size)
            at = element.coding == Coding::Struct ? runs(element, next, at)
                                                  : value(element, next, at);
        return at;
    }

private:
    MIRRORC_INLINE const char* bytes(char* to, std::size_t size, const char* at) const {
        if (static_cast<std::size_t>(end_ - at) < size)
            return nullptr;
        copy_bytes(to, at, size);
        return at + size;
    }

    MIRRORC_INLINE const char* runs(const Plan& plan, char* to, const char* at) {
        for (const Run& run : plan.runs) {
            at = run.plan ? value(*run.plan, to + run.offset, at)
                          : bytes(to + run.offset, run.size, at);
            if (!at)
                break;
        }
        return at;
    }

    MIRRORC_INLINE const char* text(const Plan& plan, char* to, const char* at) const {
        std::string_view given;
        at = take_text(at, end_, given);
        if (!at)
            return nullptr;
        if (plan.coding == Coding::String)
            return assign_string(plan, to, given) ? at : nullptr;
        if (given.size() > plan.length)
            return nullptr;
        assign_characters(plan, to, given);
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
        if (at == end_ || *at++ != first_object_tag || schema_->definition_count == 0)
            return false;
        type = &schema_->types[0];
        type = type->code == TypeCode::Alias && type->name.empty() ? type->first : type;
    }
    if (type == &graph_ || !type->matches(plan))
        return false;
    at = SimpleReader(end_).value(plan, static_cast<char*>(value), at);
    cursor.position = at ? at : cursor.position;
    return at;
}

} // namespace mirrorc::saving
