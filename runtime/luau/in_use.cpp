// Keeps a script that C++ is calling from moving or freeing what that C++ is working on.
#include "binder.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <new>
#include <string_view>
#include <utility>

namespace mirrorc::luau::binder {

/// Something that a call depends on. It lies in a temporary, so that it lasts just as long as its
/// call, however that ends.
struct Mark {
    enum Role {
        /// It may be assigned where it lies.
        Object,
        /// A container or a pointer on the way to an object.
        Holder,
        /// A container that is an argument, or a holder inside one.
        Argument,
    };

    const void* address;
    Role role;
    /// In the registry: the Luau value that keeps it alive.
    int reference = LUA_NOREF;
};

/// The marks of one argument that is a container, by address, since there may be thousands.
struct Given {
    explicit Given(const Call& call) : vm(call.vm), level(call.mark) {}
    Given(const Given&) = delete;
    ~Given() {
        if (vm.given == this)
            vm.given = outer;
        for (std::size_t at = 0; vm.thread && at < marks.size(); ++at)
            lua_unref(vm.thread, marks[at].reference);
    }

    /// The first at or after this address.
    auto from(std::uintptr_t address) const {
        return std::partition_point(marks.begin(), marks.end(), [&](const Mark& it) {
            return number_of(it.address) < address;
        });
    }

