// Runs the overload that the general path has bound, and pushes its results.
#include "binder.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>

namespace mirrorc::luau::binder {

namespace {

void push_returned(const Call& call, Ref value, int owner, int last) {
    Place place;
    place.owner = owner;
    place.last = last;
    push(call, value, place);
}

void* object_of(const Call& call, const Bound& bound) {
    const Type* const receiver = bound.overload->receiver;
    return bound.self ? base_of(call, bound.self, *receiver) : const_cast<Type*>(receiver);
}

/// The boxes of a call, which may not be moved or freed while it runs.
struct Boxes {
    Boxes(const Call& call, const Bound& bound) : self(bound.self ? box_at(call, 1) : nullptr) {
        if (self)
            lock_weak(call, *self);
        for (std::size_t position = 0; position < bound.count; ++position) {
            const int source = bound.sources[position];
            const Box* const box = source != 0 ? box_at(call, source) : nullptr;
            if (box) {
                lock_weak(call, *box);
                arguments[count++] = box;
            }
        }
    }

    const Box* self;
    const Box* arguments[most_parameters];
    std::size_t count = 0;
};

/// Calls the overload's thunk, which runs `rescue` while the default arguments are still alive.
void run_thunk(const Call& call, const Bound& bound, void* object, void* result,
               const Callback<void()>* rescue = nullptr) {
    State& vm = call.vm;
    const Overload& overload = *bound.overload;
    if (bound.self && !overload.is_const && !overload.is_reentrant)
        check_reentry(call, bound.self);
    void* addresses[most_parameters + 1];
    for (std::size_t position = 0; position < bound.count; ++position)
        addresses[position] = bound.arguments[position].value.data();
    addresses[bound.count] = const_cast<Callback<void()>*>(rescue);
    const auto thunk = [&] {
        overload.signature->thunk_(overload.target_for(object), addresses, bound.count, result);
        return 0;
    };

    const Boxes boxes(call, bound);
    const CallFrame frame{vm.frames, &overload, boxes.self, {boxes.arguments, boxes.count}};
    if (overload.uses_stack) {
        // After an error, `call_with_protection` takes the frame off the list.
        lua_rawcheckstack(call.L, LUA_MINSTACK);
        vm.frames = &frame;
        call_raw(call, thunk);
        vm.frames = frame.outer;
        return lua_rawcheckstack(call.L, int(bound.count) + 8);
    }
    if (boxes.self && as_view(*boxes.self) && as_view(*boxes.self)->is_base && overload.function())
        vm.base_call = {bound.self.data(), overload.function()->name};
    vm.frames = &frame;
    const bool has_returned = attempt(&vm, thunk);
    vm.frames = frame.outer;
    vm.base_call = {};
    if (!has_returned) {
        keep_arguments(call, overload, bound, bound.container_marks, 0);
        call.raise();
    }
}

/// Runs a function that returns `Raw` or `RawResults`, and leaves only those results on the stack.
/// Returns false for any other function.
bool run_for_raw(const Call& call, const Bound& bound, void* object) {
    lua_State* const L = call.L;
    const std::uint64_t id = bound.overload->signature->result->cpp_id;
    const int base = lua_gettop(L);
    RawResults results{1};
    if (id == cpp_id<Raw>) {
        Raw value;
        run_thunk(call, bound, object, &value);
        value.index == 0 ? lua_pushnil(L) : lua_pushvalue(L, value.index);
    } else if (id == cpp_id<RawResults>) {
        run_thunk(call, bound, object, &results);
    } else {
        return false;
    }
    if (results.count < 0 || results.count > lua_gettop(L) - base)
        fail(call, "it says that it has pushed ", results.count, " results, but has not");
    while (lua_gettop(L) > base + results.count)
        lua_remove(L, base + 1);
    return true;
}

/// Returns whether the result may refer to a default argument, and can be copied out of it.
bool may_refer_to_default(const Call& call, const Bound& bound) {
    const Signature& signature = *bound.overload->signature;
    const auto is_temporary = [](const Parameter& it) {
        return it.passing != Passing::Value || !it.shape->can(Shape::TriviallyCopyable);
    };
    const Span<Parameter> all = signature.parameters;
    if (!signature.result || std::none_of(all.begin() + bound.count, all.end(), is_temporary))
        return false;
    const Shape& shape = completed(call.vm, *signature.result);
    const bool is_polymorphic = shape.kind() == Kind::Struct && shape.type()->is(Type::Polymorphic);
    return shape.can(Shape::View) ||
           (signature.result_passing == Passing::ConstReference && !is_polymorphic);
}

Value copy_of_result(const Signature& signature, void* result) {
    const Shape& shape = *signature.result;
    const void* const address =
        signature.result_passing == Passing::Value ? result : *static_cast<void**>(result);
    const Shape& owner = !shape.can(Shape::View) ? shape
                         : shape.converted()     ? *shape.converted()
                                                 : shape_of<std::string>();
    Result<Value> copy = Value::make(owner, Ref(address, shape));
    return copy ? std::move(*copy) : Value();
}

void run(const Call& call, const Bound& bound, void* object) {
    const Signature& signature = *bound.overload->signature;
    const int owner = bound.self ? 1 : 0;
    const int last = bound.last;
    Value* const rescued = may_refer_to_default(call, bound) ? &call.temporary() : nullptr;
    const auto only_thunk = [&](void* result) {
        const int top = lua_gettop(call.L);
        const auto copy = [&] { *rescued = copy_of_result(signature, result); };
        const Callback<void()> rescue(copy);
        run_thunk(call, bound, object, result, rescued ? &rescue : nullptr);
        lua_settop(call.L, top);
    };
    const auto keep_all = [&](int made) {
        keep_arguments(call, *bound.overload, bound, bound.container_marks, made);
    };
    const auto thunk = [&](void* result) {
        only_thunk(result);
        keep_all(0);
    };
    if (!signature.result)
        return thunk(nullptr);
    if (bound.overload->uses_stack && run_for_raw(call, bound, object))
        return keep_all(0);

    const Shape& shape = completed(call.vm, signature.result->complete());
    if (signature.result_passing != Passing::Value) {
        void* address = nullptr;
        thunk(&address);
        if (rescued && *rescued)
            return push(call, rescued->ref().moved(), frozen_copy);
        const Ref result(address, shape);
        const bool constant = signature.result_passing == Passing::ConstReference;
        return signature.result_passing == Passing::Move
                   ? push(call, result.moved())
                   : push_referred(call, constant ? result.as_const() : result, false, owner, last);
    }
    if (!shape.can(Shape::Destructible))
        fail(call, "its result cannot be destroyed");
    if (shape.kind_ == Kind::Struct && !class_of(call, shape).is_value()) {
        Box& box = push_mutable_storage(call.L, class_of(call, shape));
        only_thunk(box.address());
        adopt(box);
        return keep_all(lua_gettop(call.L));
    }
    Value& result = call.temporary();
    void* storage = nullptr;
    guarded(call, [&] { storage = ValueAccess::prepare(result, shape); });
    only_thunk(storage);
    ValueAccess::commit(result, storage, shape);
    keep_all(0);
    push_returned(call, (rescued && *rescued ? *rescued : result).ref().moved(), owner, last);
    if (call.vm.has_kept && is_pointer_that(Ownership::Unique, shape))
        follow_result(call, last);
}

/// Returns the temporary that the table at `source` was converted to, if C++ may have changed it.
Ref changed_copy(const Call& call, const Parameter& parameter, Ref value, int source) {
    if (source == 0 || !lua_istable(call.L, source))
        return {};
    const Shape& shape = *parameter.shape;
    if (is_raw_pointer(shape) && !shape.can(Shape::ConstTarget) &&
        class_of(call, *shape.element()).is_value())
        return value.target().value_or({});
    return parameter.passing == Passing::Reference && value.allows(Passing::Move) ? value : Ref();
}

} // namespace

void keep_arguments(const Call& call, const Overload& overload, const Layout& layout,
                    const ContainerMarks* const* container_marks, int made) {
    if ((!overload.keeps && !call.vm.has_kept) || (overload.is_constructor && made == 0))
        return;
    const int keeper = overload.is_constructor ? made : overload.is_method ? 1 : 0;
    int last = overload.is_method ? 1 : 0;
    for (std::size_t position = 0; position < layout.count; ++position)
        last = (std::max)(last, int(layout.sources[position]));
    if (follow_moves(call, last) && made != 0)
        claim_contents(call, made);
    const bool may_store = overload.is_constructor || (overload.is_method && !overload.is_const);
    for (std::size_t position = 0; position < layout.count; ++position) {
        const Parameter& parameter = overload.signature->parameters[position];
        const Shape& shape = *parameter.shape;
        const int source = layout.sources[position];
        const char keeps = overload.keeps ? overload.keeps[position] : 'n';
        const Keeping keeping{keeper, &parameter,
                              keeps == 'r' ? script::Keeping::Replaces : script::Keeping::Adds};
        if (source == 0)
            continue;
        if (keeps != 'n' && shape.kind_ == Kind::Struct)
            keep_pointer(call, source, shape, keeping);
        else if (keeps != 'n' || (may_store && !may_point(&shape)))
            keep_passed(call, source, shape, container_marks ? container_marks[position] : nullptr,
                        keeping);
        if (made != keeper && shape.kind_ == Kind::Struct)
            keep_copy(call, source, made);
    }
    if (overload.is_method)
        keep_copy(call, 1, made);
}

void write_back(const Call& call, int table, Ref value) {
    lua_State* const L = call.L;
    push(call, value);
    lua_cleartable(L, table);
    for (int at = 0; (at = lua_rawiter(L, -1, at)) >= 0;)
        lua_rawset(L, table);
    lua_pop(L, 1);
}

Ref call_for_reference(const Call& call, const Bound& bound) {
    void* address = nullptr;
    run_thunk(call, bound, object_of(call, bound), &address);
    return Ref(address, completed(call.vm, *bound.overload->signature->result));
}

int invoke(const Call& call, const Bound& bound, void* callable) {
    lua_State* const L = call.L;
    const Overload& chosen = *bound.overload;
    const int base = lua_gettop(L);
    lua_rawcheckstack(L, int(bound.count) + 8);
    run(call, bound, callable ? callable : object_of(call, bound));
    assign_new_owner(call, lua_gettop(L));
    if (bound.self && lua_istable(L, 1) && !chosen.is_const)
        write_back(call, 1, bound.self);
    for (std::size_t position = 0; position < bound.count; ++position) {
        const char role = role_of(chosen, position);
        const Ref value = bound.arguments[position].value;
        const int source = bound.sources[position];
        if (role == 'o' || role == 'b')
            push_returned(call, value, bound.self ? 1 : 0, bound.last);
        else if (const Ref copy =
                     changed_copy(call, chosen.signature->parameters[position], value, source))
            write_back(call, source, copy);
    }
    return call.finish(lua_gettop(L) - base);
}

} // namespace mirrorc::luau::binder
