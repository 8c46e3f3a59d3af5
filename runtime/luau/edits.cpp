// Assigns, adds and removes the elements of a container through its view.
#include "containers.h"

#include <cstddef>

namespace mirrorc::luau::binder {

namespace {

Stored require_stored(const Call& call, const char* role, int index, const Shape& shape) {
    const Stored stored = read_stored(call, index, shape, Use::Stored);
    if (!stored.value)
        reject_part(call, role, shape);
    return stored;
}

/// Records that the container at index 1 was given the value at `index`.
void keep_stored(const Call& call, Ref container, int index, const Stored& stored) {
    follow_moves(call, index);
    assign_new_owner(call, 1);
    keep_passed(call, index, stored.value.shape(), stored.container_marks, {1, &container.shape()});
}

bool may_be_borrowed(const Shape& element) {
    return element.kind() == Kind::Struct || is_container(element.kind());
}

/// Expires the borrowed references to a vector's elements from `first` on, which are about to move.
void end_moved(Ref vector, std::size_t first) {
    const Shape& element = *vector.shape().element();
    if (!may_be_borrowed(element))
        return;
    if (vector.shape().can(Shape::Contiguous))
        return script::moving(vector.at(first)->data(), (vector.size() - first) * element.size());
    // A deque may close the gap from either side.
    static_cast<void>(
        vector.for_each([&](Ref, Ref it) { script::moving(it.data(), element.size()); }));
}

void append_to(const Call& call, Ref vector, Ref value) {
    const Shape& element = *vector.shape().element();
    const bool may_move = may_be_borrowed(element) && vector.shape().can(Shape::Contiguous);
    const void* const first = may_move ? vector.at(0).value_or({}).data() : nullptr;
    must(call, [&] { return vector.append(value); });
    if (first && first != vector.at(0)->data())
        script::moving(first, (vector.size() - 1) * element.size());
}

/// Prepares for an element to be replaced or removed.
void displace(const Call& call, Ref container, Ref element, std::size_t position, Edit edit) {
    const bool is_destroyed = edit == Edit::Remove && may_be_borrowed(element.shape());
    if (container.kind() != Kind::Set)
        detach_views(call, container, element, position);
    prepare_to_destroy(call, element);
    if (is_destroyed)
        script::ending(element);
}

void set_entry(const Call& call, Ref container) {
    const Shape& shape = container.shape();
    const bool is_set = container.kind() == Kind::Set;
    const Stored key = require_stored(call, "key", 2, *shape.key());
    const bool adds = !lua_isnil(call.L, 3) &&
                      (!is_set || *require(call, "value", 3, shape_of<bool>()).as<bool>());
    Ref element;
    guarded(call, [&] { element = container.find(key.value).value_or({}); });
    if (bool(element) != adds)
        check_change(call, container, Edit::Resize);
    const Edit edit = adds ? Edit::Replace : Edit::Remove;
    const bool displaces = element && !(is_set && adds);
    if (displaces)
        check_change(call, element, edit);
    const Stored value =
        adds && !is_set ? require_stored(call, "value", 3, *shape.element()) : Stored();
    if (displaces)
        displace(call, container, element, 0, edit);
    if (!adds) {
        guarded(call, [&] { static_cast<void>(container.erase(key.value)); });
        return review_keeps(call, 1);
    }
    must(call, [&] { return container.insert(key.value, value.value); });
    keep_stored(call, container, 2, key);
    if (!is_set)
        keep_stored(call, container, 3, value);
}

void set_listed(const Call& call, Ref container) {
    lua_State* const L = call.L;
    const std::size_t position = position_of(call);
    const std::size_t size = container.size();
    const bool resizes = container.kind() == Kind::Vector;
    const bool removes = resizes && lua_isnil(L, 3);
    if (position >= size + (resizes && !removes))
        fail(call, "index ", lua_tonumber(L, 2), " is out of range: the length is ", size);
    if (removes || position == size)
        check_change(call, container, Edit::Resize);
    if (position < size)
        check_change(call, *container.at(position), Edit::Replace);
    if (removes) {
        // Removal assigns the next element to this one.
        displace(call, container, *container.at(position), position, Edit::Replace);
        shift_views(call, container, position);
        end_moved(container, position);
        must(call, [&] { return container.erase_at(position); });
        return review_keeps(call, 1);
    }
    const Stored stored = require_stored(call, "value", 3, *container.shape().element());
    if (position < size) {
        displace(call, container, *container.at(position), position, Edit::Replace);
        must(call, [&] { return container.at(position)->set(stored.value); });
    } else {
        append_to(call, container, stored.value);
    }
    keep_stored(call, container, 3, stored);
}

} // namespace

int set_element(lua_State* L) {
    State& vm = upvalue<State>(L);
    const List list = list_of(L, vm);
    if (const std::size_t position = plain_position(L); position < list.size) {
        const Marshalling& marshalling = list.box->cls().element;
        if (marshalling.path == FastPath::Number && !list.box->is(Box::Constant) &&
            take_number(L, 3, marshalling.kind, *marshalling.shape, list.at(position)))
            return 0;
    }
    Call call(L, vm, "");
    const Ref container = container_of(call);
    if (container.is_const())
        fail(call, "it is read-only");
    if (is_keyed(container))
        set_entry(call, container);
    else
        set_listed(call, container);
    return call.finish(0);
}

} // namespace mirrorc::luau::binder
