// Refuses the values that a load could not recreate.
#include "../saver.h"
#include "../values.h"

#include <typeinfo>

namespace mirrorc::saving {

namespace {

const std::type_info* class_of(const Plan& plan, void* object) {
    const detail::Manager manage = plan.shape->manage_;
    return static_cast<const std::type_info*>(
        manage ? manage(detail::Operation::TypeInfo, nullptr, object) : nullptr);
}

/// Returns a derived class that has more data. Without a virtual function, a save cannot
/// distinguish it from `type`.
const Type* larger_derived_class(const Type& type) {
    for (const Type* derived : type.derived()) {
        if (derived->size() > type.size() || !derived->properties.empty())
            return derived;
    }
    return nullptr;
}

} // namespace

bool has_exact_class(Object object) {
    const Plan& plan = *object.plan;
    if (!plan.type || !plan.type->is(Type::Polymorphic))
        return true;
    // In every ABI, a polymorphic object starts with the address of its class's virtual table.
    const void* table = read_as<const void*>(object.address);
    if (table == plan.exact_table)
        return true;
    if (const std::type_info* own = class_of(plan, nullptr)) {
        const bool is_exact = *own == *class_of(plan, object.address);
        plan.exact_table = is_exact ? table : plan.exact_table;
        return is_exact;
    }
    // Without RTTI, the only way to find the class's table is to construct an object.
    if (!plan.exact_table) {
        const Result<Value> usual = Value::make(*plan.shape);
        if (!usual)
            return !plan.type->is(Type::Abstract);
        plan.exact_table = read_as<const void*>(usual->ref().data());
    }
    return table == plan.exact_table;
}

bool Saver::check_root() {
    const Plan& plan = *root_.plan;
    // Without RTTI the check would construct an object, and a program may allow only one of this
    // class.
    const bool can_tell = options_.must_load && !root_is_part_ && plan.type &&
                          plan.type->is(Type::Polymorphic) && class_of(plan, nullptr);
    return !can_tell || has_exact_class(root_) || refuse_unmarked(plan, {});
}

MIRRORC_NOINLINE bool Saver::refuse_unmarked(const Plan& base, const Place& place) {
    return fail(Error::Unsupported, place,
                {"its class derives from ", base.type->name,
                 " but is not reflected; give it REFLECT() and GENERATED_BODY(), and register "
                 "its module"});
}

MIRRORC_NOINLINE bool Saver::check_owner(const Plan& pointer, Object target, const Place& place) {
    const Plan& plan = *target.plan;
    if (plan.type && plan.type->is(Type::Abstract)) {
        return fail(Error::Unsupported, place,
                    {"its class is not reflected, and ", plan.type->name, " is abstract"});
    }
    if (!must_check() || plan.coding == Coding::Refused)
        return true;
    if (!has_exact_class(target))
        return refuse_unmarked(plan, place);
    if (plan.checked_owner == &pointer)
        return true;

    const Shape& declared = *pointer.pointer().target_shape;
    const bool can_create = plan.shape->can(Shape::Newable) || plan.shape->can(Shape::Plain);
    const bool can_delete = pointer.pointer().adopt && (plan.cpp_id == declared.cpp_id ||
                                                        declared.can(Shape::VirtualDestructor));
    if (!can_create || !can_delete) {
        return fail(Error::Unsupported, place,
                    {"a load could not create ", describe(*plan.shape),
                     ": that takes a default constructor, and an owner that can delete it "
                     "or whose Adaptor has adopt()"});
    }
    // A unique pointer could not delete such a derived object, so it cannot own one.
    const bool may_hide_class = pointer.pointer().owns == Ownership::Shared &&
                                plan.shape->kind() == Kind::Struct &&
                                !plan.type->is(Type::Polymorphic);
    if (const Type* derived = may_hide_class ? larger_derived_class(*plan.type) : nullptr) {
        return fail(Error::Unsupported, place,
                    {"nothing tells whether it points to a ", plan.type->name, " or a ",
                     derived->name, "; give ", plan.type->name, " a virtual destructor"});
    }
    plan.checked_owner = &pointer;
    return true;
}

MIRRORC_NOINLINE bool Saver::check_struct(const Plan& plan, const void* from, const Place& place) {
    if (!must_check())
        return true;
    // The hidden data of a `World` is its entities, which this save includes.
    const bool is_own_world = world_ && from == world_->contents.properties.address;
    if (plan.hides_data && !(is_own_world && plan.hides_data->cpp_id == cpp_id<World>)) {
        return fail(
            Error::Unsupported, place,
            {plan.hides_data->name,
             " has data that reflection does not reach: in a base that is ambiguous, not "
             "public or computed, or in an alias that lists no fields; reflect that data, or give "
             "the type a serializer"});
    }
    // A member was compared with its owner's default, which may differ from its own.
    if (std::exchange(enclosing_.is_checked, true))
        return true;
    Value& usual = defaults_[&plan];
    if (!usual) {
        // Without a default constructor, only the caller can create the object that a load fills.
        Result<Value> made = Value::make(*plan.shape);
        if (!made)
            return true;
        usual = std::move(*made);
    }
    return check_constants(plan, from, usual.ref().data(), place);
}

bool Saver::check_constants(const Plan& plan, const void* from, const void* usual,
                            const Place& place) {
    if (!plan.is(Plan::HasConstants))
        return true;
    if (plan.coding != Coding::Struct) {
        for (std::size_t at = 0; at < plan.count(from); ++at) {
            if (!check_constants(plan.part(at), plan.at(from, at), plan.at(usual, at),
                                 place.element(at)))
                return false;
        }
        return true;
    }
    for (const Field& field : plan.fields) {
        const Place inner = place.member(field.key);
        const auto compare = [&](const void* member, const void* expected) {
            if (!field.is_constant)
                return check_constants(*field.plan, member, expected, inner);
            return equal(Ref(member, *field.plan->shape), Ref(expected, *field.plan->shape)) ||
                   fail(Error::Constant, inner,
                        {"it differs from its default, and a load cannot write what is const or "
                         "a string view; change its type, or mark it NoSerialize"});
        };
        const auto read_usual = [&](const void* member) {
            return field.read(usual, [&](const void* other) { return compare(member, other); });
        };
        if ((field.is_constant || field.plan->is(Plan::HasConstants)) &&
            !field.read(from, read_usual))
            return false;
    }
    return true;
}

/// Reports a container whose elements a load could not create. It returns true if the save may
/// continue anyway.
MIRRORC_NOINLINE bool Saver::cannot_be_filled(const Plan& container, const Place& place) {
    // A refused element reports its own, better reason.
    if (!must_check() || container.element->coding == Coding::Refused ||
        (container.key && container.key->coding == Coding::Refused))
        return true;
    const bool lacks_key = container.key && !container.key->shape->can(Shape::DefaultConstructible);
    return fail(Error::Unsupported, place,
                {"a load could not make elements of ",
                 describe(*(lacks_key ? container.key : container.element)->shape),
                 ": that takes a default constructor, and a way to move them"});
}

} // namespace mirrorc::saving
