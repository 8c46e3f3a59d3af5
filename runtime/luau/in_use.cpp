// Stops a script from moving or freeing an object that C++ is using, or has kept a pointer to.
#include "binder.h"

#include <mirrorc/script/walk.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace mirrorc::luau::binder {

namespace {

bool is_anything_in_use(const Call& call) {
    return call.vm.is_called_back() && is_in_use(call, nullptr, SIZE_MAX);
}

/// Whether C++ is passing a script an object that may be of this class.
bool may_be_passed(const State& vm, const Type& type) {
    const auto is_related = [&](const Shape& shape) {
        const Type* const other = (is_pointer(shape.kind_) ? *shape.element() : shape).type();
        return other && (other->is_a(type) || type.is_a(*other));
    };
    for (const Request* request = vm.running; request; request = request->outer) {
        if (is_related(request->self.shape()) ||
            any_in(request->parameters(), [&](auto& it) { return is_related(*it.shape); }))
            return true;
    }
    return false;
}

bool is_block_in_use(const Call& call, Ref place) {
    const bool is_block = place.kind() == Kind::Vector && place.shape().can(Shape::Contiguous);
    const Ref first = is_block ? place.at(0).value_or({}) : Ref();
    return first && is_in_use(call, first.data(), first.shape().size() * place.size());
}

/// Returns whether a separately allocated element is in use, or an object that an element points
/// to. That object would not move, but C++ is likely to be iterating over the container.
bool is_iterated(const Call& call, Ref place) {
    if (place.kind() != Kind::Vector && !is_keyed(place))
        return false;
    const Shape& element = *place.shape().element();
    const bool points = is_pointer(element.kind_);
    const Type* const type = (points ? *element.element() : element).type();
    if (!type || (!points && place.shape().can(Shape::Contiguous)) ||
        (call.is_reentrant && points) || !may_be_passed(call.vm, *type))
        return false;
    // A raw pointer may dangle, so only its address is used.
    const bool may_dangle = points && element.ownership() == Ownership::Borrowed;
    bool is_used = false;
    const auto look = [&](Ref, Ref it) {
        const Ref object = may_dangle ? Ref(address_in(it), *type)
                           : points   ? it.target().value_or({})
                                      : it;
        is_used = is_used || (object && is_in_use(call, object.data(), object.shape().size()));
    };
    must(call, [&] { return place.for_each(look); });
    return is_used;
}

bool owns_used(const Call& call, Ref place, bool follows_shared = false) {
    const auto is_used = [&](const script::Block& it) {
        // `prepare_to_destroy` spares the objects that a shared pointer owns.
        return (follows_shared || !it.sharer) && is_in_use(call, it.first.data(), it.size);
    };
    bool owns = false;
    guarded(call, [&] { owns = script::any_owned(place, true, is_used); });
    return owns;
}

/// A vector copies the elements that it cannot safely move, which frees everything that they own.
bool copies_elements(Ref container) {
    return container.kind() == Kind::Vector &&
           !container.shape().element()->can(Shape::NothrowMovable);
}

/// The part of the check that looks at each element.
bool may_resize(const Call& call, Ref container) {
    Request* const request = call.vm.running;
    if (request && any_in(request->resizable, [&](auto it) { return it == container.data(); }))
        return true;
    if (is_iterated(call, container) || (copies_elements(container) && owns_used(call, container)))
        return false;
    if (request) {
        std::copy(request->resizable.begin() + 1, request->resizable.end(),
                  request->resizable.begin());
        request->resizable.back() = container.data();
    }
    return true;
}

bool disturbs_use(const Call& call, Ref place, Edit edit) {
    if (!is_anything_in_use(call))
        return false;
    if (is_in_use(call, place.data(), place.shape().size(), edit != Edit::Remove))
        return true;
    return edit == Edit::Resize ? is_block_in_use(call, place) || !may_resize(call, place)
                                : is_iterated(call, place) || owns_used(call, place);
}

bool is_pinned(const Call& call, Ref place, Edit edit) {
    if (!call.vm.has_kept || edit == Edit::GiveUp)
        return false;
    settle_offers(call.vm);
    if (edit == Edit::Resize && !copies_elements(place))
        return script::is_pinned(place, script::Edit::Moves);
    return script::is_pinned(place,
                             edit == Edit::Remove ? script::Edit::Removes : script::Edit::Destroys);
}

template <class Test>
bool any_container_mark(const Call& call, const void* start, std::size_t size, const Test& is_hit) {
    const Request* const running = call.vm.running;
    for (const ContainerMarks* container_marks = call.vm.container_marks; container_marks;
         container_marks = container_marks->outer) {
        // C++ expects changes to a container that it has passed on by non-const reference.
        const bool is_offered =
            running && any_passed(*running, [&](const void* it, Passing how) {
                return it == container_marks->argument && how == Passing::Reference;
            });
        for (auto* at = container_marks->from(address_bits(start));
             container_marks->level < call.first_temporary && at != container_marks->marks.end() &&
             is_in_range(at->address, start, size);
             ++at) {
            if (is_hit(*at) && !(is_offered && at->role == Mark::Argument))
                return true;
        }
    }
    return false;
}

/// Returns whether `is_hit` accepts a mark of the active calls. It may skip marks outside these
/// bytes.
template <class Test>
bool any_use(const Call& call, const void* start, std::size_t size, Callers callers,
             const Test& is_hit) {
    std::size_t first_mark = 0;
    for (const Request* request = call.vm.running; request; request = request->outer) {
        if (callers == Callers::Scripts && !request->frame) {
            first_mark = request->marks_end;
            break;
        }
        if (any_passed(*request,
                       [&](const void* it, Passing) { return is_hit({it, Mark::Object}); }))
            return true;
    }
    for (const CallFrame* frame = call.vm.frames; frame; frame = frame->outer) {
        if (any_box(*frame, [&](const Box& box) { return any_dependency(box, is_hit); }))
            return true;
    }
    for (std::size_t at = first_mark; at < call.first_temporary; ++at) {
        const Ref held = call.vm.temporaries[at].ref();
        if (held.shape().cpp_id == cpp_id<Mark> && is_hit(*static_cast<Mark*>(held.data())))
            return true;
    }
    return any_container_mark(call, start, size, is_hit);
}

} // namespace

