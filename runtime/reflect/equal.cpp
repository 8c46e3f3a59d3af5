#include "internal.h"

namespace mirrorc {

using namespace detail;

namespace {

/// Returns an error if the condition is false, which stops a visit at the first difference.
Result<> demand(bool condition) {
    return condition ? Error::Ok : Error::NotFound;
}

/// `in_getter` is true if both values are inside the result of a property that has no field.
bool equal_values(Ref left, Ref right, bool in_getter);

/// Returns the base of `right` that corresponds to the base `part` of `left`.
Ref same_part(Ref part, Ref left, Ref right) {
    // Objects of one real type have their bases at the same offsets. The exception is the block
    // that stores a script's fields.
    const std::uintptr_t distance = reinterpret_cast<std::uintptr_t>(part.data()) -
                                    reinterpret_cast<std::uintptr_t>(left.data());
    if (left.type()->is(Type::Scripted) && distance >= left.shape().size())
        return right.cast(*part.type());
    return Ref(static_cast<char*>(right.data()) + distance, part.shape());
}

bool equal_structs(Ref left, Ref right, bool in_getter) {
    const auto compare = [&](Ref owner, const Property& property) {
        // A vector's `Normalized` has a `Normalized` too, and so on without end.
        const bool nests = property.is(Property::Computed) && property.shape->kind_ > Kind::Enum;
        if (nests && in_getter)
            return demand(true);
        const Ref other = same_part(owner, left, right);
        return property.read(owner, [&](Ref a) {
            return property.read(
                other, [&](Ref b) { return demand(equal_values(a, b, in_getter || nests)); });
        });
    };
    return left.shape().cpp_id == right.shape().cpp_id && left.for_each_property(compare);
}

bool equal_containers(Ref left, Ref right, bool in_getter) {
    if (left.size() != right.size())
        return false;
    const Kind kind = left.kind();
    if (kind == Kind::Variant && left.alternative() != right.alternative())
        return false;
    if (kind == Kind::Converted) {
        const Result<Value> first = left.converted();
        const Result<Value> second = right.converted();
        return first && second && equal_values(*first, *second, in_getter);
    }
    if (kind == Kind::Set || kind == Kind::Map) {
        return static_cast<bool>(left.for_each([&](Ref key, Ref element) {
            const Result<Ref> other = right.find(key ? key : element);
            return demand(other && equal_values(element, *other, in_getter));
        }));
    }
    std::size_t index = 0;
    return static_cast<bool>(left.for_each([&](Ref, Ref element) {
        return demand(equal_values(element, *right.at(index++), in_getter));
    }));
}

bool equal_bytes(Ref left, Ref right) {
    return left.shape().can(Shape::TriviallyCopyable) &&
           std::memcmp(left.data(), right.data(), left.shape().size()) == 0;
}

bool equal_pointers(Ref left, Ref right, bool in_getter) {
    const Result<Ref> a = left.target();
    const Result<Ref> b = right.target();
    if (a.error() == Error::Unsupported)
        return equal_bytes(left, right);
    if (!a || !b)
        return !a && !b;
    return left.shape().ownership() == Ownership::Unique ? equal_values(*a, *b, in_getter)
                                                         : a->data() == b->data();
}

bool equal_values(Ref left, Ref right, bool in_getter) {
    const Kind kind = left.kind();
    if (!left || !right || kind != right.kind())
        return !left && !right;
    if (kind == Kind::Boolean)
        return load_boolean(left) == load_boolean(right);
    if (kind == Kind::String) {
        std::string rooms[2];
        return read_text(left.shape(), left.data(), rooms[0]) ==
               read_text(right.shape(), right.data(), rooms[1]);
    }
    if (kind == Kind::Struct)
        return equal_structs(left.real(), right.real(), in_getter);
    if (left.shape().cpp_id != right.shape().cpp_id)
        return false;
    if (is_floating(kind)) {
        const double a = load_floating(left.data(), kind);
        const double b = load_floating(right.data(), kind);
        return a == b || (a != a && b != b);
    }
    if (is_container(kind))
        return equal_containers(left, right, in_getter);
    if (is_pointer(kind))
        return equal_pointers(left, right, in_getter);
    if (kind == Kind::Event)
        return true;
    if (kind == Kind::Function)
        return left.is_callable() == right.is_callable();
    return left.data() == right.data() || equal_bytes(left, right);
}

} // namespace

bool equal(Ref left, Ref right) {
    return equal_values(left, right, false);
}

} // namespace mirrorc
