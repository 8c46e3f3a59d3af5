// The choice among overloads.
#include "internal.h"

#include <algorithm>

namespace mirrorc {

using namespace detail;

namespace {

enum Distance : std::size_t {
    Exact = 0,
    Promotion = 1,
    Conversion = 2,
    /// From an integer to a float.
    OtherFamily = 3,
    /// To a class that only the real type of the object allows.
    Downcast = 256,
    IntoOptional = 512,
};

/// Leaves a gap after each base, for the `const` that a pointer may add.
std::size_t distance_to_base(const Shape& derived, const Shape& base) {
    std::size_t least = derived.cpp_id == base.cpp_id ? Exact : Downcast;
    if (const Type* type = derived.type()) {
        for (const Base& direct : type->bases) {
            if (const Type* described = direct.type())
                least = std::min(least, distance_to_base(*described, base) + 2);
        }
    }
    return least;
}

/// Of a value that converts to this shape.
std::size_t distance(const Shape& shape, Ref source) {
    const Shape& given = source.shape().complete();
    if (shape.cpp_id == given.cpp_id)
        return Exact;
    const Kind to = shape.kind();
    const Kind from = given.kind();
    if (to == Kind::Optional)
        return IntoOptional + distance(*shape.element(), source);
    if (is_pointer(to) && is_pointer(from)) {
        const bool adds_const = has(shape, Shape::ConstTarget) && !has(given, Shape::ConstTarget);
        return Promotion + distance_to_base(*given.element(), *shape.element()) +
               (adds_const ? 1 : 0);
    }
    if (from == Kind::Struct)
        return distance_to_base(given, shape);
    const bool whole = from == Kind::Boolean || is_integer(from);
    // Of strings, only a `char` array neither is a view nor promises a zero at its end.
    const bool promotes = (shape.cpp_id == cpp_id<int> && whole && given.size_ < sizeof(int)) ||
                          (shape.cpp_id == cpp_id<double> && from == Kind::F32) ||
                          (shape.cpp_id == cpp_id<const char*> && from == Kind::String &&
                           !has(given, Shape::View | Shape::Terminated));
    return promotes ? Promotion : whole && is_floating(to) ? OtherFamily : Conversion;
}

/// A conversion weighs more than all that merely tells `const` and references apart.
std::optional<std::size_t> cost_of(const Function& function, Ref object, Span<Ref> arguments) {
    std::size_t cost = function.is(Function::Const) && !object.is_const() ? 1 : 0;
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        const Parameter& parameter = function.parameters[index];
        const Ref argument = arguments[index];
        if (!converts(*parameter.shape, argument))
            return {};
        const std::size_t conversion = distance(*parameter.shape, argument);
        const bool rvalue = argument.allows(Passing::Move);
        if (parameter.passing == Passing::Reference) {
            if (!writable(RefAccess::part(argument, parameter.shape->cpp_id)))
                return {};
            cost += rvalue ? 2 : 0;
        } else if (parameter.passing == Passing::Move) {
            cost += rvalue || conversion != 0 ? 0 : 2;
        } else {
            cost += 1;
        }
        cost += conversion * 2 * (arguments.size() + 1);
    }
    return cost;
}

} // namespace

Result<const Function*> detail::best_overload(Span<Function> functions, std::string_view name,
                                              Ref object, Span<Ref> arguments) {
    Result<const Function*> best = Error::NotFound;
    std::size_t least = SIZE_MAX;
    for (const Function& function : functions) {
        if (!same_name(function.name, name))
            continue;
        if (!takes(function, arguments.size())) {
            if (best.error() == Error::NotFound)
                best = Error::WrongArgumentCount;
        } else if (const auto cost = cost_of(function, object, arguments); !cost) {
            if (least == SIZE_MAX)
                best = Error::WrongType;
        } else if (object.is_const() &&
                   (function.flags & (Function::Static | Function::Const)) == 0) {
            if (least == SIZE_MAX)
                best = object ? Error::Constant : Error::Empty;
        } else if (*cost <= least) {
            best = *cost < least ? Result<const Function*>(&function) : Error::Ambiguous;
            least = *cost;
        }
    }
    return best;
}

} // namespace mirrorc
