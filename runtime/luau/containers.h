// The code that reading and editing a container's view share. The view is at stack index 1.
#pragma once

#include "binder.h"

namespace mirrorc::luau::binder {

/// Returns the container or raises an error. It also names the call after it, for messages.
Ref container_of(Call& call);
/// Raises the error for a value that does not fit. `role` is "key", "index" or "value".
[[noreturn]] void reject_part(const Call& call, const char* role, const Shape& shape);
Ref require(const Call& call, const char* role, int index, const Shape& shape);
/// Returns the index at stack index 2, counted from zero. A negative one wraps around to a huge
/// one.
std::size_t position_of(const Call& call);
int set_element(lua_State* L);
/// Implements `__iter`. Its upvalue is the `State`.
int iterate_container(lua_State* L);

/// A vector or an array whose elements have addresses, so that it can be used without temporaries.
struct List {
    const Box* box = nullptr;
    /// The stack index of the box.
    int index = 0;
    char* data = nullptr;
    std::size_t size = 0;

    const detail::ContainerShape& shape() const { return container_shape(*box->cls().shape); }
    char* at(std::size_t position) const {
        return static_cast<char*>(const_cast<void*>(shape().at(data, position)));
    }
};

/// Returns the list in the box at `index`. Its `data` is null if the general path must be used.
MIRRORC_INLINE List list_in(lua_State* L, const Box& box, int index) {
    Class& cls = box.cls();
    if (!MIRRORC_LIKELY(cls.element.shape)) {
        const Kind kind = cls.shape->kind_;
        if ((kind != Kind::Vector && kind != Kind::Array) || !container_shape(*cls.shape).at)
            return {};
        cls.element =
            marshalling_of(Call(L, *cls.vm, ""), *container_shape(*cls.shape).element_shape);
    }
    List list{&box, index, find_value(box)};
    list.size = list.data ? list.shape().count(list.data) : 0;
    return list;
}

/// Does the same for any value at index 1.
MIRRORC_INLINE List list_of(lua_State* L, State& vm) {
    const Box* const box = box_at(L, vm, 1);
    return box ? list_in(L, *box, 1) : List();
}

/// Returns the number at index 2 counted from zero, or else a position that no list has.
MIRRORC_INLINE std::size_t plain_position(lua_State* L) {
    std::int32_t number = 0;
    take<std::int32_t>(L, 2, &number);
    return std::size_t(number) - 1;
}

} // namespace mirrorc::luau::binder
