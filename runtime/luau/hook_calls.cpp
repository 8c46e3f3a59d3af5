// One call of a hooked function: its `before`s, its body and its `after`s.
#include "binder.h"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>

namespace mirrorc::luau::binder {

namespace {

/// It lies outside the VM's protected calls, so it may have a destructor.
struct Hooked : Request {
    Hooked(Site& hooked, Invocation& call)
        : site(hooked), vm(*site.vm), function(*site.function), invocation(call),
          outer_arguments(call.arguments) {
        for (std::size_t position = 0; position < function.parameters.size(); ++position)
            shown.push_back(call.arguments[position]);
        replaced.extend(shown.size() * 2);
        self = Ref(call.object, *site.owner);
        parameters = function.parameters;
        arguments = shown.data();
        ++vm.users;
        ++vm.hooked_calls;
    }
    ~Hooked();

    Site& site;
    State& vm;
    const Function& function;
    Invocation& invocation;
    /// The addresses of the arguments: as hooks see them, and as the body gets them.
    Buffer<void*> shown, passed;
    /// What `shown` and then `passed` point to, where that is not what came.
    Buffer<Value> replaced;
    void** outer_arguments;
    /// A table. Under the position of each argument from 1, and 0 for the object, it keeps alive
    /// what the argument points to. Under the next positions it has the loans that are to end.
    int kept = LUA_NOREF;
    int loans = 0;

