// Roots the objects that C++ keeps, so that the collector does not free them.
//
// The runtime releases an object when its last keeper is destroyed. That may happen inside the
// collector, where Luau cannot be called, so the object is only queued. But most objects have a
// single keeper that a script owns. That keeper's userdata then roots them, and the collector frees
// them with it.
#include "binder.h"

#include <cstddef>
#include <utility>

namespace mirrorc::luau::binder {

namespace {

WrapperKey set_key(const State& vm, const Box* keeper) {
    return {keeper, address_bits(&vm.kept), 0};
}

/// Pushes the table that roots the object, or nil if that was collected with its keeper.
bool push_set_of(const Call& call, const KeptObject& kept) {
    if (kept.keeper)
        set_key(call.vm, kept.keeper).push(call.L, call.vm);
    else
        lua_getref(call.L, call.vm.roots);
    return lua_istable(call.L, -1);
}

/// Pushes the table of the objects that the box at `keeper` roots.
void push_set(const Call& call, int keeper) {
    lua_State* const L = call.L;
    lua_getref(L, call.vm.parents);
    lua_pushvalue(L, keeper);
    const bool is_new = lua_rawget(L, -2) == LUA_TNIL;
    lua_remove(L, -2);
    if (!is_new)
        return;
    lua_pop(L, 1);
    lua_newtable(L);
    keep_alive(call, keeper, lua_gettop(L));
    set_key(call.vm, &known_box(L, keeper)).insert(call, lua_gettop(L));
}

void unroot(const Call& call, const KeptObject& kept, void* key) {
    if (push_set_of(call, kept)) {
        lua_pushnil(call.L);
        lua_rawsetp(call.L, -2, key);
    }
    lua_pop(call.L, 1);
}

/// Roots the table of an implementation, since the C++ object calls its functions.
void root_table(const Call& call, Anchor& anchor) {
    if (anchor.reference != LUA_NOREF)
        return;
    push_anchored(call.L, anchor);
    anchor.reference = new_reference(call, -1);
    lua_pop(call.L, 1);
}

void finish_release(const Call& call, void* key) {
    const KeptObject* const found = call.vm.kept.find(key);
    if (!found || !found->is_released)
        return;
    const KeptObject kept = *found;
    call.vm.kept.erase(key);
    if (kept.box->addressing() == Addressing::Expired)
        end_box(*kept.box);
    else if (const Implementation* const implementation = as_implementation(*kept.box))
        lua_unref(call.L, std::exchange(implementation->anchor->reference, LUA_NOREF));
    unroot(call, kept, key);
}

} // namespace

Implementation* as_implementation(const Box& box) {
    const bool is_one = box.cls().shape->cpp_id == cpp_id<Implementation>;
    return is_one ? reinterpret_cast<Implementation*>(box.address()) : nullptr;
}

void* key_of_owned(const Box& box) {
    const Implementation* const implementation = as_implementation(box);
    const Anchor* const anchor = implementation ? implementation->anchor : nullptr;
    return anchor ? anchor->object.data() : box.address();
}

void root_object(const Call& call, int keeper) {
    lua_State* const L = call.L;
    const int object = lua_gettop(L);
    Box& box = known_box(L, object);
    void* const key = key_of_owned(box);
    KeptObject wanted{&box, keeper != 0 ? &known_box(L, keeper) : nullptr, false};
    if (const Implementation* const implementation = as_implementation(box)) {
        root_table(call, *implementation->anchor);
        wanted.keeper = nullptr;
    }
    if (const KeptObject* const known = call.vm.kept.find(key)) {
        if (!known->is_released && (!known->keeper || known->keeper == wanted.keeper))
            return lua_pop(L, 1);
        if (!known->is_released)
            wanted.keeper = nullptr;
        unroot(call, *known, key);
    }
    if (wanted.keeper)
        push_set(call, keeper);
    else
        lua_getref(L, call.vm.roots);
    lua_pushvalue(L, object);
    lua_rawsetp(L, -2, key);
    lua_pop(L, 2);
    note_ending(L, box);
    call.vm.kept[key] = wanted;
}

void share_root(const Call& call, void* key) {
    const KeptObject* const kept = call.vm.kept.find(key);
    if (!kept || !kept->keeper || kept->is_released)
        return;
    const int top = lua_gettop(call.L);
    if (push_set_of(call, *kept) && lua_rawgetp(call.L, -1, key) == LUA_TUSERDATA)
        root_object(call, 0);
    lua_settop(call.L, top);
}

void share_roots(const Call& call, int keeper) {
    push_set(call, keeper);
    each_entry(call, lua_gettop(call.L), [&](int key, int) {
        share_root(call, lua_tolightuserdata(call.L, key));
        return true;
    });
    lua_pop(call.L, 1);
}

void note_offered(State& vm, const Box& holder) {
    settle_offers(vm);
    void* const key = holder.address();
    if (vm.kept.find(key) && !any_in(vm.offered, [&](void* it) { return it == key; }))
        vm.offered.push_back(key);
}

void settle_offers(State& vm) {
    for (std::size_t at = vm.offered.size(); at-- > 0;) {
        void* const key = vm.offered[at];
        const KeptObject* const kept = vm.kept.find(key);
        const bool is_open = kept && is_pointer(kept->box->cls().shape->kind_);
        if (is_open && address_in(Ref(key, *kept->box->cls().shape)))
            continue;
        vm.offered.erase(&vm.offered[at]);
        if (is_open) {
            vm.awaits_new_owner = true;
            script::handed_over(key, vm, &vm.awaits_new_owner);
        }
    }
}

void queue_released(script::Owner& owner, void* object) {
    auto& vm = static_cast<State&>(owner);
    if (KeptObject* const kept = vm.kept.find(object)) {
        kept->is_released = true;
        vm.released.push_back(object);
        vm.needs_clean_up = true;
    }
}

void clean_up(const Call& call) {
    State& vm = call.vm;
    if (!vm.needs_clean_up)
        return;
    for (; !vm.dropped.empty(); vm.dropped.pop_back())
        lua_unref(call.L, vm.dropped.back());
    vm.needs_clean_up = !vm.released.empty();
    // An active function may still use the first pointers that its callback has replaced, so those
    // wait. The later ones cannot, since that function may be the game's main loop.
    constexpr std::size_t most_waiting = 32;
    const std::size_t waiting = vm.frames ? most_waiting : 0;
    if (vm.released.size() <= waiting || vm.is_cleaning_up || vm.is_collecting)
        return;
    lua_rawcheckstack(call.L, 4);
    vm.is_cleaning_up = true;
    for (std::size_t at = waiting; at < vm.released.size(); ++at)
        finish_release(call, vm.released[at]);
    vm.released.truncate(waiting);
    vm.is_cleaning_up = false;
    vm.needs_clean_up = waiting != 0 || !vm.dropped.empty();
}

void forget_roots(State& vm, Box& box) {
    void* const key = key_of_owned(box);
    const KeptObject* const kept = vm.kept.find(key);
    // Closing frees the userdata in any order, and a keeper's destructor may use the objects that
    // it keeps.
    if (kept && !kept->is_released && (!kept->keeper || vm.keepers.find(kept->keeper)))
        close_roots(vm);
    vm.kept.erase(key);
}

void close_roots(State& vm) {
    vm.is_closing = true;
    Buffer<Box*> unkept;
    vm.keepers.for_each([&](Box* keeper) {
        if (!vm.kept.find(key_of_owned(*keeper)))
            unkept.push_back(keeper);
    });
    for (Box* const keeper : unkept)
        end_box(*keeper);
    if (vm.has_kept)
        script::close(vm);
    // NOLINTNEXTLINE(modernize-loop-convert): A destructor may add to the queue.
    for (std::size_t at = 0; at < vm.released.size(); ++at) {
        if (const KeptObject* const kept = vm.kept.find(vm.released[at])) {
            Box& box = *kept->box;
            vm.kept.erase(vm.released[at]);
            end_box(box);
        }
    }
    vm.released.clear();
    vm.kept.clear();
}

} // namespace mirrorc::luau::binder
