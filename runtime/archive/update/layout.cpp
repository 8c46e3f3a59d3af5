// Which parts of a struct are saved, and under which keys.
#include "loader.h"

#include <algorithm>

namespace mirrorc::saving::updating {

namespace {

bool holds_functions(const Shape& shape) {
    return shape.kind() == Kind::Function || (shape.element() && holds_functions(*shape.element()));
}

/// The bytes that saving it reads directly. An empty struct may share its address with anything.
std::size_t extent_of(const Property& property) {
    const Type* type = property.shape->kind() == Kind::Struct ? property.shape->type() : nullptr;
    if (type && type->properties.empty() && type->bases.empty())
        return 0;
    return property.bits != 0 ? 1 : property.read_ ? 0 : property.shape->size();
}

/// Among the fields of one class, which start at `first`.
void mark_overlaps(Buffer<Field>& fields, std::size_t first) {
    std::size_t end = 0;
    for (std::size_t at = first; at < fields.size(); ++at) {
        const Property& later = *fields[at].property;
        const std::size_t extent = fields[at].left_out ? 0 : extent_of(later);
        if (extent == 0)
            continue;
        for (std::size_t before = first; later.offset < end && before < at; ++before) {
            const Property& earlier = *fields[before].property;
            const std::size_t from = std::max(earlier.offset, later.offset);
            if (!fields[before].left_out && from < later.offset + extent &&
                from < earlier.offset + extent_of(earlier))
                fields[before].overlaps = fields[at].overlaps = true;
        }
        end = std::max(end, later.offset + extent);
    }
}

/// The property that a look-up by name finds keeps the name, and the others get their class's too.
void qualify_hidden(Buffer<Field>& fields, const Type& type) {
    for (Field* field = fields.begin(); field != fields.end(); ++field) {
        std::size_t repeats = 0;
        for (const Field* other = fields.begin(); other != field; ++other)
            repeats += other->name == field->name && *other->owner == *field->owner ? 1 : 0;
        if (repeats != 0 ||
            (field->property && *type.find_property(field->name)->owner != *field->owner))
            field->qualified = join({field->property ? field->owner->name : "",
                                     field->property ? "::" : "", field->name});
        if (repeats != 0)
            field->qualified += join({"#", std::to_string(repeats + 1)});
    }
}

void find_own_serializer(Layout& layout, const Type& type) {
    const Function* to = type.functions.find("ToSaved");
    const Function* from = type.functions.find("FromSaved");
    if (!to && !from)
        return;
    if (!to || !to->is(Function::Const) || !to->result || to->required != 0 || !from ||
        from->parameters.size() != 1 || (from->result && from->result->kind() != Kind::Boolean)) {
        layout.defect = join({type.name, " needs both `Saved ToSaved() const` and "
                                         "`bool FromSaved(const Saved&)`, marked FUNCTION()"});
        return;
    }
    const auto save = [to](Ref object, Callback<Result<>(Ref)> take) {
        const Result<Value> saved = to->invoke(object);
        return saved ? take(saved->ref()) : saved.error();
    };
    const auto load = [from](Ref object, Ref saved) {
        const Result<Value> taken = from->invoke(object, saved);
        return taken && taken->get<bool>().value_or(true);
    };
    layout.serializer = Serializer{type.cpp_id, to->result, save, load};
}

bool has_post_load(const Type& type) {
    const auto marked = [](const Function& function) { return function.is(Function::PostLoad); };
    const auto inherits = [](const Base& base) {
        return base.type() && has_post_load(*base.type());
    };
    return any_in(type.functions, marked) || any_in(type.bases, inherits);
}

} // namespace

bool is_plain_data(const Shape& shape) {
    if (shape.kind() == Kind::Array)
        return is_plain_data(*shape.element());
    if (shape.kind() != Kind::Struct)
        return detail::is_number(shape.kind());
    return !any_in(shape.type()->all_properties(), [](const Property* property) {
        return !property->is(Property::NoSerialize) && !is_plain_data(*property->shape);
    });
}

Ref Field::part_of(Ref object) const {
    void* address = object.data();
    for (const Base* base : bases)
        address = base->upcast(address);
    return object.is_const() ? Ref(address, *owner).as_const() : Ref(address, *owner);
}

Ref Field::value_in(Ref object) const {
    const Ref part = bases.empty() ? object : part_of(object);
    if (!property)
        return part;
    const Ref value(static_cast<char*>(part.data()) + property->offset, *property->shape);
    return part.is_const() || property->is(Property::Const) ? value.as_const() : value;
}

const Field* Layout::find(std::string_view key) const {
    for (const Field& field : fields) {
        if (field.key() == key)
            return &field;
    }
    const std::size_t colons = key.rfind("::");
    const bool scoped = colons != key.npos;
    const std::string_view name = scoped ? key.substr(colons + 2) : key;
    const auto names = [](std::string_view text, const Type& type) {
        const Type* found = text == type.name ? &type : find_saved_type(text);
        return found && *found == type;
    };
    const auto formerly = [&](const Field& field) {
        if (!field.property)
            return names(key, *field.owner);
        return (field.name == name || field.property->was_named(name)) &&
               (!scoped || names(key.substr(0, colons), *field.owner));
    };
    for (std::size_t at = fields.size(); at-- != 0;) {
        if (formerly(fields[at]))
            return &fields[at];
    }
    return nullptr;
}

const Layout& Layouts::of(const Type& type) {
    if (const Layout* known = known_.find(&type))
        return *known;
    Layout& layout = known_[&type];
    layout.has_post_load = has_post_load(type);
    find_own_serializer(layout, type);
    Buffer<const Base*> way;
    Buffer<const Type*> virtual_bases;
    add_fields(layout, type, way, virtual_bases);
    for (Field& field : layout.fields) {
        field.raw = !options_.use_accessors && field.property && field.property->bits == 0 &&
                    !field.property->is(Property::Unaligned);
    }
    if (!type.bases.empty())
        qualify_hidden(layout.fields, type);
    return layout;
}

const Serializer* Layouts::serializer_of(const Shape& shape) {
    for (const Serializer& given : options_.serializers) {
        if (given.cpp_id == shape.cpp_id)
            return &given;
    }
    if (shape.kind() != Kind::Struct || shape.type()->functions.empty())
        return nullptr;
    const Layout& layout = of(*shape.type());
    return layout.serializer.saved ? &layout.serializer : nullptr;
}

void Layouts::add_fields(Layout& layout, const Type& type, Buffer<const Base*>& way,
                         Buffer<const Type*>& virtual_bases) {
    for (const Base& base : type.bases) {
        const Type* inherited = base.type();
        if (!inherited) {
            layout.defect = join({"the module of a base of ", type.name, " is not registered"});
            continue;
        }
        if (base.is_virtual) {
            const auto same = [&](const Type* seen) { return *seen == *inherited; };
            if (any_in(virtual_bases, same))
                continue;
            virtual_bases.push_back(inherited);
        }
        way.push_back(&base);
        if (serializer_of(*inherited))
            layout.fields.push_back({inherited->name, inherited, nullptr, way});
        else
            add_fields(layout, *inherited, way, virtual_bases);
        way.truncate(way.size() - 1);
    }

    const std::size_t first = layout.fields.size();
    layout.fields.reserve(first + type.properties.size());
    for (const Property& property : type.properties) {
        Field& field = layout.fields.push_back({property.name, &type, &property, way});
        field.left_out =
            (property.flags & options_.leave_out) != 0 || holds_functions(*property.shape);
    }
    mark_overlaps(layout.fields, first);
    for (std::size_t at = first; at < layout.fields.size(); ++at) {
        const Field& field = layout.fields[at];
        if (field.overlaps && !is_plain_data(*field.property->shape)) {
            layout.defect = join({"nothing tells whether ", field.name, " is the member of its ",
                                  "union in use; give ", type.name, " a serializer"});
        }
    }
}

} // namespace mirrorc::saving::updating