    const Callee* callee = nullptr;
    bool is_after = false;
    bool is_skipped = false;
};

Hooked::~Hooked() {
    invocation.arguments = outer_arguments;
    if (--vm.hooked_calls == 0)
        vm.hooks_overflowed = false;
    replaced.clear();
    if (lua_State* const L = vm.thread; L && kept != LUA_NOREF && lua_checkstack(L, 2)) {
        lua_getref(L, kept);
        for (int at = 1; at <= loans; ++at) {
            lua_rawgeti(L, -1, int(shown.size()) + at);
            if (auto* box = static_cast<Box*>(lua_touserdata(L, -1)); box->is_loan())
                retire(L, *box);
            lua_pop(L, 1);
        }
        lua_pop(L, 1);
        lua_unref(L, kept);
    }
    release(vm);
}

Ref passed_as(const Call& call, void* address, const Shape& shape, Passing passing) {
    const Ref value(address, completed(call.vm, shape));
    return passing == Passing::ConstReference ? value.as_const() : value;
}

Ref argument_of(const Call& call, const Hooked& hooked, std::size_t position) {
    const Parameter& parameter = hooked.function.parameters[position];
    return passed_as(call, hooked.shown[position], *parameter.shape, parameter.passing);
}

Ref result_of(const Call& call, const Hooked& hooked) {
    const Passing passing = hooked.function.result_passing;
    void* const room = hooked.invocation.result;
    return passed_as(call, passing == Passing::Value ? room : *static_cast<void**>(room),
                     *hooked.function.result, passing);
}

bool is_object_reference(const Call& call, const Parameter& parameter) {
    return parameter.shape->kind() == Kind::Struct && parameter.passing != Passing::Value &&
           parameter.passing != Passing::Move && !class_of(call, *parameter.shape).is_value();
}

bool is_raw_pointer(const Shape& shape) {
    return shape.kind() == Kind::Object && shape.can(Shape::Plain);
}

/// Objects are lent once for the whole call, so that an `after` finds those gone that the body has
/// destroyed and invalidated.
void lend(const Call& call, Hooked& hooked, Ref object, int position) {
    lua_State* const L = call.L;
    const Ref seen = object.kind() == Kind::Struct ? visible_part(call.vm, object) : Ref();
    if (!seen || class_of(call, seen.shape()).is_value())
        return;
    if (push_lent(call, seen)) {
        lua_pushvalue(L, -1);
        lua_rawseti(L, 2, int(hooked.shown.size()) + hooked.loans + 1);
        ++hooked.loans;
    }
    lua_rawseti(L, 2, position);
}

Ref object_of(const Hooked& hooked) {
    return hooked.function.is(Function::Const) ? hooked.self.as_const() : hooked.self;
}

int begin_hooked(lua_State* L) {
    Hooked& hooked = request_of<Hooked>(L);
    const Call call(L, hooked.vm, "");
    lua_newtable(L);
    hooked.kept = keep(call, 2);
    lend(call, hooked, object_of(hooked), 0);
    for (std::size_t position = 0; position < hooked.shown.size(); ++position) {
        const Parameter& parameter = hooked.function.parameters[position];
        const Ref value = argument_of(call, hooked, position);
        if (is_object_reference(call, parameter))
            lend(call, hooked, value, int(position) + 1);
        else if (is_raw_pointer(*parameter.shape) && parameter.passing != Passing::Reference)
            lend(call, hooked, value.target().value_or({}), int(position) + 1);
    }
    return 0;
}

/// The table `kept` is at index 2, and the loan at 3.
void show(const Call& call, Ref value, int position) {
    if (position >= 0 && lua_rawgeti(call.L, 2, position) != LUA_TNIL)
        return;
    lua_pop(call.L, position >= 0);
    // A pointer may be to an object that a script owns, and so to none that outlasts the call.
    const Ref target = is_raw_pointer(value.shape()) ? value.target().value_or({}) : value;
    const Ref seen =
        target && target.kind() == Kind::Struct ? visible_part(call.vm, target) : Ref();
    push(call, seen ? seen : value, {3, Reach::Fixed});
}

/// What a callback has returned in place of one value.
struct Change {
    /// On the stack.
    int index;
    /// Of the parameter, or negative for the result.
    int position;
    Ref value;
};

Ref read_result(const Call& call, const Hooked& hooked, int index) {
    const Shape& shape = *hooked.function.result;
    if (hooked.function.result_passing != Passing::Value || shape.can(Shape::View))
        return refuse(call, "a script has nowhere to keep what the result refers to");
    return read_copy(call, index, shape, Use::Result);
}

Ref read_replacement(const Call& call, const Hooked& hooked, int index, std::size_t position) {
    const Function& function = hooked.function;
    const Parameter& parameter = function.parameters[position];
    const bool is_object = is_object_reference(call, parameter);
    if (parameter.passing == Passing::Reference && !is_object) {
        if (!may_change(call, argument_of(call, hooked, position), Edit::Replace))
            return {};
        return parameter.shape->can(Shape::View)
                   ? refuse(call, "nothing would own the text")
                   : read_copy(call, index, *parameter.shape, Use::Result);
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
        return refuse(call, "the result may refer to this argument, so it cannot be replaced");

    const bool is_pointer = is_raw_pointer(*parameter.shape);
    const Box* const box = box_at(call, index);
    if (box && (is_object || is_pointer) && box->cls().binding) {
        const Box* const root = stable_root(*box);
        if (!root || root == hooked.loan)
            return refuse(call, "this object may move or go before the function has run");
    }
    // A raw pointer that comes back may be the argument, which must then outlive the call.
    const bool may_return = function.result && is_raw_pointer(*function.result);
    if (is_object) {
        const Ref object = read(call, index, *parameter.shape, Use::Argument);
        if (object && object.is_const() && parameter.passing == Passing::Reference)
            return refuse(call, "it is read-only");
        return object && box && may_return && !pin(call, index, true) ? Ref() : object;
    }
    if (lua_isnil(call.L, index) && hooked.site.method->roles[position] != 'n')
        return read_copy(call, index, *parameter.shape, Use::Argument);
    // What a table is read into is gone before the body runs.
    return read_copy(call, index, *parameter.shape,
                     is_pointer && box && !may_return ? Use::NullableArgument : Use::Result);
}

void apply(const Call& call, Hooked& hooked, const Change& change) {
    Invocation& invocation = hooked.invocation;
    if (change.position < 0 && invocation.has_result)
        return must(call, [&] { return result_of(call, hooked).set(change.value); });
    if (change.position < 0) {
        const Shape& shape = completed(call.vm, *hooked.function.result);
        must(call, [&] { return shape.move_construct(invocation.result, change.value.data()); });
        invocation.has_result = true;
        return;
    }
    const auto position = std::size_t(change.position);
    const Parameter& parameter = hooked.function.parameters[position];
    const bool is_object = is_object_reference(call, parameter);
    if (parameter.passing == Passing::Reference && !is_object) {
        const Ref argument = argument_of(call, hooked, position);
        let_go(call, argument);
        return must(call, [&] { return argument.set(change.value); });
    }
    if (!is_object)
        keep_in(call, hooked.replaced[position], completed(call.vm, *parameter.shape),
                change.value);
    hooked.shown[position] = (is_object ? change.value : hooked.replaced[position].ref()).data();
    if (is_object || is_raw_pointer(*parameter.shape) || parameter.shape->can(Shape::View)) {
        lua_pushvalue(call.L, change.index);
        lua_rawseti(call.L, 2, change.position + 1);
    }
}

/// The callback's results begin at `first`, and what it was shown after the object at `shown`.
/// Either all that it has changed is taken, or nothing.
void take_changes(const Call& call, Hooked& hooked, int shown, int first) {
    lua_State* const L = call.L;
    const Function& function = hooked.function;
    const bool skips = lua_gettop(L) >= first && is_skip(call, first);
    if (skips && hooked.is_after)
        fail(call, "it is too late to skip the function");
    first += skips;
    const int count = lua_gettop(L) - first + 1;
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
        const Ref value = position < 0
                              ? read_result(call, hooked, index)
                              : read_replacement(call, hooked, index, std::size_t(position));
        if (!value) {
            const Shape& shape =
                position < 0 ? *function.result : *function.parameters[std::size_t(position)].shape;
            fail(call, "bad result #", at + 1, " (expected ", name_of(call.vm, shape),
                 "): ", call.vm.problem);
        }
        changes[changed++] = {index, position, value};
    }
    for (int at = 0; at < changed; ++at)
        apply(call, hooked, changes[at]);
    hooked.is_skipped = hooked.is_skipped || skips;
}

/// What the body, or after it the caller, will follow.
void mark_pointers(const Call& call, const Hooked& hooked) {
    const Function& function = hooked.function;
    for (std::size_t position = 0; position < function.parameters.size(); ++position) {
        // The body may have destroyed what it took by reference.
        if (!hooked.is_after || function.parameters[position].passing == Passing::Value)
            mark_passed(call, argument_of(call, hooked, position));
    }
    if (hooked.is_after && function.result && function.result_passing == Passing::Value)
        mark_passed(call, result_of(call, hooked));
    else if (hooked.is_after && function.result)
        mark_object(call, result_of(call, hooked).data());
}

int run_callee(lua_State* L) {
    Hooked& hooked = request_of<Hooked>(L);
    const Call call(L, hooked.vm, "");
    const Function& function = hooked.function;
    if (function.parameters.size() > most_parameters)
        fail(call, "it has more than ", most_parameters, " parameters");
    lua_rawcheckstack(L, int(function.parameters.size()) * 2 + LUA_MINSTACK);
    mark_pointers(call, hooked);
    if (!call.vm.spared.empty() && !hooked.outer && call.vm.hooked_calls == 1)
        drop_spared(L, call.vm);
    lua_getref(L, hooked.kept);
    push_loan(call, hooked);
    lua_getref(L, hooked.callee->reference);
    if (hooked.invocation.object)
        show(call, object_of(hooked), 0);
    const int shown = lua_gettop(L) + 1;
    if (hooked.is_after && function.result)
        show(call, result_of(call, hooked), -1);
    for (std::size_t position = 0; position < function.parameters.size(); ++position)
        show(call, argument_of(call, hooked, position), int(position) + 1);

    // The first set stays, to tell what comes back unchanged.
    const int last = lua_gettop(L);
    for (int index = 4; index <= last; ++index)
        lua_pushvalue(L, index);
    call_script(call, hooked.callee->title.c_str(), last - 4, LUA_MULTRET);
    lua_rawcheckstack(L, LUA_MINSTACK);
    // A call heeds only the marks that were made before it.
    take_changes(Call(L, call.vm, ""), hooked, shown, last + 1);
    return 0;
}

void report_failure(State& vm, const std::string& message) {
    // Each failure is ignored, so a hook that calls its function twice would hardly ever end.
    if (vm.hooked_calls > 1 && message.find("stack overflow") != message.npos)
        vm.hooks_overflowed = true;
    report(vm, message);
}

void run_hook(Hooked& hooked, std::uint64_t serial) {
    const Hook* const hook = hooked.vm.hooks.find(serial);
    if (!hook || !hook->enabled)
        return;
    const Callee& own = hooked.is_after ? hook->after : hook->before;
    if (own.reference == LUA_NOREF)
        return;
    // A copy, since the callback may remove its hook.
    const Callee callee = own;
    hooked.callee = &callee;
    hooked.resizable = {};
    if (const std::optional<std::string> error = protect(hooked.vm, run_callee, hooked))
        report_failure(hooked.vm, callee.title + " (" + callee.place + "): " + *error);
}

/// The body may move from what it takes by value, which an `after` has yet to see.
void pass_arguments(Hooked& hooked, bool are_shown_again) {
    hooked.passed.append(hooked.shown);
    for (std::size_t position = 0; are_shown_again && position < hooked.shown.size(); ++position) {
        const Parameter& parameter = hooked.function.parameters[position];
        if (parameter.passing != Passing::Value || parameter.shape->can(Shape::TriviallyCopyable))
            continue;
        const Ref value(static_cast<const void*>(hooked.shown[position]), *parameter.shape);
        if (Result<Value> copy = Value::make(*parameter.shape, value)) {
            Value& kept = hooked.replaced[hooked.shown.size() + position] = std::move(*copy);
            hooked.passed[position] = kept.ref().data();
        }
    }
    hooked.invocation.arguments = hooked.passed.data();
}

} // namespace

void intercept(Interceptor& interceptor, Invocation& invocation) {
    Site& site = static_cast<Site&>(interceptor);
    State& vm = *site.vm;
    if (vm.is_collecting || vm.hooks_overflowed)
        return invocation.proceed();
    Hooked hooked(site, invocation);
    if (const std::optional<std::string> error = protect(vm, begin_hooked, hooked)) {
        report_failure(vm, site.method->hook_id + (": " + *error));
        return invocation.proceed();
    }
    // A hook that is added or enabled during a call waits for the next.
    Buffer<std::uint64_t> serials;
    bool has_afters = false;
    for (const std::uint64_t serial : site.hooks) {
        const Hook& hook = vm.hooks[serial];
        if (hook.enabled) {
            serials.push_back(serial);
            has_afters = has_afters || hook.after.reference != LUA_NOREF;
        }
    }

    for (std::size_t at = 0; at < serials.size() && !hooked.is_skipped; ++at)
        run_hook(hooked, serials[at]);
    if (!hooked.is_skipped) {
        pass_arguments(hooked, has_afters);
        invocation.proceed();
    }
    hooked.is_after = true;
    for (std::size_t at = serials.size(); at-- > 0;)
        run_hook(hooked, serials[at]);
}

} // namespace mirrorc::luau::binder
