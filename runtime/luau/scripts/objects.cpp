// The objects of the classes that scripts declare. C++ may create one on any thread, so it gets its
// Luau `Peer` only when the VM first uses it.
#include "scripts.h"

#include <mutex>
#include <utility>

namespace mirrorc::luau::binder {

namespace {

constexpr const char* scripts_key = "mirrorc.scripts";

Link& link_of(const script::Instance& instance) {
    return *static_cast<Link*>(instance.link());
}

void attach_object(script::Language&, script::Instance& instance) {
    link_of(instance).attach(instance);
}

void detach_object(script::Language& language, script::Instance& instance) {
    link_of(instance).detach();
    if (auto* const peer = static_cast<Peer*>(instance.peer)) {
        drop_reference(static_cast<Scripts&>(language).vm, peer->state);
        delete peer;
    }
}

void close_scripts(void* data) {
    delete *static_cast<Scripts**>(data);
}

/// Creates `self`, which borrows the object as its native base for as long as the object lives.
void make_self(const Call& call, script::Instance& instance, const ScriptClass& cls) {
    Peer& peer = peer_of(instance);
    const Ref object = instance.object().cast(cls.base->type());
    BorrowedBox& self = push_new_borrowed(call, *cls.base, object);
    self.is_host_owned = true;
    const int reference = new_reference(call, -1);
    if (!peer.anchor) {
        peer.anchor = new Anchor(call.vm, nullptr);
        link_of(instance).attach(*peer.anchor);
    }
    drop_reference(call.vm, peer.anchor->reference);
    peer.anchor->reference = reference;
    peer.anchor->identity = &self;
    peer.anchor->methods = cls.methods;
    peer.anchor->object = object;
    peer.self = &self;
}

/// A `unique_ptr` to the native base of an object.
class ObjectOwner {
public:
    ObjectOwner() = default;
    ObjectOwner(void* object, const script::NativeBase& base) : object_(object), base_(&base) {}
    ObjectOwner(ObjectOwner&& other) noexcept : object_(other.release()), base_(other.base_) {}
    ObjectOwner& operator=(ObjectOwner&& other) noexcept {
        ObjectOwner incoming(std::move(other));
        std::swap(object_, incoming.object_);
        std::swap(base_, incoming.base_);
        return *this;
    }
    ~ObjectOwner() {
        if (object_)
            base_->destroy(object_);
    }

