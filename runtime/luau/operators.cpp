// Operators: those of classes, free ones, comparisons and subscripts.
#include "binder.h"

#include <utility>

namespace mirrorc::luau::binder {

namespace {

constexpr const char* subscript = "[]";

Member* operator_of(Class& cls, const char* name) {
    const auto found = cls.operators.find(name);
    return found == cls.operators.end() ? nullptr : &found->second;
}

/// Returns whether the operator has one overload, which takes any two objects of its class.
bool takes_own_class(const Member& member) {
    const Overload& overload = member.overloads[0];
    const auto is_other = [&](const Parameter& it) {
        return it.shape->cpp_id != member.cls->shape->cpp_id ||
               it.passing > Passing::ConstReference;
    };
    return member.overloads.size() == 1 && (overload.is_const || !overload.is_method) &&
           !any_in(overload.signature->parameters, is_other);
}

/// Calls an operator of either operand's class, or returns `declined` if none takes the two.
int try_comparison(const Call& outer, const char* name) {
    for (const int side : {1, 2}) {
        const Box* const box = box_at(outer, side);
        Member* const member = box ? operator_of(box->cls(), name) : nullptr;
        if (!member)
            continue;
        const Box* const right = side == 1 ? box_at(outer, 2) : nullptr;
        if (right && &right->cls() == &box->cls() && takes_own_class(*member))
            return call_member(outer.L, *member, box);
        const Call call(outer.L, outer.vm, member->name.c_str());
        Bound bound;
        if (choose(call, member->all(), find_receiver(call, box->cls()), 2, bound))
            return invoke(call, bound);
    }
    return declined;
}

// Luau compares userdata only if both have the same metamethod, so all boxes share these.

int equals(lua_State* L) {
    const Call call(L, upvalue<State>(L), "==");
    const Box* left = box_at(call, 1);
    const Box* right = box_at(call, 2);
    const Ref a = left ? locate(call, *left) : Ref();
    const Ref b = right ? locate(call, *right) : Ref();
    bool same = lua_rawequal(L, 1, 2);
    if (a && b && left->cls().binding && right->cls().binding) {
        if (const int results = try_comparison(call, "__eq"); results != declined)
            return results;
        same = a.cast(right->cls().type()).data() == b.data() ||
               b.cast(left->cls().type()).data() == a.data();
    } else if (a && b && left->cls().adapter && right->cls().adapter) {
        same = same || handles_equal(call, *left, *right);
    } else if (a && b && a.shape().cpp_id == b.shape().cpp_id) {
        guarded(call, [&] { same = is_pointer(a.kind()) ? equal(a, b) : a.data() == b.data(); });
    }
    lua_pushboolean(L, same);
    return 1;
}

int less(lua_State* L) {
    const Call call(L, upvalue<State>(L), "");
    const int results = try_comparison(call, "__lt");
    if (results != declined)
        return results;
    for (const int side : {1, 2}) {
        if (const Box* box = box_at(call, side); box && !locate(call, *box))
            call.raise();
    }
    fail(call, "attempt to compare ", name_at(call, 1), " < ", name_at(call, 2));
}

int less_or_equal(lua_State* L) {
    const int results = try_comparison(Call(L, upvalue<State>(L), ""), "__le");
    if (results != declined)
        return results;
    lua_insert(L, 1);
    less(L);
    lua_pushboolean(L, !lua_toboolean(L, -1));
    return 1;
}

int values_equal(lua_State* L) {
    const Class& cls = upvalue<Class>(L);
    const Call call(L, *cls.vm, "==");
    const Ref left = read(call, 1, *cls.shape, Use::Argument);
    const Ref right = read(call, 2, *cls.shape, Use::Argument);
    bool same = false;
    guarded(call, [&] { same = left && right && equal(left, right); });
    lua_pushboolean(L, same);
    return call.finish(1);
}

/// Luau passes the operand of a unary minus twice.
int negate(lua_State* L) {
    lua_settop(L, 1);
    return call_closure(L);
}

void add_free_operators(Class& cls) {
    const auto is_own = [&](const Parameter& it) {
        return it.shape->kind() == Kind::Struct && cls.type().is_a(*it.shape->type());
    };
    for (; cls.free_operators < cls.vm->free_operators.size(); ++cls.free_operators) {
        const Method& method = *cls.vm->free_operators[cls.free_operators];
        const Span<Parameter> operands = method.signature->parameters;
        if (!any_in(operands, is_own))
            continue;
        Member& member = cls.operators[method.name];
        if (!member.vm)
            name_member(member, cls, method.name);
        add_overload(member, method, nullptr);
    }
}

/// Returns the class's `operator[]`. If there is none, it raises the error for an unknown member.
Member& subscript_of(lua_State* L, Class& cls) {
    Member* const member = operator_of(cls, subscript);
    if (!member)
        no_such_member(L, cls, lua_tostring(L, 2));
    return *member;
}

/// A name that `operator[]` does not take is more likely a misspelt member.
[[noreturn]] void reject_key(const Call& call, Member& member) {
    const auto takes_text = [](const Overload& it) {
        return it.signature->parameters[0].shape->kind() == Kind::String;
    };
    if (lua_type(call.L, 2) != LUA_TSTRING || any_in(member.overloads, takes_text))
        call.raise();
    call.finish(0);
    no_such_member(call.L, *member.cls, lua_tostring(call.L, 2));
}

} // namespace

void open_operators(lua_State* L, State& vm) {
    push_closure(L, equals, "==", &vm);
    vm.equals = store(L);
    push_closure(L, less, "<", &vm);
    vm.less = store(L);
    push_closure(L, less_or_equal, "<=", &vm);
    vm.less_or_equal = store(L);
}

void define_operators(lua_State* L, Class& cls) {
    add_free_operators(cls);
    lua_getref(L, cls.metatable);
    if (cls.is_value()) {
        push_closure(L, values_equal, cls.name.c_str(), &cls);
        define(L, "__eq");
    }
    for (auto& [key, member] : cls.operators) {
        if (key != subscript) {
            push_closure(L, key == "__unm" ? negate : call_closure, cls.name.c_str(), &member);
            define(L, key);
        }
    }
    if (!cls.is_value()) {
        const State& vm = *cls.vm;
        for (const auto& [key, function] :
             {std::pair("__eq", vm.equals), {"__lt", vm.less}, {"__le", vm.less_or_equal}}) {
            lua_getref(L, function);
            define(L, key);
        }
    }
    lua_pop(L, 1);
}

int get_subscript(lua_State* L, Class& cls) {
    if (cls.binding->subclass.native && get_script_member(L, cls))
        return 1;
    Member& member = subscript_of(L, cls);
    const Call call(L, *cls.vm, member.name.c_str());
    const Ref self = receiver_of(call, cls);
    Bound bound;
    if (!choose(call, member.all(), self, 2, bound))
        reject_key(call, member);
    return invoke(call, bound);
}

int set_subscript(lua_State* L, Class& cls) {
    if (cls.binding->subclass.native && set_script_member(L, cls))
        return 0;
    Member& member = subscript_of(L, cls);
    const Call call(L, *cls.vm, member.name.c_str());
    const Ref self = receiver_of(call, cls);
    refuse(call, "it is read-only");
    for (const Overload& overload : member.overloads) {
        Bound bound;
        if (overload.signature->result_passing != Passing::Reference ||
            !choose(call, {&overload, 1}, self, 2, bound))
            continue;
        const Shape& shape = *overload.signature->result;
        // The value is copied first, since the operator may move the container that it is in.
        const auto [value, container_marks] = read_stored(call, 3, shape, Use::Stored);
        const Ref element = value ? call_for_reference(call, bound) : Ref();
        if (element) {
            check_change(call, element, Edit::Replace);
            prepare_to_destroy(call, element);
        }
        if (!value || !succeeds(call, [&, source = value] { return element.set(source); }))
            fail(call, "bad value (expected ", name_of(call.vm, shape), "): ", call.vm.problem);
        keep_passed(call, 3, shape, container_marks, {1, overload.signature});
        if (lua_istable(L, 1))
            write_back(call, 1, self);
        return call.finish(0);
    }
    reject_key(call, member);
}

} // namespace mirrorc::luau::binder
