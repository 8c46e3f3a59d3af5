// Loads variants.
#include "../loader.h"
#include "../values.h"

namespace mirrorc::saving {

namespace {

/// Returns whether a value with no `$type`, saved before its property was a variant, has the form
/// of this alternative.
bool has_form_of(const Item& item, const Plan& plan) {
    switch (item.form) {
    case Item::Boolean:
        return plan.coding == Coding::Boolean;
    case Item::Negative:
    case Item::Natural:
        return plan.coding >= Coding::I8 && plan.coding <= Coding::F64;
    case Item::Single:
    case Item::Double:
        return is_floating(plan.number);
    case Item::Text:
        return plan.coding == Coding::String || plan.coding == Coding::Enum;
    case Item::List:
        return plan.coding == Coding::Pair ||
               (plan.coding >= Coding::Vector && plan.coding <= Coding::Map);
    default:
        return item.form == Item::Record &&
               (plan.coding == Coding::Struct || plan.coding == Coding::Map);
    }
}

std::string names_of(const Plan& variant) {
    std::string names;
    for (const Plan* alternative : variant.parts)
        names += join({names.empty() ? "" : ", ", alternative ? alternative->label : "null"});
    return names;
}

} // namespace

std::optional<std::size_t> Loader::alternative_of(const Item& item, const Plan& plan,
                                                  const Place& place) {
    if ((item.form == Item::Wrapped || item.form == Item::Record) && !item.text.empty()) {
        const std::optional<std::size_t> named = find_alternative(plan, item.text);
        if (!named) {
            fail(Error::WrongType, place,
                 {"the variant has no alternative ", item.text, "; it has ", names_of(plan)});
        }
        return named;
    }

    std::size_t count = 0;
    std::size_t found = 0;
    for (std::size_t index = plan.parts.size(); index-- != 0;) {
        const Plan* const alternative = plan.parts[index];
        if (alternative ? has_form_of(item, *alternative->element) : item.form == Item::Null) {
            found = index;
            ++count;
        }
    }
    if (count == 1)
        return found;
    unexpected(join({"a $value whose $type is one of ", names_of(plan)}).c_str(), item, place);
    return {};
}

MIRRORC_NOINLINE bool Loader::load_variant(Item& item, const Target& to, const Place& place) {
    // The variant was optional or owned when it was saved.
    if (item.form == Item::Wrapped && item.text.empty())
        return load_wrapped(item, to, place);
    const Plan& plan = *to.plan;
    const std::optional<std::size_t> index = alternative_of(item, plan, place);
    if (!index || !make_writable(to, place))
        return false;
    const Plan* const alternative = plan.parts[*index];
    if (!plan.variant().emplace(to.value, *index, nullptr))
        return fail(Error::Unsupported, place, {alternative->label, " has no default constructor"});
    return !alternative ||
           load_wrapped(item, {alternative->element, plan.at(to.value, *index), true}, place);
}

} // namespace mirrorc::saving
