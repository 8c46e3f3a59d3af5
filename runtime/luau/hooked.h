// One call of a hooked function, as its callbacks see it.
#pragma once

#include "binder.h"

namespace mirrorc::luau::binder {

/// It lies outside the VM's protected calls, so it may have a destructor.
struct Hooked : Request {
    Hooked(Site& hooked, Invocation& call);
    Hooked(const Hooked&) = delete;
    ~Hooked();

    Site& site;
    State& vm;
    const Function& function;
    Invocation& invocation;
    void** outer_arguments;
    /// How many loans and due hooks the VM had before.
    std::size_t outer_loans;
    std::size_t outer_hooks;

    /// The addresses of the arguments, as hooks see them.
    void* shown[most_parameters];
    /// What those point to, where that is not what came: a number, or else a value.
    Slot numbers[most_parameters];
    Buffer<Value> replaced;
    /// References to what scripts have for the object, and for each argument that leads to one.
    int kept[most_parameters + 1];
    /// Another callback or the body may need what one callback is lent.
    bool shares_loans = false;
    bool has_lent = false;

    HookCallback callback;
    bool is_after = false;
    bool is_skipped = false;

    /// `position` may also be that of a parameter, counted on from the last.
    Value& replacement(std::size_t position) {
        replaced.extend(function.parameters.size() * 2);
        return replaced[position];
    }
};

inline Ref passed_as(const Call& call, void* address, const Shape& shape, Passing passing) {
    const Ref value(address, completed(call.vm, shape));
    return passing == Passing::ConstReference ? value.as_const() : value;
}

inline Ref argument_of(const Call& call, const Hooked& hooked, std::size_t position) {
    const Parameter& parameter = hooked.function.parameters[position];
    return passed_as(call, hooked.shown[position], *parameter.shape, parameter.passing);
}

inline Ref result_of(const Call& call, const Hooked& hooked) {
    const Passing passing = hooked.function.result_passing;
    void* const room = hooked.invocation.result;
    return passed_as(call, passing == Passing::Value ? room : *static_cast<void**>(room),
                     *hooked.function.result, passing);
}

inline bool is_object_reference(const Call& call, const Parameter& parameter) {
    return parameter.shape->kind() == Kind::Struct && parameter.passing != Passing::Value &&
           parameter.passing != Passing::Move && !class_of(call, *parameter.shape).is_value();
}

inline bool is_raw_pointer(const Shape& shape) {
    return shape.kind() == Kind::Object && shape.can(Shape::Plain);
}

/// The callback's results lie from `first` to `last`, and what it was shown after the object from
/// `shown` on.
/// Either all that it has changed is taken, or nothing.
void take_changes(const Call& call, Hooked& hooked, int shown, int first, int last);

} // namespace mirrorc::luau::binder
