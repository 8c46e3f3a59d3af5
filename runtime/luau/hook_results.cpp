// Applies the results of a hook's callback: new arguments, a new result, or a request to skip the
// body.
#include "hooked_call.h"

#include <cstddef>
#include <utility>

namespace mirrorc::luau::binder {

namespace {

/// A replacement that a callback has returned for one value.
struct Change {
    /// The stack index of the replacement.
    int index;
    /// The position of the parameter, or negative for the result.
    int position;
    /// A number needs no temporary.
    bool is_number;
    Slot number;
    union Other {
        Other() {}
        Stored stored;
    } other;
};

Stored read_result(const Call& call, const HookedCall& hooked, int index) {
    const Shape& shape = *hooked.function.result;
    if (hooked.function.result_passing != Passing::Value || shape.can(Shape::View))
        return {refuse(call, "a script has nowhere to keep what the result refers to")};
    return read_stored(call, index, shape, Use::Result);
}

Stored read_replacement(const Call& call, const HookedCall& hooked, int index,
                        std::size_t position) {
    const Function& function = hooked.function;
    const Parameter& parameter = function.parameters[position];
    const bool is_object = is_object_reference(call, parameter);
    if (parameter.passing == Passing::Reference && !is_object) {
        if (!may_change(call, argument_of(call, hooked, position), Edit::Replace))
            return {};
        return parameter.shape->can(Shape::View)
                   ? Stored{refuse(call, "nothing would own the text")}
                   : read_stored(call, index, *parameter.shape, Use::Result);
    }
    if (hooked.is_after)
        fail(call, "the function has had argument #", position + 1,
             ", so it can only be handed back as it is");
    const bool result_refers = function.result && (function.result_passing != Passing::Value ||
                                                   function.result->can(Shape::View));
    const bool is_bytes = parameter.passing == Passing::Value &&
                          parameter.shape->kind() <= Kind::Enum &&
                          parameter.shape->kind() != Kind::String;
    if (result_refers && !is_bytes)
        return {refuse(call, "the result may refer to this argument, so it cannot be replaced")};

    const bool is_pointer = is_raw_pointer(*parameter.shape);
    const Box* const box = box_at(call, index);
    if (box && (is_object || is_pointer) && box->cls().binding) {
        const Box* const root = stable_root(*box);
        if (!root || (root->is(Box::Loan) && as_borrowed(*root)->position >= hooked.first_loan))
            return {refuse(call, "this object may move or go before the function has run")};
    }
    if (is_object) {
        const Ref object = read(call, index, *parameter.shape, Use::Argument);
        const bool is_refused =
            object && object.is_const() && parameter.passing == Passing::Reference;
        return {is_refused ? refuse(call, "it is read-only") : object};
    }
    if (lua_isnil(call.L, index) && hooked.site.method->roles[position] != 'n')
        return {read_copy(call, index, *parameter.shape, Use::Argument)};
    // The temporaries of a converted table are destroyed before the body runs, so nothing may point
    // to them.
    return read_stored(call, index, *parameter.shape, Use::Result);
}

/// Returns whether C++ may use this argument's replacement after the call, by keeping it or by
/// returning it.
bool may_outlive_call(const HookedCall& hooked, std::size_t position) {
    const char* const keeps = hooked.site.method->keeps;
    const Shape* const result = hooked.function.result;
    return (keeps && keeps[position] != 'n') || (result && is_raw_pointer(*result));
}

void apply_result(const Call& call, HookedCall& hooked, const Change& change) {
    Invocation& invocation = hooked.invocation;
    const Shape& shape = completed(call.vm, *hooked.function.result);
    if (change.is_number) {
        detail::copy_plain(invocation.result, &change.number, shape.size_);
        invocation.has_result = true;
        return;
    }
    const Ref value = change.other.stored.value;
    must(call, [&] {
        return invocation.has_result ? result_of(call, hooked).set(value)
                                     : shape.move_construct(invocation.result, value.data());
    });
    invocation.has_result = true;
    keep_passed(call, change.index, shape, change.other.stored.container_marks,
                {0, &hooked.function});
}

void apply_argument(const Call& call, HookedCall& hooked, const Change& change) {
    const auto position = std::size_t(change.position);
    if (change.is_number) {
        hooked.numbers[position] = change.number;
        hooked.shown[position] = &hooked.numbers[position];
        return;
    }
    const Parameter& parameter = hooked.function.parameters[position];
    const Shape& shape = *parameter.shape;
    const Stored& stored = change.other.stored;
    const Keeping keeping{0, &parameter};
    const bool is_object = is_object_reference(call, parameter);
    if (parameter.passing == Passing::Reference && !is_object) {
        const Ref argument = argument_of(call, hooked, position);
        prepare_to_destroy(call, argument);
        must(call, [&] { return argument.set(stored.value); });
        return keep_passed(call, change.index, shape, stored.container_marks, keeping);
    }
    if (!is_object)
        construct_in(call, hooked.replacement(position), completed(call.vm, shape), stored.value);
    hooked.shown[position] = (is_object ? stored.value : hooked.replacement(position).ref()).data();
    if (is_object && may_outlive_call(hooked, position))
        keep_pointer(call, change.index, shape, keeping);
    else if (stored.container_marks || (!is_object && may_outlive_call(hooked, position)))
        keep_passed(call, change.index, shape, stored.container_marks, keeping);
    if (is_object || is_raw_pointer(shape) || shape.can(Shape::View)) {
        const int reference = lua_ref(call.L, change.index);
        lua_unref(call.L, std::exchange(hooked.kept[position + 1], reference));
    }
}

/// Converts a replacement. Returns false if it does not fit.
bool read_change(const Call& call, const HookedCall& hooked, const Shape& shape, Change& change) {
    const Function& function = hooked.function;
    const auto position = std::size_t(change.position);
    const bool is_copied =
        change.position < 0
            ? function.result_passing == Passing::Value
            : !hooked.is_after && function.parameters[position].passing == Passing::Value;
    change.is_number = is_copied && is_number(shape.kind_) &&
                       take_number(call.L, change.index, shape.kind_, shape, &change.number);
    if (change.is_number)
        return true;
    change.other.stored = change.position < 0
                              ? read_result(call, hooked, change.index)
                              : read_replacement(call, hooked, change.index, position);
    return bool(change.other.stored.value);
}

} // namespace

void take_changes(const Call& call, HookedCall& hooked, int shown, int first, int last) {
    lua_State* const L = call.L;
    const Function& function = hooked.function;
    const bool skips = is_skip(call, first);
    if (skips && hooked.is_after)
        fail(call, "it is too late to skip the function");
    first += skips;
    const int count = last - first + 1;
    const int results = function.result && (skips || hooked.is_after) ? 1 : 0;
    const int most = results + (skips ? 0 : int(function.parameters.size()));
    if (count > most || (skips && count < most))
        fail(call, skips ? "it skips with " : "it returns ", count, " values, but ",
             skips ? "needs " : "may return at most ", most);

    Change changes[most_parameters + 1];
    int changed = 0;
    for (int at = 0; at < count; ++at) {
        const int index = first + at;
        const int position = at - results;
        if (!skips && lua_rawequal(L, index, shown + at))
            continue;
        const Shape& shape =
            position < 0 ? *function.result : *function.parameters[std::size_t(position)].shape;
        Change& change = changes[changed++];
        change.index = index;
        change.position = position;
        if (!read_change(call, hooked, shape, change))
            fail(call, "bad result #", at + 1, " (expected ", name_of(call.vm, shape),
                 "): ", call.vm.problem);
    }
    for (int at = 0; at < changed; ++at)
        (changes[at].position < 0 ? apply_result : apply_argument)(call, hooked, changes[at]);
    hooked.is_skipped = hooked.is_skipped || skips;
}

} // namespace mirrorc::luau::binder
