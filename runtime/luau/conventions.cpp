// The conventions of Cocos, for the classes that Broma marks with them: objects that count their
// references, and containers that are classes.
#include "binder.h"

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace mirrorc::luau::binder {

namespace {

bool is_marked(const Member& member, std::string_view specifier) {
    return any_in(member.overloads, [&](const Overload& it) {
        return it.function() && has_specifier(*it.function(), specifier);
    });
}

/// Calls one of the functions of `Counting`, and returns its result if that is a count.
std::uint32_t call_counting(const Class& cls, detail::Thunk thunk, void* object) {
    union {
        void* pointer;
        std::uint32_t count;
    } result = {};
    thunk(static_cast<char*>(object) + cls.counting.offset, nullptr, 0, &result);
    return result.count;
}

/// Retains the object. Returns false if its destructor is running.
bool try_retain(const Call& call, const Class& cls, void* object) {
    bool is_alive = false;
    guarded(call, [&] {
        is_alive = call_counting(cls, cls.counting.count, object) != 0;
        if (is_alive)
            call_counting(cls, cls.counting.retain, object);
    });
    return is_alive;
}

/// Makes the box on top a reference that keeps its object alive.
void retain_for(const Call& call, BorrowedBox& borrowed) {
    if (borrowed.is_retained)
        return;
    if (!try_retain(call, borrowed.cls(), borrowed.watch.address)) {
        // A loan expires by itself.
        if (!borrowed.is(Box::Loan))
            end_box(borrowed);
        return;
    }
    borrowed.is_retained = borrowed.is_host_owned = true;
    borrowed.source = nullptr;
    if (borrowed.is(Box::Loan)) {
        call.vm.loans[borrowed.position] = nullptr;
        borrowed.set(Box::Loan, false);
        note_object(call, lua_gettop(call.L));
    }
}

/// Returns the object that a method is called on, or null if it is a part of another object.
BorrowedBox* called_borrowed(const Call& call) {
    Box* const box = box_at(call, 1);
    if (!box || !box->cls().counting.retain)
        fail(call, "missing object; call it with ':', not '.'");
    if (!locate(call, *box))
        call.raise();
    return box->addressing() == Addressing::Borrowed ? static_cast<BorrowedBox*>(box) : nullptr;
}

// A script's reference counts once, however often the script calls these.

int retain_by_script(lua_State* L) {
    const Call call(L, state_of(L), "retain");
    lua_settop(L, 1);
    if (BorrowedBox* const borrowed = called_borrowed(call))
        retain_for(call, *borrowed);
    return 0;
}

int release_by_script(lua_State* L) {
    called_borrowed(Call(L, state_of(L), "release"));
    return 0;
}

int autorelease_by_script(lua_State* L) {
    called_borrowed(Call(L, state_of(L), "autorelease"));
    lua_settop(L, 1);
    return 1;
}

int dispose_of_reference(lua_State* L) {
    Box* const box = box_at(Call(L, state_of(L), "Dispose"), 1);
    const BorrowedBox* const borrowed = box ? as_borrowed(*box) : nullptr;
    if (!borrowed || !borrowed->is_retained)
        return dispose(L);
    end_box(*box);
    return 0;
}

void find_counting(Class& cls, const Type& type, BaseOffset offset) {
    if (!offset || !has_specifier(type, "counted"))
        return;
    const Function* const retain = type.find_function("retain");
    const Function* const autorelease = type.find_function("autorelease");
    const Function* const count = type.find_function("retainCount");
    if (retain && autorelease && count)
        cls.counting = {retain->thunk_, autorelease->thunk_, count->thunk_, *offset};
}

void replace_counting_methods(Class& cls) {
    const luaL_Reg replacements[] = {{"retain", retain_by_script},
                                     {"release", release_by_script},
                                     {"autorelease", autorelease_by_script},
                                     {"Dispose", dispose_of_reference}};
    for (Member& member : cls.members) {
        for (const luaL_Reg& replacement : replacements) {
            if (member.key != replacement.name)
                continue;
            member.by_hand = replacement.func;
            member.call = nullptr;
            member.overloads.clear();
        }
    }
}

/// Calls a method without arguments on argument 1, and leaves its result.
void call_plainly(lua_State* L, const Member& method) {
    lua_getfield(L, 1, method.key.c_str());
    lua_pushvalue(L, 1);
    lua_call(L, 1, 1);
}

int length_by_method(lua_State* L) {
    call_plainly(L, upvalue<Member>(L));
    return 1;
}

int next_of_copy(lua_State* L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_settop(L, 2);
    return lua_next(L, 1) ? 2 : 0;
}

/// A loop iterates over a copy, so its body may change the container. The copy is the first
/// non-empty table that an `entries` method returns.
int walk_copy(lua_State* L) {
    lua_settop(L, 1);
    lua_pushcfunction(L, next_of_copy, "next");
    for (const Member& member : upvalue<Class>(L).members) {
        if (!is_marked(member, "entries"))
            continue;
        lua_settop(L, 2);
        call_plainly(L, member);
        luaL_checktype(L, 3, LUA_TTABLE);
        lua_pushnil(L);
        if (lua_next(L, 3))
            break;
    }
    lua_settop(L, 3);
    return 2;
}

} // namespace

void follow_conventions(lua_State* L, Class& cls) {
    find_counting(cls, cls.type(), 0);
    for (const BasePart& base : cls.bases)
        find_counting(cls, base.cls->type(), base.offset);
    if (cls.counting.retain)
        replace_counting_methods(cls);

    lua_getref(L, cls.metatable);
    for (Member& member : cls.members) {
        if (is_marked(member, "length")) {
            push_closure(L, length_by_method, cls.name.c_str(), &member);
            define(L, "__len");
        } else if (is_marked(member, "entries")) {
            push_closure(L, walk_copy, cls.name.c_str(), &cls);
            define(L, "__iter");
        }
    }
    lua_pop(L, 1);
}

void push_counted(const Call& call, Class& cls, Ref object) {
    lua_rawcheckstack(call.L, LUA_MINSTACK);
    Box* const known = push_known_object(call, cls, object);
    if (!known)
        retain_for(call, push_new_borrowed(call, cls, object));
    else if (known->addressing() == Addressing::Borrowed)
        retain_for(call, static_cast<BorrowedBox&>(*known));
}

void retain_for_good(const Call& call, const Class& cls, Ref object) {
    if (!call.is_trial)
        try_retain(call, cls, object.data());
}

void release_reference(BorrowedBox& borrowed) {
    // The pool releases it at the end of the frame, so no destructor runs inside the collector.
    const Class& cls = borrowed.cls();
    if (void* const object = borrowed.watch.address)
        attempt(cls.vm, [&] { call_counting(cls, cls.counting.autorelease, object); });
}

} // namespace mirrorc::luau::binder
