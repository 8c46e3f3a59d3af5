// Calls that check and convert their arguments.
#include "internal.h"

#include <mirrorc/form/for_scripts.h>

#include <cstdio>
#include <stdexcept>

namespace mirrorc {

using namespace detail;

namespace {

constexpr std::size_t few_arguments = 16;

struct Call {
    const Signature& signature;
    Ref object;
    Span<Ref> arguments;
    /// This array has one more element than there are arguments.
    void** addresses;
    Value& returned;
    Temporaries* kept = nullptr;

    ~Call() { delete kept; }

    Temporaries& temporaries() {
        if (!kept)
            kept = new Temporaries;
        return *kept;
    }

    /// Returns true if the result could point into a conversion or a copy of the argument.
    bool must_keep(const Parameter& parameter, Ref argument) const {
        if (parameter.passing == Passing::Value) {
            if (!has(*parameter.shape, Shape::View) ||
                !view_needs_copy(*parameter.shape, argument.shape()))
                return false;
        }
        return may_borrow(signature) && !(argument.allows(parameter.passing) &&
                                          RefAccess::part(argument, parameter.shape->cpp_id));
    }

    /// Converts the arguments from `index` on, and then makes the call. It is recursive so that
    /// each converted argument stays on the stack until the call returns.
    Result<> bind_from(std::size_t index) {
        if (index == arguments.size())
            return finish();
        const Parameter& parameter = signature.parameters[index];
        Ref argument = arguments[index];
        TemporaryConversion on_stack;
        if (parameter.passing == Passing::Reference) {
            argument = RefAccess::part(argument, parameter.shape->cpp_id);
            if (const Result<> allowed = argument ? writable(argument) : Error::WrongType; !allowed)
                return allowed;
        } else {
            TemporaryConversion& conversion =
                must_keep(parameter, argument) ? temporaries().arguments.emplace_front() : on_stack;
            const Result<Ref> borrowed =
                conversion.borrow(*parameter.shape, argument, parameter.passing);
            if (!borrowed)
                return borrowed.error();
            argument = *borrowed;
        }
        addresses[index] = argument.data();
        return bind_from(index + 1);
    }

    Result<> finish() {
        const std::size_t count = arguments.size();
        if (!signature.result) {
            signature.thunk_(object.data(), addresses, count, nullptr);
            return {};
        }
        const bool copies_out =
            any_in(left_out(signature, count), defaults_to_temporary) && may_borrow(signature);
        Value& result = copies_out || kept ? temporaries().result : returned;
        const void* address = nullptr;
        void* storage = &address;
        const Passing passing = signature.result_passing;
        const Shape& shape =
            passing == Passing::Value ? signature.result->complete() : *signature.result;
        if (passing == Passing::Value)
            storage = ValueAccess::prepare(result, shape);
        if (!storage)
            return Error::Unsupported;

        const auto receive = [&] {
            if (passing == Passing::Value)
                return ValueAccess::commit(result, storage, shape);
            const Ref referent(const_cast<void*>(address), shape);
            ValueAccess::refer(result, passing == Passing::ConstReference ? referent.as_const()
                                       : passing == Passing::Move         ? referent.moved()
                                                                          : referent);
        };
        Result<> copied;
        const auto copy_out = [&] {
            receive();
            copied = copy_out_of_defaults(*kept, signature, object, arguments);
        };
        Callback<void()> callback = copy_out;
        addresses[count] = copies_out ? &callback : nullptr;
        signature.thunk_(object.data(), addresses, count, storage);
        if (!result)
            receive();
        if (kept)
            ValueAccess::adopt(returned, std::exchange(kept, nullptr));
        return copied;
    }
};

} // namespace

void detail::refuse_long_list(std::size_t size) {
    char message[96];
    std::snprintf(message, sizeof message, "the function cannot count a list of %llu elements",
                  static_cast<unsigned long long>(size));
    throw_or_abort<std::length_error>(message);
}

void detail::assign_variable(const Shape& shape, void* variable, const void* value) {
    if (is_number(shape.kind_))
        copy_plain(variable, value, shape.size_);
    else if (!Ref(variable, shape).set(Ref(value, shape)))
        throw_or_abort<std::logic_error>("a value of its type cannot be assigned");
}

Result<Value> detail::call_signature(const Signature& signature, Ref object, Span<Ref> arguments) {
    void* few[few_arguments + 1];
    Buffer<void*> many;
    if (arguments.size() > few_arguments)
        many.extend(arguments.size() + 1);
    Result<Value> result{std::in_place_t{}};
    Call call{signature, object, arguments, many.empty() ? few : many.begin(), *result};
    const Result<> done =
        takes(signature, arguments.size()) ? call.bind_from(0) : Error::WrongArgumentCount;
    if (!done)
        result = done.error();
    return result;
}

Result<Value> Function::apply(Ref object, Span<Ref> arguments) const {
    if (suits(object, arguments.size())) {
        void* addresses[few_arguments];
        std::size_t count = 0;
        for (; count < arguments.size() && count < few_arguments &&
               takes_as_is(count, arguments[count]);
             ++count)
            addresses[count] = arguments[count].data();
        if (count == arguments.size()) {
            return ValueAccess::plain(
                result, [&](void* storage) { thunk_(object.data(), addresses, count, storage); });
        }
    }
    if (is(Static))
        return call_signature(*this, {}, arguments);
    const Result<Ref> self = receiver(object, *owner);
    if (!self)
        return self.error();
    if (self->is_const() && !is(Const))
        return Error::Constant;
    return call_signature(*this, *self, arguments);
}

bool Function::may_return(const Shape& wanted) const {
    if (!result)
        return false;
    const Kind to = wanted.kind();
    const Shape& given = result->converted() ? *result->converted() : *result;
    const Kind from = given.kind();
    // Whether these two convert depends on the real type of the object.
    const bool objects = (is_pointer(to) && is_pointer(from)) || (to == from && to == Kind::Struct);
    return result->cpp_id == wanted.cpp_id || given.cpp_id == wanted.cpp_id || objects ||
           plain_kinds_convert(to, from);
}

bool Ref::is_callable() const {
    return shape_->signature() && static_cast<const CallableShape*>(shape_)->is_set(data_);
}

Result<Value> Ref::call(Span<Ref> arguments) const {
    if (!shape_->signature())
        return Error::WrongType;
    if (shape_->kind_ != Kind::Event && !is_callable())
        return Error::Empty;
    return call_signature(*shape_->signature(), *this, arguments);
}

} // namespace mirrorc
