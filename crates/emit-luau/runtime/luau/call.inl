// Calls from Luau: counting and converting arguments, choosing an overload, pushing results.
#include "binder.h"

namespace mirrorc::luau::binder {

namespace {

constexpr std::size_t most_parameters = 32;

/// The arguments of one overload.
struct Bound {
    Ref values[most_parameters];
    /// Where each came from on the stack, or zero.
    int sources[most_parameters];
    std::size_t count = 0;
    const char* skipped_override = nullptr;
};

char role_of(const Overload& overload, std::size_t position) {
    return overload.roles ? overload.roles[position] : 'n';
}

bool is_optional(const Parameter& parameter) {
    return parameter.shape->kind_ == Kind::Optional;
}

/// How many arguments the parameters from `position` on cannot do without.
int needed_from(const Overload& overload, std::size_t position) {
    int count = 0;
    for (; position < overload.signature->required; ++position) {
        const char role = role_of(overload, position);
        count +=
            role != 'o' && role != 'v' && !is_optional(overload.signature->parameters[position]);
    }
    return count;
}

bool check_count(const Call& call, const Overload& overload, int given) {
    int most = 0;
    for (std::size_t position = 0; position < overload.signature->parameters.size(); ++position) {
        const char role = role_of(overload, position);
        most = role == 'v' ? (std::max)(given, most) : most + (role != 'o');
    }
    const int least = needed_from(overload, 0);
    if (given < least)
        refuse(call, "bad argument count (expected at least ", least, ", got ", given, ")");
    else if (given > most)
        refuse(call, "bad argument count (expected at most ", most, ", got ", given, ")");
    return given >= least && given <= most;
}

Ref read_argument(const Call& call, int index, const Parameter& parameter, char role) {
    const Use use = role == 'n' || role == 'b' ? Use::NullableArgument : Use::Argument;
    if (parameter.passing == Passing::Move)
        return read_copy(call, index, *parameter.shape, use);
    const Ref value = read(call, index, *parameter.shape, use);
    if (!value || parameter.passing != Passing::Reference || role == 'b')
        return value;
    if (value.is_const() || (lua_istable(call.L, index) && lua_getreadonly(call.L, index) &&
                             value.allows(Passing::Move)))
        return refuse(call, "it is read-only");
    if (value.allows(Passing::Move) && box_at(call, index))
        return refuse(call, "only a copy of this ", name_at(call, index), " could be changed");
    return value;
}

bool reject(const Call& call, int number, const Shape& shape) {
    return bool(refuse(call, "bad argument #", number, " (expected ", name_of(call.vm, shape),
                       "): ", call.vm.problem));
}

/// The arguments are those from `first` to `last` on the stack.
bool bind(const Call& call, const Overload& overload, int first, int last, Bound& bound) {
    const Signature& signature = *overload.signature;
    if (signature.parameters.size() > most_parameters)
        fail(call, "it has more than ", most_parameters, " parameters");
    if (!check_count(call, overload, last - first + 1))
        return false;
    int next = first;
    for (bound.count = 0; bound.count < signature.parameters.size(); ++bound.count) {
        const Parameter& parameter = signature.parameters[bound.count];
        const Shape& shape = *parameter.shape;
        const char role = role_of(overload, bound.count);
        int given = last;
        // A nil stands for the default too, where it cannot stand for itself.
        while (given >= next && role != 'n' && !is_optional(parameter) && lua_isnil(call.L, given))
            --given;
        if (given < next && bound.count >= signature.required && role != 'o')
            break;

        Ref& value = bound.values[bound.count];
        const bool absent =
            role == 'o' || role == 'v' ||
            (is_optional(parameter) && last - next < needed_from(overload, bound.count + 1));
        bound.sources[bound.count] = absent ? 0 : next;
        value = absent ? make(call, shape) : read_argument(call, next++, parameter, role);
        if (!value)
            return absent ? false : reject(call, next - first, shape);
        while (role == 'v' && next <= last) {
            const Ref element = read(call, next++, *shape.element(), Use::Argument);
            if (!element || !succeeds(call, [&] { return value.append(element); }))
                return reject(call, next - first, *shape.element());
        }
    }
    return true;
}

/// Gives a table what C++ made of its copy.
void write_back(const Call& call, int table, Ref value) {
    lua_State* const L = call.L;
    push(call, value);
    lua_cleartable(L, table);
    for (int at = 0; (at = lua_rawiter(L, -1, at)) >= 0;)
        lua_rawset(L, table);
    lua_pop(L, 1);
}

/// If `value` lies inside the object of the box at `index`, pushes it as a part of that.
bool push_inside(const Call& call, int index, Ref value) {
    const Box* const box = box_at(call, index);
    const Ref whole = box && box->cls->binding ? locate(call, *box) : Ref();
    const std::uintptr_t offset = reinterpret_cast<std::uintptr_t>(value.data()) -
                                  reinterpret_cast<std::uintptr_t>(whole.data());
    if (!whole || offset >= whole.shape().size())
        return false;
    if (value.shape().cpp_id == whole.shape().cpp_id && value.is_const() == whole.is_const())
        lua_pushvalue(call.L, index);
    else
        push(call, value, {index, Reach::Offset, offset});
    return true;
}

/// If a property of the object at `owner` holds `value` in a vector or through a pointer that
/// owns it, pushes a view that will notice when it moves or goes.
bool push_held(const Call& call, int owner, Ref value) {
    const Box* const box = box_at(call, owner);
    const Ref whole = box ? locate(call, *box) : Ref();
    if (!whole || value.kind() != Kind::Struct)
        return false;
    for (const Member& member : box->cls->members) {
        const Ref holder = member.field ? member.property->ref(whole).value_or({}) : Ref();
        const bool is_list = holder.kind() == Kind::Vector && holder.shape().can(Shape::Contiguous);
        const bool owns =
            holder.kind() == Kind::Object && holder.shape().ownership() != Ownership::Borrowed;
        const Ref first = (is_list ? holder.at(0) : holder.target()).value_or({});
        if (!(is_list || owns) || !first || first.shape().cpp_id != value.shape().cpp_id)
            continue;
        const std::uintptr_t offset = reinterpret_cast<std::uintptr_t>(value.data()) -
                                      reinterpret_cast<std::uintptr_t>(first.data());
        const std::size_t position = offset / value.shape().size();
        if (position >= (is_list ? holder.size() : 1))
            continue;
        const auto step = static_cast<char*>(holder.data()) - static_cast<char*>(whole.data());
        push_view(call, class_of(call, holder.shape()), holder,
                  {owner, Reach::Offset, std::size_t(step)});
        push(call, value, {lua_gettop(call.L), is_list ? Reach::Index : Reach::Target, position});
        lua_remove(call.L, -2);
        return true;
    }
    return false;
}

/// A result that refers to something. `owner` is the stack index of the object called, or zero.
void push_referred(const Call& call, Ref value, bool is_pointer, int owner, int last) {
    const Ref seen = value.kind() == Kind::Struct ? visible_part(call.vm, value) : Ref();
    value = seen ? seen : value;
    for (int index = 1; index <= last; ++index) {
        if (push_inside(call, index, value))
            return;
    }
    if (owner && push_held(call, owner, value))
        return;
    const bool copies = !is_pointer && value.is_const() &&
                        value.shape().can(Shape::CopyConstructible) &&
                        !(seen && seen.type()->is(Type::Polymorphic));
    if (copies || (seen && class_of(call, seen.shape()).is_value()))
        return push(call, value, frozen_copy);
    const Box* const box = owner ? box_at(call, owner) : nullptr;
    if (!seen)
        return push(call, value, box ? Place{owner, Reach::Fixed} : frozen_copy);
    push_borrowed(call, value);
    if (box && box->reach != Reach::Borrowed && box_at(call, -1)->reach == Reach::Borrowed)
        keep_alive(call, lua_gettop(call.L), owner);
}

void push_returned(const Call& call, Ref value, int owner, int last) {
    if (value.kind() == Kind::Object && value.shape().can(Shape::Plain)) {
        const Ref target = value.target().value_or({});
        if (target && target.kind() == Kind::Struct && visible_part(call.vm, target))
            return push_referred(call, target, true, owner, last);
    }
    push(call, value);
}

void run(const Call& call, const Signature& signature, void* object, const Bound& bound, int owner,
         int last) {
    void* addresses[most_parameters];
    for (std::size_t position = 0; position < bound.count; ++position)
        addresses[position] = bound.values[position].data();
    const auto thunk = [&](void* result) {
        call.vm.skipped_override = bound.skipped_override;
        const bool returned =
            attempt(&call.vm, [&] { signature.thunk_(object, addresses, bound.count, result); });
        call.vm.skipped_override = nullptr;
        if (!returned)
            call.raise();
    };
    if (!signature.result)
        return thunk(nullptr);

    const Shape& shape = signature.result->complete();
    if (signature.result_passing != Passing::Value) {
        void* address = nullptr;
        thunk(&address);
        const Ref result(address, shape);
        const bool constant = signature.result_passing == Passing::ConstReference;
        return signature.result_passing == Passing::Move
                   ? push(call, result.moved())
                   : push_referred(call, constant ? result.as_const() : result, false, owner, last);
    }
    if (!shape.can(Shape::Destructible))
        fail(call, "its result cannot be destroyed");
    if (shape.kind_ == Kind::Struct && !class_of(call, shape).is_value()) {
        Box& box = push_storage(call, class_of(call, shape), false);
        thunk(box.address);
        return adopt(box);
    }
    Value& result = call.temporary();
    void* storage = nullptr;
    guarded(call, [&] { storage = ValueAccess::prepare(result, shape); });
    thunk(storage);
    ValueAccess::commit(result, storage, shape);
    push_returned(call, result.ref().moved(), owner, last);
}

/// `self` is empty for a static function, and otherwise argument 1.
int call_overloads(const Call& call, Span<Overload> overloads, Ref self, void* callable = nullptr) {
    lua_State* const L = call.L;
    const int first = self ? 2 : 1, last = lua_gettop(L);
    const bool is_table = self && lua_istable(L, 1);
    const bool constant = self && (self.is_const() || (is_table && lua_getreadonly(L, 1)));
    Bound bound;
    const Overload* chosen = nullptr;
    for (const Overload& overload : overloads) {
        const Call trial(L, call.vm, call.name);
        if (constant && !overload.is_const) {
            refuse(call, "the object is read-only");
        } else if (bind(call, overload, first, last, bound)) {
            chosen = &overload;
            break;
        }
        trial.finish(0);
        lua_settop(L, last);
    }
    if (!chosen && overloads.size() > 1) {
        refuse(call, "no matching overload for (");
        for (int index = first; index <= last; ++index)
            refuse(call, call.vm.problem, index > first ? ", " : "", name_at(call, index));
        refuse(call, call.vm.problem, constant ? ") on a read-only object" : ")");
    }
    if (!chosen)
        call.raise();

    void* const object = self       ? self.cast(*chosen->receiver).data()
                         : callable ? callable
                                    : const_cast<Type*>(chosen->receiver);
    if (self && !object)
        fail(call, "the object has this base class twice");
    if (self && !is_table && static_cast<Box*>(lua_touserdata(L, 1))->is_base)
        bound.skipped_override = std::strrchr(call.name, '.') + 1;
    const int base = lua_gettop(L);
    lua_rawcheckstack(L, int(bound.count) + 8);
    run(call, *chosen->signature, object, bound, self ? 1 : 0, last);
    if (is_table && !chosen->is_const)
        write_back(call, 1, self);
    for (std::size_t position = 0; position < bound.count; ++position) {
        const char role = role_of(*chosen, position);
        const Ref value = bound.values[position];
        const int source = bound.sources[position];
        if (role == 'o' || role == 'b')
            push_returned(call, value, self ? 1 : 0, last);
        else if (chosen->signature->parameters[position].passing == Passing::Reference && source &&
                 lua_istable(L, source) && value.allows(Passing::Move))
            write_back(call, source, value);
    }
    return call.finish(lua_gettop(L) - base);
}

/// Code that uses the Luau API may raise errors, which as exceptions must not be caught.
template <class Work>
int call_raw(const Call& call, const Work& work) {
    if (call.vm.unwinds_by_exception)
        return work();
    int results = 0;
    guarded(call, [&] { results = work(); });
    return results;
}

} // namespace

int call_by_hand(const Call& call, lua_CFunction function) {
    return call_raw(call, [&] { return function(call.L); });
}

int call_general(lua_State* L, Member& member) {
    const Call call(L, *member.vm, member.name.c_str());
    if (member.is_property)
        fail(call, "it is a property, so call its value with '.', not ':'");
    if (member.by_hand)
        return call_by_hand(call, member.by_hand);
    const Ref self = member.is_static ? Ref() : receiver_of(call, *member.cls);
    if (!member.raw)
        return call_overloads(call, {member.overloads.data(), member.overloads.size()}, self);
    if (self && self.is_const() &&
        !member.raw_receiver->functions[member.raw->index].is(Function::Const))
        fail(call, "the object is read-only");
    void* const object = self ? self.cast(*member.raw_receiver).data() : nullptr;
    if (self && !object)
        fail(call, "the object has this base class twice");
    return call_raw(call, [&] { return member.raw->shortcut(L, object); });
}

int call_closure(lua_State* L) {
    return call_general(L, upvalue<Member>(L));
}

int call_function_value(lua_State* L) {
    const Box& box = *static_cast<Box*>(lua_touserdata(L, lua_upvalueindex(1)));
    const Call call(L, *box.cls->vm, "C++ function");
    const Ref function = locate(call, box);
    if (!function || !function.is_callable())
        fail(call, "it no longer exists");
    const Overload overload{function.shape().signature()};
    return call_overloads(call, {&overload, 1}, {}, function.data());
}

} // namespace mirrorc::luau::binder
