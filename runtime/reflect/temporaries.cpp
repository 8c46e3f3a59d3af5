// Keeps the result of a call from pointing into the call's destroyed temporaries. The runtime owns
// a converted argument, so it can keep that alive. The compiler destroys a default argument, so the
// runtime must copy from it first.
#include "internal.h"

#include <mirrorc/script/walk.h>

namespace mirrorc {

using namespace detail;

namespace {

bool is_borrower(const Shape& shape) {
    return (shape.kind_ == Kind::String && has(shape, Shape::View)) ||
           (is_pointer(shape.kind_) && shape.ownership() == Ownership::Borrowed);
}

/// Returns the address of a string's text or of a pointer's target, or null.
const void* referent_of(Ref value) {
    if (value.shape().kind_ == Kind::String)
        return string_shape(value.shape()).view(value.data()).data();
    const PointerShape* pointer = pointer_of(value.shape());
    return pointer && pointer->get ? pointer->get(value.data()) : nullptr;
}

bool lies_in(const void* address, const void* start, std::size_t size) {
    return reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(start) <
           size;
}

/// Returns true if the address is in the value itself or in the text that it owns, including the
/// end of that text.
bool lies_in(const void* address, Ref value) {
    if (value.shape().kind_ == Kind::String && !has(value.shape(), Shape::View)) {
        const std::string_view text = string_shape(value.shape()).view(value.data());
        if (lies_in(address, text.data(), text.size() + 1))
            return true;
    }
    return value && lies_in(address, value.data(), value.shape().size());
}

/// Tests a value and its elements and members, without following pointers.
bool any_part(Ref value, Callback<bool(Ref)> test) {
    return script::walk(value, [&](Ref part) {
        if (test(part))
            return script::Step::Stop;
        return is_pointer(part.kind()) ? script::Step::Skip : script::Step::Enter;
    });
}

/// Tells from the shapes alone whether some value could contain a `wanted`.
struct Containment {
    const Shape& wanted;
    /// The answer for a class, whose unreflected members might contain one.
    bool assumes_hidden_members;
    Buffer<const Type*> entered = {};

    bool within(const Shape* shape) {
        if (!shape || shape->cpp_id == wanted.cpp_id)
            return shape != nullptr;
        if (shape->kind_ == Kind::String)
            return is_integer(wanted.kind_) && wanted.size_ == string_shape(*shape).unit_size;
        if (is_number(shape->kind_) || is_borrower(*shape))
            return false;
        if (is_container(shape->kind_) || is_pointer(shape->kind_))
            return any_inner(*shape, [&](const Shape& inner) { return within(&inner); });
        const Type* type = shape->type();
        if (assumes_hidden_members || !type ||
            any_in(entered, [&](const Type* seen) { return seen == type; }))
            return assumes_hidden_members;
        entered.push_back(type);

        return derives_from(*type, wanted.cpp_id) ||
               any_in(type->all_properties(),
                      [&](const Property* member) { return within(member->shape); });
    }
};

struct DefaultArgumentCopier {
    Temporaries& kept;
    const Signature& signature;
    Ref object;
    Span<Ref> arguments;

    bool may_dangle(const void* address, Containment containment, bool constant) const {
        const auto surrounds = [&](Ref given) { return lies_in(address, given); };
        const auto is_inside = [&](const TemporaryConversion& conversion) {
            return conversion.holds(address);
        };
        const auto could_hold = [&](const Parameter& parameter) {
            return (constant || parameter.passing == Passing::Move) &&
                   defaults_to_temporary(parameter) && containment.within(parameter.shape);
        };
        return address && !surrounds(object) && !any_in(arguments, surrounds) &&
               !any_in(kept.arguments, is_inside) &&
               any_in(left_out(signature, arguments.size()), could_hold);
    }

    Result<Ref> keep(Result<Value> copy) const {
        if (!copy)
            return copy.error();
        return kept.copies.emplace_front(std::move(*copy)).ref();
    }

