// Calls from C++: a script's function as a `std::function`, and its table as a derived class.
#include "binder.h"

#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <optional>
#include <string>
#include <utility>

namespace mirrorc::luau {

namespace binder {

namespace {

struct LinkRequest : Request {
    const Anchor& anchor;
    const char* name;
    const Signature* signature = nullptr;
    Value* result = nullptr;
    bool found = false;
};

bool is_viewed(const Call& call, const Shape& shape) {
    const Kind kind = shape.kind();
    return kind == Kind::Struct ? !class_of(call, shape).is_value()
                                : kind >= Kind::Vector && kind <= Kind::Map;
}

Ref take_result(const Call& call, int index, int first, const Shape& shape) {
    const Ref value = read_copy(call, index, shape, Use::Result);
    if (!value) {
        fail(call, "bad result #", index - first + 1, " (expected ", name_of(call.vm, shape),
             "): ", call.vm.problem);
    }
    return value;
}

bool is_base_call(const Anchor& table, const char* name) {
    const BaseCall called = std::exchange(table.vm->base_call, {});
    return called.object == table.object.data() && called.function == name;
}

int find_override(lua_State* L) {
    LinkRequest& request = request_of<LinkRequest>(L);
    lua_getref(L, request.anchor.reference);
    request.found = lua_getfield(L, -1, request.name) != LUA_TNIL;
    return 0;
}

int run_request(lua_State* L) {
    LinkRequest& request = request_of<LinkRequest>(L);
    const Call call(L, *request.anchor.vm, request.name ? request.name : "callback");
    const Span<Parameter> parameters = request.parameters;
    const auto argument = [&](std::size_t position) {
        const Ref value(const_cast<void*>(request.arguments[position]),
                        completed(call.vm, *parameters[position].shape));
        const Passing passing = parameters[position].passing;
        return passing == Passing::ConstReference ? value.as_const()
               : passing == Passing::Reference    ? value
                                                  : value.moved();
    };
    lua_rawcheckstack(L, int(parameters.size()) + 8);

    for (std::size_t position = 0; position < parameters.size(); ++position) {
        if (parameters[position].shape->kind_ >= Kind::String)
            mark_passed(call, argument(position));
    }
    if (!call.vm.spared.empty() && !request.outer && call.vm.hooked_calls == 0)
        drop_spared(L, call.vm);

    const int lender = push_loan(call, request);
    const int first = lender + 1;
    lua_getref(L, request.anchor.reference);
    if (request.name) {
        if (is_base_call(request.anchor, request.name))
            fail(call, "it is pure virtual, so `base` has nothing to call");
        request.table = &request.anchor;
        lua_getref(L, call.vm.interned);
        lua_pushvalue(L, lender);
        lua_rawsetp(L, -2, request.loan);
        lua_pop(L, 1);
        if (lua_getfield(L, -1, request.name) == LUA_TNIL)
            fail(call, "the table lacks this function, and C++ has none");
        if (lua_type(L, -1) < LUA_TTABLE)
            fail(call, "the table for ", name_of(call.vm, request.anchor.object.shape()), " has a ",
                 luaL_typename(L, -1), " here, not a function");
        lua_insert(L, -2);
    }
    int results = request.result ? 1 : 0;
    for (std::size_t position = 0; position < parameters.size(); ++position) {
        const Ref value = argument(position);
        const bool viewed = is_viewed(call, value.shape());
        results += !viewed && parameters[position].passing == Passing::Reference;
        if (!viewed || value.allows(Passing::Move))
            push(call, value);
        else
            push(call, value.kind() == Kind::Struct ? visible_part(call.vm, value) : value,
                 {lender, Reach::Fixed});
    }
    call_script(call, call.name, lua_gettop(L) - first, results);

    int index = first;
    if (request.result) {
        const Shape& shape = *request.signature->result;
        keep_in(call, *request.result, shape, take_result(call, index++, first, shape));
    }
    for (std::size_t position = 0; position < parameters.size(); ++position) {
        const Shape& shape = *parameters[position].shape;
        if (parameters[position].passing == Passing::Reference && !is_viewed(call, shape)) {
            const Ref value = take_result(call, index++, first, shape);
            must(call, [&] { return argument(position).set(value); });
        }
    }
    return 0;
}

void protect_or_throw(lua_CFunction function, LinkRequest& request) {
    if (const std::optional<std::string> error = protect(*request.anchor.vm, function, request))
        throw_script_error(*error);
}

} // namespace

void throw_script_error(const std::string& message) {
#if MIRRORC_LUAU_EXCEPTIONS
    throw ScriptError(message);
#else
    std::fprintf(stderr, "mirrorc: a script failed, and exceptions are off: %s\n", message.c_str());
    std::abort();
#endif
}

void report(State& vm, const std::string& message) {
    if (vm.options.report && vm.thread)
        vm.options.report(lua_mainthread(vm.thread), message.c_str());
    else
        std::fprintf(stderr, "mirrorc: %s\n", message.c_str());
}

std::optional<std::string> protect(State& vm, lua_CFunction function, Request& request) {
    lua_State* const L = vm.thread;
    if (!L)
        return "the script's VM is closed";
    if (vm.is_collecting)
        return "a destructor that the collector runs cannot call a script";
    if (!lua_checkstack(L, 2))
        return "the script's stack is full";
    const Call call(L, vm, "");
    const std::size_t noted = vm.record.text.size();
    request.outer = std::exchange(vm.running, &request);
    const int status = lua_cpcall(L, function, &request);
    // The collector has not run since the loan left the stack.
    if (Box* const loan = std::exchange(request.loan, nullptr))
        loan->set(Reach::Gone);
    vm.running = request.outer;
    end_notes(vm, noted);
    std::optional<std::string> error;
    if (status != LUA_OK) {
        const bool is_text = lua_type(L, -1) == LUA_TSTRING;
        error = is_text ? lua_tostring(L, -1) : error_without_text;
        is_text ? lua_pop(L, 1) : lua_rawseti(L, LUA_REGISTRYINDEX, vm.thrown);
    }
    call.finish(0);
    return error;
}

int push_loan(const Call& call, Request& request) {
    request.loan = &push_storage(call, class_of(call, shape_of<bool>()), true);
    request.loan->set(Reach::Borrowed);
    request.loan->set(Box::Claimed, true);
    return lua_gettop(call.L);
}

void call_script(const Call& call, const char* title, int arguments, int results) {
    if (call.vm.record.is_on) {
        lua_rawcheckstack(call.L, 2);
        const char* const place = push_place(call.L, -1 - arguments);
        guarded(call, [&] { note_callback(call.vm, title, place); });
        lua_pop(call.L, 1);
    }
    lua_call(call.L, arguments, results);
}

std::shared_ptr<Anchor> anchor_of(State& vm, int reference, const Signature* signature) {
    ++vm.users;
    return std::shared_ptr<Anchor>(new Anchor{&vm, reference, signature});
}

int keep(const Call& call, int index) {
    for (; !call.vm.dropped.empty(); call.vm.dropped.pop_back())
        lua_unref(call.L, call.vm.dropped.back());
    return lua_ref(call.L, index);
}

Ref read_function(const Call& call, int index, const Shape& shape) {
    const Maker* const* const maker = call.vm.makers.find(shape.cpp_id);
    if (!maker)
        return refuse(call, "a script cannot supply this kind of function");
    const auto assign = (*maker)->assign;
    const Ref made = make(call, shape);
    if (!made)
        return {};
    const int reference = keep(call, index);
    guarded(call,
            [&] { assign(made.data(), Link(anchor_of(call.vm, reference, shape.signature()))); });
    return made;
}

} // namespace binder

bool Link::has(const char* name) const {
    if (binder::is_base_call(*anchor_, name) || !anchor_->vm->thread || anchor_->vm->is_collecting)
        return false;
    binder::LinkRequest request{{}, *anchor_, name};
    request.self = anchor_->object;
    binder::protect_or_throw(binder::find_override, request);
    return request.found;
}

const Signature& Link::signature() const {
    return *anchor_->signature;
}

void Link::run(const char* name, const Signature& signature, const void* const* arguments,
               Value* result) const {
    // The script may have C++ delete the object that holds this link.
    const std::shared_ptr<const binder::Anchor> anchor = anchor_;
    binder::LinkRequest request{{}, *anchor, name, &signature, result};
    request.self = anchor->object;
    request.parameters = signature.parameters;
    request.arguments = arguments;
    binder::protect_or_throw(binder::run_request, request);
}

} // namespace mirrorc::luau
