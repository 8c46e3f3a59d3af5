// Calls from Luau: running the overload that was chosen, and pushing its results.
#include "binder.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>

namespace mirrorc::luau::binder {

namespace {

/// `whole` is what the box at `index` leads to.
bool push_part_of(const Call& call, int index, Ref whole, Ref value) {
    if (!whole || !lies_in(value.data(), whole.data(), whole.shape().size()))
        return false;
    if (value.shape().cpp_id == whole.shape().cpp_id && value.is_const() == whole.is_const())
        lua_pushvalue(call.L, index);
    else
        push(call, value,
             {index, Reach::Offset, number_of(value.data()) - number_of(whole.data())});
    return true;
}

/// Where `value` lies in what a property holds. `key` is empty unless that is a map.
struct Held {
    Reach reach = Reach::Gone;
    std::size_t position = 0;
    Ref key = {};
};

Held find_in(Ref holder, Ref value) {
    const Kind kind = holder.kind();
    if (kind == Kind::Map && holder.shape().element()->cpp_id == value.shape().cpp_id) {
        Held held;
        static_cast<void>(holder.for_each([&](Ref key, Ref element) -> Result<> {
            if (element.data() == value.data())
                held = {Reach::Key, 0, key};
            return held.key ? Error::NotFound : Error::Ok;
        }));
        return held;
    }
    const bool is_list = kind == Kind::Vector && holder.shape().can(Shape::Contiguous);
    const bool owns = kind == Kind::Object && holder.shape().ownership() != Ownership::Borrowed;
    const Ref first =
        is_list || owns ? (is_list ? holder.at(0) : holder.target()).value_or({}) : Ref();
    if (!first || first.shape().cpp_id != value.shape().cpp_id)
        return {};
    const std::uintptr_t offset = number_of(value.data()) - number_of(first.data());
    const std::size_t position = offset / value.shape().size();
    if (position >= (is_list ? holder.size() : 1))
        return {};
    return {is_list ? Reach::Index : Reach::Target, position};
}

/// Pushes a view of `value` that will notice when it moves or goes. `found` lies at `place`.
void push_through(const Call& call, Ref found, const Place& place, const Held& held, Ref value) {
    // A constant method may give a pointer to what is not constant, and the other way round.
    const Ref holder = value.is_const() ? found.as_const() : Ref(found.data(), found.shape());
    push_view(call, class_of(call, holder.shape()), holder, place);
    if (held.key)
        push_mapped(call, lua_gettop(call.L), held.key.as_const(), value);
    else
        push(call, value, {lua_gettop(call.L), held.reach, held.position});
    lua_remove(call.L, -2);
}

/// If a property of the object at `owner` holds `value` in a vector, in a map or through a pointer
/// that owns it, pushes it as that.
bool push_held(const Call& call, int owner, Ref value) {
    // Anything else is copied.
    if (value.kind() != Kind::Struct && (value.kind() < Kind::Struct || value.is_const()))
        return false;
    const Box* const box = box_at(call, owner);
    const Ref whole = box ? locate(call, *box) : Ref();
    if (!whole)
        return false;
    for (const Member& member : box->cls().members) {
        if (!member.field)
            continue;
        const Ref found = member.property->ref(whole).value_or({});
        const Held held = find_in(found, value);
        if (held.reach == Reach::Gone)
            continue;
        const std::size_t step = number_of(found.data()) - number_of(whole.data());
        push_through(call, found, {owner, Reach::Offset, step, 0, false, member.name.c_str()}, held,
                     value);
        return true;
    }
    return false;
}

/// The same for the containers that are or were given as arguments.
bool push_from_containers(const Call& call, Ref value, int last) {
    for (int index = 1; index <= last; ++index) {
        const Box* const box = box_at(call, index);
        const Ref whole = box && is_container(box->cls().shape->kind_) ? locate(call, *box) : Ref();
        if (push_part_of(call, index, whole, value))
            return true;
        if (const Held held = find_in(whole, value); held.reach != Reach::Gone) {
            push_through(call, whole, {index, Reach::Offset}, held, value);
            return true;
        }
    }
    return push_given(call, value);
}

/// Whether it lies in what an argument was converted to, and so goes with the call.
bool lies_in_temporary(const Call& call, Ref value) {
    const auto has_it = [&](const Owned& it) {
        return lies_in(value.data(), it.first.data(), it.size);
    };
    for (std::size_t at = call.mark; at < call.vm.temporary_count; ++at) {
        const Ref held = call.vm.temporaries[at].ref();
        const Kind kind = held.shape().kind_;
        if (kind >= Kind::Struct && kind < Kind::Function && !held.shape().can(Shape::Plain) &&
            (has_it({held, held.shape().size(), {}}) || any_owned(call, held, false, has_it)))
            return true;
    }
    return false;
}

void push_returned(const Call& call, Ref value, int owner, int last) {
    Place place;
    place.owner = owner;
    place.last = last;
    push(call, value, place);
}

/// Code that uses the Luau API may raise errors, which as exceptions must not be caught.
template <class Work>
int call_raw(const Call& call, const Work& work) {
    if (call.vm.unwinds_by_exception)
        return work();
    int results = 0;
    guarded(call, [&] { results = work(); });
    return results;
}

void* base_of(const Call& call, Ref self, const Type& base) {
    void* const object = self.cast(base).data();
    if (!object)
        fail(call, "the object has this base class twice");
    return object;
}

void* object_of(const Call& call, const Bound& bound) {
    const Type* const receiver = bound.overload->receiver;
    return bound.self ? base_of(call, bound.self, *receiver) : const_cast<Type*>(receiver);
}

/// `rescue` runs while the default arguments are still there.
void run_thunk(const Call& call, const Bound& bound, void* object, void* result,
               const Callback<void()>* rescue = nullptr) {
    void* addresses[most_parameters + 1];
    for (std::size_t position = 0; position < bound.count; ++position)
        addresses[position] = bound.values[position].data();
    addresses[bound.count] = const_cast<Callback<void()>*>(rescue);
    const auto thunk = [&] {
        bound.overload->signature->thunk_(object, addresses, bound.count, result);
        return 0;
    };
    if (bound.overload->uses_stack) {
        lua_rawcheckstack(call.L, LUA_MINSTACK);
        call_raw(call, thunk);
        return lua_rawcheckstack(call.L, int(bound.count) + 8);
    }
    const auto* box = static_cast<Box*>(bound.self ? lua_touserdata(call.L, 1) : nullptr);
    const bool is_base = box && as_view(*box) && as_view(*box)->is_base;
    if (is_base)
        call.vm.base_call = {bound.self.data(),
                             static_cast<const Function*>(bound.overload->signature)->name};
    const bool returned = attempt(&call.vm, thunk);
    call.vm.base_call = {};
    if (!returned)
        call.raise();
}

/// Leaves on the stack only the results that the function has named, and says whether it has.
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

/// Whether the result may lie in a default argument, and can be copied out of it.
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
    Result<Value> copy =
        Value::make(shape.can(Shape::View) ? shape_of<std::string>() : shape, Ref(address, shape));
    return copy ? std::move(*copy) : Value();
}

void run(const Call& call, const Bound& bound, void* object) {
    const Signature& signature = *bound.overload->signature;
    const int owner = bound.self ? 1 : 0;
    const int last = bound.last;
    Value* const rescued = may_refer_to_default(call, bound) ? &call.temporary() : nullptr;
    const auto thunk = [&](void* result) {
        const int top = lua_gettop(call.L);
        const auto copy = [&] { *rescued = copy_of_result(signature, result); };
        const Callback<void()> rescue(copy);
        run_thunk(call, bound, object, result, rescued ? &rescue : nullptr);
        lua_settop(call.L, top);
    };
    if (!signature.result)
        return thunk(nullptr);
    if (bound.overload->uses_stack && run_for_raw(call, bound, object))
        return;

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
        Box& box = push_storage(call, class_of(call, shape), false);
        thunk(box.address());
        return adopt(box);
    }
    Value& result = call.temporary();
    void* storage = nullptr;
    guarded(call, [&] { storage = ValueAccess::prepare(result, shape); });
    thunk(storage);
    ValueAccess::commit(result, storage, shape);
    push_returned(call, (rescued && *rescued ? *rescued : result).ref().moved(), owner, last);
}

