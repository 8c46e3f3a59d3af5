#include "internal.h"

namespace mirrorc {

using namespace detail;

namespace {

Ref member_of(Ref owner, const Property& property) {
    const Ref whole = property.is(Property::Const) ? owner.as_const() : owner;
    return RefAccess::inside(whole, static_cast<char*>(owner.data()) + property.offset,
                             *property.shape);
}

/// An unaligned member that is not trivially copyable is used in place, as its own class must use
/// it.
bool needs_byte_copy(const Property& property) {
    return property.is(Property::Unaligned) && property.shape->can(Shape::TriviallyCopyable);
}

/// Passes a static field to `use`. A constant may be a temporary, which is destroyed once `use` has
/// returned.
Result<> use_static(const Property& property, Callback<Result<>(Ref)> use) {
    Result<> used;
    property.read_(nullptr, [&](const void* value) {
        const Ref variable(const_cast<void*>(value), *property.shape);
        used = use(property.is(Property::Const) ? variable.as_const() : variable);
    });
    return used;
}

bool fits_bit_field(Ref value, std::uint32_t bits) {
    const Kind kind = value.shape().plain_kind_;
    return bits == 0 || !is_integer(kind) ||
           load_integer(value.data(), kind).fits(bits, is_signed(kind));
}

} // namespace

Result<Ref> Property::ref(Ref object) const {
    if (is(Static))
        return Error::Unsupported;
    const Result<Ref> self = receiver(object, *owner);
    if (!self)
        return self;
    return is(Indirect) ? Result<Ref>(Error::Unsupported) : member_of(*self, *this);
}

Result<> Property::read(Ref object, Callback<Result<>(Ref)> visit) const {
    if (is(Static))
        return use_static(*this, [&](Ref variable) { return visit(variable.as_const()); });
    const Result<Ref> self = receiver(object, *owner);
    if (!self)
        return self.error();
    if (read_) {
        Result<> visited;
        read_(self->data(), [&](const void* value) { visited = visit(Ref(value, *shape)); });
        return visited;
    }
    const Ref member = member_of(*self, *this).as_const();
    if (!needs_byte_copy(*this))
        return visit(member);
    const Shape& whole = shape->complete();
    Value aligned;
    void* storage = ValueAccess::prepare(aligned, whole);
    ValueAccess::commit(aligned, std::memcpy(storage, member.data(), whole.size_), whole);
    return visit(aligned.ref().as_const());
}

Result<> Property::edit(Ref object, Callback<Result<>(Ref)> change) const {
    if (is(Static))
        return is(Const) ? Result<>(Error::Constant) : use_static(*this, change);
    const Result<Ref> self = receiver(object, *owner);
    if (!self)
        return self.error();
    const Ref member = member_of(*self, *this);
    if (member.is_const())
        return Error::Constant;
    if (!is(Indirect))
        return change(member);
    Result<Value> value = copy(*self);
    if (!value)
        return value.error();
    const Result<> changed = change(value->ref());
    return changed ? assign(*self, value->ref().moved()) : changed;
}

Result<Value> Property::copy(Ref object) const {
    if (is_direct(object, Indirect) && shape->manage_ &&
        detail::has(*shape, Shape::CopyConstructible)) {
        return make_with(*shape, [&](void* storage) -> Result<> {
            shape->manage_(Operation::Copy, storage, address_in(object));
            return {};
        });
    }
    if (is_direct(object, Indirect))
        return Value::make(*shape, Ref(static_cast<const void*>(address_in(object)), *shape));
    Result<Value> value = Error::Empty;
    const Result<> found = read(object, [&](Ref member) { value = Value::make(*shape, member); });
    if (!found)
        value = found.error();
    return value;
}

Result<> Property::assign(Ref object, Ref value) const {
    if (is(Static))
        return use_static(*this, [&](Ref variable) { return variable.set(value); });
    const Result<Ref> self = receiver(object, *owner);
    if (!self)
        return self.error();
    const Ref member = member_of(*self, *this);
    if (member.is_const())
        return Error::Constant;
    if (!write_ && !needs_byte_copy(*this))
        return member.set(value);

    Result<Value> converted = Value::make(*shape, value);
    if (!converted)
        return converted.error();
    const Ref exact = converted->ref();
    if (!fits_bit_field(exact, bits))
        return Error::OutOfRange;
    if (write_)
        write_(self->data(), exact.data());
    else
        std::memcpy(member.data(), exact.data(), shape->size());
    return {};
}

} // namespace mirrorc
