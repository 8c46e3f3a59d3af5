// Makes the plan of a type from its shape.
#include "../values.h"
#include "simple.h"

#include <mirrorc/world.h>

namespace mirrorc::saving {

namespace {

/// Returns the canonical shape. A struct or an enum may have many shapes, and its `Type` represents
/// them all.
const Shape& main_shape(const Shape& shape) {
    // The shape that a caller deduces for `Node` does not even have its size.
    if (shape.cpp_id == cpp_id<Node>)
        return *detail::shape_in<form::Opaque, Node>();
    const Type* type = shape.type();
    return type ? *type : shape.complete();
}

/// Returns how many alternatives of a variant are saved under this name.
std::size_t count_alternatives(const Shape& variant, std::string_view name) {
    std::size_t count = 0;
    for (const Shape* part : variant.parts())
        count += part && alternative_name(*part) == name ? 1 : 0;
    return count;
}

/// Returns false if the plan was made for an unloaded library whose addresses have since been
/// reused.
bool is_made_for(const Plan& plan, const Shape& shape) {
    if (plan.shape != &shape || plan.cpp_id != shape.cpp_id)
        return false;
    if (plan.coding == Coding::Converted || !shape.parts().empty())
        return true;
    return (!plan.element || is_made_for(*plan.element, main_shape(*shape.element()))) &&
           (!plan.key || is_made_for(*plan.key, main_shape(*shape.key())));
}

/// Copies traits from the parts of a plan, and returns whether the plan has changed.
bool inherit_traits(Plan& plan) {
    const std::uint32_t traits = plan.traits;
    const std::uint64_t struct_bits = plan.struct_bits;
    const auto inherit = [&](const Plan* part, bool is_fixed) {
        if (!part || (plan.coding == Coding::Converted && !plan.is(Plan::Simple)))
            return;
        plan.struct_bits |= part->struct_bits;
        if (plan.coding != Coding::Converted)
            plan.traits |= part->traits & (Plan::Inherited | (is_fixed ? +Plan::HasConstants : 0));
    };
    const bool has_fixed_parts = plan.coding == Coding::Array || plan.coding == Coding::Pair;
    inherit(plan.element, has_fixed_parts);
    inherit(plan.key, has_fixed_parts);
    for (const Plan* part : plan.parts)
        inherit(part, has_fixed_parts);
    for (const Field& field : plan.fields)
        inherit(field.plan, true);
    for (const Field& field : plan.unsaved) {
        if (field.has_address && field.plan->is(Plan::HasPointers | Plan::HasUnsavedPointers))
            plan.traits |= Plan::HasUnsavedPointers;
    }
    if (plan.coding == Coding::Converted && plan.element->is(Plan::HasEntities))
        plan.traits |= Plan::HasEntities | Plan::HasConvertedEntities;
    if (plan.is(Plan::HasConvertedEntities))
        plan.traits &= ~(Plan::Simple | Plan::Flat);
    return plan.traits != traits || plan.struct_bits != struct_bits;
}

Coding coding_of_container(Kind kind) {
    switch (kind) {
    case Kind::Vector:
        return Coding::Vector;
    case Kind::Array:
        return Coding::Array;
    case Kind::Set:
        return Coding::Set;
    case Kind::Map:
        return Coding::Map;
    case Kind::Optional:
        return Coding::Optional;
    default:
        return Coding::Pair;
    }
}

bool are_vectors_bounds() {
    std::vector<char> probe(3);
    probe.pop_back();
    if constexpr (sizeof(std::vector<char>) == sizeof(VectorBounds)) {
        const auto bounds = read_as<VectorBounds>(&probe);
        return bounds.first == probe.data() && bounds.last == probe.data() + probe.size() &&
               bounds.limit == probe.data() + probe.capacity();
    }
    return false;
}

void find_bounds(Plan& plan) {
    static const bool is_layout_known = are_vectors_bounds();
    plan.has_known_bounds = is_layout_known && plan.shape->can(Shape::StdVector) &&
                            plan.is_contiguous && plan.size == sizeof(VectorBounds) &&
                            plan.element->shape->alignment() <= alignof(std::max_align_t);
    if (!plan.has_known_bounds)
        return;
    std::size_t odd = plan.element->size;
    for (; odd % 2 == 0; odd /= 2)
        ++plan.size_shift;
    // Each of Newton's iterations doubles the number of correct bits.
    plan.size_inverse = odd;
    while (plan.size_inverse * odd != 1)
        plan.size_inverse *= 2 - plan.size_inverse * odd;
}

bool can_be_filled(const Plan& plan) {
    const Shape& element = *plan.element->shape;
    // If the element's class is not reflected, only the container's own code knows how to make one.
    if (plan.element->size == 0)
        return true;
    const bool has_default = element.can(Shape::DefaultConstructible);
    switch (plan.coding) {
    case Coding::Vector:
        return has_default && (plan.container().resize || plan.container().insert) &&
               (element.can(Shape::MoveConstructible) || element.can(Shape::CopyConstructible));
    case Coding::Optional:
        return has_default;
    case Coding::Set:
    case Coding::Map:
        return has_default && plan.key->shape->can(Shape::DefaultConstructible) &&
               plan.container().insert;
    default:
        return true;
    }
}

} // namespace

const Plan& Plans::of(const Shape& shape) {
    const std::size_t first = all_.size();
    is_unfinished_ = true;
    const Plan& plan = find_or_add(shape);
    // A recursive type gets its traits only after its parts do, so this repeats until nothing
    // changes.
    for (bool has_changed = first != all_.size(); has_changed;) {
        has_changed = false;
        for (std::size_t at = all_.size(); at-- != first;)
            has_changed = inherit_traits(all_[at]) || has_changed;
    }
    is_unfinished_ = false;
    return plan;
}

const Plan& Plans::find_or_add(const Shape& shape) {
    const Shape& whole = main_shape(shape);
    Plan*& known = by_shape_[&whole];
    if (known && is_made_for(*known, whole))
        return *known;
    Plan& plan = all_.emplace_back();
    known = &plan;
    plan.shape = &whole;
    plan.cpp_id = whole.cpp_id;
    plan.size = whole.size();
    plan.type = whole.type();
    if (plan.type && !plan.type->module())
        can_be_kept_ = false;
    fill(plan);
    return plan;
}

void Plans::fill(Plan& plan) {
    const Shape& shape = *plan.shape;
    // An entity is saved as its number, even if its enum is reflected.
    const bool is_entity =
        entity_type_ != 0 && (shape.cpp_id == entity_type_ || shape.cpp_id == cpp_id<EntityField>);
    const Kind kind = is_entity ? shape.plain_kind_ : shape.kind();
    if (find_serializer(plan))
        return;
    if (kind == Kind::String) {
        plan.coding = Coding::String;
        plan.is_standard_string = shape.cpp_id == cpp_id<std::string>;
        plan.traits = shape.can(Shape::View) ? 0 : +Plan::Simple;
        // Text that is not UTF-8 is saved as a record.
        plan.depth = 1;
    } else if (kind <= Kind::Enum && shape.plain_kind_ != Kind::Opaque) {
        plan.coding = static_cast<Coding>(kind);
        plan.number = shape.plain_kind_;
        // A load must check the byte of a `bool`.
        plan.traits = Plan::Simple | (plan.number == Kind::Boolean ? 0 : +Plan::Flat);
        plan.traits |= is_entity ? +Plan::HasEntities : 0;
        plan.least_bytes = plan.size;
        if (kind == Kind::Enum)
            plan.enumerators.append(saved_enumerators(*plan.type));
    } else if (kind == Kind::Struct) {
        fill_struct(plan);
    } else if (is_pointer(kind)) {
        const Ownership ownership = shape.ownership();
        const bool owns = ownership == Ownership::Unique || ownership == Ownership::Shared;
        plan.coding = Coding::Pointer;
        plan.traits = owns ? Plan::HasOwners : Plan::HasObservers;
    } else if (kind == Kind::Converted) {
        fill_converted(plan);
    } else if (kind == Kind::Tuple || kind == Kind::Variant) {
        fill_parts(plan);
    } else if (is_container(kind)) {
        fill_container(plan);
    } else if (shape.cpp_id == cpp_id<Node>) {
        plan.coding = Coding::Document;
    }
}

void Plans::fill_container(Plan& plan) {
    const Shape& shape = *plan.shape;
    plan.coding = coding_of_container(shape.kind());
    const Plan& element = find_or_add(*shape.element());
    plan.is_contiguous = shape.can(Shape::Contiguous) && element.size != 0;
    plan.element = &element;
    plan.key = shape.key() ? &find_or_add(*shape.key()) : nullptr;
    plan.can_be_filled = can_be_filled(plan);
    plan.depth = element.depth + 1;
    find_bounds(plan);

    if (plan.coding == Coding::Pair) {
        plan.parts.push_back(plan.key);
        plan.parts.push_back(plan.element);
        simplify_tuple(plan);
    }
    if (plan.coding == Coding::Array) {
        plan.length = plan.count(nullptr);
        if (plan.length == 0)
            return;
        if (element.cpp_id == cpp_id<char> && element.coding != Coding::Converted &&
            plan.size == plan.length) {
            plan.coding = Coding::Characters;
            plan.traits = Plan::Simple;
            return;
        }
        plan.least_bytes = plan.length * element.least_bytes;
        if (plan.is_contiguous && plan.size == plan.length * element.size)
            plan.traits = element.traits & Plan::Flat;
        if (plan.container().bit && element.coding == Coding::Boolean)
            simplify_bitset(plan);
    }
    // In JSON, an optional or a variant needs a wrapper inside an optional.
    const bool is_plain_optional = plan.coding == Coding::Optional &&
                                   element.coding != Coding::Optional &&
                                   element.coding != Coding::Variant;
    if (plan.can_be_filled && (plan.is_contiguous || is_plain_optional))
        plan.traits |= element.traits & Plan::Simple;
}

void Plans::fill_converted(Plan& plan) {
    const auto save = [](Ref object, Callback<Result<>(Ref)> take) {
        const Result<Value> saved = object.converted();
        return saved ? take(saved->ref()) : saved.error();
    };
    const auto load = [](Ref object, Ref saved) { return static_cast<bool>(object.set(saved)); };
    plan.coding = Coding::Converted;
    plan.serializer = Serializer{plan.cpp_id, plan.shape->converted(), save, load};
    plan.element = &find_or_add(*plan.shape->converted());
    simplify_converted(plan);
}

void Plans::fill_parts(Plan& plan) {
    const bool is_variant = plan.shape->kind() == Kind::Variant;
    plan.coding = is_variant ? Coding::Variant : Coding::Pair;
    for (const Shape* shape : plan.shape->parts()) {
        const Plan* part = shape ? &find_or_add(*shape) : nullptr;
        if (part && is_variant) {
            Plan& alternative = all_.emplace_back();
            alternative.coding = Coding::Alternative;
            alternative.shape = part->shape;
            alternative.label = alternative_name(*shape);
            alternative.has_ambiguous_label =
                count_alternatives(*plan.shape, alternative.label) > 1;
            alternative.element = std::exchange(part, &alternative);
        }
        plan.parts.push_back(part);
    }
    is_variant ? simplify_variant(plan) : simplify_tuple(plan);
}

Object Plans::target_of(const Plan& pointer, const void* value) {
    const detail::PointerShape& shape = pointer.pointer();
    const void* address = shape.get ? shape.get(offset_by(value, 0)) : nullptr;
    if (!address)
        return {nullptr, nullptr};
    const Plan& declared = declared_target(pointer);
    const Object as_declared{&declared, offset_by(address, 0)};
    if (!declared.type || !declared.type->real_)
        return as_declared;

    const detail::Real whole = declared.type->real_(address);
    if (!whole.type || whole.type == declared.type)
        return as_declared;
    Plan* const* known = by_shape_.find(static_cast<const Shape*>(whole.type));
    const Plan& real = known ? **known : of(*whole.type);
    // A class without its own GENERATED_BODY() reports one of its bases as its real type.
    if (real.known_base != &declared && !whole.type->is_a(*declared.type))
        return as_declared;
    real.known_base = &declared;
    return {&real, offset_by(whole.address, 0)};
}

} // namespace mirrorc::saving
