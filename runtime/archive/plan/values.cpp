// Accesses the parts of a value through its plan.
#include "../values.h"

namespace mirrorc::saving {

void* Field::value_in_virtual_base(const void* object) const {
    for (const VirtualBase& hop : virtual_path)
        object = hop.base->upcast(offset_by(object, hop.offset));
    return offset_by(object, offset);
}

void* Field::owner_in(const void* object) const {
    return static_cast<char*>(value_in(object)) - (property ? property->offset : 0);
}

bool Field::read(const void* object, Callback<bool(const void* value)> visit) const {
    if (!reads_indirectly)
        return visit(value_in(object));
    if (!property->read_)
        return read_unaligned(object, visit);
    bool is_taken = false;
    property->read_(owner_in(object), [&](const void* value) { is_taken = visit(value); });
    return is_taken;
}

MIRRORC_NOINLINE bool Field::read_unaligned(const void* object,
                                            Callback<bool(const void* value)> visit) const {
    const auto show = [&](Ref value) { return as_result(visit(value.data())); };
    return static_cast<bool>(property->read(Ref(owner_in(object), *owner), show));
}

const Field* Plan::find(std::string_view wanted) const {
    for (const Field& field : fields) {
        if (field.key == wanted)
            return &field;
    }
    if (any_in(unsaved, [&](const Field& field) { return field.key == wanted; }))
        return nullptr;

    const std::size_t colons = wanted.rfind("::");
    const bool is_scoped = colons != wanted.npos;
    const std::string_view name = is_scoped ? wanted.substr(colons + 2) : wanted;
    const auto names = [](std::string_view text, const Type& owner) {
        const Type* found = text == owner.name ? &owner : find_saved_type(text);
        return found && *found == owner;
    };
    const auto was_it = [&](const Field& field) {
        if (!field.property)
            return names(wanted, *field.owner);
        return (field.name == name || field.property->was_named(name)) &&
               (!is_scoped || names(wanted.substr(0, colons), *field.owner));
    };
    for (std::size_t at = fields.size(); at-- != 0;) {
        if (was_it(fields[at]))
            return &fields[at];
    }
    return nullptr;
}

std::string describe_key(const Plan& plan, const void* key) {
    std::string scratch;
    if (plan.coding == Coding::String)
        return describe(Node(view_string(plan, key)));
    if (plan.coding == Coding::F32)
        return describe(Node(read_as<float>(key)));
    if (plan.coding == Coding::F64)
        return describe(Node(read_as<double>(key)));
    if (plan.coding > Coding::Enum)
        return plan.coding == Coding::Pair || (plan.element && plan.coding != Coding::Converted)
                   ? "a list"
                   : "a record";
    if (plan.coding == Coding::Enum && !enum_name(plan, key, scratch).empty())
        return describe(Node(enum_name(plan, key, scratch)));
    const std::uint64_t bits = read_integer(key, plan.number);
    if (plan.number == Kind::Boolean)
        return describe(Node(bits != 0));
    return is_negative(bits, plan.number) ? std::to_string(static_cast<std::int64_t>(bits))
                                          : std::to_string(bits);
}

bool append_default_elements(const Plan& plan, void* value, std::size_t count) {
    const detail::ContainerShape& container = plan.container();
    for (std::size_t size = container.count(value); container.insert && size < count; ++size) {
        Result<Value> element = Value::make(*plan.element->shape);
        if (!element)
            return false;
        container.insert(value, nullptr, element->ref().data());
    }
    return container.count(value) == count;
}

bool each_element(const Plan& plan, const void* value, Callback<bool(void* element)> visit) {
    const detail::ContainerShape& container = plan.container();
    if (container.each) {
        const auto show = [&](const void*, const void* element) {
            return as_result(visit(offset_by(element, 0)));
        };
        return static_cast<bool>(container.each(offset_by(value, 0), show));
    }
    const std::size_t count = plan.count(value);
    for (std::size_t at = 0; at < count; ++at) {
        bool bit = container.bit && container.bit->get(offset_by(value, 0), at);
        if (!visit(container.bit ? &bit : plan.at(value, at)))
            return false;
    }
    return true;
}

bool each_entry(const Plan& plan, const void* value,
                Callback<bool(const void* key, void* element)> visit) {
    const auto show = [&](const void* key, const void* element) {
        return as_result(visit(key, offset_by(element, 0)));
    };
    return static_cast<bool>(plan.container().each(offset_by(value, 0), show));
}

void each_part(const Plan& plan, const void* value, std::uint32_t traits,
               Callback<void(const Plan& plan, void* part)> visit) {
    const auto offer = [&](const Plan& inner, const void* part) {
        if (inner.is(traits))
            visit(inner, offset_by(part, 0));
        return true;
    };
    const auto offer_fields = [&](const Buffer<Field>& fields) {
        for (const Field& field : fields) {
            if (field.has_address && field.property)
                offer(*field.plan, field.value_in(value));
        }
    };
    switch (plan.coding) {
    case Coding::Struct:
        offer_fields(plan.fields);
        if ((traits & Plan::HasUnsavedPointers) != 0)
            offer_fields(plan.unsaved);
        break;
    case Coding::Pair:
        for (std::size_t at = 0; at < plan.parts.size(); ++at)
            offer(plan.part(at), plan.at(value, at));
        break;
    case Coding::Variant:
        if (const Object held = active_alternative(plan, value); held.plan)
            offer(*held.plan->element, held.address);
        break;
    case Coding::Vector:
    case Coding::Array:
    case Coding::Optional:
        if (plan.element->is(traits))
            each_element(plan, value, [&](void* element) { return offer(*plan.element, element); });
        break;
    case Coding::Set:
    case Coding::Map:
        if (!plan.key->is(traits) && !plan.element->is(traits))
            break;
        each_entry(plan, value, [&](const void* key, void* element) {
            offer(*plan.key, key);
            return plan.coding == Coding::Set || offer(*plan.element, element);
        });
        break;
    default:
        break;
    }
}

} // namespace mirrorc::saving