/// Whether argument 1 is the table that holds this function.
bool is_called_as_method(const Call& call, const Member& member) {
    lua_getref(call.L, call.vm.scopes);
    lua_pushlstring(call.L, member.name.data(), member.name.rfind('.'));
    return lua_rawget(call.L, -2) == LUA_TTABLE && lua_rawequal(call.L, 1, -1);
}

int call_member(const Call& call, Member& member) {
    const Buffer<Overload>& all = member.overloads;
    // A free operator comes last, and may have the object on its right.
    const Ref self = member.is_static       ? Ref()
                     : all.back().is_method ? receiver_of(call, *member.cls)
                                            : find_receiver(call, *member.cls);
    Bound bound;
    if (choose(call, {all.data(), all.size()}, self, lua_gettop(call.L), bound))
        return invoke(call, bound);
    if (member.is_static && is_called_as_method(call, member))
        fail(call, call.vm.problem, "; call it with '.', not ':'");
    call.raise();
}

int call_inner(lua_State* L) {
    Member& member = upvalue<Member>(L);
    return call_member(Call(L, *member.vm, member.name.c_str()), member);
}

/// The function may raise a Luau error, which would leave its converted arguments behind.
int call_shielded(const Call& call, Member& member) {
    lua_State* const L = call.L;
    if (member.inner_closure == LUA_NOREF) {
        push_closure(L, call_inner, member.name.c_str(), &member);
        member.inner_closure = store(L);
    }
    lua_getref(L, member.inner_closure);
    lua_insert(L, 1);
    // It may also run a script through Luau's own API.
    Request request;
    request.outer = std::exchange(call.vm.running, &request);
    const int status = lua_pcall(L, lua_gettop(L) - 1, LUA_MULTRET, 0);
    call.vm.running = request.outer;
    call.finish(0);
    if (status == LUA_OK)
        return lua_gettop(L);
    if (status == LUA_ERRRUN && lua_type(L, -1) == LUA_TSTRING) {
        luaL_where(L, 1);
        lua_insert(L, -2);
        lua_concat(L, 2);
    }
    lua_error(L);
}

} // namespace

