// One call of a hooked function: its `before`s, its body and its `after`s.
#include "hooked_call.h"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>

namespace mirrorc::luau::binder {

namespace {

Ref object_of(const HookedCall& hooked) {
    return hooked.function.is(Function::Const) ? hooked.self.as_const() : hooked.self;
}

/// Pushes the box that scripts have for the object, or a loan. Returns false for a value type.
bool push_object(const Call& call, Ref object) {
    const Ref seen = object.kind() == Kind::Struct ? visible_part(call.vm, object) : Ref();
    if (!seen || class_of(call, seen.shape()).is_value())
        return false;
    push_passed(call, class_of(call, seen.shape()), seen);
    return true;
}

/// Pushes a value for a callback. `kept` is the reference to its box, if it already has one.
void show(const Call& call, Ref value, int kept) {
    if (kept != LUA_NOREF)
        return void(lua_getref(call.L, kept));
    // A pointer's target may be a script's object and may not outlast the call, so it is pushed
    // like a reference.
    const Ref target = is_raw_pointer(value.shape()) ? value.target().value_or({}) : value;
    if (target && push_object(call, target))
        return;
    if (value.kind() <= Kind::Enum)
        return push(call, value);
    push_loan(call);
    push(call, target ? target : value, {lua_gettop(call.L), Addressing::Fixed});
    lua_remove(call.L, -2);
}

void push_self(const Call& call, const HookedCall& hooked) {
    if (Class* const cls = hooked.site.exact_class)
        push_passed(call, *cls, object_of(hooked));
    else
        show(call, object_of(hooked), LUA_NOREF);
}

void make_loan(const Call& call, HookedCall& hooked, Ref object, std::size_t slot) {
    if (push_object(call, object))
        hooked.kept[slot] = store(call.L);
}

/// Creates the loans once for the whole call. If the body destroys and invalidates an object, an
/// `after` then finds that it has expired.
void make_loans(lua_State* L, Request& request) {
    auto& hooked = static_cast<HookedCall&>(request);
    const Call call(L, hooked.vm, "");
    hooked.has_made_loans = true;
    // The loans outlast this callback, even if it fails.
    hooked.first_loan = SIZE_MAX;
    if (hooked.self)
        make_loan(call, hooked, object_of(hooked), 0);
    for (std::size_t position = 0; position < hooked.function.parameters.size(); ++position) {
        const Parameter& parameter = hooked.function.parameters[position];
        if (parameter.shape->kind_ < Kind::Struct)
            continue;
        const Ref value = argument_of(call, hooked, position);
        if (is_object_reference(call, parameter))
            make_loan(call, hooked, value, position + 1);
        else if (is_raw_pointer(*parameter.shape) && parameter.passing != Passing::Reference)
            make_loan(call, hooked, value.target().value_or({}), position + 1);
    }
    hooked.first_loan = call.vm.loans.size();
}

/// Marks the targets of the pointers that the body, or after it the caller, will use.
void mark_pointers(const Call& call, const HookedCall& hooked) {
    const Function& function = hooked.function;
    for (std::size_t position = 0; position < function.parameters.size(); ++position) {
        if (function.parameters[position].shape->kind_ < Kind::String)
            continue;
        // The body may have destroyed an argument that it took by reference.
        if (!hooked.is_after || function.parameters[position].passing == Passing::Value)
            mark_passed(call, argument_of(call, hooked, position));
    }
    if (hooked.is_after && function.result && function.result_passing == Passing::Value)
        mark_passed(call, result_of(call, hooked));
    else if (hooked.is_after && function.result)
        mark_object(call, result_of(call, hooked).data());
}

void run_callback(lua_State* L, Request& request) {
    auto& hooked = static_cast<HookedCall&>(request);
    const Call call(L, hooked.vm, "");
    const Function& function = hooked.function;
    const std::size_t count = function.parameters.size();
    if (count > 2)
        lua_rawcheckstack(L, int(count) * 2 + LUA_MINSTACK);
    mark_pointers(call, hooked);
    if (!call.vm.spared.empty() && !hooked.outer && call.vm.hooked_calls == 1)
        drop_spared(L, call.vm);
    if (hooked.shares_loans && !hooked.has_made_loans)
        make_loans(L, hooked);

    // The arguments remain on the stack beneath the call, to detect those that come back unchanged.
    int shown = 0;
    if (hooked.is_after && function.result) {
        show(call, result_of(call, hooked), LUA_NOREF);
        ++shown;
    }
    for (std::size_t position = 0; position < count; ++position, ++shown) {
        const Shape& shape = *function.parameters[position].shape;
        if (is_number(shape.kind_))
            push_plain_number(L, call.vm, shape.kind_, shape, hooked.shown[position]);
        else
            show(call, argument_of(call, hooked, position), hooked.kept[position + 1]);
    }
    lua_getref(L, hooked.callback.reference);
    if (hooked.kept[0] != LUA_NOREF)
        lua_getref(L, hooked.kept[0]);
    else if (hooked.self)
        push_self(call, hooked);
    for (int index = 1; index <= shown; ++index)
        lua_pushvalue(L, index);
    call_script(call, hooked.callback.title, shown + (hooked.self ? 1 : 0), LUA_MULTRET);
    const int last = lua_gettop(L);
    if (last == shown)
        return;
    // With fewer results, the stack space that every C function has is enough.
    if (last > shown + 2)
        lua_rawcheckstack(L, LUA_MINSTACK);
    // A `Call` checks only the marks that were made before it, so this needs a new one.
    take_changes(Call(L, call.vm, ""), hooked, 1, shown + 1, last);
}

void report_failure(State& vm, const std::string& message) {
    // Failures are ignored, so a hook that calls its function twice would otherwise take
    // exponential time to end.
    if (vm.hooked_calls > 1 && message.find("stack overflow") != message.npos)
        vm.hooks_overflowed = true;
    report(vm, message);
}

void run_hook(HookedCall& hooked, std::uint64_t serial) {
    const Hook* const hook = hooked.vm.hooks.find(serial);
    if (!hook || !hook->enabled)
        return;
    // This is a copy, since the callback may remove its hook.
    hooked.callback = hooked.is_after ? hook->after : hook->before;
    if (hooked.callback.reference == LUA_NOREF)
        return;
    hooked.resizable = {};
    if (const std::optional<std::string> error = protect(hooked.vm, run_callback, hooked))
        report_failure(hooked.vm, hooked.callback.title +
                                      (" (" + std::string(hooked.callback.place) + "): " + *error));
}

/// Runs the body. It gets copies of by-value arguments that an `after` needs, since it may move
/// from them.
void run_body(HookedCall& hooked, bool are_shown_again) {
    const std::size_t count = hooked.function.parameters.size();
    void* passed[most_parameters];
    for (std::size_t position = 0; position < count; ++position) {
        passed[position] = hooked.shown[position];
        const Parameter& parameter = hooked.function.parameters[position];
        if (!are_shown_again || parameter.passing != Passing::Value ||
            parameter.shape->can(Shape::TriviallyCopyable))
            continue;
        const Ref value(static_cast<const void*>(hooked.shown[position]), *parameter.shape);
        if (Result<Value> copy = Value::make(*parameter.shape, value))
            passed[position] =
                (hooked.replacement(count + position) = std::move(*copy)).ref().data();
    }
    hooked.invocation.arguments = passed;
    hooked.invocation.proceed();
}

} // namespace

HookedCall::HookedCall(HookSite& hooked, Invocation& call)
    : site(hooked), vm(*site.vm), function(*site.function), invocation(call),
      outer_arguments(call.arguments), outer_loans(vm.loans.size()),
      outer_hooks(vm.due_hooks.size()) {
    kept[0] = LUA_NOREF;
    for (std::size_t position = 0; position < function.parameters.size(); ++position) {
        shown[position] = call.arguments[position];
        kept[position + 1] = LUA_NOREF;
    }
    self = Ref(call.object, *site.owner);
    signature = &function;
    arguments = shown;
    is_hook = true;
    ++vm.users;
    ++vm.hooked_calls;
}

HookedCall::~HookedCall() {
    invocation.arguments = outer_arguments;
    if (--vm.hooked_calls == 0)
        vm.hooks_overflowed = false;
    replaced.clear();
    vm.due_hooks.truncate(outer_hooks);
    end_loans(vm, outer_loans);
    for (std::size_t slot = 0; vm.thread && slot <= function.parameters.size(); ++slot) {
        if (kept[slot] != LUA_NOREF)
            lua_unref(vm.thread, kept[slot]);
    }
    drop_use(vm);
}

void intercept(Interceptor& interceptor, Invocation& invocation) {
    HookSite& site = static_cast<HookSite&>(interceptor);
    State& vm = *site.vm;
    if (vm.is_collecting || vm.hooks_overflowed)
        return invocation.proceed();
    HookedCall hooked(site, invocation);
    // A hook that is added or enabled during a call waits for the next.
    bool has_afters = false;
    for (const std::uint64_t serial : site.hooks) {
        const Hook& hook = *vm.hooks.find(serial);
        if (hook.enabled) {
            vm.due_hooks.push_back(serial);
            has_afters = has_afters || hook.after.reference != LUA_NOREF;
        }
    }
    const std::size_t end = vm.due_hooks.size();
    hooked.shares_loans = has_afters || end > hooked.outer_hooks + 1 || site.takes_objects;

    for (std::size_t at = hooked.outer_hooks; at < end && !hooked.is_skipped; ++at)
        run_hook(hooked, vm.due_hooks[at]);
    if (has_afters && !hooked.has_made_loans) {
        if (const std::optional<std::string> error = protect(vm, make_loans, hooked)) {
            report_failure(vm, site.method->hook_id + (": " + *error));
            has_afters = false;
        }
    }
    if (!hooked.is_skipped)
        run_body(hooked, has_afters);
    hooked.is_after = true;
    for (std::size_t at = end; has_afters && at-- > hooked.outer_hooks;)
        run_hook(hooked, vm.due_hooks[at]);
}

} // namespace mirrorc::luau::binder
