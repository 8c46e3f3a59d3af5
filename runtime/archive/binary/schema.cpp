// Writes and reads the schema of a binary file.
#include "schema.h"

namespace mirrorc::saving {

namespace {

class SchemaParser {
public:
    explicit SchemaParser(FileSchema& schema)
        : schema_(schema), at_(schema.bytes.data()), end_(at_ + schema.bytes.size()) {}

    bool parse() {
        schema_.definition_count = count();
        while (at_ && schema_.types.size() < schema_.definition_count)
            schema_.types.emplace_back();
        for (std::size_t index = 0; at_ && index < schema_.definition_count; ++index)
            definition(schema_.types[index]);
        return at_ == end_;
    }

private:
    // After an error the position is null, and these functions return zeros.

    void require(bool condition) { at_ = condition ? at_ : nullptr; }

    std::uint8_t byte() {
        require(at_ != end_);
        return at_ ? static_cast<std::uint8_t>(*at_++) : 0;
    }

    std::uint64_t number() {
        std::uint64_t read = 0;
        at_ = at_ ? take_varint(at_, end_, read) : nullptr;
        return at_ ? read : 0;
    }

    std::size_t count() {
        std::size_t read = 0;
        at_ = at_ ? take_count(at_, end_, read) : nullptr;
        return at_ ? read : 0;
    }

    std::string_view name() {
        std::string_view read;
        at_ = at_ ? take_text(at_, end_, read) : nullptr;
        require(is_utf8(read));
        return read;
    }

    void definition(FileType& made) {
        const std::uint8_t code = byte();
        require(code <= definition_code(TypeCode::Alias));
        made.code = static_cast<TypeCode>(code + static_cast<int>(TypeCode::Struct));
        made.name = name();
        if (made.code == TypeCode::Alias) {
            made.first = type(1);
        } else if (made.code == TypeCode::Enum || made.code == TypeCode::Mask) {
            made.number = static_cast<Kind>(byte());
            require(made.number <= Kind::U64);
            for (std::size_t left = count(); at_ && left != 0; --left)
                enumerator(made.enumerators.emplace_back());
        } else {
            schema_.has_inner_ids = schema_.has_inner_ids || made.code == TypeCode::StructWithId;
            for (std::size_t left = count(); at_ && left != 0; --left) {
                const std::string_view key = name();
                made.fields.push_back({key, type(1)});
            }
        }
    }

    void enumerator(Enumerator& made) {
        made.name = name();
        require(at_ && end_ - at_ >= 8);
        if (at_) {
            made.value = read_as<std::int64_t>(at_);
            at_ += 8;
        }
    }

    const FileType* type(std::size_t depth) {
        const auto code = static_cast<TypeCode>(byte());
        require(code <= TypeCode::Tuple && depth <= max_depth);
        if (code == TypeCode::Defined) {
            const std::uint64_t index = number();
            require(index < schema_.definition_count);
            return at_ ? &schema_.types[static_cast<std::size_t>(index)] : nullptr;
        }
        if (!at_)
            return nullptr;
        FileType& made = schema_.types.emplace_back();
        made.code = code;
        if (code == TypeCode::Characters || code == TypeCode::Array)
            made.length = number();
        if (code == TypeCode::Map || code == TypeCode::Pair || code == TypeCode::Tuple) {
            FileType& pair = code == TypeCode::Map ? schema_.types.emplace_back() : made;
            made.first = &pair;
            pair.code = TypeCode::Pair;
            const std::size_t length = code == TypeCode::Tuple ? count() : 2;
            require(length != 0);
            while (at_ && pair.parts.size() < length)
                pair.parts.push_back(type(depth + 1));
        } else if (code >= TypeCode::List && code <= TypeCode::Optional) {
            made.first = type(depth + 1);
        }
        return &made;
    }

