// Counts the arguments of a call from Luau, and converts them for one overload.
#include "binder.h"

#include <algorithm>
#include <climits>
#include <cstddef>

namespace mirrorc::luau::binder {

namespace {

bool is_optional(const Parameter& parameter) {
    return parameter.shape->kind_ == Kind::Optional;
}

bool takes_rest(char role) {
    return role == 'v' || role == 'r';
}

int first_of(const Overload& overload) {
    return overload.is_method ? 2 : 1;
}

/// Counts the arguments that the parameters from `position` on require. The starting value of an
/// in-out parameter counts if `with_starts`.
int needed_from(const Overload& overload, std::size_t position, bool with_starts) {
    int count = 0;
    for (; position < overload.signature->required; ++position) {
        const char role = role_of(overload, position);
        const bool is_needed =
            role == 'b' ? with_starts : role == 'i' || role == 'n' || role == 'a';
        count += is_needed && !is_optional(overload.signature->parameters[position]);
    }
    return count;
}

int count_of(const Overload& overload, char role) {
    int count = 0;
    for (std::size_t position = 0; position < overload.signature->parameters.size(); ++position)
        count += role_of(overload, position) == role;
    return count;
}

void explain_count(const Call& call, const Overload& overload, int last) {
    const Arity arity = arity_of(overload);
    const int skipped = first_of(overload) - 1;
    const bool has_too_few = last < arity.least;
    refuse(call, "bad argument count (expected at ", has_too_few ? "least " : "most ",
           (has_too_few ? arity.least : arity.most) - skipped, ", got ", last - skipped, ")");
}

Ref read_argument(const Call& call, int index, const Parameter& parameter, char role) {
    const bool has_start = role == 'b' || role == 'o';
    const Use use = role == 'n' || has_start ? Use::NullableArgument : Use::Argument;
    if (parameter.passing == Passing::Move)
        return read_copy(call, index, *parameter.shape, use);
    const Ref value = read(call, index, *parameter.shape, use);
    if (!value || parameter.passing != Passing::Reference || has_start)
        return value;
    if (value.is_const() || (lua_istable(call.L, index) && lua_getreadonly(call.L, index) &&
                             value.allows(Passing::Move)))
        return refuse(call, "it is read-only");
    if (value.allows(Passing::Move) && box_at(call, index))
        return refuse(call, "only a copy of this ", name_at(call, index), " could be changed");
    return !is_container(value.kind()) || may_change(call, value, Edit::Resize) ? value : Ref();
}

template <class T>
Ref raw_temporary(const Call& call, T value) {
    return temporary_copy(call, *tables::shape<T, form::Opaque>, value);
}

Ref read_raw(const Call& call, char role, int source, int last) {
    if (role == 's')
        return raw_temporary(call, call.L);
    if (role == 'a')
        return raw_temporary(call, Raw{call.L, source});
    return raw_temporary(call, RawRest{call.L, source, last + 1 - source});
}

Ref reject(const Call& call, const Bound& bound, int index, const Shape& shape) {
    return refuse(call, "bad argument #", index - first_of(*bound.overload) + 1, " (expected ",
                  name_of(call.vm, shape), "): ", call.vm.problem);
}

Ref read_rest(const Call& call, const Bound& bound, int first, const Shape& shape) {
    const Ref list = make(call, shape);
    for (int index = first; list && index <= bound.last; ++index) {
        const Ref element = read(call, index, *shape.element(), Use::Argument);
        if (!element || !succeeds(call, [&] { return list.append(element); }))
            return reject(call, bound, index, *shape.element());
    }
    return list;
}

/// Returns whether C++ may get the script's own container, rather than a copy.
bool takes_view(const Call& call, int index, const Parameter& parameter) {
    return parameter.shape->kind_ <= Kind::Map && lua_type(call.L, index) == LUA_TUSERDATA &&
           (parameter.passing == Passing::ConstReference ||
            parameter.passing == Passing::Reference);
}

Ref read_parameter(Call& call, Bound& bound, std::size_t position) {
    const Signature& signature = *bound.overload->signature;
    const Parameter& parameter = signature.parameters[position];
    const Shape& shape = *parameter.shape;
    const char role = role_of(*bound.overload, position);
    const int source = bound.sources[position];
    if (role == 's' || role == 'a' || role == 'r')
        return read_raw(call, role, source, bound.last);
    if (source == 0)
        return make(call, shape);
    call.may_keep = bound.overload->keeps && bound.overload->keeps[position] != 'n';
    call.is_const_reference = parameter.passing == Passing::ConstReference;
    if (call.may_keep && shape.kind_ == Kind::Struct && !may_be_kept(call, source))
        return reject(call, bound, source, shape);

    if (is_container(shape.kind_) && (may_point(&shape) || may_copy_pointers(call.vm, &shape) ||
                                      (role != 'v' && takes_view(call, source, parameter))))
        call.container_marks = begin_container_marks(call);
    const Ref value = role == 'v' ? read_rest(call, bound, source, shape)
                                  : read_argument(call, source, parameter, role);
    if (!value && role != 'v') {
        if (position >= signature.required && lua_isnil(call.L, source))
            refuse(call, call.vm.problem,
                   "; only the last arguments can be left to their defaults");
        return reject(call, bound, source, shape);
    }
    if (value && call.container_marks) {
        const bool is_view = parameter.passing != Passing::Value && !value.allows(Passing::Move);
        bound.container_marks[position] = end_container_marks(call, value, is_view);
    }
    return value;
}

/// Converts all the arguments. If that fails or is a trial, it leaves no temporaries behind.
bool read_all(const Call& outer, Bound& bound, bool is_trial) {
    Call call(outer.L, outer.vm, outer.name);
    call.is_trial = is_trial;
    call.vm.consumed.clear();
    const int top = lua_gettop(call.L);
    bool suits = true;
    for (std::size_t position = 0; suits && position < bound.count; ++position) {
        bound.container_marks[position] = nullptr;
        suits = bool(bound.arguments[position].value = read_parameter(call, bound, position));
    }
    if (!suits || is_trial) {
        call.finish(0);
        lua_settop(call.L, top);
    }
    return suits;
}

} // namespace

Arity arity_of(const Overload& overload) {
    const int skipped = first_of(overload) - 1;
    const bool is_open = count_of(overload, 'v') + count_of(overload, 'r') != 0;
    const int most = int(overload.signature->parameters.size()) - count_of(overload, 's');
    return {skipped + needed_from(overload, 0, false), is_open ? INT_MAX : skipped + most};
}

bool lay_out(lua_State* L, const Overload& overload, int last, Layout& layout) {
    const Signature& signature = *overload.signature;
    const Arity arity = arity_of(overload);
    if (last < arity.least || last > arity.most || signature.parameters.size() > most_parameters)
        return false;
    // An out-parameter takes an argument only if every other parameter has one.
    int surplus = arity.most == INT_MAX ? 0 : last - arity.most + count_of(overload, 'o');
    int next = first_of(overload);
    for (layout.count = 0; layout.count < signature.parameters.size(); ++layout.count) {
        const std::size_t position = layout.count;
        const Parameter& parameter = signature.parameters[position];
        const char role = role_of(overload, position);
        if (position >= signature.required && role != 'o' && role != 's' && role != 'r') {
            // A trailing nil selects the default too, unless the parameter accepts nil itself.
            int given = last;
            while (given >= next && role != 'n' && role != 'a' && !is_optional(parameter) &&
                   lua_isnil(L, given))
                --given;
            if (given < next)
                break;
        }

        bool is_given = role != 's';
        if (role == 'o')
            is_given = surplus-- > 0;
        else if (role == 'b' || is_optional(parameter))
            is_given = last - next >= needed_from(overload, position + 1, role != 'b');
        layout.sources[position] = is_given ? next : 0;
        if (is_given && (role == 'o' || role == 'b') && lua_isnil(L, next))
            layout.sources[position] = 0;
        next = takes_rest(role) ? last + 1 : next + is_given;
    }
    return true;
}

bool bind(const Call& call, const Overload& overload, Ref self, int last, Bound& bound) {
    const Span<Parameter> parameters = overload.signature->parameters;
    if (parameters.size() > most_parameters)
        fail(call, "it has more than ", most_parameters, " parameters");
    if (!lay_out(call.L, overload, last, bound)) {
        explain_count(call, overload, last);
        return false;
    }
    bound.overload = &overload;
    bound.self = overload.is_method ? self : Ref();
    bound.last = last;
    const bool is_all_or_nothing = parameters.size() == 1 && is_pointer(parameters[0].shape->kind_);
    const bool needs_trial = !is_all_or_nothing && any_in(parameters, [](const Parameter& it) {
        return may_consume(it.shape);
    });
    return (!needs_trial || read_all(call, bound, true)) && read_all(call, bound, false);
}

} // namespace mirrorc::luau::binder
