// Creates and destroys the boxes that own their values.
#include "binder.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <new>
#include <utility>

namespace mirrorc::luau::binder {

namespace {

void* push_root(lua_State* L, Class& cls, std::size_t size, bool constant) {
    if (cls.tag < 0)
        choose_tag(L, cls);
    if (cls.tag != 0 && !constant)
        return lua_newuserdatataggedwithmetatable(L, size, cls.tag);
    return push_userdata(L, cls, size, true);
}

char* align_up(void* address, std::size_t alignment) {
    return static_cast<char*>(address) + ((0 - address_bits(address)) & (alignment - 1));
}

Box& push_heap_storage(lua_State* L, Class& cls, bool constant) {
    const std::size_t alignment =
        (std::max)(std::size_t(cls.shape->alignment_), alignof(HeapHeader));
    const std::size_t size =
        sizeof(HeapHeader) + alignment - alignof(HeapHeader) + cls.shape->size_;
    // The userdata is as large as the value, since the collector paces itself by those bytes.
    void* const data = push_root(L, cls, sizeof(FarBox) + cls.shape->size_, constant);
    const std::uintptr_t flags = constant ? std::uintptr_t(Box::Constant) : 0;
    FarBox& box = *::new (data) FarBox{{cls, Addressing::Expired, flags}, nullptr};

    void* const allocation = std::malloc(size);
    if (!allocation)
        luaL_error(L, "not enough memory");
    box.far_address = align_up(static_cast<HeapHeader*>(allocation) + 1, alignment);
    ::new (&heap_header_of(box)) HeapHeader{allocation};
    box.set(Box::NeedsEnding, true);
    ++cls.vm->users;
    return box;
}

/// C++ may have moved an object into the value unnoticed, and this is the last chance to find out.
/// If anything points to such an object, the value's destructor waits as it does after `Dispose`.
bool waits_for_keepers(State& vm, Box& box) {
    void* const key = box.address();
    if (vm.is_closing || !script::claim_contents(vm, key, Ref(key, *box.cls().shape)))
        return false;
    FarBox& stand_in = heap_header_of(box).stand_in = static_cast<FarBox&>(box);
    stand_in.set(Box::NeedsEnding, true);
    ++vm.users;
    if (vm.keepers.erase(&box))
        vm.keepers[&stand_in] = &stand_in;
    vm.has_kept = true;
    vm.kept[key] = {&stand_in, nullptr, false};
    if (script::abandon(key))
        queue_released(vm, key);
    return true;
}

void destroy_value(State& vm, Box& box) {
    const Shape& shape = *box.cls().shape;
    if (box.cls().owns_objects)
        script::ending(Ref(box.address(), shape));
    else
        script::end_range(box.address(), shape.size_, shape.cpp_id);
    if (box.cls().needs_destructor)
        shape.manage_(detail::Operation::Destroy, box.address(), nullptr);
    vm.keepers.erase(&box);
}

void destroy_heap_value(State& vm, Box& box) {
    const HeapHeader& header = heap_header_of(box);
    if (header.is_constructed) {
        if (waits_for_keepers(vm, box))
            return;
        destroy_value(vm, box);
    }
    std::free(header.allocation);
}

Box& called_box(const Call& call) {
    Box* const box = box_at(call, 1);
    if (!box || !box->cls().binding)
        fail(call, "missing object; call it with ':', not '.'");
    return *box;
}

} // namespace

Box* untagged_box_at(lua_State* L, const State& vm, int index) {
    if (!lua_getmetatable(L, index))
        return nullptr;
    lua_rawgeti(L, -1, 1);
    const bool is_ours = lua_tolightuserdata(L, -1) == &vm;
    lua_pop(L, 2);
    return is_ours ? &known_box(L, index) : nullptr;
}

Box& push_storage(lua_State* L, Class& cls, bool constant) {
    if (cls.owns_objects)
        return push_heap_storage(L, cls, constant);
    const std::size_t alignment = cls.shape->alignment_;
    const std::uintptr_t flags = constant ? std::uintptr_t(Box::Constant) : 0;
    if (alignment <= alignof(Box)) {
        void* const data = push_root(L, cls, sizeof(Box) + cls.shape->size_, constant);
        return *::new (data) Box(cls, Addressing::Expired, flags | Box::Near);
    }
    const std::size_t size = sizeof(FarBox) + alignment - 1 + cls.shape->size_;
    void* const data = push_root(L, cls, size, constant);
    char* const address = align_up(static_cast<FarBox*>(data) + 1, alignment);
    return *::new (data) FarBox{{cls, Addressing::Expired, flags}, address};
}

void push_owned(const Call& call, Ref value, bool constant) {
    Box& box = push_storage(call.L, class_of(call, value.shape()), constant);
    const Shape& shape = *box.cls().shape;
    must(call, [&] {
        return value.allows(Passing::Move) ? shape.move_construct(box.address(), value.data())
                                           : shape.copy_construct(box.address(), value.data());
    });
    adopt(box);
}

void note_ending(lua_State* L, Box& box) {
    if (box.is(Box::NeedsEnding))
        return;
    box.set(Box::NeedsEnding, true);
    ++box.cls().vm->users;
    if (box.addressing() == Addressing::Owned && box.cls().tag > 0)
        lua_setuserdatadtor(L, box.cls().tag, Destructor<collect>::call);
}

void end_box(Box& box) {
    const Addressing addressing = box.addressing();
    box.set(Addressing::Expired);
    if (!box.is(Box::NeedsEnding))
        return;
    box.set(Box::NeedsEnding, false);
    State& vm = *box.cls().vm;
    if (addressing > Addressing::Borrowed) {
        script::unwatch(static_cast<WatchedView&>(box).watch);
    } else if (addressing == Addressing::Borrowed) {
        BorrowedBox& borrowed = static_cast<BorrowedBox&>(box);
        if (borrowed.is_retained)
            release_reference(borrowed);
        script::unwatch(borrowed.watch);
        if (box.is(Box::Loan))
            vm.loans[borrowed.position] = nullptr;
    } else if (box.cls().owns_objects) {
        destroy_heap_value(vm, box);
    } else {
        destroy_value(vm, box);
    }
    drop_use(vm);
}

void collect(void* data) {
    Box& box = *static_cast<Box*>(data);
    if (!box.is(Box::NeedsEnding))
        return;
    State& vm = *box.cls().vm;
    ++vm.users;
    const bool was_collecting = std::exchange(vm.is_collecting, true);
    if (!vm.kept.empty() && box.addressing() <= Addressing::Owned)
        forget_roots(vm, box);
    end_box(box);
    vm.is_collecting = was_collecting;
    drop_use(vm);
}

int clone(lua_State* L) {
    const Call call(L, state_of(L), "Clone");
    const Box& box = called_box(call);
    const Ref object = locate(call, box);
    if (!object)
        call.raise();
    if (!push_script_copy(call, box)) {
        if (const Type* const real = object.real().type(); real && *real != *object.type())
            fail(call, "it is a ", real->name, ", and a copy would be only a part of that");
        push_owned(call, object, false);
    }
    keep_copy(call, 1, lua_gettop(L));
    return 1;
}

void dispose_of(const Call& call, int index, Box& box) {
    if (call.vm.is_called_back())
        fail(call, "C++ is calling this script, and may be using the object");
    clean_up(call);
    untag(call, index);
    note_ending(call.L, box);
    void* const key = key_of_owned(box);
    box.set(Addressing::Expired);
    if (script::abandon(key))
        end_box(box);
    clean_up(call);
}

int dispose(lua_State* L) {
    const Call call(L, state_of(L), "Dispose");
    Box* box = &called_box(call);
    if (box->addressing() == Addressing::Target)
        box = static_cast<View*>(box)->parent;
    if (box->addressing() == Addressing::Expired)
        return 0;
    if (box->addressing() != Addressing::Owned)
        fail(call, "the script does not own this object");
    dispose_of(call, 1, *box);
    return 0;
}

} // namespace mirrorc::luau::binder
