// Marks record the values that active calls depend on, in addition to the boxes in their frames.
#pragma once

#include "call.h"

#include <algorithm>

namespace mirrorc::luau::binder {

/// An address that a call depends on. It is stored in a temporary, so it lasts exactly as long as
/// its call, however that ends.
struct Mark {
    enum Role {
        /// An object, which may be assigned but not moved or destroyed.
        Object,
        /// A container or a pointer through which an object was found.
        Holder,
        /// A container that is an argument, or a container or pointer inside one.
        Argument,
    };

    const void* address;
    Role role;
    /// A registry reference to the Luau value that keeps it alive.
    int reference = LUA_NOREF;
    /// The shape as which that value was read.
    const Shape* shape = nullptr;
};

/// The marks of one argument that is a container. They are sorted by address, since there may be
/// thousands.
struct ContainerMarks {
    explicit ContainerMarks(const Call& call) : vm(call.vm), level(call.first_temporary) {}
    ContainerMarks(const ContainerMarks&) = delete;
    ~ContainerMarks() {
        if (vm.container_marks == this)
            vm.container_marks = outer;
        for (std::size_t at = 0; vm.thread && at < marks.size(); ++at)
            lua_unref(vm.thread, marks[at].reference);
    }

    /// Returns the first mark at or after this address.
    auto from(std::uintptr_t address) const {
        return std::partition_point(marks.begin(), marks.end(), [&](const Mark& it) {
            return address_bits(it.address) < address;
        });
    }

    State& vm;
    std::size_t level;
    const ContainerMarks* outer = nullptr;
    const void* argument = nullptr;
    Buffer<Mark> marks;
    /// The size of the largest object that has a `reference`.
    std::size_t largest = 0;
    Buffer<Value> locked;
};

/// Returns whether `test` accepts a mark for anything that the value in this box depends on: a
/// container or a pointer through which it is found, or the borrowed object that it is a part of.
template <class Test>
bool any_dependency(const Box& box, const Test& test) {
    const Box* inner = &box;
    for (; const View* const view = as_view(*inner); inner = view->parent) {
        if (view->is_component && test(Mark{find_value(*view), Mark::Object}))
            return true;
        const Shape& holder = *view->parent->cls().shape;
        const bool can_change = holder.kind_ != Kind::Array && holder.kind_ != Kind::Pair &&
                                holder.kind_ != Kind::Tuple &&
                                !is_pointer_that(Ownership::Weak, holder);
        if (view->addressing() >= Addressing::Index && can_change &&
            test(Mark{find_value(*view->parent), Mark::Holder}))
            return true;
    }
    const BorrowedBox* const borrowed = as_borrowed(*inner);
    return borrowed && (test(Mark{borrowed->watch.address, Mark::Object}) ||
                        (borrowed->source && any_dependency(*borrowed->source, test)));
}

/// Returns whether `test` accepts the `this` of a call from C++, or an argument by reference.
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

/// Returns whether `test` accepts the `this` of a script's call, or an argument that is a box.
template <class Test>
bool any_box(const CallFrame& frame, const Test& test) {
    return (frame.self && test(*frame.self)) ||
           any_in(frame.arguments, [&](const Box* it) { return test(*it); });
}

} // namespace mirrorc::luau::binder
