// Chooses among overloads by the cost of converting each Luau value to its parameter.
//
// The costs only order the overloads. Binding one shows whether it really accepts the values.
#include "binder.h"

#include <mirrorc/script/overload.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>

namespace mirrorc::luau::binder {

namespace {

using script::Cost;
namespace cost = script::cost;

/// Limits recursion, because a table may contain itself, and a `ScriptValue` may point to its own
/// type.
constexpr int deepest_table = 16;

Cost cost_of(const Call& call, int index, const Shape& shape, int depth);

Cost cost_of_number(const Call& call, int index, const Shape& shape) {
    const int type = lua_type(call.L, index);
    if (type == LUA_TNUMBER)
        return script::cost_of_number(shape, lua_tonumber(call.L, index));
    if (type == LUA_TBOOLEAN)
        return shape.kind() == Kind::Boolean ? cost::exact : cost::impossible;
    const std::optional<script::Integer> wide = wide_at(call, index, shape.size_ == 8);
    if (!wide || is_floating(shape.plain_kind_))
        return cost::impossible;
    return cost::add(script::cost_of_number(shape, *wide),
                     type == LUA_TSTRING ? cost::other_family : cost::exact);
}

/// Returns the cost of the most expensive entry, since a long list is no worse a match than a short
/// one.
template <class EntryCost>
Cost cost_of_table(const Call& call, int table, int depth, const EntryCost& cost_of_entry) {
    if (depth > deepest_table)
        return cost::conversion;
    lua_rawcheckstack(call.L, 8);
    Cost most = cost::exact;
    each_entry(call, table, [&](int key, int value) {
        most = (std::max)(most, cost_of_entry(key, value));
        return most != cost::impossible;
    });
    return most;
}

Cost cost_of_record(const Call& call, int index, const Shape& shape, int depth) {
    if (const Box* const box = box_at(call, index)) {
        const Class& given = box->cls();
        return given.binding ? script::cost_of_object(*given.shape, shape) : cost::impossible;
    }
    const Class* const known = find_record(call.vm, shape);
    if (known && known->is_vector()) {
        const Cost own = known->binding->vector_size == 3 ? cost::exact : cost::promotion;
        return fits_vector(lua_tovector(call.L, index), *known) ? own : cost::impossible;
    }
    if (!lua_istable(call.L, index) || !known)
        return cost::impossible;
    const Class& cls = class_of(call, shape);
    if (!cls.is_value())
        return cls.binding->subclass.create ? cost::downcast : cost::impossible;

    // A table that came from C++ has the metatable of its struct.
    const int top = lua_gettop(call.L);
    lua_getref(call.L, cls.metatable);
    const bool is_own = lua_getmetatable(call.L, index) && lua_rawequal(call.L, -1, -2);
    lua_settop(call.L, top);
    if (is_own)
        return cost::exact;
    return cost::add(cost::promotion, cost_of_table(call, index, depth, [&](int key, int value) {
                         const Member* const member =
                             cls.by_name.find(address_bits(lua_tostringatom(call.L, key, nullptr)));
                         return member && member->field
                                    ? cost_of(call, value, *member->property->shape, depth + 1)
                                    : cost::impossible;
                     }));
}

Cost cost_of_pointer(const Call& call, int index, const Shape& shape, int depth) {
    if (lua_isnil(call.L, index))
        return cost::exact;
    const Box* const box = box_at(call, index);
    if (box && !box->cls().binding && is_pointer(box->cls().shape->kind_))
        return box->cls().shape->cpp_id == shape.cpp_id ? cost::exact : cost::promotion;
    // An overload that lets the script keep its object is preferred to one that takes ownership.
    const Cost own = shape.ownership() == Ownership::Unique ? cost::promotion
                     : shape.can(Shape::ConstTarget)        ? 3 * cost::qualification
                                                            : 2 * cost::qualification;
    return cost::add(own, cost_of(call, index, *shape.element(), depth));
}

Cost cost_of_container(const Call& call, int index, const Shape& shape, int depth) {
    if (const Box* const box = box_at(call, index)) {
        const Shape& given = *box->cls().shape;
        if (given.cpp_id == shape.cpp_id || !is_container(given.kind_))
            return given.cpp_id == shape.cpp_id ? cost::exact : cost::impossible;
        const Ref viewed = locate(call, *box);
        if (!viewed)
            return cost::impossible;
        push_elements(call, index, viewed);
        const Cost converted = cost_of_container(call, lua_gettop(call.L), shape, depth);
        lua_pop(call.L, 1);
        return cost::add(cost::conversion, converted);
    }
    if (!lua_istable(call.L, index))
        return cost::impossible;
    return cost_of_table(call, index, depth, [&](int key, int value) {
        if (shape.kind_ == Kind::Tuple) {
            const auto at =
                std::size_t(lua_type(call.L, key) == LUA_TNUMBER ? lua_tointeger(call.L, key) : 0) -
                1;
            return at < shape.parts().size() ? cost_of(call, value, *shape.parts()[at], depth + 1)
                                             : cost::impossible;
        }
        if (shape.kind_ == Kind::Pair) {
            const char* const name = lua_tostringatom(call.L, key, nullptr);
            const bool is_first = name && std::string_view(name) == "first";
            return cost_of(call, value, is_first ? *shape.key() : *shape.element(), depth + 1);
        }
        const Cost of_value = cost_of(
            call, value, shape.kind_ == Kind::Set ? shape_of<bool>() : *shape.element(), depth + 1);
        // A list matches a vector better than a map.
        const Cost of_key = shape.key() ? cost::add(cost::qualification,
                                                    cost_of(call, key, *shape.key(), depth + 1))
                                        : cost::exact;
        return cost::add(of_value, of_key);
    });
}

script::Choice choose_alternative(const Call& call, int index, const Shape& variant, int depth,
                                  Cost& least) {
    const bool is_nil = lua_isnil(call.L, index);
    script::Choice choice;
    for (std::size_t at = 0; at < variant.parts().size(); ++at) {
        const Shape* const part = variant.parts()[at];
        Cost own = is_nil ? cost::exact : cost::impossible;
        if (part && !is_nil)
            own = cost_of(call, index, *part, depth);
        else if (part && (is_pointer(part->kind_) || part->kind_ == Kind::Optional))
            own = cost::conversion;
        else if (part)
            own = cost::impossible;
        choice.offer(at, own);
        least = (std::min)(least, own);
    }
    return choice;
}

Cost cost_of(const Call& call, int index, const Shape& shape, int depth) {
    const Kind kind = shape.kind();
    if (kind == Kind::Converted)
        return cost::add(cost::promotion, cost_of(call, index, *shape.converted(), depth));
    if (kind == Kind::Variant) {
        Cost least = cost::impossible;
        choose_alternative(call, index, shape, depth, least);
        return cost::add(cost::into_optional, least);
    }
    if (kind == Kind::String)
        return lua_type(call.L, index) == LUA_TSTRING ? cost::exact : cost::impossible;
    if (kind <= Kind::Enum)
        return cost_of_number(call, index, shape);
    if (kind == Kind::Struct)
        return cost_of_record(call, index, shape, depth);
    if (is_pointer(kind))
        return cost_of_pointer(call, index, shape, depth);
    if (lua_isnil(call.L, index))
        return cost::exact;
    if (kind == Kind::Optional)
        return cost::add(cost::into_optional, cost_of(call, index, *shape.element(), depth));
    if (is_container(kind))
        return cost_of_container(call, index, shape, depth);
    if (kind == Kind::Function)
        return lua_isfunction(call.L, index) ? cost::exact : cost::impossible;
    const Adapter* const adapter = adapter_of(call.vm, shape);
    if (adapter && adapter->kind == Adapter::Scalar)
        return cost::add(cost::promotion, cost_of(call, index, *adapter->value, depth));
    return cost::exact;
}

Cost cost_of_overload(const Call& call, const Overload& overload, bool is_constant, int last) {
    Layout layout;
    if ((overload.is_method && is_constant && !overload.is_const) ||
        !lay_out(call.L, overload, last, layout))
        return cost::impossible;
    Cost total = overload.is_const && !is_constant ? cost::qualification : cost::exact;
    total += overload.outranked_by * cost::outranked;
    for (std::size_t position = 0; position < layout.count; ++position) {
        const Parameter& parameter = overload.signature->parameters[position];
        const char role = role_of(overload, position);
        const int source = layout.sources[position];
        if (role == 'v') {
            total = cost::add(total, cost::promotion);
            for (int index = source; index <= last; ++index)
                total = cost::add(total, cost_of(call, index, *parameter.shape->element(), 0));
        } else if (role == 'a' || role == 'r') {
            total = cost::add(total, cost::into_optional);
        } else if (source == 0) {
            total = cost::add(total, role == 's' ? cost::exact : cost::qualification);
        } else {
            const bool adds_const = parameter.passing == Passing::ConstReference &&
                                    lua_type(call.L, source) == LUA_TUSERDATA;
            total = cost::add(total, cost_of(call, source, *parameter.shape, 0));
            total = cost::add(total, adds_const ? cost::qualification : cost::exact);
        }
    }
    return total;
}

/// An overload's place in the order in which they are tried.
struct Rank {
    Cost cost;
    std::size_t index;
};

/// Returns the best overload that ranks after `tried`.
std::optional<Rank> next_best(const Call& call, Span<Overload> overloads, bool is_constant,
                              int last, std::optional<Rank> tried) {
    script::Choice choice;
    Cost least = cost::impossible;
    for (std::size_t index = 0; index < overloads.size(); ++index) {
        const Cost total = cost_of_overload(call, overloads[index], is_constant, last);
        if (!tried || total > tried->cost || (total == tried->cost && index > tried->index)) {
            choice.offer(index, total);
            least = (std::min)(least, total);
        }
    }
    return choice.best() ? std::optional(Rank{least, *choice.best()}) : std::nullopt;
}

bool try_overload(const Call& call, const Overload& overload, Ref self, bool is_constant, int last,
                  Bound& bound) {
    if (overload.is_method && !self)
        return bool(refuse(call, "got ", name_at(call, 1)));
    if (overload.is_method && is_constant && !overload.is_const)
        return bool(refuse(call, "the object is read-only"));
    return bind(call, overload, self, last, bound);
}

} // namespace

std::optional<std::size_t> best_alternative(const Call& call, int index, const Shape& variant) {
    Cost least = cost::impossible;
    return choose_alternative(call, index, variant, 0, least).best();
}

const Overload* best_of(const Call& call, Span<Overload> overloads, bool is_constant, int last) {
    const std::optional<Rank> best = next_best(call, overloads, is_constant, last, {});
    return best ? &overloads[best->index] : nullptr;
}

bool choose(const Call& call, Span<Overload> overloads, Ref self, int last, Bound& bound) {
    lua_State* const L = call.L;
    const bool constant = self && (self.is_const() || (lua_istable(L, 1) && lua_getreadonly(L, 1)));
    if (overloads.size() == 1)
        return try_overload(call, overloads[0], self, constant, last, bound);
    for (std::optional<Rank> rank; (rank = next_best(call, overloads, constant, last, rank));) {
        if (try_overload(call, overloads[rank->index], self, constant, last, bound))
            return true;
    }

    // None fits, so each is tried again to collect its reason.
    std::string& reasons = call.vm.reasons;
    reasons.clear();
    bool are_methods = true;
    for (std::size_t index = 0; index < overloads.size(); ++index) {
        if (try_overload(call, overloads[index], self, constant, last, bound))
            return true;
        are_methods = are_methods && overloads[index].is_method;
        reasons.append("\n  overload ").append(std::to_string(index + 1));
        reasons.append(": ").append(call.vm.problem);
    }
    const int first = are_methods ? 2 : 1;
    refuse(call, "no matching overload for (");
    for (int index = first; index <= last; ++index)
        refuse(call, call.vm.problem, index > first ? ", " : "", name_at(call, index));
    refuse(call, call.vm.problem, constant ? ") on a read-only object" : ")", reasons);
    return false;
}

} // namespace mirrorc::luau::binder
