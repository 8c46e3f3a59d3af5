// Values that are read and written whole, as values of another type.
#include "internal.h"

#include <algorithm>

namespace mirrorc {

using namespace detail;

namespace {

/// Orders numbers or strings in an arbitrary but fixed way, in which only equal values tie.
bool comes_first(Ref left, Ref right) {
    const Shape& shape = left.shape();
    if (shape.kind_ == Kind::String)
        return string_shape(shape).view(left.data()) < string_shape(shape).view(right.data());
    if (is_floating(shape.plain_kind_))
        return std::memcmp(left.data(), right.data(), shape.size_) < 0;
    return load_integer(left.data(), shape.plain_kind_).bits <
           load_integer(right.data(), shape.plain_kind_).bits;
}

/// Sorts a list of numbers or strings, so that equal hash tables convert to equal lists.
Result<Value> sorted(Value list) {
    const Ref unsorted = list.ref();
    const Shape& element = *unsorted.shape().element();
    if (element.kind_ > Kind::Enum || !has(unsorted.shape(), Shape::Contiguous))
        return list;
    Buffer<std::size_t> order;
    while (order.size() < unsorted.size())
        order.push_back(order.size());
    std::sort(order.begin(), order.end(), [&](std::size_t left, std::size_t right) {
        return comes_first(*unsorted.at(left), *unsorted.at(right));
    });

    Result<Value> result = Value::make(unsorted.shape());
    for (const std::size_t index : order) {
        if (const Result<Ref> added = result->ref().append(unsorted.at(index)->moved()); !added)
            return added.error();
    }
    return result;
}

} // namespace

Result<Value> Ref::converted() const {
    if (!shape_->converted())
        return Error::WrongType;
    const auto& shape = static_cast<const ConvertedShape&>(*shape_);
    Result<Value> value = Value::make(*shape.value_shape);
    if (!value)
        return value;
    shape.read(data_, value->ref().data());
    return shape.is_unordered ? sorted(std::move(*value)) : std::move(value);
}

Result<> detail::assign_converted(Ref target, Ref source) {
    const auto& shape = static_cast<const ConvertedShape&>(target.shape());
    if (!shape.write)
        return Error::Unsupported;
    TemporaryConversion conversion;
    const Result<Ref> exact = conversion.borrow(*shape.value_shape, source);
    if (exact)
        shape.write(target.data(), exact->data());
    return exact.error();
}

} // namespace mirrorc