    FileSchema& schema_;
    const char* at_;
    const char* end_;
};

bool has_same_fields(const FileType& type, const Plan& plan) {
    if (type.code != TypeCode::Struct || type.fields.size() != plan.fields.size())
        return false;
    for (std::size_t at = 0; at < type.fields.size(); ++at) {
        const Field& field = plan.fields[at];
        if (type.fields[at].key != field.key || !type.fields[at].type->matches(*field.plan))
            return false;
    }
    return true;
}

bool has_same_parts(const FileType& type, const Plan& plan) {
    if (type.code != TypeCode::Pair || type.parts.size() != plan.parts.size())
        return false;
    for (std::size_t at = 0; at < type.parts.size(); ++at) {
        if (!type.parts[at]->matches(*plan.parts[at]))
            return false;
    }
    return true;
}

/// An enum may have gained enumerators, as long as the old ones have kept their values.
bool has_same_values(const FileType& type, const Plan& plan) {
    const auto has_changed = [&](const Enumerator& old) {
        const Result<std::int64_t> now = plan.type->enum_from_text(old.name);
        return !now || *now != old.value;
    };
    return type.code == (plan.type->is(Type::BitMask) ? TypeCode::Mask : TypeCode::Enum) &&
           type.number == plan.number && !any_in(type.enumerators, has_changed);
}

} // namespace

bool FileSchema::parse(std::string_view given) {
    bytes = given;
    return SchemaParser(*this).parse();
}

bool FileType::compare_with(const Plan& plan) const {
    bool is_same = false;
    switch (plan.coding) {
    case Coding::Struct:
        is_same = has_same_fields(*this, plan);
        break;
    case Coding::Enum:
        is_same = has_same_values(*this, plan);
        break;
    case Coding::Characters:
        is_same = code == TypeCode::Characters && length == plan.length;
        break;
    case Coding::Vector:
        is_same = code == TypeCode::List && first->matches(*plan.element);
        break;
    case Coding::Array:
        is_same = code == TypeCode::Array && length == plan.length && first->matches(*plan.element);
        break;
    case Coding::Optional:
        is_same = code == TypeCode::Optional && first->matches(*plan.element);
        break;
    case Coding::Pair:
        is_same = has_same_parts(*this, plan);
        break;
    case Coding::Map:
        is_same = code == TypeCode::Map && first->parts[0]->matches(*plan.key) &&
                  first->parts[1]->matches(*plan.element);
        break;
    case Coding::Converted:
        is_same = code == TypeCode::Alias && first->matches(*plan.element);
        break;
    case Coding::Variant:
        // Each value names its own definition.
        is_same = code == TypeCode::Pointer;
        break;
    default:
        is_same = code == static_cast<TypeCode>(plan.coding);
    }
    compared_with = &plan;
    is_match = is_same;
    return is_same;
}

std::size_t FileType::seek_in(const Plan& variant) const {
    sought_in = &variant;
    alternative = SIZE_MAX;
    for (std::size_t at = 0; at < variant.parts.size() && code == TypeCode::Alias; ++at) {
        const Plan* const part = variant.parts[at];
        if (part && part->label == name && first->matches(*part->element))
            alternative = at;
    }
    return alternative;
}

std::string SchemaWriter::finish(const Buffer<const Type*>& with_ids) {
    // A definition may add others.
    for (std::size_t at = 0; at < defined_.size(); ++at) { // NOLINT(modernize-loop-convert)
        const Plan& plan = *defined_[at];
        const auto is_it = [&](const Type* type) { return type->cpp_id == plan.cpp_id; };
        add_definition(plan, any_in(with_ids, is_it));
    }
    const std::string definitions = std::exchange(bytes_, {});
    add_number(defined_.size());
    return bytes_ + definitions;
}

void SchemaWriter::add_definition(const Plan& plan, bool has_id) {
    const TypeCode code = plan.coding == Coding::Struct
                              ? has_id ? TypeCode::StructWithId : TypeCode::Struct
                          : plan.coding != Coding::Enum  ? TypeCode::Alias
                          : plan.type->is(Type::BitMask) ? TypeCode::Mask
                                                         : TypeCode::Enum;
    bytes_ += static_cast<char>(definition_code(code));
    const bool is_named =
        plan.type && (code != TypeCode::Alias || plan.shape->kind() == Kind::Struct);
    add_text(is_named ? plan.type->name : plan.label);
    if (code == TypeCode::Alias) {
        const bool stands_for_element =
            plan.coding == Coding::Converted || plan.coding == Coding::Alternative;
        add_type(stands_for_element ? *plan.element : plan);
    } else if (plan.coding == Coding::Enum) {
        bytes_ += static_cast<char>(plan.number);
        add_number(plan.enumerators.size());
        for (const Enumerator& enumerator : plan.enumerators) {
            add_text(enumerator.name);
            bytes_.append(reinterpret_cast<const char*>(&enumerator.value), 8);
        }
    } else {
        add_number(plan.fields.size());
        for (const Field& field : plan.fields) {
            add_text(field.key);
            add_type(*field.plan);
        }
    }
}

void SchemaWriter::add_type(const Plan& plan) {
    const auto add = [&](TypeCode code) { bytes_ += static_cast<char>(code); };
    switch (plan.coding) {
    case Coding::Struct:
    case Coding::Enum:
    case Coding::Converted:
        add(TypeCode::Defined);
        return add_number(index_of(plan));
    case Coding::Characters:
        add(TypeCode::Characters);
        return add_number(plan.length);
    case Coding::Pointer:
    case Coding::Variant:
        return add(TypeCode::Pointer);
    case Coding::Document:
        return add(TypeCode::Document);
    case Coding::Refused:
        // The file contains no such value, so any type will do.
        return add({});
    case Coding::Vector:
    case Coding::Set:
        add(TypeCode::List);
        break;
    case Coding::Array:
        add(TypeCode::Array);
        add_number(plan.length);
        break;
    case Coding::Optional:
        add(TypeCode::Optional);
        break;
    case Coding::Map:
        add(TypeCode::Map);
        add_type(*plan.key);
        break;
    case Coding::Pair:
        add(plan.parts.size() == 2 ? TypeCode::Pair : TypeCode::Tuple);
        if (plan.parts.size() != 2)
            add_number(plan.parts.size());
        for (const Plan* part : plan.parts)
            add_type(*part);
        return;
    default:
        return add(static_cast<TypeCode>(plan.coding));
    }
    add_type(*plan.element);
}

void SchemaWriter::add_number(std::uint64_t number) {
    char digits[10];
    bytes_.append(digits, put_varint(digits, number));
}

void SchemaWriter::add_text(std::string_view text) {
    add_number(text.size());
    bytes_ += text;
}

} // namespace mirrorc::saving
