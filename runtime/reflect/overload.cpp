// Computes the cost of passing C++ values to each overload. `script::Choice` then picks one, by the
// same rule as for scripts.
#include "internal.h"

#include <mirrorc/script/overload.h>

namespace mirrorc {

using namespace detail;

namespace {

using script::Cost;
namespace cost = script::cost;

Cost cost_of_plain(const Shape& shape, Ref source) {
    const Shape& given = source.shape().complete();
    const Kind to = shape.kind();
    const Kind from = given.kind();
    const bool whole = from == Kind::Boolean || is_integer(from);
    // Among strings, only a `char` array has neither the trait `View` nor `Terminated`.
    const bool promotes = (shape.cpp_id == cpp_id<int> && whole && given.size_ < sizeof(int)) ||
                          (shape.cpp_id == cpp_id<double> && from == Kind::F32) ||
                          (shape.cpp_id == cpp_id<const char*> && from == Kind::String &&
                           !has(given, Shape::View | Shape::Terminated));
    if (promotes)
        return cost::promotion;

    script::Fit fit = script::Fit::Exact;
    if (is_integer(from))
        fit = script::store(nullptr, to, load_integer(source.data(), from));
    else if (is_floating(from))
        fit = script::store(nullptr, to, load_floating(source.data(), from));
    // An overload whose parameter cannot represent the value is chosen last, and its call then
    // reports the error.
    const Cost loss = fit == script::Fit::Exact ? cost::exact
                      : script::fits(fit)       ? cost::rounded
                                                : 2 * cost::rounded;
    return loss + (whole && is_floating(to) ? cost::other_family : cost::conversion);
}

/// `source` must convert to this shape.
Cost cost_of_conversion(const Shape& shape, Ref source) {
    const Shape& given = source.shape().complete();
    if (shape.cpp_id == given.cpp_id)
        return cost::exact;
    if (shape.kind() == Kind::Variant)
        return cost::into_optional +
               cost_of_conversion(*shape.parts()[*alternative_for(shape, source)], source);
    if (shape.kind() == Kind::Converted)
        return cost::into_optional + cost_of_conversion(*shape.converted(), source);
    if (shape.kind() == Kind::Optional)
        return cost::into_optional + cost_of_conversion(*shape.element(), source);
    if (is_pointer(shape.kind()) && is_pointer(given.kind())) {
        const bool adds_const = has(shape, Shape::ConstTarget) && !has(given, Shape::ConstTarget);
        return cost::promotion + script::cost_of_object(*given.element(), *shape.element()) +
               (adds_const ? cost::promotion : cost::exact);
    }
    if (given.kind() == Kind::Struct)
        return script::cost_of_object(given, shape);
    return cost_of_plain(shape, source);
}

Cost cost_of(const Function& function, Ref object, Span<Ref> arguments) {
    Cost total = function.is(Function::Const) && !object.is_const() ? cost::qualification : 0;
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        const Parameter& parameter = function.parameters[index];
        const Ref argument = arguments[index];
        if (!converts(*parameter.shape, argument))
            return cost::impossible;
        const Cost conversion = cost_of_conversion(*parameter.shape, argument);
        const bool rvalue = argument.allows(Passing::Move);
        if (parameter.passing == Passing::Reference) {
            if (!writable(RefAccess::part(argument, parameter.shape->cpp_id)))
                return cost::impossible;
            total += rvalue ? 2 * cost::qualification : 0;
        } else if (parameter.passing == Passing::Move) {
            total += rvalue || conversion != cost::exact ? 0 : 2 * cost::qualification;
        } else {
            total += cost::qualification;
        }
        total += conversion;
    }
    return total;
}

} // namespace

Result<const Function*> detail::best_overload(Span<Function> functions, std::string_view name,
                                              Ref object, Span<Ref> arguments) {
    script::Choice choice;
    Error failure = Error::NotFound;
    for (std::size_t index = 0; index < functions.size(); ++index) {
        const Function& function = functions[index];
        if (!same_name(function.name, name))
            continue;
        if (!takes(function, arguments.size())) {
            if (failure == Error::NotFound)
                failure = Error::WrongArgumentCount;
            continue;
        }
        const Cost total = cost_of(function, object, arguments);
        if (total == cost::impossible)
            failure = Error::WrongType;
        else if (object.is_const() && !function.is(Function::Static) &&
                 !function.is(Function::Const))
            failure = object ? Error::Constant : Error::Empty;
        else
            choice.offer(index, total);
    }
    if (choice.is_ambiguous())
        return Error::Ambiguous;
    const std::optional<std::size_t> best = choice.best();
    return best ? Result<const Function*>(&functions[*best]) : failure;
}

} // namespace mirrorc
