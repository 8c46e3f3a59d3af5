// What reading and editing the view of a container have in common. The view is at index 1.
#pragma once

#include "binder.h"

namespace mirrorc::luau::binder {

/// It then names the call.
Ref container_of(Call& call);
/// `role` says in a message what the value was to be.
[[noreturn]] void reject_part(const Call& call, const char* role, const Shape& shape);
Ref require(const Call& call, const char* role, int index, const Shape& shape);
/// Index 2 as an offset. One before the start wraps around to far past the end.
std::size_t position_of(const Call& call);
int set_element(lua_State* L);
/// `__iter`. Its upvalue is the `State`.
int iterate_container(lua_State* L);

/// A vector or an array whose elements have addresses, as far as it can be used with no temporary.
struct List {
    const Box* box = nullptr;
    /// Of the box, on the stack.
    int index = 0;
    char* data = nullptr;
    std::size_t size = 0;

    const detail::ContainerShape& shape() const { return container_shape(*box->cls().shape); }
    char* at(std::size_t position) const {
        return static_cast<char*>(const_cast<void*>(shape().at(data, position)));
    }
};

/// The one in the box at `index`. Its `data` is null if the general path must see to it.
MIRRORC_INLINE List list_in(lua_State* L, const Box& box, int index) {
    Class& cls = box.cls();
    if (!MIRRORC_LIKELY(cls.element.shape)) {
        const Kind kind = cls.shape->kind_;
        if ((kind != Kind::Vector && kind != Kind::Array) || !container_shape(*cls.shape).at)
            return {};
        cls.element = passage_of(Call(L, *cls.vm, ""), *container_shape(*cls.shape).element_shape);
    }
    List list{&box, index, find_value(box)};
    list.size = list.data ? list.shape().count(list.data) : 0;
    return list;
}

/// The same for any value at index 1.
MIRRORC_INLINE List list_of(lua_State* L, State& vm) {
    const Box* const box = box_at(L, vm, 1);
    return box ? list_in(L, *box, 1) : List();
}

/// Of the number at index 2, or else one that no list has.
MIRRORC_INLINE std::size_t plain_position(lua_State* L) {
    std::int32_t number = 0;
    take<std::int32_t>(L, 2, &number);
    return std::size_t(number) - 1;
}

} // namespace mirrorc::luau::binder