    Result<> repoint(Ref borrower) const {
        const Shape& shape = borrower.shape();
        const void* address = referent_of(borrower);
        if (shape.kind_ != Kind::String) {
            if (!may_dangle(address, {*shape.element(), false}, has(shape, Shape::ConstTarget)))
                return {};
            const Result<Ref> copy = keep(Value::copy(*borrower.target()));
            return copy ? borrower.point_to(*copy) : copy.error();
        }
        // An empty view is never read, and a null `const char*` must stay null.
        const StringShape& string = string_shape(shape);
        const bool is_pointer = has(shape, Shape::Terminated) && shape.size_ == sizeof(void*);
        const void* pointer = nullptr;
        if (is_pointer)
            std::memcpy(&pointer, borrower.data(), sizeof pointer);
        const Shape& unit = string.unit_size == 1   ? shape_of<char>()
                            : string.unit_size == 2 ? shape_of<char16_t>()
                                                    : shape_of<char32_t>();
        if ((is_pointer ? !pointer : string.view(borrower.data()).empty()) ||
            !may_dangle(address, {unit, true}, true))
            return {};
        if (borrower.is_const())
            return Error::Unsupported;
        const Ref text = *keep(Value::make(shape_of<std::string>(), borrower));
        const Ref room = has(shape, Shape::Wide) ? *keep(Value::make(text.shape())) : text;
        write_text(shape, borrower.data(), *text.as<std::string>(), *room.as<std::string>());
        return {};
    }

    Result<> repoint_all(Ref value) const {
        Result<> done;
        any_part(value,
                 [&](Ref part) { return is_borrower(part.shape()) && !(done = repoint(part)); });
        return done;
    }

    Result<> run() const {
        const Ref result = kept.result.ref();
        if (result.kind() == Kind::Converted && has(result.shape(), Shape::View)) {
            // A span cannot be pointed elsewhere, so a copy of its elements replaces it.
            const Result<Ref> list = keep(result.converted());
            if (!list)
                return list.error();
            kept.result = Value();
            ValueAccess::refer(kept.result, *list);
            return {};
        }
        if (signature.result_passing == Passing::Value)
            return repoint_all(result);
        const Containment containment{result.shape(), result.shape().can(Shape::CopyConstructible)};
        if (!may_dangle(result.data(), containment, result.is_const()))
            return {};
        // The result may be outside the default arguments after all, so it is moved from only if
        // the function returned an rvalue reference.
        const Result<Ref> copy = keep(Value::copy(result));
        if (!copy)
            return copy.error();
        ValueAccess::refer(kept.result, result.is_const() ? copy->as_const() : *copy);
        return repoint_all(*copy);
    }
};

} // namespace

bool TemporaryConversion::holds(const void* address) const {
    const auto surrounds = [&](Ref part) { return lies_in(address, part); };
    return surrounds(text_) || any_part(converted_, surrounds);
}

bool detail::may_borrow(const Signature& signature) {
    const Shape* result = signature.result;
    return result && (signature.result_passing != Passing::Value || has(*result, Shape::View) ||
                      !(is_number(result->kind_) || result->kind_ == Kind::String));
}

bool detail::defaults_to_temporary(const Parameter& parameter) {
    // A view of a literal or of a variable needs no temporary, unlike `std::string_view name =
    // Name()`.
    if (parameter.passing == Passing::Value) {
        const std::string_view text = parameter.default_text;
        return has(*parameter.shape, Shape::View) && text.find('"') != 0 &&
               text.find_first_of("({") != text.npos;
    }
    return parameter.passing != Passing::Reference;
}

Result<> detail::copy_out_of_defaults(Temporaries& kept, const Signature& signature, Ref object,
                                      Span<Ref> arguments) {
    return DefaultArgumentCopier{kept, signature, object, arguments}.run();
}

void ValueAccess::adopt(Value& value, Temporaries* temporaries) {
    value.block_ = {temporaries, nullptr, 0, 0};
    value.ref_ = temporaries->result.ref_;
    value.is_reference_ = temporaries->result.is_reference_;
    value.needs_release_ = value.has_block_ = value.has_temporaries_ = true;
}

bool ValueAccess::points_into_temporaries(const Value& value) {
    if (!value.has_temporaries_)
        return false;
    const auto& kept = *static_cast<const Temporaries*>(value.block_.memory);
    return any_part(value, [&](Ref part) {
        const void* address = is_borrower(part.shape()) ? referent_of(part) : nullptr;
        return address &&
               (any_in(kept.arguments,
                       [&](const TemporaryConversion& conversion) {
                           return conversion.holds(address);
                       }) ||
                any_in(kept.copies, [&](const Value& copy) { return lies_in(address, copy); }));
    });
}

} // namespace mirrorc
