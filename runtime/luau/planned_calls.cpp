// The fast path of most calls, which follows a plan. If it declines a call, the general path
// converts the arguments or reports the error.
#include "binder.h"

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

namespace mirrorc::luau::binder {

namespace {

/// A plan keeps the buffer of a string, so it leaves long ones to the general path.
constexpr std::size_t longest_string = 4096;

/// The arguments of one call, which need no destructor.
struct Taken {
    void* addresses[most_planned + 1];
    ArgumentStorage rooms[most_planned];
    /// The copy of the `vector` that a method is called on.
    ArgumentStorage receiver;
    const Box* boxes[most_planned];
    std::size_t box_count = 0;
};

bool is_under_way(const State& vm, const Plan& plan) {
    const CallFrame* frame = vm.frames;
    while (frame && frame->overload != &plan.overload)
        frame = frame->outer;
    return frame != nullptr;
}

bool take_text(lua_State* L, State& vm, int index, Plan& plan, std::size_t position, Taken& taken) {
    std::size_t size = 0;
    const char* const text = lua_tolstringatom(L, index, &size, nullptr);
    const Marshalling& marshalling = plan.parameters[position];
    if (!text)
        return false;
    if (marshalling.path == FastPath::String) {
        std::string& string = plan.strings[position];
        taken.addresses[position] = &string;
        return size <= longest_string && !is_under_way(vm, plan) &&
               attempt(&vm, [&] { assign_text(string, text, size); });
    }
    const detail::StringShape& shape = string_shape(*marshalling.shape);
    ArgumentStorage& room = taken.rooms[position];
    room.words[0] = room.words[1] = nullptr;
    bool is_whole = false;
    attempt(&vm, [&] {
        is_whole = shape.assign(&room, {text, size}) && shape.view(&room).size() == size;
    });
    return is_whole;
}

MIRRORC_OUT_OF_LINE bool take_any(lua_State* L, State& vm, int index, Plan& plan,
                                  std::size_t position, Taken& taken) {
    const Marshalling& marshalling = plan.parameters[position];
    ArgumentStorage& room = taken.rooms[position];
    if (marshalling.path == FastPath::Number)
        return take_number(L, index, marshalling.kind, *marshalling.shape, &room);
    if (marshalling.path < FastPath::Object)
        return take_text(L, vm, index, plan, position, taken);
    if (marshalling.path == FastPath::Variant) {
        void* const variant = taken.addresses[position] = plan.variants[position].ref().data();
        return !is_under_way(vm, plan) && std::size_t(lua_objlen(L, index)) <= longest_string &&
               take_alternative(L, vm, index, *marshalling.shape, variant);
    }

    const Box* const box = box_at(L, vm, index);
    if (!box) {
        room.address = nullptr;
        return marshalling.path == FastPath::Pointer && marshalling.is_nullable &&
               lua_isnil(L, index);
    }
    char* const object = part_in(*box, *marshalling.cls);
    (marshalling.path == FastPath::Object ? taken.addresses[position] : room.address) = object;
    taken.boxes[taken.box_count++] = box;
    return object && (marshalling.is_const || !box->is(Box::Constant)) &&
           !needs_general_path(*box) &&
           !(marshalling.is_kept && (moves_with_component(*box) || moves_on_reload(*box)));
}

/// Converts one argument. The commonest are handled inline: floats, integers and script-owned
/// objects.
MIRRORC_INLINE bool take_argument(lua_State* L, State& vm, int index, Plan& plan,
                                  std::size_t position, Taken& taken) {
    const Marshalling& marshalling = plan.parameters[position];
    void* const room = taken.addresses[position] = &taken.rooms[position];
    if (marshalling.kind == Kind::F32)
        return take<float>(L, index, room);
    if (marshalling.kind == Kind::I32)
        return take<std::int32_t>(L, index, room);
    if (marshalling.path == FastPath::Floats)
        return take_vector(L, index, *marshalling.cls, room);
    if (marshalling.kind == Kind::Struct && marshalling.cls->tag > 0) {
        const auto* const box =
            static_cast<Box*>(lua_touserdatatagged(L, index, marshalling.cls->tag));
        if (MIRRORC_LIKELY(box)) {
            taken.addresses[position] = box->address();
            taken.boxes[taken.box_count++] = box;
            return true;
        }
    }
    return take_any(L, vm, index, plan, position, taken);
}

/// Returns the object that a method is called on, or null if the general path must be used.
MIRRORC_INLINE char* take_receiver(lua_State* L, const Plan& plan, const Box* self, Taken& taken) {
    if (MIRRORC_LIKELY(self && self->is_own_and_mutable()))
        return self->address();
    if (plan.vector_receiver && take_vector(L, 1, *plan.vector_receiver, &taken.receiver))
        return reinterpret_cast<char*>(&taken.receiver);
    const bool suits = self && (plan.overload.is_const || !self->is(Box::Constant));
    return suits && !needs_general_path(*self) ? find_value(*self) : nullptr;
}

template <std::size_t... At>
MIRRORC_INLINE bool take_floats(lua_State* L, int first, Taken& taken, std::index_sequence<At...>) {
    return (take<float>(L, first + int(At), taken.addresses[At] = &taken.rooms[At]) && ...);
}

Call call_of(lua_State* L, const Member& member) {
    return {L, *member.vm, member.name.c_str()};
}

MIRRORC_OUT_OF_LINE int decline(lua_State* L, Member& member, int height) {
    lua_settop(L, height);
    return call_general(L, member);
}

MIRRORC_OUT_OF_LINE void keep_planned(lua_State* L, const Member& member, const Plan& plan,
                                      std::size_t count, int made) {
    Layout layout;
    for (; layout.count < count; ++layout.count)
        layout.sources[layout.count] = int(layout.count) + 1 + plan.overload.is_method;
    keep_arguments(call_of(L, member), plan.overload, layout, nullptr, made);
}

/// Returns whether `note_source` would learn nothing new from `self` returning this object.
MIRRORC_INLINE bool knows_source(const Box& known, const Box* self) {
    const BorrowedBox* const borrowed = as_borrowed(known);
    if (!borrowed || borrowed->is_host_owned || (self && borrowed->source == self))
        return true;
    const BorrowedBox* const giver = self ? as_borrowed(*self) : nullptr;
    return giver && !giver->source;
}

/// Pushes the box that scripts already have for this result, and returns whether there is one. It
/// may leave other values beneath it.
MIRRORC_INLINE bool push_known_result(lua_State* L, const State& vm, const Marshalling& result,
                                      const Box* self, const char* whole, void* object) {
    const Class& cls = *result.cls;
    if (!is_exactly(cls, object))
        return false;
    if (self && is_in_range(object, whole, self->cls().shape->size_)) {
        const MemberName name{*self, address_bits(object) - address_bits(whole), cls,
                              result.is_const};
        return name.names(name.key().push_above_table(L, vm));
    }
    // A `const&` result is usually copied.
    if (result.is_reference && result.is_const)
        return false;
    const Box* const known = object_key(object, cls, result.is_const).push_above_table(L, vm);
    return known && &known->cls() == &cls && known->is(Box::Constant) == result.is_const &&
           find_value(*known) == object && knows_source(*known, self);
}

MIRRORC_OUT_OF_LINE void push_pointer_result(lua_State* L, const Member& member, const Plan& plan,
                                             void* object, int height) {
    const Marshalling& result = plan.result;
    if (!object)
        return lua_pushnil(L);
    const Call call = call_of(L, member);
    push_referred(call, ref_to(object, *result.cls->shape, result.is_const), !result.is_reference,
                  plan.overload.is_method ? 1 : 0, height);
    call.finish(0);
}

/// Returns a temporary's storage for a string or a variant result, since pushing that may raise an
/// error.
MIRRORC_OUT_OF_LINE void* prepare_temporary(const Call& call, const Shape& shape) {
    void* storage = nullptr;
    guarded(call, [&] { storage = ValueAccess::prepare(call.temporary(), shape); });
    return storage;
}

MIRRORC_OUT_OF_LINE void push_string_result(lua_State* L, const Member& member,
                                            const Marshalling& marshalling, void* text) {
    Call call = call_of(L, member);
    if (!marshalling.is_reference)
        ValueAccess::commit(call.vm.temporaries[--call.first_temporary], text, *marshalling.shape);
    std::string_view view;
    guarded(call, [&] { view = string_shape(*marshalling.shape).view(text); });
    push_text(L, view);
    call.finish(1);
}

MIRRORC_OUT_OF_LINE void push_variant_result(lua_State* L, const Member& member, const Shape& shape,
                                             void* variant) {
    Call call = call_of(L, member);
    ValueAccess::commit(call.vm.temporaries[--call.first_temporary], variant, shape);
    if (!push_alternative(L, call.vm, shape, variant))
        push(call, Ref(variant, shape).moved());
    call.finish(1);
}

/// Pushes the numbers that were passed by reference, and returns their count.
MIRRORC_OUT_OF_LINE int push_out_parameters(lua_State* L, State& vm, const Plan& plan,
                                            const Taken& taken, std::size_t count) {
    int results = 0;
    for (std::size_t at = 0; at < count; ++at) {
        const Marshalling& marshalling = plan.parameters[at];
        if (marshalling.is_reference) {
            push_plain_number(L, vm, marshalling.kind, *marshalling.shape, &taken.rooms[at]);
            ++results;
        }
    }
    return results;
}

[[noreturn]] MIRRORC_OUT_OF_LINE void raise_thrown(lua_State* L, const Member& member,
                                                   const Plan& plan, std::size_t count) {
    Call call = call_of(L, member);
    const FastPath path = plan.result.path;
    call.first_temporary -=
        (path == FastPath::String || path == FastPath::Variant) && !plan.result.is_reference;
    keep_planned(L, member, plan, count, 0);
    call.raise();
}

/// Makes a planned call. Each kind of call has its own instance, so none tests at run time what its
/// plan has decided. `Result` is `FastPath::Text` for any string. If `Floats` is not zero, the
/// arguments are exactly that many floats.
template <bool IsMethod, FastPath Result, std::size_t Floats = 0>
int run_plan(lua_State* L, Member& member, const Box* self, Plan* planned, int height) {
    State& vm = *member.vm;
    Plan& plan = *planned;
    const Overload& overload = plan.overload;
    const Marshalling& result = plan.result;
    // Allocating may run destructors, so it comes before any object is looked up.
    Box* made = nullptr;
    const bool is_near = Result == FastPath::Object && MIRRORC_LIKELY(plan.result_tag != 0);
    if (is_near)
        made =
            ::new (lua_newuserdatataggedwithmetatable(L, plan.result_size, plan.result_tag)) Box();
    else if (Result == FastPath::Object)
        made = &push_mutable_storage(L, *result.cls);

    void* object = const_cast<Type*>(overload.receiver);
    [[maybe_unused]] char* whole = nullptr;
    Taken taken;
    if constexpr (IsMethod) {
        whole = take_receiver(L, plan, self, taken);
        if (!MIRRORC_LIKELY(whole))
            return decline(L, member, height);
        if (!MIRRORC_LIKELY(!vm.frames) && !overload.is_const && !overload.is_reentrant)
            check_reentry(call_of(L, member), Ref(whole, *self->cls().shape));
        object = whole + *overload.offset;
    }
    const std::size_t count = Floats != 0 ? Floats : std::size_t(height - IsMethod);
    if constexpr (Floats != 0) {
        if (!MIRRORC_LIKELY(
                take_floats(L, 1 + IsMethod, taken, std::make_index_sequence<Floats>())))
            return decline(L, member, height);
    } else {
        for (std::size_t at = 0; at < count; ++at) {
            if (!MIRRORC_LIKELY(take_argument(L, vm, int(at) + 1 + IsMethod, plan, at, taken)))
                return decline(L, member, height);
        }
    }
    taken.addresses[count] = nullptr;

    ArgumentStorage room;
    void* storage = &room;
    if constexpr (Result == FastPath::Object)
        storage = is_near ? static_cast<void*>(made + 1) : made->address();
    else if ((Result == FastPath::Text || Result == FastPath::Variant) && !result.is_reference)
        storage = prepare_temporary(call_of(L, member), *result.shape);
    const bool has_returned = attempt(member.vm, [&] {
        const Calling calling(vm, &overload, IsMethod ? self : nullptr,
                              {taken.boxes, taken.box_count});
        plan.thunk(overload.target_for(object), taken.addresses, count, storage);
    });
    if (!MIRRORC_LIKELY(has_returned))
        raise_thrown(L, member, plan, count);
    if (is_near && !result.cls->needs_destructor)
        *made = plan.result_box;
    else if constexpr (Result == FastPath::Object)
        adopt(is_near ? * made = plan.result_box : *made);
    if (!MIRRORC_LIKELY(!plan.may_keep) && (overload.keeps || vm.has_kept))
        keep_planned(L, member, plan, count, made ? height + 1 : 0);

    if constexpr (Result == FastPath::Number) {
        push_plain_number(L, vm, result.kind, *result.shape,
                          result.is_reference ? room.address : &room);
    } else if constexpr (Result == FastPath::Floats) {
        push_vector(L, *result.cls, result.is_reference ? room.address : &room);
    } else if constexpr (Result == FastPath::Pointer) {
        const Box* const receiver = IsMethod ? self : nullptr;
        if (!MIRRORC_LIKELY(room.address &&
                            push_known_result(L, vm, result, receiver, whole, room.address)))
            push_pointer_result(L, member, plan, room.address, height);
    } else if constexpr (Result == FastPath::Text) {
        push_string_result(L, member, result, result.is_reference ? room.address : storage);
    } else if constexpr (Result == FastPath::Variant) {
        push_variant_result(L, member, *result.shape, storage);
    }
    const int results = Result == FastPath::Void ? 0 : 1;
    return MIRRORC_LIKELY(!plan.has_out_parameters)
               ? results
               : results + push_out_parameters(L, vm, plan, taken, count);
}

template <bool IsMethod>
Runner runner_for(FastPath result) {
    switch (result) {
    case FastPath::Void:
        return run_plan<IsMethod, FastPath::Void>;
    case FastPath::Number:
        return run_plan<IsMethod, FastPath::Number>;
    case FastPath::Object:
        return run_plan<IsMethod, FastPath::Object>;
    case FastPath::Floats:
        return run_plan<IsMethod, FastPath::Floats>;
    case FastPath::Pointer:
        return run_plan<IsMethod, FastPath::Pointer>;
    case FastPath::Variant:
        return run_plan<IsMethod, FastPath::Variant>;
    default:
        return run_plan<IsMethod, FastPath::Text>;
    }
}

} // namespace

Runner runner_of(const Plan& plan, int height) {
    // Vectors, colours and rectangles are constructed from a few floats, and more often than
    // anything else.
    const auto is_float = [](const Marshalling& it) { return it.kind == Kind::F32; };
    if (!plan.overload.is_method && plan.result.path == FastPath::Object && height >= 2 &&
        height <= 4 && std::all_of(plan.parameters, plan.parameters + height, is_float)) {
        return height == 2   ? run_plan<false, FastPath::Object, 2>
               : height == 3 ? run_plan<false, FastPath::Object, 3>
                             : run_plan<false, FastPath::Object, 4>;
    }
    return (plan.overload.is_method ? runner_for<true> : runner_for<false>)(plan.result.path);
}

} // namespace mirrorc::luau::binder
