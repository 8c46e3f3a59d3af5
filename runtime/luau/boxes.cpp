// Userdata: who owns a value, and how it is found again.
#include "binder.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <new>
#include <string_view>

namespace mirrorc::luau::binder {

namespace {

/// An object shares its address with its first base and member, and each may be lent as a
/// constant too. The tag of a light userdata tells their entries in `State::interned` apart.
constexpr int boxes_per_address = 8;
constexpr int deepest_view = 200;

void destroy_value(Box& box) {
    const bool was_owned = box.reach() == Reach::Owned;
    box.set(Reach::Gone);
    if (was_owned && box.cls().needs_destructor) {
        box.cls().shape->manage_(detail::Operation::Destroy, box.address(), nullptr);
        release(*box.cls().vm);
    }
}

void collect(lua_State*, void* data) {
    Box& box = *static_cast<Box*>(data);
    if (box.reach() != Reach::Owned)
        return;
    State& vm = *box.cls().vm;
    ++vm.users;
    vm.is_collecting = true;
    destroy_value(box);
    vm.is_collecting = false;
    release(vm);
}

void choose_tag(lua_State* L, Class& cls) {
    const Options& options = cls.vm->options;
    if (!cls.is_built())
        build_class(L, cls);
    cls.tag = 0;
    if (options.wants_tag && !options.wants_tag(cls.type()))
        return;
    const int first = (std::max)(options.first_tag, 1);
    for (int tag = (std::min)(options.last_tag, LUA_UTAG_LIMIT - 1); tag >= first; --tag) {
        lua_getuserdatametatable(L, tag);
        const bool taken = !lua_isnil(L, -1) || lua_getuserdatadtor(L, tag);
        lua_pop(L, 1);
        if (taken)
            continue;
        lua_getref(L, cls.metatable);
        lua_setuserdatametatable(L, tag);
        lua_setuserdatadtor(L, tag, cls.needs_destructor ? collect : nullptr);
        cls.vm->tags[tag] = &cls;
        cls.tag = tag;
        if (cls.seat)
            cls.seat->tag = tag;
        return register_shortcuts(L, cls);
    }
}

void* push_untagged(lua_State* L, Class& cls, std::size_t size, bool owns) {
    void* const data = owns && cls.needs_destructor ? lua_newuserdatadtor(L, size, collect)
                                                    : lua_newuserdata(L, size);
    lua_getref(L, cls.metatable);
    lua_setmetatable(L, -2);
    return data;
}

MIRRORC_INLINE void* push_root(lua_State* L, Class& cls, std::size_t size, bool constant,
                               bool owns) {
    if (cls.tag < 0)
        choose_tag(L, cls);
    if (MIRRORC_LIKELY(cls.tag != 0 && !constant))
        return lua_newuserdatataggedwithmetatable(L, size, cls.tag);
    return push_untagged(L, cls, size, owns);
}

MIRRORC_INLINE Box& push_room(lua_State* L, Class& cls, bool constant) {
    const std::size_t alignment = cls.shape->alignment_;
    const std::uintptr_t flags = constant ? std::uintptr_t(Box::Constant) : 0;
    if (MIRRORC_LIKELY(alignment <= alignof(Box))) {
        void* const data = push_root(L, cls, sizeof(Box) + cls.shape->size_, constant, true);
        return *::new (data) Box(cls, Reach::Gone, flags | Box::Near);
    }
    const std::size_t size = sizeof(FarBox) + alignment - 1 + cls.shape->size_;
    void* const data = push_root(L, cls, size, constant, true);
    char* const after = static_cast<char*>(data) + sizeof(FarBox);
    const std::size_t padding = (0 - reinterpret_cast<std::uintptr_t>(after)) & (alignment - 1);
    return *::new (data) FarBox{{cls, Reach::Gone, flags}, after + padding};
}

Box flagged(Class& cls, Reach reach, Ref value) {
    return {cls, reach, value.is_const() ? std::uintptr_t(Box::Constant) : 0};
}

/// Pushes the box that stands for this object. If there is none, gives a slot for one.
int push_interned(const Call& call, void* address, const Class& cls, bool constant) {
    lua_getref(call.L, call.vm.interned);
    int free = -1;
    for (int slot = 0; slot < boxes_per_address; ++slot) {
        lua_rawgetptagged(call.L, -1, address, slot);
        const auto* box = static_cast<Box*>(lua_touserdata(call.L, -1));
        if (!box || box->reach() == Reach::Gone) {
            free = free < 0 ? slot : free;
        } else if (&box->cls() == &cls && box->is(Box::Constant) == constant) {
            lua_remove(call.L, -2);
            return -1;
        }
        lua_pop(call.L, 1);
    }
    lua_pop(call.L, 1);
    if (free < 0)
        fail(call, "too many objects are lent at one address");
    return free;
}

void intern(const Call& call, int index, void* address, int slot) {
    lua_getref(call.L, call.vm.interned);
    lua_pushvalue(call.L, index);
    lua_rawsetptagged(call.L, -2, address, slot);
    lua_pop(call.L, 1);
}

const void* address_in(const Call& call, const View& view, Ref parent) {
    Result<Ref> found = Error::Empty;
    if (view.reach() == Reach::Offset)
        return static_cast<char*>(parent.data()) + view.step;
    if (view.reach() == Reach::Fixed)
        return view.address();
    const Ref key = view.key ? locate(call, *view.key) : Ref();
    guarded(call, [&] {
        found = view.reach() == Reach::Index ? parent.at(view.step)
                : view.reach() == Reach::Key ? parent.find(key)
                                             : parent.target();
    });
    if (found && view.reach() == Reach::Target && view.cls().binding)
        return found->cast(view.cls().type()).data();
    return found ? found->data() : nullptr;
}

/// Adds what `value` owns at one remove.
void add_owned(State& vm, Ref value, Ref sharer, bool follows_shared) {
    const Shape& shape = value.shape();
    if (shape.can(Shape::TriviallyCopyable))
        return;
    const auto add = [&](Ref part, std::size_t count) {
        if (part)
            vm.owned.push_back({part, part.shape().size() * count, sharer});
    };
    const Kind kind = value.kind();
    if (kind == Kind::String) {
        // Where a view of it can end. Its start may be that of the string, which stays.
        if (const std::string_view text = *value.get<std::string_view>(); !text.empty())
            add(Ref(text.data() + 1, shape_of<std::uint8_t>()), text.size());
    } else if (kind == Kind::Struct) {
        static_cast<void>(value.for_each_property([&](Ref owner, const Property& it) {
            if (!it.is(Property::Unaligned))
                add_owned(vm, member_in(owner, it), sharer, follows_shared);
        }));
    } else if (shape.ownership() == Ownership::Unique) {
        add(value.target().value_or({}), 1);
    } else if (shape.ownership() == Ownership::Shared && follows_shared) {
        const Ref target = value.target().value_or({});
        sharer = sharer ? sharer : value;
        if (vm.shared.insert(target.data(), true))
            add(target, 1);
    } else if (kind == Kind::Vector && shape.can(Shape::Contiguous)) {
        add(value.at(0).value_or({}), value.size());
    } else if (is_container(kind) &&
               (kind != Kind::Vector || shape.element()->kind_ != Kind::Boolean)) {
        static_cast<void>(value.for_each([&](Ref key, Ref element) {
            if (kind == Kind::Array || kind == Kind::Pair)
                return add_owned(vm, element, sharer, follows_shared);
            add(key, 1);
            add(element, 1);
        }));
    }
}

Box& called_box(const Call& call) {
    Box* const box = box_at(call, 1);
    if (!box || !box->cls().binding)
        fail(call, "missing object; call it with ':', not '.'");
    return *box;
}

} // namespace

Box* box_at(const Call& call, int index) {
    const int tag = lua_userdatatag(call.L, index);
    if (tag < 0)
        return nullptr;
    if (tag >= LUA_UTAG_LIMIT || !call.vm.tags[tag]) {
        if (!lua_getmetatable(call.L, index))
            return nullptr;
        lua_rawgeti(call.L, -1, 1);
        const bool ours = lua_tolightuserdata(call.L, -1) == &call.vm;
        lua_pop(call.L, 2);
        if (!ours)
            return nullptr;
    }
    return static_cast<Box*>(lua_touserdata(call.L, index));
}

Ref locate(const Call& call, const Box& box) {
    const void* address = box.reach() == Reach::Gone ? nullptr : box.address();
    if (const View* view = as_view(box)) {
        const Ref parent = locate(call, *view->parent);
        address = parent ? address_in(call, *view, parent) : nullptr;
    }
    if (!address)
        return refuse(call, "this ", box.cls().name, " no longer exists");
    const Shape& shape = *box.cls().shape;
    return box.is(Box::Constant) ? Ref(address, shape) : Ref(const_cast<void*>(address), shape);
}

Box& push_storage(const Call& call, Class& cls, bool constant) {
    return push_room(call.L, cls, constant);
}

void adopt(Box& box) {
    box.set(Reach::Owned);
    if (box.cls().needs_destructor)
        ++box.cls().vm->users;
}

int call_constructor(lua_State* L) {
    Member& member = upvalue<Member>(L);
    if (!MIRRORC_LIKELY(lua_gettop(L) == 0))
        return call_general(L, member);
    Box& box = push_room(L, *member.cls, false);
    const detail::Manager manage = member.cls->shape->manage_;
    if (!attempt(member.vm, [&] { manage(detail::Operation::Construct, box.address(), nullptr); }))
        Call(L, *member.vm, member.name.c_str()).raise();
    adopt(box);
    return 1;
}

void push_owned(const Call& call, Ref value, bool constant) {
    Box& box = push_storage(call, class_of(call, value.shape()), constant);
    const Shape& shape = *box.cls().shape;
    must(call, [&] {
        return value.allows(Passing::Move) ? shape.move_construct(box.address(), value.data())
                                           : shape.copy_construct(box.address(), value.data());
    });
    adopt(box);
}

void push_view(const Call& call, Class& cls, Ref value, const Place& place) {
    const Kind outer = static_cast<Box*>(lua_touserdata(call.L, place.parent))->cls().shape->kind_;
    if (place.reach == Reach::Key || (place.reach == Reach::Index && outer <= Kind::Array))
        push_element_view(call, cls, value, place);
    else
        push_new_view(call, cls, value, place);
}

View& push_new_view(const Call& call, Class& cls, Ref value, const Place& place) {
    auto* parent = static_cast<Box*>(lua_touserdata(call.L, place.parent));
    // Walking a list through references must not make each step dearer than the last.
    while (place.reach == Reach::Fixed && parent->reach() == Reach::Fixed)
        parent = static_cast<View*>(parent)->parent;
    const int depth = as_view(*parent) ? as_view(*parent)->depth + 1 : 1;
    if (depth > deepest_view)
        fail(call, "objects are nested more than ", deepest_view, " deep");
    auto* const key = static_cast<Box*>(place.key ? lua_touserdata(call.L, place.key) : nullptr);
    const char* const name = place.name || !as_view(*parent) ? place.name : as_view(*parent)->name;
    View& view = *::new (push_untagged(call.L, cls, sizeof(View), false)) View{
        {flagged(cls, place.reach, value), value.data()}, parent, place.step, key, name, depth};
    if (key)
        keep_alive(call, place.key, place.parent);
    keep_alive(call, lua_gettop(call.L), key ? place.key : place.parent);
    return view;
}

void keep_alive(const Call& call, int child, int parent) {
    lua_getref(call.L, call.vm.parents);
    lua_pushvalue(call.L, child);
    lua_pushvalue(call.L, parent);
    lua_rawset(call.L, -3);
    lua_pop(call.L, 1);
}

Ref visible_part(State& vm, Ref object) {
    const Type* const declared = object.type();
    const Ref real = object.real();
    const Type* type = real.type();
    while (type && !find_record(vm, *type)) {
        const auto leads_there = [&](const Base& it) {
            return it.type() && it.type()->is_a(*declared);
        };
        const Base* const base = std::find_if(type->bases.begin(), type->bases.end(), leads_there);
        type = base == type->bases.end() ? nullptr : base->type();
    }
    return type ? real.cast(*type) : Ref();
}

bool push_lent(const Call& call, Ref object) {
    Class& cls = class_of(call, object.shape());
    const int slot = push_interned(call, object.data(), cls, object.is_const());
    if (slot < 0)
        return false;
    auto* const box = ::new (push_root(call.L, cls, sizeof(FarBox), object.is_const(), false))
        FarBox{flagged(cls, Reach::Borrowed, object), object.data()};
    box->set(Box::Claimed, true);
    intern(call, lua_gettop(call.L), object.data(), slot);
    return true;
}

void push_borrowed(const Call& call, Ref object) {
    push_lent(call, object);
    if (auto* box = static_cast<Box*>(lua_touserdata(call.L, -1)); box->is_loan())
        box->set(Box::Claimed, false);
}

void retire(lua_State* L, Box& box) {
    // The shortcuts cannot raise an error, so the userdata must lose its tag.
    if (lua_userdatatag(L, -1) == box.cls().tag)
        lua_setuserdatatag(L, -1, 0);
    destroy_value(box);
}

const Box* stable_root(const Box& box) {
    const Box* root = &box;
    while (root->reach() == Reach::Offset || root->reach() == Reach::Fixed)
        root = as_view(*root)->parent;
    return as_view(*root) ? nullptr : root;
}

bool pin(const Call& call, int index, bool accepts_loan) {
    auto* const box = static_cast<Box*>(lua_touserdata(call.L, index));
    auto* const root = const_cast<Box*>(stable_root(*box));
    if (!root)
        return bool(
            refuse(call, "a stored pointer cannot follow what a container or a handle holds"));
    if (root->is_loan() && !accepts_loan)
        return bool(refuse(call, "C++ has lent this object only for a call"));
    if (root->reach() == Reach::Borrowed)
        return true;
    root->set(Box::Claimed, true);
    lua_getref(call.L, call.vm.kept);
    lua_pushvalue(call.L, index);
    lua_rawsetp(call.L, -2, root);
    lua_pop(call.L, 1);
    if (box != root)
        return true;
    if (const int slot = push_interned(call, box->address(), box->cls(), box->is(Box::Constant));
        slot >= 0)
        intern(call, index, box->address(), slot);
    else
        lua_pop(call.L, 1);
    return true;
}

void forget(const Call& call, void* address, const Type& type) {
    lua_getref(call.L, call.vm.interned);
    for (int slot = 0; slot < boxes_per_address; ++slot) {
        lua_rawgetptagged(call.L, -1, address, slot);
        auto* const box = static_cast<Box*>(lua_touserdata(call.L, -1));
        if (box && box->reach() == Reach::Borrowed && box->cls().type().is_a(type))
            retire(call.L, *box);
        lua_pop(call.L, 1);
    }
    lua_pop(call.L, 1);
    for (const Base& base : type.bases) {
        if (base.type())
            forget(call, base.upcast(address), *base.type());
    }
    for (const Property& property : type.properties) {
        if (property.shape->kind() == Kind::Struct)
            forget(call, static_cast<char*>(address) + property.offset, *property.shape->type());
    }
}

// A list can be longer than the stack is deep, so this does not recurse through pointers.
bool any_owned(const Call& call, Ref place, bool follows_shared,
               Callback<bool(const Owned&)> test) {
    State& vm = call.vm;
    vm.owned.clear();
    vm.shared.clear();
    guarded(call, [&] { add_owned(vm, place, {}, follows_shared); });
    for (std::size_t next = 0; next < vm.owned.size(); ++next) {
        const Owned part = vm.owned[next];
        if (test(part))
            return true;
        const Shape& shape = part.first.shape();
        if (shape.can(Shape::TriviallyCopyable))
            continue;
        char* const start = static_cast<char*>(part.first.data());
        for (std::size_t at = 0; at < part.size; at += shape.size())
            guarded(call,
                    [&] { add_owned(vm, Ref(start + at, shape), part.sharer, follows_shared); });
    }
    return false;
}

int clone(lua_State* L) {
    const Call call(L, state_of(L), "Clone");
    const Ref object = locate(call, called_box(call));
    if (!object)
        call.raise();
    push_owned(call, object, false);
    return 1;
}

int dispose(lua_State* L) {
    const Call call(L, state_of(L), "Dispose");
    Box* box = &called_box(call);
    const bool held = box->reach() == Reach::Target;
    box = held ? static_cast<View*>(box)->parent : box;
    if (box->reach() == Reach::Gone)
        return 0;
    if (box->reach() != Reach::Owned)
        fail(call, "the script does not own this object");
    if (box->is(Box::Claimed))
        fail(call, "C++ has stored a pointer to this object");
    if (call.vm.running)
        fail(call, "C++ is calling this script, and may be using the object");
    let_go(call, locate(call, *box));
    if (held) {
        destroy_value(*box);
    } else {
        forget(call, box->address(), box->cls().type());
        lua_settop(L, 1);
        retire(call.L, *box);
    }
    return 0;
}

} // namespace mirrorc::luau::binder
