// Assignment, and the conversions that it allows.
#include "internal.h"

namespace mirrorc {

using namespace detail;

namespace {

bool holds_in_place(Kind kind) {
    return kind == Kind::Array || (kind >= Kind::Optional && kind <= Kind::Variant);
}

/// Returns true if C++ would assign this container by moving a part that is `AssignedByCopy`.
bool needs_assigning_in_parts(const Shape& shape) {
    const auto needs = [](const Shape& part) {
        return has(part.complete(), Shape::AssignedByCopy) || needs_assigning_in_parts(part);
    };
    return holds_in_place(shape.kind_) && any_inner(shape, needs) && is_assignable(shape);
}

Result<> assign_parts(Ref target, Ref source) {
    if (target.kind() == Kind::Variant)
        return target.choose(source.alternative(), source.at(0).value_or({}));
    if (source.size() == 0)
        return target.clear();
    Result<> done;
    for (std::size_t at = 0; done && at < source.size(); ++at) {
        const Ref part = source.allows(Passing::Move) ? source.at(at)->moved() : *source.at(at);
        done = at < target.size() ? target.at(at)->set(part) : target.append(part).error();
    }
    return done;
}

Result<> assign_same(Ref target, Ref source) {
    // A shape that was deduced from C++ may know less than one from the model.
    for (const Shape* shape : {&target.shape().complete(), &source.shape().complete()}) {
        if (has(*shape, Shape::Plain))
            std::memmove(target.data(), source.data(), shape->size_);
        else if (target.data() == source.data())
            return {};
        else if (holds_in_place(shape->kind_) && needs_assigning_in_parts(*shape))
            return assign_parts(RefAccess::viewed(target, target.data(), *shape),
                                RefAccess::viewed(source, source.data(), *shape));
        else if (source.allows(Passing::Move) && has(*shape, Shape::MoveAssignable))
            shape->manage_(Operation::MoveAssign, target.data(), source.data());
        else if (has(*shape, Shape::CopyAssignable))
            shape->manage_(Operation::CopyAssign, target.data(), source.data());
        else
            continue;
        return {};
    }
    return Error::Unsupported;
}

/// A float may be rounded to a narrower one, but an integer must keep its exact value.
Result<> assign_floating(void* data, Kind to, Ref source) {
    const Kind from = source.kind();
    if (is_floating(from)) {
        const script::Fit fit = script::store(data, to, load_floating(source.data(), from));
        return script::fits(fit) ? Error::Ok : Error::OutOfRange;
    }
    const Integer integer = load_integer(source.data(), from);
    const Result<> is_exact = store_integer(nullptr, to, integer);
    return is_exact ? store_integer(data, to, integer) : is_exact;
}

Result<> assign_boolean(Ref target, bool value) {
    if (!has(target.shape(), Shape::PackedBit))
        return store_integer(target.data(), Kind::Boolean, {value, false});
    static_cast<const BitShape&>(target.shape()).set(target.data(), RefAccess::bit(target), value);
    return {};
}

Result<> assign_text(Ref target, Ref source) {
    std::string utf8;
    std::string units;
    const std::string_view text = read_text(source.shape(), source.data(), utf8);
    return write_text(target.shape(), target.data(), text, units) ? Error::Ok : Error::OutOfRange;
}

bool same_type(const Shape& shape, Ref source) {
    return shape.cpp_id == source.shape().cpp_id && !has(shape, Shape::PackedBit);
}

} // namespace

bool detail::plain_kinds_convert(Kind to, Kind from) {
    if (is_integer(from))
        return is_integer(to) || is_floating(to);
    if (is_floating(from))
        return is_floating(to);
    if (from == Kind::Boolean)
        return to == Kind::Boolean || is_integer(to);
    return to == from && to == Kind::String;
}

bool detail::converts(const Shape& shape, Ref source) {
    const std::uint64_t given = source.shape().cpp_id;
    if (!source || shape.cpp_id == given)
        return static_cast<bool>(source);
    const Kind to = shape.kind();
    const Kind from = source.kind();
    if (to == Kind::Optional)
        return given == cpp_id<std::nullopt_t> || converts(*shape.element(), source);
    if (to == Kind::Variant)
        return alternative_for(shape, source).has_value();
    if (to == Kind::Converted)
        return converts(*shape.converted(), source);
    if (from == Kind::Converted) {
        const Shape& held = *source.shape().converted();
        return held.cpp_id == shape.cpp_id || plain_kinds_convert(to, held.kind());
    }
    // Durations of different types count different units.
    if (has(shape, Shape::Duration) && has(source.shape(), Shape::Duration))
        return false;
    if (given == cpp_id<std::nullptr_t>)
        return is_pointer(to) || to == Kind::Function || shape.cpp_id == cpp_id<const char*>;
    if (is_pointer(to) && is_pointer(from)) {
        const Result<Ref> target = source.target();
        return target ? static_cast<bool>(RefAccess::part(*target, shape.element()->cpp_id))
                      : target.error() == Error::Empty;
    }
    if (from == Kind::Struct)
        return static_cast<bool>(RefAccess::part(source, shape.cpp_id));
    return plain_kinds_convert(to, from);
}

Result<> Ref::set(Ref source) const {
    if (const Result<> allowed = writable(*this); !allowed)
        return allowed;
    if (!source)
        return Error::Empty;
    if (same_type(*shape_, source))
        return assign_same(*this, source);
    if (!converts(*shape_, source))
        return Error::WrongType;

    const Kind to = kind();
    if (to == Kind::Variant)
        return choose(*alternative_for(*shape_, source), source);
    if (to == Kind::Converted)
        return assign_converted(*this, source);
    if (to != Kind::Optional && source.kind() == Kind::Converted) {
        Result<Value> held = source.converted();
        return held ? set(held->ref().moved()) : held.error();
    }
    if (to == Kind::Optional && source.shape().cpp_id != cpp_id<std::nullopt_t>)
        return size() == 0 ? append(source).error() : at(0)->set(source);
    if (to == Kind::Optional || source.shape().cpp_id == cpp_id<std::nullptr_t>)
        return clear();
    if (is_integer(to) && source.kind() == Kind::Boolean)
        return store_integer(data_, to, {load_boolean(source), false});
    if (is_integer(to))
        return store_integer(data_, to, load_integer(source.data(), source.kind()));
    if (is_pointer(to))
        return assign_pointer(*this, source);
    switch (to) {
    case Kind::Boolean:
        return assign_boolean(*this, load_boolean(source));
    case Kind::F32:
    case Kind::F64:
        return assign_floating(data_, to, source);
    case Kind::String:
        // A view would outlive text that it does not own.
        return has(*shape_, Shape::View) ? Error::Unsupported : assign_text(*this, source);
    default:
        return assign_same(*this, source.part(shape_->cpp_id));
    }
}

Result<> Ref::swap(Ref other) const {
    if (shape_->complete().cpp_id != other.shape_->complete().cpp_id)
        return Error::WrongType;
    for (const Ref side : {*this, other}) {
        if (const Result<> allowed = writable(side); !allowed)
            return allowed;
    }
    if (!is_assignable(*shape_))
        return Error::Unsupported;
    Result<Value> held = Value::copy(moved());
    if (!held)
        return held.error();
    const Result<> first = set(other.moved());
    return first ? other.set(held->ref().moved()) : first;
}

Result<std::string_view> Ref::text() const {
    if (shape_->kind_ != Kind::String)
        return Error::WrongType;
    if (has(*shape_, Shape::Wide))
        return Error::Unsupported;
    return string_shape(*shape_).view(data_);
}

/// Points the view in `converted_` at the text of `source`, or at a copy in the form that it needs.
Result<> TemporaryConversion::point_view(Ref source) {
    const Ref view = converted_.ref();
    if (!view_needs_copy(view.shape(), source.shape()))
        return assign_text(view, source);
    text_ = *Value::make(shape_of<std::string>(), source);
    if (!has(view.shape(), Shape::Wide))
        return assign_text(view, text_.ref());
    std::string& room = *text_.as<std::string>();
    const std::string text = std::move(room);
    return write_text(view.shape(), view.data(), text, room) ? Error::Ok : Error::OutOfRange;
}

Result<Ref> TemporaryConversion::borrow(const Shape& shape, Ref source) {
    if (same_type(shape, source))
        return source;
    if (const Ref base = RefAccess::part(source, shape.cpp_id))
        return base;

    const bool view =
        shape.kind_ == Kind::String && has(shape, Shape::View) && source.kind() == Kind::String;
    Result<Value> made = view ? Value::make(shape) : Value::make(shape, source);
    if (!made)
        return made.error();
    converted_ = std::move(*made);
    if (const Result<> pointed = view ? point_view(source) : Result<>(); !pointed)
        return pointed.error();
    return converted_.ref().moved();
}

Result<Ref> TemporaryConversion::borrow(const Shape& shape, Ref source, Passing passing) {
    const Result<Ref> borrowed = borrow(shape, source);
    if (!borrowed || borrowed->allows(passing))
        return borrowed;
    Result<Value> copy = Value::make(shape, *borrowed);
    if (!copy)
        return copy.error();
    converted_ = std::move(*copy);
    return converted_.ref();
}

} // namespace mirrorc
