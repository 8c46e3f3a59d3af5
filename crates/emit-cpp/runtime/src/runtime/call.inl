// Checked calls, and the choice among overloads.
#include "internal.h"

#include <algorithm>

namespace mirrorc {

using namespace detail;

namespace {

constexpr std::size_t few_arguments = 16;

bool takes(const Signature& signature, std::size_t count) {
    return count >= signature.required && count <= signature.parameters.size();
}

struct Call {
    const Signature& signature;
    void* object;
    Span<Ref> arguments;
    void** addresses;
    Value& returned;

    /// It recurs so that each converted argument has a place on the stack until the call is over.
    Result<> bind_from(std::size_t index) const {
        if (index == arguments.size())
            return finish();
        const Parameter& parameter = signature.parameters[index];
        Ref argument = arguments[index];
        Loan loan;
        Value copy;
        if (parameter.passing == Passing::Reference) {
            argument = RefAccess::part(argument, parameter.shape->cpp_id);
            if (const Result<> allowed = argument ? writable(argument) : Error::WrongType; !allowed)
                return allowed;
        } else {
            const Result<Ref> borrowed = loan.borrow(*parameter.shape, argument);
            if (!borrowed)
                return borrowed.error();
            argument = *borrowed;
        }
        if (!argument.allows(parameter.passing)) {
            Result<Value> made = Value::make(*parameter.shape, argument);
            if (!made)
                return made.error();
            copy = std::move(*made);
            argument = copy.ref();
        }
        addresses[index] = argument.data();
        return bind_from(index + 1);
    }

    Result<> finish() const {
        if (!signature.result) {
            signature.thunk_(object, addresses, arguments.size(), nullptr);
        } else if (signature.result_passing == Passing::Value) {
            const Shape& shape = signature.result->complete();
            void* storage = ValueAccess::prepare(returned, shape);
            if (!storage)
                return Error::Unsupported;
            signature.thunk_(object, addresses, arguments.size(), storage);
            ValueAccess::commit(returned, storage, shape);
        } else {
            const void* address = nullptr;
            signature.thunk_(object, addresses, arguments.size(), &address);
            const Ref result(const_cast<void*>(address), *signature.result);
            const Passing passing = signature.result_passing;
            ValueAccess::refer(returned, passing == Passing::ConstReference ? result.as_const()
                                         : passing == Passing::Move         ? result.moved()
                                                                            : result);
        }
        return {};
    }
};

/// A conversion weighs more than all that merely tells `const` and references apart.
std::optional<std::size_t> cost_of(const Function& function, Ref object, Span<Ref> arguments) {
    std::size_t cost = function.is(Function::Const) && !object.is_const() ? 1 : 0;
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        const Parameter& parameter = function.parameters[index];
        const Ref argument = arguments[index];
        const std::optional<int> conversion = conversion_cost(*parameter.shape, argument);
        if (!conversion)
            return {};
        const bool rvalue = argument.allows(Passing::Move);
        if (parameter.passing == Passing::Reference) {
            if (!writable(RefAccess::part(argument, parameter.shape->cpp_id)))
                return {};
            cost += rvalue ? 2 : 0;
        } else if (parameter.passing == Passing::Move) {
            cost += rvalue || *conversion != 0 ? 0 : 2;
        } else {
            cost += 1;
        }
        cost += static_cast<std::size_t>(*conversion) * 2 * (arguments.size() + 1);
    }
    return cost;
}

} // namespace

Result<Value> detail::call_signature(const Signature& signature, void* object,
                                     Span<Ref> arguments) {
    void* few[few_arguments];
    std::vector<void*> many(arguments.size() > few_arguments ? arguments.size() : 0);
    Result<Value> result{std::in_place_t{}};
    const Call call{signature, object, arguments, many.empty() ? few : many.data(), *result};
    const Result<> done =
        takes(signature, arguments.size()) ? call.bind_from(0) : Error::WrongArgumentCount;
    if (!done)
        result = done.error();
    return result;
}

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

Result<Value> Function::apply(Ref object, Span<Ref> arguments) const {
    if (suits(object, arguments.size())) {
        void* addresses[few_arguments];
        std::size_t count = 0;
        for (; count < std::min(arguments.size(), few_arguments) &&
               takes_as_is(count, arguments[count]);
             ++count)
            addresses[count] = arguments[count].data();
        if (count == arguments.size()) {
            return ValueAccess::plain(
                result, [&](void* storage) { thunk_(object.data(), addresses, count, storage); });
        }
    }
    if (is(Static))
        return call_signature(*this, nullptr, arguments);
    const Result<Ref> self = receiver(object, *owner);
    if (!self)
        return self.error();
    if (self->is_const() && !is(Const))
        return Error::Constant;
    return call_signature(*this, self->data(), arguments);
}

bool Function::may_return(const Shape& wanted) const {
    if (!result)
        return false;
    const Kind to = wanted.kind();
    const Kind from = result->kind();
    // Whether these two convert depends on the real type of the object.
    const bool objects = (is_pointer(to) && is_pointer(from)) || (to == from && to == Kind::Struct);
    return result->cpp_id == wanted.cpp_id || objects || plain_kinds_convert(to, from);
}

bool Ref::is_callable() const {
    return shape_->signature() && static_cast<const CallableShape*>(shape_)->is_set(data_);
}

Result<Value> Ref::call(Span<Ref> arguments) const {
    if (!shape_->signature())
        return Error::WrongType;
    if (!is_callable())
        return Error::Empty;
    return call_signature(*shape_->signature(), data_, arguments);
}

} // namespace mirrorc