    void* get() const { return object_; }
    void* release() { return std::exchange(object_, nullptr); }

private:
    void* object_ = nullptr;
    const script::NativeBase* base_ = nullptr;
};

/// Returns the shape of an `ObjectOwner`. It is never freed, since a closing VM destroys its
/// userdata in any order.
const Shape& owner_shape(const Type& base) {
    constexpr std::uint32_t traits = detail::traits_of<ObjectOwner, false>();
    detail::PointerShape shape{detail::managed<ObjectOwner, traits>(Kind::Object), &base,
                               Ownership::Unique};
    shape.cpp_id = detail::combine(shape.cpp_id, base.cpp_id);
    shape.get = [](void* it) -> const void* { return static_cast<ObjectOwner*>(it)->get(); };
    shape.reset = [](void* it) { *static_cast<ObjectOwner*>(it) = ObjectOwner(); };
    shape.release = [](void* it) { static_cast<ObjectOwner*>(it)->release(); };

    static auto& shapes = *new Lookup<detail::PointerShape>;
    static std::mutex mutex;
    const std::lock_guard<std::mutex> lock(mutex);
    const std::uint64_t key = detail::combine(shape.cpp_id, address_bits(&base));
    shapes.insert(key, shape);
    return *shapes.find(key);
}

WrapperKey owner_key(const void* object) {
    return {object, cpp_id<ObjectOwner>, 0};
}

} // namespace

Scripts::Scripts(State& state) : Language{attach_object, detach_object}, vm(state) {
    context = &vm;
    ++vm.users;
}

Scripts::~Scripts() {
    // Removing a class destroys its default instance, whose destructor must not run a script.
    const bool was_collecting = std::exchange(vm.is_collecting, true);
    for (const Type* type : script::classes_of(*this))
        script::remove_class(*type);
    draft = {};
    vm.is_collecting = was_collecting;
    drop_use(vm);
}

Scripts& scripts_of(lua_State* L) {
    State& vm = state_of(L);
    lua_rawgetfield(L, LUA_REGISTRYINDEX, scripts_key);
    auto* const* found = static_cast<Scripts**>(lua_touserdata(L, -1));
    lua_pop(L, 1);
    if (found)
        return **found;
    void* const data = lua_newuserdatadtor(L, sizeof(Scripts*), Destructor<close_scripts>::call);
    Scripts& scripts = *(*static_cast<Scripts**>(data) = new Scripts(vm));
    lua_rawsetfield(L, LUA_REGISTRYINDEX, scripts_key);
    return scripts;
}

Scripts* declarer_of(const State& vm, const Type& type) {
    script::Language* const language = script::language_of(type);
    return language && language->context == &vm ? static_cast<Scripts*>(language) : nullptr;
}

Peer& peer_of(script::Instance& instance) {
    if (!instance.peer)
        instance.peer = new Peer;
    return *static_cast<Peer*>(instance.peer);
}

script::Instance* own_instance(const Call& call, const Box& box) {
    script::Instance* const instance = script::instance_of(locate(call, box));
    return instance && declarer_of(call.vm, instance->type()) ? instance : nullptr;
}

bool ensure_anchor(script::Instance& instance) {
    auto& scripts = *static_cast<Scripts*>(script::language_of(instance.type()));
    State& vm = scripts.vm;
    if (!MIRRORC_LIKELY(vm.thread && !vm.is_collecting))
        return false;
    // The host may have invalidated an object that lives on.
    const auto* const peer = static_cast<Peer*>(instance.peer);
    if (MIRRORC_LIKELY(peer && peer->self && as_borrowed(*peer->self)->watch.address))
        return true;
    // A reload may run a destructor before a new class has its table.
    const ScriptClass* const cls = scripts.classes.find(&instance.type());
    if (!cls)
        return false;
    const auto make = [&](const Call& call) { make_self(call, instance, *cls); };
    if (const std::optional<std::string> error = run_protected(vm, make))
        throw_script_error(*error);
    return true;
}

void push_new_object(const Call& call, const ScriptClass& cls) {
    const Type& type = *cls.type;
    if (!type.can(Shape::Newable))
        fail(call, type.name, " is abstract");
    const script::NativeBase& base = *cls.base->binding->subclass.native;
    const auto construct = [&](void* storage) {
        auto* const shape = const_cast<Shape*>(static_cast<const Shape*>(&type));
        void* const made = type.manage_(detail::Operation::New, nullptr, shape);
        ::new (storage) ObjectOwner(base.base.upcast(made), base);
    };
    const Ref owner = construct_temporary(call, owner_shape(cls.base->type()), construct);
    if (!owner)
        call.raise();
    push(call, owner);
    const Box& holder = root_of(known_box(call.L, -1));
    push_ancestor(call, lua_gettop(call.L), holder);
    owner_key(find_value(known_box(call.L, -2))).insert(call, lua_gettop(call.L));
    lua_pop(call.L, 1);
}

bool push_script_copy(const Call& call, const Box& original) {
    const script::Instance* const instance = own_instance(call, original);
    if (!instance)
        return false;
    const Type& type = instance->type();
    if (!type.can(Shape::CopyAssignable))
        fail(call, type.name, " cannot be copied");
    push_new_object(call, *declarer_of(call.vm, type)->classes.find(&type));
    const Ref copy = locate(call, known_box(call.L, -1)).real();
    const Ref source = locate(call, original).real();
    must(call, [&] { return copy.set(source.as_const()); });
    return true;
}

const Box* push_owner_of_self(const Call& call, const Box& self) {
    if (!as_borrowed(self) || !self.cls().binding || !self.cls().binding->subclass.native)
        return nullptr;
    const void* const object = find_value(self);
    const Box* const holder = owner_key(object).push_box(call);
    if (holder && holder->addressing() == Addressing::Owned &&
        is_pointer(holder->cls().shape->kind_) && address_in(locate(call, *holder)) == object)
        return holder;
    lua_pop(call.L, 1);
    return nullptr;
}

} // namespace mirrorc::luau::binder
