// One call of a hooked function, as its callbacks see it.
#pragma once

#include "binder.h"

namespace mirrorc::luau::binder {

/// The state of one hooked call. It is outside the VM's protected calls, so it may have a
/// destructor.
struct HookedCall : Request {
    HookedCall(HookSite& hooked, Invocation& call);
    HookedCall(const HookedCall&) = delete;
    ~HookedCall();

    HookSite& site;
    State& vm;
    const Function& function;
    Invocation& invocation;
    void** outer_arguments;
    /// How many loans and due hooks the VM had before.
    std::size_t outer_loans;
    std::size_t outer_hooks;

    /// The addresses of the arguments, as hooks see them.
    void* shown[most_parameters];
    /// Storage for the arguments that hooks have replaced: numbers here, and other values below.
    Slot numbers[most_parameters];
    Buffer<Value> replaced;
    /// Registry references to the boxes for `this` and for each argument that refers to an object.
    int kept[most_parameters + 1];
    /// Whether loans must outlast one callback, because another callback or the body may need them.
    bool shares_loans = false;
    bool has_made_loans = false;

    HookCallback callback;
    bool is_after = false;
    bool is_skipped = false;

    /// Returns storage for a replaced argument. The second half of the positions is for the body's
    /// copies.
    Value& replacement(std::size_t position) {
        replaced.extend(function.parameters.size() * 2);
        return replaced[position];
    }
};

inline Ref passed_as(const Call& call, void* address, const Shape& shape, Passing passing) {
    const Ref value(address, completed(call.vm, shape));
    return passing == Passing::ConstReference ? value.as_const() : value;
}

inline Ref argument_of(const Call& call, const HookedCall& hooked, std::size_t position) {
    const Parameter& parameter = hooked.function.parameters[position];
    return passed_as(call, hooked.shown[position], *parameter.shape, parameter.passing);
}

inline Ref result_of(const Call& call, const HookedCall& hooked) {
    const Passing passing = hooked.function.result_passing;
    void* const room = hooked.invocation.result;
    return passed_as(call, passing == Passing::Value ? room : *static_cast<void**>(room),
                     *hooked.function.result, passing);
}

inline bool is_object_reference(const Call& call, const Parameter& parameter) {
    return parameter.shape->kind() == Kind::Struct && parameter.passing != Passing::Value &&
           parameter.passing != Passing::Move && !class_of(call, *parameter.shape).is_value();
}

/// Applies a callback's results, either all of them or none. They are on the stack from `first` to
/// `last`. The values that the callback received after `self` start at `shown`.
void take_changes(const Call& call, HookedCall& hooked, int shown, int first, int last);

} // namespace mirrorc::luau::binder
