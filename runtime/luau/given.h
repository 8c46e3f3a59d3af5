// What the calls under way depend on, beyond the boxes in their frames.
#pragma once

#include "call.h"

#include <algorithm>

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
    /// What that value was read as.
    const Shape* shape = nullptr;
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

/// Whether `test` holds for a mark of something that the value in this box depends on: a container
/// or a pointer on the way to it, or the lent object that it is a part of.
template <class Test>
bool any_support(const Box& box, const Test& test) {
    const Box* inner = &box;
    for (; const View* const view = as_view(*inner); inner = view->parent) {
        if (view->is_component && test(Mark{find_value(*view), Mark::Object}))
            return true;
        const Shape& holder = *view->parent->cls().shape;
        const bool can_change = holder.kind_ != Kind::Array && holder.kind_ != Kind::Pair &&
                                holder.kind_ != Kind::Tuple &&
                                !is_pointer_that(Ownership::Weak, holder);
        if (view->reach() >= Reach::Index && can_change &&
            test(Mark{find_value(*view->parent), Mark::Holder}))
            return true;
    }
    const Lent* const lent = as_lent(*inner);
    return lent && (test(Mark{lent->watch.address, Mark::Object}) ||
                    (lent->source && any_support(*lent->source, test)));
}

/// Whether `test` holds for the object of a call from C++, or for an argument by reference.
template <class Test>
bool any_passed(const Request& request, const Test& test) {
    const Span<Parameter> parameters = request.parameters();
    for (std::size_t at = 0; at < parameters.size(); ++at) {
        const Passing passing = parameters[at].passing;
        if (passing != Passing::Value && test(request.arguments[at], passing))
            return true;
    }
    return request.self && test(request.self.data(), Passing::ConstReference);
}

/// Whether `test` holds for the object of a script's call, or for an argument that is a box.
template <class Test>
bool any_box(const Frame& frame, const Test& test) {
    return (frame.self && test(*frame.self)) ||
           any_in(frame.arguments, [&](const Box* it) { return test(*it); });
}

} // namespace mirrorc::luau::binder
