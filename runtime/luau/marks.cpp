// Marks the values that a call depends on through its containers, pointers and string views.
#include "binder.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <new>
#include <string_view>
#include <utility>

namespace mirrorc::luau::binder {

namespace {

void lock(const Call& call, Ref weak) {
    const detail::PointerShape& operations = pointer_shape(weak.shape());
    if (!weak || !operations.owner_shape)
        return;
    Value& owner =
        call.container_marks ? call.container_marks->locked.emplace_back() : call.temporary();
    construct_in(call, owner, *operations.owner_shape, {});
    operations.get_owner(weak.data(), owner.ref().data());
}

void mark_contents(const Call& call, Ref value, bool is_view) {
    const Shape& shape = value.shape();
    if (shape.kind_ == Kind::String && may_point(&shape)) {
        const std::string_view text = string_shape(shape).view(value.data());
        mark_object(call, text.data() + text.size());
    } else if (is_pointer(shape.kind_) && may_point(&shape)) {
        mark_object(call, address_in(value));
    } else if (is_view && shape.kind_ > Kind::Struct && !shape.can(Shape::TriviallyCopyable)) {
        add_mark(call, {value.data(), Mark::Argument});
    }
    const auto matters = [&](const Shape& it) {
        return may_point(&it) || (is_view && it.kind_ > Kind::Struct);
    };
    if (is_container(shape.kind_) && any_inner(shape, matters)) {
        static_cast<void>(value.for_each([&](Ref key, Ref element) {
            mark_contents(call, key, false);
            mark_contents(call, element, is_view);
        }));
    }
}

} // namespace

bool may_point(const Shape* shape) {
    if (!shape || is_container(shape->kind_))
        return shape && any_inner(*shape, [](const Shape& it) { return may_point(&it); });
    return shape->kind_ == Kind::String ? shape->can(Shape::View)
                                        : is_pointer_that(Ownership::Borrowed, *shape);
}

void lock_weak(const Call& call, const Box& box) {
    for (const View* view = as_view(box); view && view->is_weak; view = as_view(*view->parent)) {
        if (is_pointer_that(Ownership::Weak, *view->parent->cls().shape))
            lock(call, locate(call, *view->parent));
    }
}

void add_mark(const Call& call, const Mark& mark) {
    if (call.container_marks)
        call.container_marks->marks.push_back(mark);
    else
        temporary_copy(call, *tables::shape<Mark, form::Opaque>, mark);
}

bool may_copy_pointers(State& vm, const Shape* shape) {
    if (!shape || !vm.has_kept)
        return false;
    if (is_container(shape->kind_))
        return any_inner(*shape, [&](const Shape& it) { return may_copy_pointers(vm, &it); });
    const Class* const cls = shape->kind_ == Kind::Struct ? find_record(vm, *shape) : nullptr;
    return cls && !cls->is_value() && cls->may_hold_pointers();
}

void mark_object(const Call& call, const void* address) {
    add_mark(call, {address, Mark::Object});
}

ContainerMarks* begin_container_marks(const Call& call) {
    const auto construct = [&](void* storage) { ::new (storage) ContainerMarks(call); };
    const Ref made =
        construct_temporary(call, *tables::shape<ContainerMarks, form::Opaque>, construct);
    if (!made)
        call.raise();
    return static_cast<ContainerMarks*>(made.data());
}

void mark_element(const Call& call, int index, const Shape& shape, Ref whole) {
    ContainerMarks& container_marks = *call.container_marks;
    const Box* const box = box_at(call, index);
    const bool is_pointed_to = box && is_pointer(shape.kind_);
    if (is_pointed_to)
        lock_weak(call, *box);
    guarded(call, [&] {
        if (is_pointed_to)
            any_dependency(
                *box, [&](const Mark& it) { return container_marks.marks.push_back(it), false; });
        container_marks.marks.push_back({whole.data(), Mark::Object, LUA_NOREF, &shape});
    });
    container_marks.marks.back().reference = lua_ref(call.L, index);
    if (is_pointed_to)
        container_marks.largest = (std::max)(container_marks.largest, whole.shape().size());
}

const ContainerMarks* end_container_marks(Call& call, Ref argument, bool is_view) {
    guarded(call, [&] { mark_contents(call, argument, is_view); });
    ContainerMarks& container_marks = *std::exchange(call.container_marks, nullptr);
    std::sort(container_marks.marks.begin(), container_marks.marks.end(),
              [](const Mark& left, const Mark& right) {
                  return address_bits(left.address) < address_bits(right.address);
              });
    container_marks.argument = argument.data();
    container_marks.outer = std::exchange(call.vm.container_marks, &container_marks);
    return &container_marks;
}

void mark_passed(Call call, Ref value) {
    if (!may_point(&value.shape()))
        return;
    if (!is_container(value.shape().kind_))
        return guarded(call, [&] { mark_contents(call, value, false); });
    call.container_marks = begin_container_marks(call);
    end_container_marks(call, value, false);
}

bool push_marked_element(const Call& call, Ref value) {
    const std::uintptr_t address = address_bits(value.data());
    for (const ContainerMarks* container_marks = call.vm.container_marks; container_marks;
         container_marks = container_marks->outer) {
        for (auto* at = container_marks->from(address + 1); at != container_marks->marks.begin();) {
            if (address - address_bits((--at)->address) >= container_marks->largest)
                break;
            lua_getref(call.L, at->reference);
            const bool is_inside = push_inside(call, lua_gettop(call.L), value);
            lua_remove(call.L, is_inside ? -2 : -1);
            if (is_inside)
                return true;
        }
    }
    return false;
}

} // namespace mirrorc::luau::binder
