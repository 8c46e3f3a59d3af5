// Events, and the connections that scripts make to them.
#include "binder.h"

#include <mirrorc/event.h>

#include <string_view>

namespace mirrorc::luau::binder {

namespace {

/// A script's reference to an event that is a static field.
struct StaticEvent {
    Ref event;
};

const Shape& static_event_shape() {
    return *tables::shape<StaticEvent, form::Opaque>;
}

const Shape& connection_shape() {
    return *tables::shape<Connection, form::Opaque>;
}

/// Returns the value in the first argument, which must be a box that `is_right` accepts.
Ref called_on(const Call& call, bool (*is_right)(const Shape&)) {
    const Box* const box = box_at(call, 1);
    if (!box || !is_right(*box->cls().shape))
        fail(call, "missing object; call it with ':', not '.'");
    const Ref value = locate(call, *box);
    if (!value)
        call.raise();
    return value;
}

const Connection& called_connection(const Call& call) {
    const auto is_connection = [](const Shape& it) { return it.cpp_id == cpp_id<Connection>; };
    return *static_cast<const Connection*>(called_on(call, is_connection).data());
}

Ref called_event(const Call& call) {
    const Ref held = called_on(call, [](const Shape& it) {
        return it.kind_ == Kind::Event || it.cpp_id == cpp_id<StaticEvent>;
    });
    if (held.kind() != Kind::Event)
        return static_cast<const StaticEvent*>(held.data())->event;
    const Box* const root = &root_of(known_box(call.L, 1));
    const bool is_copy =
        root->addressing() == Addressing::Owned && root->is(Box::Constant) && root->cls().binding;
    if (is_copy)
        fail(call, "this event belongs to a read-only copy of a ", root->cls().name);
    return held;
}

int connect(lua_State* L) {
    const Call call(L, upvalue<State>(L), "Connect");
    called_event(call);
    if (!lua_isfunction(L, 2))
        fail(call, "bad argument #1 (expected function): got ", name_at(call, 2));

    // Allocating may run destructors, so it comes before the event is looked up.
    push_owned(call, make(call, connection_shape()), false);
    auto& connection = *reinterpret_cast<Connection*>(known_box(L, -1).address());
    const Ref event = called_event(call);
    const void* const identity = lua_topointer(L, 2);
    const Pool* const pool = pool_at(call, 1);
    const int reference = new_reference(call, 2);
    guarded(call, [&] {
        Anchor& anchor = new_function_anchor(call.vm, identity, reference, event.shape());
        anchor.pool = pool;
        connection = detail::subscribers_of(event.data()).add(anchor);
    });
    return call.finish(1);
}

int disconnect(lua_State* L) {
    const Call call(L, upvalue<State>(L), "Disconnect");
    const Connection& connection = called_connection(call);
    guarded(call, [&] { connection.disconnect(); });
    return call.finish(0);
}

/// Its second upvalue is the method `Disconnect`.
int index_connection(lua_State* L) {
    const Call call(L, upvalue<State>(L), "");
    const Connection& connection = called_connection(call);
    const std::string_view name = luaL_checkstring(L, 2);
    if (name == "Connected")
        lua_pushboolean(L, connection.is_connected());
    else if (name == "Disconnect")
        lua_pushvalue(L, lua_upvalueindex(2));
    else
        fail(call, "'", name, "' is not a member of a connection");
    return 1;
}

void add_class(State& vm, const Shape& shape, const char* name, int metatable) {
    Class& cls = vm.shapes[&shape];
    cls.vm = &vm;
    cls.shape = &shape;
    cls.name = name;
    cls.needs_destructor = !shape.can(Shape::TriviallyCopyable);
    cls.metatable = metatable;
}

} // namespace

bool contains_event(const Type& type) {
    const auto in_base = [](const Base& it) { return it.type() && contains_event(*it.type()); };
    return any_in(type.bases, in_base) || any_in(type.properties, [](const Property& it) {
               const Shape& shape = *it.shape;
               const bool is_part = shape.kind_ == Kind::Struct && !it.is(Property::Computed);
               return shape.kind_ == Kind::Event ||
                      (is_part && shape.type() && contains_event(*shape.type()));
           });
}

void push_event(const Call& call, Ref event, const Place& place) {
    if (place.parent)
        return push_view(call, class_of(call, event.shape()), event, place);
    // No function passes an event, so an event without a parent is a static field.
    const StaticEvent held{event};
    push_owned(call, Ref(&held, static_event_shape()), false);
}

void open_events(lua_State* L, State& vm) {
    lua_newtable(L);
    lua_newtable(L);
    set_functions(L, vm, {{"Connect", connect}});
    lua_setreadonly(L, -1, true);
    lua_setfield(L, -2, "__index");
    vm.event_metatable = seal(L, vm, "Event");
    add_class(vm, static_event_shape(), "event", vm.event_metatable);

    lua_newtable(L);
    lua_pushlightuserdata(L, &vm);
    push_closure(L, disconnect, "Disconnect", &vm);
    lua_pushcclosure(L, index_connection, "__index", 2);
    lua_setfield(L, -2, "__index");
    add_class(vm, connection_shape(), "connection", seal(L, vm, "Connection"));
}

} // namespace mirrorc::luau::binder
