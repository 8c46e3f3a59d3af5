// Checks a script's declaration by the rules that mirrorc applies to a header.
#include "class.h"
#include "vocabulary.h"

namespace mirrorc::script {

namespace {

using vocabulary::Form;
using vocabulary::Row;
using DeclaredSpecifiers = std::vector<DeclaredSpecifier>;

std::mutex allowed_mutex;

/// It is never destroyed, because a VM may close while the statics are being destroyed.
std::vector<std::string>& allowed_specifiers() {
    static auto& names = *new std::vector<std::string>;
    return names;
}

bool is_allowed(std::string_view name) {
    const std::lock_guard<std::mutex> lock(allowed_mutex);
    return detail::any_in(allowed_specifiers(), [&](const std::string& it) { return it == name; });
}

char folded(char letter) {
    return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

/// Whether this many edits turn `a` into `b`, ignoring case. An edit adds, drops or changes a
/// letter, or swaps two neighbours.
bool is_within(std::string_view a, std::string_view b, int edits) {
    const auto alike = [&](std::size_t in_a, std::size_t in_b) {
        return in_a < a.size() && in_b < b.size() && folded(a[in_a]) == folded(b[in_b]);
    };
    for (; alike(0, 0); b.remove_prefix(1))
        a.remove_prefix(1);
    if (a.empty() || b.empty())
        return a.size() + b.size() <= std::size_t(edits);
    const auto goes_on = [&](std::size_t in_a, std::size_t in_b) {
        return is_within(a.substr(in_a), b.substr(in_b), edits - 1);
    };
    return edits > 0 && (goes_on(1, 0) || goes_on(0, 1) || goes_on(1, 1) ||
                         (alike(0, 1) && alike(1, 0) && goes_on(2, 2)));
}

bool is_name_part(char byte) {
    return (folded(byte) >= 'a' && folded(byte) <= 'z') || (byte >= '0' && byte <= '9') ||
           byte == '_' || static_cast<unsigned char>(byte) >= 0x80;
}

bool is_plain_name(std::string_view name) {
    std::string room;
    const bool is_utf8 = detail::from_utf8(name, 4, room).has_value();
    return !name.empty() && (name[0] < '0' || name[0] > '9') && is_utf8 &&
           !detail::any_in(name, [](char byte) { return !is_name_part(byte); });
}

bool is_qualified_name(std::string_view name) {
    const std::size_t end = name.find("::");
    return is_plain_name(name.substr(0, end)) &&
           (end == name.npos || is_qualified_name(name.substr(end + 2)));
}

/// Returns the kinds of declaration that a field counts as, which are those of its type and of its
/// elements.
std::uint32_t targets_of(const Shape& shape) {
    const Kind kind = shape.kind();
    if (is_container(kind))
        return vocabulary::Container | targets_of(*shape.element());
    return vocabulary::Field | (kind == Kind::Boolean  ? vocabulary::Bool
                                : kind == Kind::String ? vocabulary::String
                                : kind == Kind::Enum   ? vocabulary::Enum
                                : kind == Kind::Struct ? vocabulary::Record
                                                       : vocabulary::Number);
}

bool suits_a_field(const Shape& shape) {
    const Kind kind = shape.kind();
    if (!shape.can(Shape::CopyConstructible) || !detail::is_assignable(shape) ||
        shape.can(Shape::View) || (shape.type() && is_script_class(*shape.type())))
        return false;
    if (kind == Kind::Vector || kind == Kind::Optional)
        return suits_a_field(*shape.element());
    return kind <= Kind::Struct;
}

const Row* find_row(Span<Row> rows, std::string_view name) {
    for (const Row& row : rows) {
        if (row.name == name)
            return &row;
    }
    return nullptr;
}

std::string explain_unknown(const std::string& name, Span<Row> rows) {
    for (int edits = 0; edits <= (name.size() > 5 ? 3 : 1); ++edits) {
        for (const Row& row : rows) {
            if (!row.needs_compiler && is_within(name, row.name, edits))
                return joined({"unknown specifier `", name, "`; did you mean `", row.name, "`?"});
        }
    }
    if (find_row(vocabulary::of_classes, name))
        return joined({"`", name, "` is a specifier of a class, not of a field"});
    if (find_row(vocabulary::of_fields, name))
        return joined({"`", name, "` is a specifier of a field, not of a class"});
    return joined({"unknown specifier `", name,
                   "`; if the project declares it, call mirrorc::script::allow_specifier"});
}

std::string check_specifier(const DeclaredSpecifier& specifier, const DeclaredSpecifiers& all,
                            Span<Row> rows, std::uint32_t targets) {
    const auto says = [&](std::string_view what) { return joined({"`", specifier.name, what}); };
    if (find_specifier(all, specifier.name) != &specifier)
        return says("` is given twice");
    const Row* const row = find_row(rows, specifier.name);
    if (!row)
        return is_allowed(specifier.name) ? "" : explain_unknown(specifier.name, rows);
    if (row->needs_compiler)
        return says("` has a meaning only in a C++ header");
    if (row->form == Form::Flag && specifier.value)
        return says("` takes no value");
    if (row->form == Form::Value && !specifier.value)
        return says("` needs a value");
    if (row->form == Form::Number && !detail::parse_number(specifier.value.value_or("")))
        return says("` needs a number");
    if (row->applies_to != 0 && (row->applies_to & targets) == 0)
        return says("` does not apply to this type");

    std::string mistake;
    detail::any_piece(row->conflicts, ',', [&](std::string_view other) {
        if (!other.empty() && find_specifier(all, other))
            mistake = joined({"`", other, "` contradicts `", row->name, "`"});
        return !mistake.empty();
    });
    return mistake;
}

std::string check_specifiers(const DeclaredSpecifiers& all, Span<Row> rows, std::uint32_t targets) {
    for (const DeclaredSpecifier& specifier : all) {
        if (std::string mistake = check_specifier(specifier, all, rows, targets); !mistake.empty())
            return mistake;
    }
    return {};
}

const DeclaredField* find_field(const DeclaredClass& declared, std::string_view name) {
    for (const DeclaredField& field : declared.fields) {
        if (field.name == name)
            return &field;
    }
    return nullptr;
}

/// The property that an `EditCondition` such as `!Locked` or `Mode == Fast` names.
std::string_view subject_of(std::string_view condition) {
    const std::size_t start = condition.find_first_not_of("! \t");
    condition.remove_prefix(start == condition.npos ? condition.size() : start);
    return condition.substr(0, condition.find_first_of(" \t=!<>"));
}

std::string check_field(const DeclaredField& field, const DeclaredClass& declared) {
    const Type& base = *declared.base->base.type();
    if (!is_plain_name(field.name))
        return "the name of a field must be an identifier";
    if (find_field(declared, field.name) != &field)
        return "it is declared twice";
    if (base.find_property(field.name) || base.find_function(field.name))
        return joined({base.name, " has a member of this name"});
    if (!field.value || !suits_a_field(field.value.ref().shape())) {
        return "a field must be a boolean, a number, a string, an enum, an entity, a struct that "
               "can be copied, or a list of these";
    }
    std::string mistake = check_specifiers(field.specifiers, vocabulary::of_fields,
                                           targets_of(field.value.ref().shape()));
    const DeclaredSpecifier* const condition = find_specifier(field.specifiers, "EditCondition");
    if (!mistake.empty() || !condition)
        return mistake;
    const std::string_view subject = subject_of(*condition->value);
    if (find_field(declared, subject) || base.find_property(subject))
        return {};
    return joined({"`EditCondition` names `", subject, "`, which is not a field of this class"});
}

} // namespace

bool resembles(std::string_view written, std::string_view name) {
    // Two edits turn a short name into too many other words.
    return is_within(written, name, name.size() > 5 ? 2 : 1);
}

void allow_specifier(std::string_view name) {
    if (is_allowed(name))
        return;
    const std::lock_guard<std::mutex> lock(allowed_mutex);
    allowed_specifiers().emplace_back(name);
}

std::string describe_field_type(const Shape& shape) {
    if (shape.kind() == Kind::Vector)
        return "list of " + describe_field_type(*shape.element());
    return std::string(shape.type() ? shape.type()->name : to_string(shape.kind()));
}

std::string find_mistake(const DeclaredClass& declared, const Language& language) {
    const std::string& name = declared.name;
    if (!is_qualified_name(name))
        return joined({"`", name, "` is no name for a class; write `Enemy` or `Game::Enemy`"});
    if (!declared.base)
        return name + ": its base class needs GENERATED_BODY() and a default constructor";
    if (language.read && declared.fields.size() > most_foreign_fields)
        return joined({name, " has more than ", std::to_string(most_foreign_fields), " fields"});
    std::string mistake =
        check_specifiers(declared.specifiers, vocabulary::of_classes, vocabulary::Record);
    if (!mistake.empty())
        return joined({name, ": ", mistake});
    for (const DeclaredField& field : declared.fields) {
        mistake = check_field(field, declared);
        if (!mistake.empty())
            return joined({name, ".", field.name, ": ", mistake});
    }
    return {};
}

} // namespace mirrorc::script
