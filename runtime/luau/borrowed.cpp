// The boxes of objects that scripts borrow from C++, either until the object is invalidated or as a
// loan for one call.
#include "binder.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <new>

namespace mirrorc::luau::binder {

namespace {

void register_object(const Call& call, Class& cls, Ref object, int index) {
    cls.may_be_known = true;
    object_key(object.data(), cls, object.is_const()).insert(call, index);
}

BorrowedBox& push_borrowed_box(const Call& call, Class& cls, bool is_const) {
    void* const data = push_userdata(call.L, cls, sizeof(BorrowedBox), true);
    const std::uintptr_t flags = is_const ? std::uintptr_t(Box::Constant) : 0;
    BorrowedBox& borrowed =
        *::new (data) BorrowedBox{{Box(cls, Addressing::Borrowed, flags), nullptr}};
    note_ending(call.L, borrowed);
    return borrowed;
}

/// Pops a box, and makes the box beneath it keep that alive in addition to its other parents.
void add_parent(const Call& call) {
    lua_State* const L = call.L;
    const int added = lua_gettop(L);
    const int borrowed = added - 1;
    lua_getref(L, call.vm.parents);
    lua_pushvalue(L, borrowed);
    const int type = lua_rawget(L, -2);
    if (type != LUA_TTABLE) {
        lua_newtable(L);
        if (type != LUA_TNIL) {
            lua_pushvalue(L, -2);
            lua_rawsetp(L, -2, lua_touserdata(L, -1));
        }
        keep_alive(call, borrowed, lua_gettop(L));
    }
    lua_pushvalue(L, added);
    lua_rawsetp(L, -2, lua_touserdata(L, -1));
    lua_settop(L, borrowed);
}

/// Works like `note_source`, where the value at `index` is or belongs to a component.
void note_component_source(const Call& call, BorrowedBox& borrowed, int index,
                           const Component& giver, bool is_new) {
    if (borrowed.cls().is_tracked || borrowed.is_host_owned ||
        giver.pool().type().can(Shape::TriviallyCopyable))
        return;
    const Component* const earlier = borrowed.source ? as_component(*borrowed.source) : nullptr;
    if (is_new) {
        borrowed.source = &giver;
        borrowed.last_root = giver.parent;
        push_ancestor(call, index, giver);
        keep_alive(call, lua_gettop(call.L) - 1, lua_gettop(call.L));
        lua_pop(call.L, 1);
    } else if (earlier &&
               (earlier->entity != giver.entity || earlier->far_address != giver.far_address)) {
        // Several components have returned it, so it need not expire with any one of them.
        borrowed.source = nullptr;
    }
}

} // namespace

Ref visible_part(State& vm, Ref object) {
    const Type* const declared = object.type();
    const Ref real = object.real();
    const Type* type = real.type();
    while (type && !find_record(vm, *type)) {
        const auto derives_from_declared = [&](const Base& it) {
            return it.type() && it.type()->is_a(*declared);
        };
        const Base* const base =
            std::find_if(type->bases.begin(), type->bases.end(), derives_from_declared);
        type = base == type->bases.end() ? nullptr : base->type();
    }
    return type ? real.cast(*type) : Ref();
}

Box* push_known_object(const Call& call, Class& cls, Ref object) {
    if (!cls.may_be_known)
        return nullptr;
    Box* const box = object_key(object.data(), cls, object.is_const()).push_box(call);
    if (box && &box->cls() == &cls && box->is(Box::Constant) == object.is_const() &&
        find_value(*box) == object.data())
        return box;
    lua_pop(call.L, 1);
    return nullptr;
}

void note_object(const Call& call, int index) {
    const Box& box = known_box(call.L, index);
    const Ref object = ref_to(find_value(box), *box.cls().shape, box.is(Box::Constant));
    if (!object || root_of(box).is(Box::Loan))
        return;
    if (push_known_object(call, box.cls(), object))
        lua_pop(call.L, 1);
    else
        register_object(call, box.cls(), object, index);
}

BorrowedBox& push_new_borrowed(const Call& call, Class& cls, Ref object) {
    if (cls.is_tracked)
        note_world(call, object);
    BorrowedBox& borrowed = push_borrowed_box(call, cls, object.is_const());
    script::watch(borrowed.watch, object);
    register_object(call, cls, object, lua_gettop(call.L));
    return borrowed;
}

void note_source(const Call& call, BorrowedBox& borrowed, int index, bool is_new) {
    const Box* source = &known_box(call.L, index);
    const Box* root = &root_of(*source);
    if (const BorrowedBox* const through = as_borrowed(*root); through && through->source) {
        source = through->source;
        root = through->last_root;
    }
    if (const Component* const component = component_of(*source))
        return note_component_source(call, borrowed, index, *component, is_new);
    // An object without a destructor owns nothing.
    if (source == borrowed.source || borrowed.is_host_owned ||
        root->addressing() != Addressing::Owned || !root->cls().needs_destructor)
        return;
    const bool is_tracked = borrowed.cls().is_tracked;
    if (is_new) {
        borrowed.source = is_tracked ? nullptr : source;
        hasten_collector(call, *root);
        push_ancestor(call, index, *source);
    } else if (root == borrowed.last_root && (!borrowed.source || borrowed.source == root)) {
        return;
    } else if (root == borrowed.last_root) {
        // Two parts of one object have returned it, so it need not expire with either part.
        borrowed.source = root;
        push_ancestor(call, index, *root);
    } else if (is_tracked) {
        return;
    } else {
        // Several objects have returned it. Any may own it, so it keeps them all alive and expires
        // with none.
        borrowed.source = nullptr;
        borrowed.last_root = root;
        push_ancestor(call, index, *root);
        return add_parent(call);
    }
    borrowed.last_root = root;
    keep_alive(call, lua_gettop(call.L) - 1, lua_gettop(call.L));
    lua_pop(call.L, 1);
}

void push_loan(const Call& call, Class& cls, Ref object) {
    Buffer<BorrowedBox*>& loans = call.vm.loans;
    guarded(call, [&] { loans.reserve(loans.size() + 1); });
    BorrowedBox& loan = push_borrowed_box(call, cls, object.is_const());
    loan.set(Box::Loan, true);
    loan.position = loans.size();
    loans.push_back(&loan);
    if (object)
        script::watch(loan.watch, object);
    else
        loan.watch.address = &loan.position;
}

void push_loan(const Call& call) {
    push_loan(call, class_of(call, shape_of<bool>()), {});
}

void push_passed(const Call& call, Class& cls, Ref object) {
    if (push_known_object(call, cls, object) || push_as_component(call, object))
        return;
    // A script may store a `Tracked` world, because that reports its own destruction.
    if (cls.is_tracked && is_world(*cls.shape))
        push_new_borrowed(call, cls, object);
    else
        push_loan(call, cls, object);
}

void end_loans(State& vm, std::size_t first) {
    for (; vm.loans.size() > first; vm.loans.pop_back()) {
        if (BorrowedBox* const loan = vm.loans.back())
            end_box(*loan);
    }
}

} // namespace mirrorc::luau::binder
