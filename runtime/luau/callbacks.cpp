// Calls from C++: a script's function as a `std::function`, and its table as a derived class.
#include "binder.h"

#include <cstddef>
#include <cstring>
#include <optional>
#include <string>
#include <utility>

namespace mirrorc::luau {

namespace binder {

namespace {

/// The script may make C++ destroy the anchor, so the request uses it only before the script runs.
struct LinkRequest : Request {
    LinkRequest(const Anchor& called, const char* function)
        : anchor(called), vm(called.vm), name(function) {
        self = called.object;
        pool = called.pool;
        table = function ? called.identity : nullptr;
        ++vm.users;
    }
    LinkRequest(const LinkRequest&) = delete;
    ~LinkRequest() { drop_use(vm); }

    const Anchor& anchor;
    State& vm;
    /// The name of the override, or null for a callback.
    const char* name;
    void* result = nullptr;
    /// Whether `result` is uninitialised storage. Otherwise it is an object, which is assigned to.
    bool constructs_result = false;
    bool is_found = false;

    const char* title() const { return name ? name : "callback"; }
};

/// Returns whether a script can run now. If not, the call does nothing.
bool can_run(State& vm) {
    if (!MIRRORC_LIKELY(vm.thread && !vm.is_collecting)) {
        vm.has_missed_call = true;
        return false;
    }
    return true;
}

bool is_viewed(const Call& call, const Shape& shape) {
    const Kind kind = shape.kind();
    return kind == Kind::Struct ? !class_of(call, shape).is_value()
                                : kind >= Kind::Vector && kind <= Kind::Map;
}

void explain_result(const Call& call, int number, const Shape& shape) {
    refuse(call, "bad result #", number, " (expected ", name_of(call.vm, shape),
           "): ", call.vm.problem);
}

/// Converts a script's result. No keeper is known for the pointers in it, so the VM keeps their
/// targets.
Ref take_result(const Call& call, int index, int first, const Shape& shape) {
    const Stored stored = read_stored(call, index, shape, Use::Result);
    if (!stored.value) {
        explain_result(call, index - first + 1, shape);
        call.raise();
    }
    keep_passed(call, index, shape, stored.container_marks, {0, &shape});
    return stored.value;
}

bool is_base_call(const Anchor& table, const char* name) {
    if (MIRRORC_LIKELY(!table.vm.base_call.object))
        return false;
    const BaseCall called = std::exchange(table.vm.base_call, {});
    return called.object == table.object.data() && called.function == name;
}

/// Pushes the member of this name from the class of a script's object, and returns its type.
int push_method(lua_State* L, const Anchor& anchor, const char* name) {
    lua_getref(L, anchor.methods);
    const int type = lua_rawgetfield(L, -1, name);
    lua_remove(L, -2);
    return type;
}

/// Pushes the table and its own or inherited member of this name, and returns the member's type. It
/// returns `LUA_TNONE` if the lookup would have to run a script. The stack must have room for four
/// values.
int push_override(lua_State* L, const Anchor& anchor, const char* name) {
    if (push_anchored(L, anchor) != LUA_TTABLE) {
        if (anchor.methods != LUA_NOREF)
            return push_method(L, anchor, name);
        lua_pushnil(L);
        return LUA_TNIL;
    }
    int type = lua_rawgetfield(L, -1, name);
    if (MIRRORC_LIKELY(type != LUA_TNIL))
        return type;
    lua_pushvalue(L, -2);
    for (int step = 0; type == LUA_TNIL; ++step) {
        const int inherited = push_inherited(L);
        lua_remove(L, -2);
        if (inherited != LUA_TTABLE || step == longest_chain) {
            lua_pop(L, 1);
            return inherited == LUA_TNIL ? LUA_TNIL : LUA_TNONE;
        }
        type = lua_rawgetfield(L, -1, name);
        lua_replace(L, -3);
    }
    lua_pop(L, 1);
    return type;
}

/// Pushes the override of the table or the object on top, and returns its type.
int push_named(lua_State* L, const LinkRequest& request) {
    return request.anchor.methods != LUA_NOREF ? push_method(L, request.anchor, request.name)
                                               : lua_getfield(L, -1, request.name);
}

void find_override(lua_State* L, Request& base) {
    auto& request = static_cast<LinkRequest&>(base);
    push_anchored(L, request.anchor);
    request.is_found = push_named(L, request) != LUA_TNIL;
}

void push_function(const Call& call, LinkRequest& request) {
    lua_State* const L = call.L;
    push_anchored(L, request.anchor);
    if (!request.name)
        return;
    if (is_base_call(request.anchor, request.name))
        fail(call, "it is pure virtual, so `base` has nothing to call");
    if (push_named(L, request) == LUA_TNIL)
        fail(call, "the table lacks this function, and C++ has none");
    if (lua_type(L, -1) < LUA_TTABLE)
        fail(call, "the table for ", name_of(call.vm, request.self.shape()), " has a ",
             luaL_typename(L, -1), " here, not a function");
    lua_insert(L, -2);
}

Ref argument_of(const Call& call, const Request& request, std::size_t position) {
    const Parameter& parameter = request.signature->parameters[position];
    const Ref value(const_cast<void*>(request.arguments[position]),
                    completed(call.vm, *parameter.shape));
    return parameter.passing == Passing::ConstReference ? value.as_const()
           : parameter.passing == Passing::Reference    ? value
                                                        : value.moved();
}

/// Pushes an argument, and returns whether the script must return a new value for it.
bool push_argument(const Call& call, Ref value) {
    const bool is_reference = !value.allows(Passing::Move);
    if (!is_reference || !is_viewed(call, value.shape())) {
        push(call, value);
        return is_reference && !value.is_const();
    }
    if (value.kind() == Kind::Struct) {
        const Ref seen = visible_part(call.vm, value);
        push_passed(call, class_of(call, seen.shape()), seen);
    } else {
        push_loan(call);
        push(call, value, {lua_gettop(call.L), Addressing::Fixed});
        lua_remove(call.L, -2);
    }
    return false;
}

void run_request(lua_State* L, Request& base) {
    auto& request = static_cast<LinkRequest&>(base);
    const Call call(L, request.vm, request.title());
    const Span<Parameter> parameters = request.parameters();
    lua_rawcheckstack(L, int(parameters.size()) + 8);
    for (std::size_t position = 0; position < parameters.size(); ++position) {
        if (parameters[position].shape->kind_ >= Kind::String)
            mark_passed(call, argument_of(call, request, position));
    }
    if (!call.vm.spared.empty() && !request.outer && call.vm.hooked_calls == 0)
        drop_spared(L, call.vm);

    push_function(call, request);
    int results = request.result ? 1 : 0;
    for (std::size_t position = 0; position < parameters.size(); ++position)
        results += push_argument(call, argument_of(call, request, position));
    call_script(call, call.name, lua_gettop(L) - 1, results);

    const Shape* const shape = request.signature->result;
    const Ref result = request.result ? take_result(call, 1, 1, *shape) : Ref();
    int index = request.result ? 2 : 1;
    for (std::size_t position = 0; index <= results; ++position) {
        const Parameter& parameter = parameters[position];
        if (parameter.passing == Passing::Reference && !is_viewed(call, *parameter.shape)) {
            const Ref value = take_result(call, index++, 1, *parameter.shape);
            must(call, [&] { return argument_of(call, request, position).set(value); });
        }
    }
    if (!result)
        return;
    const Shape& whole = completed(call.vm, *shape);
    must(call, [&] {
        if (!request.constructs_result && detail::is_assignable(whole))
            return Ref(request.result, whole).set(result);
        const Result<> freed =
            request.constructs_result ? Result<>() : whole.destroy(request.result);
        return freed ? whole.move_construct(request.result, result.data()) : freed;
    });
}

/// The stack space that `run_with_numbers` needs.
constexpr int room_for_numbers = int(most_planned) + 4;

/// Returns whether pushing the arguments and reading the result can raise no error.
bool has_only_numbers(const Signature& signature) {
    for (const Parameter& parameter : signature.parameters) {
        const Shape& shape = *parameter.shape;
        if (!is_number(shape.kind_) || parameter.passing > Passing::ConstReference ||
            (shape.size_ == 8 && shape.kind_ != Kind::F64))
            return false;
    }
    return signature.parameters.size() <= most_planned &&
           (!signature.result || is_number(signature.result->kind_));
}

/// Converts the result on top by the general path, and returns the error if it does not fit.
MIRRORC_OUT_OF_LINE std::optional<std::string> take_number_slowly(LinkRequest& request) {
    const Call call(request.vm.thread, request.vm, "");
    const Shape& shape = *request.signature->result;
    const Ref value = read_number(call, lua_gettop(call.L), shape);
    if (!value) {
        explain_result(call, 1, shape);
        return request.title() + (": " + call.vm.problem);
    }
    std::memcpy(request.result, value.data(), shape.size_);
    call.finish(0);
    return std::nullopt;
}

/// Calls a function that has only numbers, with no C function around it. The function is on top,
/// and the table of an override is beneath it.
MIRRORC_INLINE void run_with_numbers(LinkRequest& request) {
    State& vm = request.vm;
    lua_State* const L = vm.thread;
    const Signature& signature = *request.signature;
    const int tables = request.name ? 1 : 0;
    if (tables != 0)
        lua_pushvalue(L, -2);
    for (std::size_t position = 0; position < signature.parameters.size(); ++position) {
        const Shape& shape = *signature.parameters[position].shape;
        push_plain_number(L, vm, shape.kind_, shape, request.arguments[position]);
    }
    const Shape* const result = signature.result;
    const int results = result ? 1 : 0;
    std::optional<std::string> error =
        call_protected(vm, request, int(signature.parameters.size()) + tables, results);
    const int left = tables + (error ? 0 : results);
    if (!error && result && !take_number(L, -1, result->kind_, *result, request.result))
        error = take_number_slowly(request);
    lua_pop(L, left);
    if (error)
        throw_script_error(*error);
}

/// Pushes the values that `run_with_numbers` needs, or returns false if the general path must make
/// the call.
MIRRORC_INLINE bool prepare_for_numbers(const LinkRequest& request) {
    State& vm = request.vm;
    lua_State* const L = vm.thread;
    const bool suits = has_only_numbers(*request.signature) && !vm.callback_log.is_on &&
                       vm.spared.empty() && !vm.base_call.object && !vm.has_missed_call;
    if (!std::exchange(vm.has_pushed_override, false)) {
        if (!suits || !lua_checkstack(L, room_for_numbers))
            return false;
        if (!request.name)
            return push_anchored(L, request.anchor) == LUA_TFUNCTION;
        if (push_override(L, request.anchor, request.name) == LUA_TFUNCTION)
            return true;
    } else if (suits) {
        return true;
    }
    lua_pop(L, 2);
    return false;
}

void run_or_throw(Work work, LinkRequest& request) {
    if (std::exchange(request.vm.has_missed_call, false))
        report(request.vm,
               "a destructor that the collector ran has called a script, which did not run");
    if (const std::optional<std::string> error = protect(request.vm, work, request))
        throw_script_error(*error);
}

/// Calls the anchor's function or override. Returns false if no script can run.
MIRRORC_INLINE bool run_link(const Anchor& anchor, const char* name, const Signature& signature,
                             const void* const* arguments, void* result) {
    if (!can_run(anchor.vm))
        return false;
    LinkRequest request(anchor, name);
    request.signature = &signature;
    request.arguments = arguments;
    request.result = result;
    request.constructs_result = name || anchor.constructs_result;
    if (prepare_for_numbers(request))
        run_with_numbers(request);
    else
        run_or_throw(run_request, request);
    return true;
}

void invoke_function(script::Callee& callee, void* const* arguments, void* result) {
    const Anchor& anchor = static_cast<Anchor&>(callee);
    if (!run_link(anchor, nullptr, *anchor.signature, arguments, result) &&
        anchor.constructs_result)
        throw_script_error("no script can run, and the result has no default");
}

bool is_same_function(const script::Callee& left, const script::Callee& right) {
    const auto& first = static_cast<const Anchor&>(left);
    const auto& second = static_cast<const Anchor&>(right);
    return &first.vm == &second.vm && first.identity == second.identity;
}

} // namespace

Anchor& new_function_anchor(State& vm, const void* identity, int reference, const Shape& shape) {
    Anchor& anchor = *new Anchor(vm, identity);
    anchor.invoke = invoke_function;
    anchor.is_same = is_same_function;
    anchor.destroy = [](script::Callee& it) { delete static_cast<Anchor*>(&it); };
    anchor.is_loaded = [](const script::Callee& it) {
        return static_cast<const Anchor&>(it).vm.thread != nullptr;
    };
    anchor.reference = reference;
    anchor.signature = shape.signature();
    return anchor;
}

Ref read_function(const Call& call, int index, const Shape& shape) {
    // A function that came from C++ is unwrapped, instead of being wrapped again.
    if (lua_tocfunction(call.L, index) == call_function_value && lua_getupvalue(call.L, index, 1)) {
        const Ref original = locate(call, known_box(call.L, -1));
        lua_pop(call.L, 1);
        if (original.shape().cpp_id == shape.cpp_id && shape.can(Shape::CopyConstructible))
            return make(call, shape, original.as_const());
    }
    const Maker* const* const found = call.vm.makers.find(shape.cpp_id);
    if (!found)
        return refuse(call, "a script cannot supply this kind of function");
    const Maker& maker = **found;
    const Ref made = make(call, shape);
    if (!made)
        return {};
    const void* const identity = lua_topointer(call.L, index);
    const Pool* const pool = pool_at(call, 1);
    const int reference = new_reference(call, index);
    guarded(call, [&] {
        Anchor& anchor = new_function_anchor(call.vm, identity, reference, shape);
        anchor.pool = pool;
        anchor.constructs_result = maker.constructs_result;
        maker.assign(made.data(), anchor);
    });
    return made;
}

bool push_script_function(const Call& call, Ref function) {
    const Maker* const* const maker = call.vm.makers.find(function.shape().cpp_id);
    const script::Callee* const callee = maker ? (*maker)->callee_of(function.data()) : nullptr;
    if (!callee || callee->is_same != is_same_function ||
        &static_cast<const Anchor*>(callee)->vm != &call.vm)
        return false;
    push_anchored(call.L, *static_cast<const Anchor*>(callee));
    return true;
}

} // namespace binder

MIRRORC_INLINE bool Link::is_ready() const {
    return instance_ ? binder::ensure_anchor(*instance_) : anchor_ != nullptr;
}

bool Link::has(const char* name) const {
    using namespace binder;
    if (!is_ready())
        return false;
    State& vm = anchor_->vm;
    if (is_base_call(*anchor_, name) || !vm.thread || vm.is_collecting)
        return false;
    if (MIRRORC_LIKELY(lua_checkstack(vm.thread, room_for_numbers))) {
        const int type = push_override(vm.thread, *anchor_, name);
        vm.has_pushed_override = type == LUA_TFUNCTION;
        if (!vm.has_pushed_override)
            lua_pop(vm.thread, 2);
        if (MIRRORC_LIKELY(type != LUA_TNONE))
            return type != LUA_TNIL;
    }
    LinkRequest request(*anchor_, name);
    run_or_throw(find_override, request);
    return request.is_found;
}

bool Link::run(const char* name, const Signature& signature, const void* const* arguments,
               void* result) const {
    return is_ready() && binder::run_link(*anchor_, name, signature, arguments, result);
}

} // namespace mirrorc::luau