    State& vm;
    std::size_t level;
    const Given* outer = nullptr;
    const void* argument = nullptr;
    Buffer<Mark> marks;
    /// Of the objects that have a `reference`.
    std::size_t largest = 0;
    Buffer<Value> locked;
};

namespace {

const detail::PointerShape& operations_of(Ref pointer) {
    return static_cast<const detail::PointerShape&>(pointer.shape());
}

/// Unlike `Ref::target`, it does not look at an object that may be gone.
const void* address_held(Ref pointer) {
    const auto get = operations_of(pointer).get;
    return get ? get(pointer.data()) : nullptr;
}

void add_mark(const Call& call, const Mark& mark) {
    if (call.given)
        call.given->marks.push_back(mark);
    else
        hold(call, *tables::shape<Mark, form::Opaque>, mark);
}

void lock(const Call& call, Ref weak) {
    const detail::PointerShape& operations = operations_of(weak);
    if (!operations.owner_shape)
        return;
    Value& owner = call.given ? call.given->locked.emplace_back() : call.temporary();
    keep_in(call, owner, *operations.owner_shape, {});
    operations.get_owner(weak.data(), owner.ref().data());
}

void mark_contents(const Call& call, Ref value, bool is_view) {
    const Shape& shape = value.shape();
    if (shape.kind_ == Kind::String && may_point(&shape)) {
        const std::string_view text = *value.get<std::string_view>();
        mark_object(call, text.data() + text.size());
    } else if (is_pointer(shape.kind_) && may_point(&shape)) {
        mark_object(call, address_held(value));
    } else if (is_view && shape.kind_ > Kind::Struct && !shape.can(Shape::TriviallyCopyable)) {
        add_mark(call, {value.data(), Mark::Argument});
    }
    const auto matters = [&](const Shape* it) {
        return may_point(it) || (is_view && it && it->kind_ > Kind::Struct);
    };
    if (is_container(shape.kind_) && (matters(shape.key()) || matters(shape.element()))) {
        static_cast<void>(value.for_each([&](Ref key, Ref element) {
            mark_contents(call, key, false);
            mark_contents(call, element, is_view);
        }));
    }
}

/// Whether `test` holds for the object of a call from C++, or for an argument by reference.
template <class Test>
bool any_passed(const Request& request, const Test& test) {
    for (std::size_t at = 0; at < request.parameters.size(); ++at) {
        const Parameter& parameter = request.parameters[at];
        if (parameter.passing != Passing::Value && test(request.arguments[at], parameter.passing))
            return true;
    }
    return request.self && test(request.self.data(), Passing::ConstReference);
}

/// Whether a call that has led to this one depends on these bytes. If they are only assigned,
/// the objects among them are still there.
bool is_in_use(const Call& call, const void* start, std::size_t size, bool are_assigned = false) {
    const auto is_hit = [&](const Mark& it) {
        return lies_in(it.address, start, size) && !(are_assigned && it.role == Mark::Object);
    };
    for (std::size_t at = 0; at < call.mark; ++at) {
        const Ref held = call.vm.temporaries[at].ref();
        if (held.shape().cpp_id == cpp_id<Mark> && is_hit(*static_cast<Mark*>(held.data())))
            return true;
    }
    for (const Given* given = call.vm.given; given; given = given->outer) {
        // C++ expects a change in what it has handed on as a reference.
        const bool is_offered = any_passed(*call.vm.running, [&](const void* it, Passing passing) {
            return it == given->argument && passing == Passing::Reference;
        });
        for (auto* at = given->from(number_of(start));
             given->level < call.mark && at != given->marks.end() &&
             lies_in(at->address, start, size);
             ++at) {
            if (is_hit(*at) && !(is_offered && at->role == Mark::Argument))
                return true;
        }
    }
    for (const Request* request = call.vm.running; request; request = request->outer) {
        if (any_passed(*request,
                       [&](const void* it, Passing) { return is_hit({it, Mark::Object}); }))
            return true;
    }
    return false;
}

bool is_anything_in_use(const Call& call) {
    return call.vm.running && is_in_use(call, nullptr, SIZE_MAX);
}

/// Whether C++ is passing a script an object that may be of this class.
bool may_be_passed(const State& vm, const Type& type) {
    const auto is_related = [&](const Shape& shape) {
        const Type* const other = (is_pointer(shape.kind_) ? *shape.element() : shape).type();
        return other && (other->is_a(type) || type.is_a(*other));
    };
    for (const Request* request = vm.running; request; request = request->outer) {
        const Span<Parameter> all = request->parameters;
        if (is_related(request->self.shape()) ||
            any_in(all, [&](auto& it) { return is_related(*it.shape); }))
            return true;
    }
    return false;
}

bool is_block_in_use(const Call& call, Ref place) {
    const bool is_block = place.kind() == Kind::Vector && place.shape().can(Shape::Contiguous);
    const Ref first = is_block ? place.at(0).value_or({}) : Ref();
    return first && is_in_use(call, first.data(), first.shape().size() * place.size());
}

/// Whether an element that lies apart is in use, or an object that an element owns. It would not
/// move, but C++ is likely to be walking the container.
bool is_walked(const Call& call, Ref place) {
    if (place.kind() != Kind::Vector && !is_keyed(place))
        return false;
    const Shape& element = *place.shape().element();
    const bool owns =
        element.ownership() == Ownership::Unique || element.ownership() == Ownership::Shared;
    const Type* const type = (owns ? *element.element() : element).type();
    if (!type || (!owns && place.shape().can(Shape::Contiguous)) || !may_be_passed(call.vm, *type))
        return false;
    bool is_used = false;
    const auto look = [&](Ref, Ref it) {
        const Ref object = owns ? it.target().value_or({}) : it;
        is_used = is_used || (object && is_in_use(call, object.data(), object.shape().size()));
    };
    must(call, [&] { return place.for_each(look); });
    return is_used;
}

bool owns_used(const Call& call, Ref place, bool follows_shared = false) {
    const auto is_used = [&](const Owned& it) { return is_in_use(call, it.first.data(), it.size); };
    return any_owned(call, place, follows_shared, is_used);
}

/// The part of the check that looks at each element.
bool may_resize(const Call& call, Ref container) {
    auto& known = call.vm.running->resizable;
    if (std::find(known.begin(), known.end(), container.data()) != known.end())
        return true;
    // A vector copies the elements that it cannot safely move, and so frees all that they own.
    const bool copies = container.kind() == Kind::Vector &&
                        !container.shape().element()->can(Shape::NothrowMovable);
    if (is_walked(call, container) || (copies && owns_used(call, container)))
        return false;
    std::copy(known.begin() + 1, known.end(), known.begin());
    known.back() = container.data();
    return true;
}

} // namespace

bool may_point(const Shape* shape) {
    if (!shape || is_container(shape->kind_))
        return shape && (may_point(shape->key()) || may_point(shape->element()));
    return shape->kind_ == Kind::String
               ? shape->can(Shape::View)
               : is_pointer(shape->kind_) && shape->ownership() == Ownership::Borrowed;
}

void mark_in_use(const Call& call, int index) {
    const Box* const box = lua_type(call.L, index) == LUA_TUSERDATA ? box_at(call, index) : nullptr;
    for (const View* view = box ? as_view(*box) : nullptr; view; view = as_view(*view->parent)) {
        if (view->reach() < Reach::Index)
            continue;
        const Ref holder = locate(call, *view->parent);
        const Kind kind = holder.shape().kind_;
        if (is_pointer(kind) && operations_of(holder).owns == Ownership::Weak)
            lock(call, holder);
        else if (kind != Kind::Array && kind != Kind::Pair)
            mark_holder(call, holder);
    }
}

void mark_holder(const Call& call, Ref holder) {
    add_mark(call, {holder.data(), Mark::Holder});
}

void mark_object(const Call& call, const void* address) {
    add_mark(call, {address, Mark::Object});
}

Given* begin_given(const Call& call) {
    const auto construct = [&](void* storage) { ::new (storage) Given(call); };
    const Ref made = hold_made(call, *tables::shape<Given, form::Opaque>, construct);
    if (!made)
        call.raise();
    return static_cast<Given*>(made.data());
}

void keep_given(const Call& call, int index, const void* address, std::size_t size) {
    mark_in_use(call, index);
    guarded(call, [&] { mark_object(call, address); });
    call.given->marks.back().reference = lua_ref(call.L, index);
    call.given->largest = (std::max)(call.given->largest, size);
}

void end_given(Call& call, Ref argument, bool is_view) {
    guarded(call, [&] { mark_contents(call, argument, is_view); });
    Given& given = *std::exchange(call.given, nullptr);
    std::sort(given.marks.begin(), given.marks.end(), [](const Mark& left, const Mark& right) {
        return number_of(left.address) < number_of(right.address);
    });
    given.argument = argument.data();
    given.outer = std::exchange(call.vm.given, &given);
}

void mark_passed(Call call, Ref value) {
    if (!may_point(&value.shape()))
        return;
    if (!is_container(value.shape().kind_))
        return guarded(call, [&] { mark_contents(call, value, false); });
    call.given = begin_given(call);
    end_given(call, value, false);
}

bool push_given(const Call& call, Ref value) {
    const std::uintptr_t address = number_of(value.data());
    for (const Given* given = call.vm.given; given; given = given->outer) {
        for (auto* at = given->from(address + 1); at != given->marks.begin();) {
            if (address - number_of((--at)->address) >= given->largest)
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

bool may_change(const Call& call, Ref place, Edit edit) {
    const bool is_bytes = place.shape().kind_ < Kind::String && edit != Edit::Remove;
    if (!place || is_bytes || !is_anything_in_use(call))
        return true;
    if (!is_in_use(call, place.data(), place.shape().size(), edit != Edit::Remove) &&
        (edit == Edit::Resize ? !is_block_in_use(call, place) && may_resize(call, place)
                              : !is_walked(call, place) && !owns_used(call, place)))
        return true;
    return bool(refuse(
        call,
        "C++ is calling this script, and is using an object that this would move or destroy"));
}

void check_change(const Call& call, Ref place, Edit edit) {
    if (!may_change(call, place, edit))
        call.raise();
}

void let_go(const Call& call, Ref place) {
    if (place.shape().kind_ < Kind::Struct || place.shape().can(Shape::TriviallyCopyable))
        return;
    any_owned(call, place, is_anything_in_use(call), [&](const Owned& it) {
        char* const start = static_cast<char*>(it.first.data());
        if (it.sharer && is_in_use(call, start, it.size)) {
            const Ref pointer = it.sharer.as_const();
            keep_in(call, call.vm.spared.emplace_back(), pointer.shape(), pointer);
        } else if (!it.sharer && it.first.kind() == Kind::Struct) {
            for (std::size_t at = 0; at < it.size; at += it.first.shape().size())
                forget(call, start + at, *it.first.type());
        }
        return false;
    });
}

void drop_spared(lua_State* L, State& vm) {
    const Call call(L, vm, "");
    for (std::size_t at = vm.spared.size(); at-- > 0;) {
        if (!owns_used(call, vm.spared[at].ref(), true)) {
            // Its destructor may run a script, so that waits for the end of the loop.
            call.temporary() = std::move(vm.spared[at]);
            vm.spared.erase(&vm.spared[at]);
        }
    }
    call.finish(0);
}

} // namespace mirrorc::luau::binder
