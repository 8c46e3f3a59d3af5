// Counts and converts the arguments of a call from Luau, and chooses an overload by them.
#include "binder.h"

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <string>
#include <utility>

namespace mirrorc::luau::binder {

namespace {

bool is_optional(const Parameter& parameter) {
    return parameter.shape->kind_ == Kind::Optional;
}

/// How many arguments the parameters from `position` on cannot do without.
int needed_from(const Overload& overload, std::size_t position) {
    int count = 0;
    for (; position < overload.signature->required; ++position) {
        const char role = role_of(overload, position);
        count +=
            !std::strchr("ovsr", role) && !is_optional(overload.signature->parameters[position]);
    }
    return count;
}

bool check_count(const Call& call, const Overload& overload, int given) {
    int most = 0;
    for (std::size_t position = 0; position < overload.signature->parameters.size(); ++position) {
        const char role = role_of(overload, position);
        most = role == 'v' || role == 'r' ? (std::max)(given, most)
                                          : most + (role != 'o' && role != 's');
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
    return !is_container(value.kind()) || may_change(call, value, Edit::Resize) ? value : Ref();
}

template <class T>
Ref hold_raw(const Call& call, T value) {
    return hold(call, *tables::shape<T, form::Opaque>, value);
}

/// Moves `next` past what it takes.
Ref read_raw(const Call& call, char role, int& next, int last) {
    if (role == 's')
        return hold_raw(call, call.L);
    if (role == 'a')
        return hold_raw(call, Raw{call.L, next++});
    const int first = std::exchange(next, last + 1);
    return hold_raw(call, RawRest{call.L, first, next - first});
}

bool reject(const Call& call, int number, const Shape& shape) {
    return bool(refuse(call, "bad argument #", number, " (expected ", name_of(call.vm, shape),
                       "): ", call.vm.problem));
}

/// Whether C++ may get the very container that the script names.
bool takes_view(const Call& call, int index, const Parameter& parameter) {
    return parameter.shape->kind_ <= Kind::Map && lua_type(call.L, index) == LUA_TUSERDATA &&
           (parameter.passing == Passing::ConstReference ||
            parameter.passing == Passing::Reference);
}

/// The arguments are those from `first` to `last` on the stack.
bool bind(Call& call, const Overload& overload, int first, int last, Bound& bound) {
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
        while (given >= next && !std::strchr("nar", role) && !is_optional(parameter) &&
               lua_isnil(call.L, given))
            --given;
        if (given < next && bound.count >= signature.required && !std::strchr("osr", role))
            break;

        Ref& value = bound.values[bound.count];
        if (std::strchr("sar", role)) {
            bound.sources[bound.count] = 0;
            value = read_raw(call, role, next, last);
            continue;
        }
        const bool absent =
            role == 'o' || role == 'v' ||
            (is_optional(parameter) && last - next < needed_from(overload, bound.count + 1));
        bound.sources[bound.count] = absent ? 0 : next;
        if (is_container(shape.kind_) &&
            (may_point(&shape) || (!absent && takes_view(call, next, parameter))))
            call.given = begin_given(call);
        value = absent ? make(call, shape) : read_argument(call, next++, parameter, role);
        if (!value && !absent && bound.count >= signature.required && lua_isnil(call.L, next - 1))
            refuse(call, call.vm.problem,
                   "; only the last arguments can be left to their defaults");
        if (!value)
            return absent ? false : reject(call, next - first, shape);
        while (role == 'v' && next <= last) {
            const Ref element = read(call, next++, *shape.element(), Use::Argument);
            if (!element || !succeeds(call, [&] { return value.append(element); }))
                return reject(call, next - first, *shape.element());
        }
        if (call.given)
            end_given(call, value,
                      parameter.passing != Passing::Value && !value.allows(Passing::Move));
    }
    return true;
}

} // namespace

char role_of(const Overload& overload, std::size_t position) {
    return overload.roles ? overload.roles[position] : 'n';
}

bool choose(const Call& call, Span<Overload> overloads, Ref self, int last, Bound& bound) {
    lua_State* const L = call.L;
    const bool constant = self && (self.is_const() || (lua_istable(L, 1) && lua_getreadonly(L, 1)));
    const int top = lua_gettop(L);
    bool are_methods = true;
    for (const Overload& overload : overloads) {
        Call trial(L, call.vm, call.name);
        are_methods = are_methods && overload.is_method;
        if (overload.is_method && !self) {
            refuse(call, "got ", name_at(call, 1));
        } else if (overload.is_method && constant && !overload.is_const) {
            refuse(call, "the object is read-only");
        } else if (bind(trial, overload, overload.is_method ? 2 : 1, last, bound)) {
            bound.overload = &overload;
            bound.self = overload.is_method ? self : Ref();
            bound.last = last;
            if (overload.is_method)
                mark_in_use(call, 1);
            for (std::size_t position = 0; position < bound.count; ++position) {
                if (bound.sources[position] != 0)
                    mark_in_use(call, bound.sources[position]);
            }
            return true;
        }
        trial.finish(0);
        lua_settop(L, top);
        if (&overload == overloads.begin())
            call.vm.reasons.clear();
        call.vm.reasons.append("\n  overload ")
            .append(std::to_string(&overload - overloads.begin() + 1));
        call.vm.reasons.append(": ").append(call.vm.problem);
    }
    if (overloads.size() > 1) {
        const int first = are_methods ? 2 : 1;
        refuse(call, "no matching overload for (");
        for (int index = first; index <= last; ++index)
            refuse(call, call.vm.problem, index > first ? ", " : "", name_at(call, index));
        refuse(call, call.vm.problem, constant ? ") on a read-only object" : ")", call.vm.reasons);
    }
    return false;
}

} // namespace mirrorc::luau::binder