bool push_inside(const Call& call, int index, Ref value) {
    const Box* const box = box_at(call, index);
    return box && box->cls().binding && push_part_of(call, index, locate(call, *box), value);
}

void push_referred(const Call& call, Ref value, bool is_pointer, int owner, int last) {
    const Ref seen = value.kind() == Kind::Struct ? visible_part(call.vm, value) : Ref();
    value = seen ? seen : value;
    for (int index = 1; index <= last; ++index) {
        if (push_inside(call, index, value))
            return;
    }
    if (owner && push_held(call, owner, value))
        return;
    const bool copies = !is_pointer && value.is_const() &&
                        value.shape().can(Shape::CopyConstructible) &&
                        !(seen && seen.type()->is(Type::Polymorphic));
    if (copies || (seen && class_of(call, seen.shape()).is_value()))
        return push(call, value, {0, Reach::Gone, 0, 0, true, nullptr, owner, last});
    if (call.vm.given && push_from_containers(call, value, last))
        return;
    if (lies_in_temporary(call, value))
        return push(call, value, frozen_copy);
    const Box* const box = owner ? box_at(call, owner) : nullptr;
    if (!seen)
        return push(call, value, box ? Place{owner, Reach::Fixed} : frozen_copy);
    push_borrowed(call, value);
    if (box && box->reach() != Reach::Borrowed && box_at(call, -1)->reach() == Reach::Borrowed)
        keep_alive(call, lua_gettop(call.L), owner);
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
    if (bound.self && lua_istable(L, 1) && !chosen.is_const)
        write_back(call, 1, bound.self);
    for (std::size_t position = 0; position < bound.count; ++position) {
        const char role = role_of(chosen, position);
        const Ref value = bound.values[position];
        const int source = bound.sources[position];
        if (role == 'o' || role == 'b')
            push_returned(call, value, bound.self ? 1 : 0, bound.last);
        else if (chosen.signature->parameters[position].passing == Passing::Reference && source &&
                 lua_istable(L, source) && value.allows(Passing::Move))
            write_back(call, source, value);
    }
    return call.finish(lua_gettop(L) - base);
}

int call_by_hand(const Call& call, lua_CFunction function) {
    return call_raw(call, [&] { return function(call.L); });
}

int call_general(lua_State* L, Member& member) {
    const Call call(L, *member.vm, member.name.c_str());
    if (member.is_property)
        fail(call, "it is a property, so call its value with '.', not ':'");
    if (member.by_hand)
        return call_by_hand(call, member.by_hand);
    if (!member.raw) {
        const auto uses_stack = [](const Overload& it) { return it.uses_stack; };
        const bool shields = any_in(member.overloads, uses_stack);
        return shields ? call_shielded(call, member) : call_member(call, member);
    }
    const Ref self = member.is_static ? Ref() : receiver_of(call, *member.cls);
    if (self && self.is_const() &&
        !member.raw_receiver->functions[member.raw->index].is(Function::Const))
        fail(call, "the object is read-only");
    void* const object = self ? base_of(call, self, *member.raw_receiver) : nullptr;
    const Method& raw = *member.raw;
    const Signature& signature =
        raw.signature ? *raw.signature : member.raw_receiver->functions[raw.index];
    return call_raw(call, [&] {
        void* const arguments[] = {static_cast<void*>(&L)};
        int results = 0;
        signature.thunk_(object, arguments, 1, &results);
        return results;
    });
}

int call_closure(lua_State* L) {
    return call_general(L, upvalue<Member>(L));
}

int call_function_value(lua_State* L) {
    const Box& box = *static_cast<Box*>(lua_touserdata(L, lua_upvalueindex(1)));
    const Call call(L, *box.cls().vm, "C++ function");
    const Ref function = locate(call, box);
    if (!function || !function.is_callable())
        fail(call, "it no longer exists");
    const Overload overload{function.shape().signature()};
    Bound bound;
    if (!choose(call, {&overload, 1}, {}, lua_gettop(L), bound))
        call.raise();
    if (as_view(box)) {
        mark_in_use(call, lua_upvalueindex(1));
        mark_holder(call, function);
    }
    return invoke(call, bound, function.data());
}

} // namespace mirrorc::luau::binder
