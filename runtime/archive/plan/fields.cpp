// Decides which parts of a struct are saved, and under which keys.
#include "simple.h"

namespace mirrorc::saving {

namespace {

bool contains_functions(const Shape& shape) {
    return shape.signature() || detail::any_inner(shape, contains_functions);
}

bool contains_views(const Shape& shape) {
    return detail::has(shape, Shape::View) ||
           (is_container(shape.kind()) && detail::any_inner(shape, contains_views));
}

/// Returns whether a union may contain this type: every pattern of its bytes must be safe to read
/// and to save.
bool is_safe_in_union(const Shape& shape) {
    if (shape.kind() == Kind::Array)
        return is_safe_in_union(*shape.element());
    if (shape.kind() != Kind::Struct)
        return detail::is_number(shape.kind());
    return !any_in(shape.type()->all_properties(), [](const Property* property) {
        return !property->is(Property::NoSerialize) && !is_safe_in_union(*property->shape);
    });
}

/// Returns how many bytes a save reads directly. An empty struct may share its address with
/// anything.
std::size_t bytes_read(const Property& property) {
    const Type* type = property.shape->kind() == Kind::Struct ? property.shape->type() : nullptr;
    if (type && type->properties.empty() && type->bases.empty())
        return 0;
    return property.bits != 0 ? 1 : property.read_ ? 0 : property.shape->size();
}

bool share_bytes(const Property& one, const Property& other) {
    if (&one == &other || (one.bits != 0 && other.bits != 0))
        return false;
    const std::size_t from = one.offset > other.offset ? one.offset : other.offset;
    return from < one.offset + bytes_read(one) && from < other.offset + bytes_read(other);
}

/// Returns whether any of the class's own properties overlap. One pass is enough, since they are in
/// declaration order.
bool has_union(const Type& type) {
    std::size_t end = 0;
    for (const Property& property : type.properties) {
        const std::size_t size = bytes_read(property);
        if (size != 0 && property.offset < end)
            return true;
        end = size != 0 ? property.offset + size : end;
    }
    return false;
}

bool has_any_post_load(const Type& type) {
    const auto marked = [](const Function& function) { return function.is(Function::PostLoad); };
    const auto inherits = [](const Base& base) {
        return base.type() && has_any_post_load(*base.type());
    };
    return any_in(type.functions, marked) || any_in(type.bases, inherits);
}

void describe_access(Field& field, bool use_accessors) {
    const Property& property = *field.property;
    field.has_address =
        property.bits == 0 && !property.is(Property::Unaligned) && !property.is(Property::Computed);
    field.writes_indirectly =
        property.is(Property::Indirect) && (use_accessors || !field.has_address);
    field.reads_indirectly = field.writes_indirectly && (property.read_ || !field.has_address);
    const auto is_setter = [](const Specifier& specifier) { return specifier.name == "Setter"; };
    field.has_setter = field.writes_indirectly && any_in(property.specifiers, is_setter);
    field.is_constant = property.is(Property::Const) || contains_views(*property.shape);
}

/// The property that `find_property` finds keeps its plain name, and the others are qualified with
/// their class.
void qualify_key(Field& field, const Plan& plan) {
    const auto is_twin = [&](const Field& other) {
        return other.name == field.name && *other.owner == *field.owner;
    };
    std::size_t repeats = 0;
    for (const Field& other : plan.fields)
        repeats += is_twin(other) ? 1 : 0;
    if (field.property &&
        (repeats != 0 || *plan.type->find_property(field.name)->owner != *field.owner))
        field.key = join({field.owner->name, "::", field.name});
    if (repeats != 0)
        field.key += join({"#", std::to_string(repeats + 1)});
}

void add_field(Plan& plan, Field field, bool is_saved) {
    field.key = field.name;
    if (!plan.type->bases.empty())
        qualify_key(field, plan);
    field.make_json_key();
    (is_saved ? plan.fields : plan.unsaved).push_back(std::move(field));
}

/// A member that cannot be copied cannot be restored if a setter changes it. So if it follows a
/// setter, it is assigned in its turn at the commit.
void wait_for_setters(Plan& plan) {
    bool follows_setter = false;
    for (Field& field : plan.fields) {
        const Shape& shape = *field.plan->shape;
        const bool is_replaced_whole = is_pointer(shape.kind()) || shape.kind() == Kind::Vector ||
                                       shape.kind() == Kind::Set || shape.kind() == Kind::Map;
        if (follows_setter && is_replaced_whole && !shape.can(Shape::CopyConstructible) &&
            shape.can(Shape::MoveAssignable))
            field.writes_indirectly = true;
        follows_setter = follows_setter || field.has_setter;
        plan.traits |= field.writes_indirectly ? +Plan::HasSetters : 0;
        plan.traits |= field.is_constant ? +Plan::HasConstants : 0;
    }
}

void make_runs(Plan& plan) {
    const auto needs_care = [](const Field& field) {
        return !field.plan->is(Plan::Simple) || field.writes_indirectly || field.is_constant ||
               field.overlaps || !field.virtual_path.empty();
    };
    if (plan.fields.empty() || plan.hides_data || any_in(plan.fields, needs_care))
        return;
    for (const Field& field : plan.fields)
        add_simple_part(plan, *field.plan, field.offset);
    const bool is_flat = !plan.runs[0].plan && plan.runs[0].size == plan.size;
    plan.traits |= Plan::Simple | (is_flat ? +Plan::Flat : 0);
}

/// Returns the offset of a non-virtual base. The cast only adds to the address, so it needs no real
/// object.
std::size_t offset_of(const Base& base, const Type& derived) {
    char* const anywhere = reinterpret_cast<char*>(derived.alignment() * 0x1000);
    return static_cast<std::size_t>(static_cast<char*>(base.upcast(anywhere)) - anywhere);
}

void take_own_serializer(Plan& plan) {
    const Type& type = *plan.type;
    const Function* to = type.functions.find("ToSaved");
    const Function* from = type.functions.find("FromSaved");
    if (!to && !from)
        return;
    if (!to || !to->is(Function::Const) || !to->result || to->required != 0 || !from ||
        from->parameters.size() != 1 || (from->result && from->result->kind() != Kind::Boolean)) {
        plan.defect = join({type.name, " needs both `Saved ToSaved() const` and "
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
    plan.to_saved = to;
    plan.serializer = Serializer{type.cpp_id, to->result, save, load};
}

} // namespace

void Field::make_json_key() {
    json_key = join({",\"", key, "\":"});
    json_key_size = json_key.size();
    json_key.append(16, '\0');
}

bool Plans::saves_only_replicated(const Type& type) const {
    const auto is_replicated = [](const Property* one) { return one->is(Property::Replicated); };
    return (leave_out_ & leave_out_unreplicated) != 0 &&
           any_in(type.all_properties(), is_replicated);
}

bool Plans::find_serializer(Plan& plan) {
    for (const Serializer& given : options_->serializers) {
        if (given.cpp_id == plan.cpp_id && !plan.serializer.saved)
            plan.serializer = given;
    }
    if (plan.shape->kind() == Kind::Struct) {
        plan.has_own_post_load = has_any_post_load(*plan.type);
        plan.traits = Plan::HasStructs | (plan.has_own_post_load ? +Plan::HasPostLoad : 0);
        if (saves_only_replicated(*plan.type))
            plan.serializer = {};
        else if (!plan.serializer.saved)
            take_own_serializer(plan);
    }
    if (!plan.serializer.saved)
        return false;
    plan.coding = Coding::Converted;
    plan.element = &find_or_add(*plan.serializer.saved);
    return true;
}

void Plans::fill_struct(Plan& plan) {
    Buffer<const Type*> virtual_bases;
    add_fields(plan, *plan.type, {}, virtual_bases);
    if (!plan.defect.empty()) {
        plan.fields.clear();
        return;
    }
    plan.coding = Coding::Struct;
    wait_for_setters(plan);
    make_runs(plan);
}

/// Adds the fields of `type`, which is the plan's type or a base. `location` locates it in the
/// object.
void Plans::add_fields(Plan& plan, const Type& type, const Field& location,
                       Buffer<const Type*>& seen) {
    const bool only_replicated = saves_only_replicated(*plan.type);
    plan.struct_bits |= type_bit(type);
    if (type.is(Type::HidesData))
        plan.hides_data = &type;
    for (const Base& base : type.bases) {
        const Type* inherited = base.type();
        if (!inherited) {
            plan.defect = join({"the module of a base of ", type.name, " is not registered"});
            continue;
        }
        if (base.is_virtual) {
            if (any_in(seen, [&](const Type* other) { return *other == *inherited; }))
                continue;
            seen.push_back(inherited);
        }
        Field inner = location;
        inner.owner = inherited;
        if (base.is_virtual)
            inner.virtual_path.push_back({&base, std::exchange(inner.offset, 0)});
        else
            inner.offset += offset_of(base, type);
        inner.plan = &find_or_add(*inherited);
        if (inner.plan->coding == Coding::Converted && !only_replicated) {
            inner.name = inherited->name;
            plan.struct_bits |= type_bit(*inherited);
            add_field(plan, std::move(inner), true);
        } else {
            add_fields(plan, *inherited, inner, seen);
        }
    }

    const auto is_saved = [&](const Property& property) {
        const bool is_wanted = only_replicated ? property.is(Property::Replicated)
                                               : (property.flags & leave_out_) == 0;
        return is_wanted && !contains_functions(*property.shape);
    };
    const bool may_overlap = has_union(type);
    for (const Property& property : type.properties) {
        Field field = location;
        field.name = property.name;
        field.owner = &type;
        field.property = &property;
        field.offset += property.offset;
        field.plan = &find_or_add(*property.shape);
        describe_access(field, use_accessors_);
        const bool saved = is_saved(property);
        field.overlaps = may_overlap && any_in(type.properties, [&](const Property& other) {
                             return (!saved || is_saved(other)) && share_bytes(property, other);
                         });
        if (field.overlaps && !saved)
            field.has_address = false;
        if (field.overlaps && saved && !is_safe_in_union(*property.shape)) {
            plan.defect = join({"nothing tells whether ", field.name, " is the member of its ",
                                "union in use; give ", type.name, " a serializer"});
        }
        add_field(plan, std::move(field), saved);
    }
}

} // namespace mirrorc::saving