bool is_in_use(const Call& call, const void* start, std::size_t size, bool are_assigned,
               Callers callers) {
    const auto is_hit = [&](const Mark& it) {
        return it.address && is_in_range(it.address, start, size) &&
               !(are_assigned && it.role == Mark::Object);
    };
    return any_use(call, start, size, callers, is_hit);
}

bool is_pool_in_use(const Call& call, const Pool& pool) {
    for (const Request* request = call.vm.running; request; request = request->outer) {
        if (request->pool == &pool)
            return true;
    }
    const auto is_hit = [&](const Mark& it) {
        return it.address && bool(pool.owner_of(it.address));
    };
    bool is_used = false;
    guarded(call, [&] { is_used = any_use(call, nullptr, SIZE_MAX, Callers::All, is_hit); });
    return is_used;
}

bool may_change(const Call& call, Ref place, Edit edit) {
    if (!place || (place.shape().kind_ < Kind::String && edit != Edit::Remove))
        return true;
    if (disturbs_use(call, place, edit))
        refuse(
            call,
            "C++ is calling this script, and is using an object that this would move or destroy");
    else if (call.vm.is_called_back() && may_be_iterated(call, place))
        refuse(call, "C++ is calling this script, and may be walking a container that this would "
                     "move or destroy; if it is not, mark the property or the function "
                     "`ScriptReentrant`");
    else if (is_pinned(call, place, edit))
        refuse(call, "C++ has kept a pointer to an object that this would move or destroy");
    else
        return true;
    return false;
}

void check_change(const Call& call, Ref place, Edit edit) {
    if (!may_change(call, place, edit))
        call.raise();
}

void prepare_to_destroy(const Call& call, Ref place) {
    if (place.shape().kind_ < Kind::Struct || place.shape().can(Shape::TriviallyCopyable))
        return;
    const auto spare = [&](const script::Block& it) {
        if (it.sharer && is_in_use(call, it.first.data(), it.size)) {
            if (Result<Value> copy = Value::make(it.sharer.shape(), it.sharer.as_const()))
                call.vm.spared.push_back(std::move(*copy));
        }
        return false;
    };
    guarded(call, [&] {
        if (is_anything_in_use(call))
            script::any_owned(place, true, spare);
        script::ending_contents(place);
    });
}

void drop_spared(lua_State* L, State& vm) {
    const Call call(L, vm, "");
    for (std::size_t at = vm.spared.size(); at-- > 0;) {
        if (!owns_used(call, vm.spared[at].ref(), true)) {
            // Its destructor may run a script, so destruction waits until the loop has ended.
            call.temporary() = std::move(vm.spared[at]);
            vm.spared.erase(&vm.spared[at]);
        }
    }
    call.finish(0);
}

} // namespace mirrorc::luau::binder
