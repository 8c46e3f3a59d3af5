// The schema that a binary file carries.
#pragma once

#include "../plan.h"
#include "format.h"

namespace mirrorc::saving {

/// Numbers the definitions that a save uses, and writes them at its end.
class SchemaWriter {
public:
    std::size_t index_of(const Plan& plan) {
        if (plan.definition >= defined_.size() || defined_[plan.definition] != &plan) {
            plan.definition = defined_.size();
            defined_.push_back(&plan);
        }
        return plan.definition;
    }

    /// `with_ids` are the struct types that are stored by value and are pointers' targets.
    std::string finish(const Buffer<const Type*>& with_ids);

private:
    void add_definition(const Plan& plan, bool has_id);
    void add_type(const Plan& plan);
    void add_number(std::uint64_t number);
    void add_text(std::string_view text);

    Buffer<const Plan*> defined_;
    std::string bytes_;
};

struct FileType;

struct FileField {
    std::string_view key;
    const FileType* type;
};

/// A type or a definition, as a file describes it.
struct FileType {
    /// Returns whether a value of this type has exactly the bytes that a save of this simple plan
    /// writes.
    bool matches(const Plan& plan) const {
        return compared_with == &plan ? is_match : compare_with(plan);
    }
    bool compare_with(const Plan& plan) const;
    /// Returns the alternative of a simple variant that this definition matches, or `SIZE_MAX`.
    std::size_t alternative_of(const Plan& variant) const {
        return sought_in == &variant ? alternative : seek_in(variant);
    }
    std::size_t seek_in(const Plan& variant) const;

    TypeCode code = {};
    /// The integer type of an enum.
    Kind number = Kind::Opaque;
    std::string_view name;
    /// The length of an array.
    std::uint64_t length = 0;
    /// The type of the element, of the contents, or that an alias means. For a map, it is the pair
    /// type of the entries.
    const FileType* first = nullptr;
    /// The element types of a pair or a tuple.
    Buffer<const FileType*> parts;
    Buffer<FileField> fields;
    Buffer<Enumerator> enumerators;

    mutable const Plan* compared_with = nullptr;
    mutable bool is_match = false;
    mutable const Plan* sought_in = nullptr;
    mutable std::size_t alternative = 0;
};

/// A parsed schema. It refers to plans, and so must not outlive them.
struct FileSchema final : FormatCache {
    /// Returns false if the bytes are not a valid schema.
    bool parse(std::string_view given);

    std::string bytes;
    std::size_t definition_count = 0;
    /// The definitions come first.
    detail::StableBuffer<FileType> types;
    bool has_inner_ids = false;
};

} // namespace mirrorc::saving
