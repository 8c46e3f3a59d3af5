// The functions of <mirrorc/luau.h>.
#include "binder.h"

namespace mirrorc::luau {

namespace {

void extend(lua_State* L, const Type& type, const char* name, lua_CFunction function,
            lua_CFunction set, bool is_property, bool is_static) {
    const binder::Call call(L, binder::state_of(L), name);
    binder::unfrozen_extensions(call, type)
        .push_back({name, function, set, is_property, is_static});
}

const Shape* find_shape(const Shape* shape, std::uint64_t cpp_id) {
    if (!shape || shape->cpp_id == cpp_id)
        return shape;
    const Shape* found = nullptr;
    detail::any_inner(
        *shape, [&](const Shape& it) { return (found = find_shape(&it, cpp_id)) != nullptr; });
    return found;
}

const Shape* find_shape(const Signature& signature, std::uint64_t cpp_id) {
    const Shape* found = find_shape(signature.result, cpp_id);
    for (const Parameter& parameter : signature.parameters)
        found = found ? found : find_shape(parameter.shape, cpp_id);
    return found;
}

const Shape* find_shape(const Binding& binding, std::uint64_t cpp_id) {
    const Shape* found = nullptr;
    for (const Method& method : binding.methods)
        found = found || !method.signature ? found : find_shape(*method.signature, cpp_id);
    const Type* const type = binding.type ? binding.type() : nullptr;
    if (!type)
        return found;
    for (const Property& property : type->properties)
        found = found ? found : find_shape(property.shape, cpp_id);
    for (const Function& function : type->functions)
        found = found ? found : find_shape(function, cpp_id);
    return found;
}

/// C++ alone cannot tell a handle or a map from any other class, but the bindings that use it can.
Ref described(binder::State& vm, Ref value) {
    const std::uint64_t id = value.shape().cpp_id;
    const binder::Class* const adapted = vm.adapted.find(id);
    if (!adapted && (value.kind() != Kind::Opaque || !value))
        return value;
    const Shape*& shape = vm.described[id];
    shape = adapted ? adapted->shape : shape;
    if (!shape)
        vm.opened.for_each([&](const Binding* it) { shape = shape ? shape : find_shape(*it, id); });
    if (!shape)
        return value;
    const Ref typed = binder::ref_to(value.data(), *shape, value.is_const());
    return value.allows(Passing::Move) ? typed.moved() : typed;
}

void push_host_owned(const binder::Call& call, Ref object) {
    binder::Class& cls = binder::class_of(call, object.shape());
    binder::Box* box = binder::push_known_object(call, cls, object);
    if (!box && binder::push_in_world(call, object, 0))
        return;
    box = box ? box : &binder::push_new_borrowed(call, cls, object);
    if (box->addressing() == binder::Addressing::Borrowed) {
        auto& borrowed = static_cast<binder::BorrowedBox&>(*box);
        borrowed.is_host_owned = true;
        borrowed.source = nullptr;
    }
}

} // namespace

binder::Buffer<binder::Extension>& binder::unfrozen_extensions(const Call& call, const Type& type) {
    if (find_record(call.vm, type))
        fail(call, type.name, " is frozen; add members before its module is opened");
    return call.vm.extensions[type.cpp_id];
}

void configure(lua_State* L, const Options& options) {
    binder::state_of(L).options = options;
}

void push(lua_State* L, Ref object) {
    const binder::Call call(L, binder::state_of(L), "mirrorc::luau::push");
    if (!object)
        return lua_pushnil(L);
    object = described(call.vm, object);
    const bool is_object = object.kind() == Kind::Struct;
    const Ref seen = is_object ? binder::visible_part(call.vm, object) : Ref();
    if (is_object && !seen)
        binder::fail(call, binder::name_of(call.vm, object.shape()), " is not open in this VM");
    if (seen && !binder::class_of(call, seen.shape()).is_value())
        push_host_owned(call, seen);
    else
        binder::push(call, object, binder::frozen_copy);
    call.finish(1);
}

void push_copy(lua_State* L, Ref value) {
    const binder::Call call(L, binder::state_of(L), "mirrorc::luau::push_copy");
    binder::push(call, described(call.vm, value));
    call.finish(1);
}

void invalidate(lua_State* L, Ref object) {
    const binder::Call call(L, binder::state_of(L), "mirrorc::luau::invalidate");
    mirrorc::invalidate(described(call.vm, object));
    binder::clean_up(call);
}

Ref to_ref(lua_State* L, int index) {
    const binder::Call call(L, binder::state_of(L), "mirrorc::luau::to_ref");
    const binder::Box* const box = binder::box_at(call, index);
    return box ? binder::locate(call, *box) : Ref();
}

void add_method(lua_State* L, const Type& type, const char* name, lua_CFunction method) {
    extend(L, type, name, method, nullptr, false, false);
}

void add_function(lua_State* L, const Type& type, const char* name, lua_CFunction function) {
    extend(L, type, name, function, nullptr, false, true);
}

void add_property(lua_State* L, const Type& type, const char* name, lua_CFunction get,
                  lua_CFunction set) {
    extend(L, type, name, get, set, true, false);
}

} // namespace mirrorc::luau
