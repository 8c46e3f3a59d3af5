// Converts numbers and enums. An integer that a Luau number cannot represent exactly is a userdata.
#include "binder.h"

#include <charconv>
#include <cstddef>
#include <cstdint>
#include <new>
#include <optional>

namespace mirrorc::luau::binder {

namespace {

using script::Fit;
using script::Integer;

struct Wide : Box {
    Integer value;
};

void push_digits(lua_State* L, Integer value) {
    char digits[24] = "-";
    const auto written =
        std::to_chars(digits + value.negative, digits + sizeof digits, value.magnitude());
    lua_pushlstring(L, digits, std::size_t(written.ptr - digits));
}

/// Stores the number, the `integer64` or the digits at `index`. If they do not fit, it sets the
/// problem.
bool store_number(const Call& call, int index, const Shape& shape, void* out) {
    const int type = lua_type(call.L, index);
    if (type == LUA_TNUMBER) {
        const double number = lua_tonumber(call.L, index);
        const Fit fit = script::store(out, shape, number);
        if (!script::fits(fit))
            refuse(call, number, script::describe(fit),
                   fit == Fit::MayBeRounded ? "; write it as a string" : "");
        return script::fits(fit);
    }
    const bool takes_integers = !is_floating(shape.plain_kind_);
    const bool takes_text = takes_integers && shape.size_ == 8;
    const std::optional<Integer> wide = wide_at(call, index, takes_text);
    if (!wide && takes_text && type == LUA_TSTRING)
        return bool(refuse(call, "the string is not a 64-bit integer"));
    if (!wide || !takes_integers)
        return bool(mismatch(call, index));
    const Fit fit = script::store(out, shape, *wide);
    if (!script::fits(fit))
        refuse(call, wide->negative ? "-" : "", wide->magnitude(), script::describe(fit));
    return script::fits(fit);
}

Integer operand(lua_State* L, int index) {
    const Call call(L, upvalue<State>(L), "integer64");
    if (const std::optional<Integer> wide = wide_at(call, index, true))
        return *wide;
    std::int64_t number = 0;
    if (!store_number(call, index, shape_of<std::int64_t>(), &number))
        call.raise();
    return Integer::of(number);
}

int wide_text(lua_State* L) {
    push_digits(L, operand(L, 1));
    return 1;
}

int wide_less(lua_State* L) {
    const Integer left = operand(L, 1);
    const Integer right = operand(L, 2);
    lua_pushboolean(L, left.negative == right.negative ? left.bits < right.bits : left.negative);
    return 1;
}

} // namespace

void open_numbers(lua_State* L, State& vm) {
    lua_newtable(L);
    set_functions(L, vm, {{"__tostring", wide_text}, {"__lt", wide_less}});
    vm.wide_integers.metatable = seal(L, vm, "integer64");
    vm.wide_integers.name = "integer64";
    vm.wide_integers.shape = &shape_of<std::uint64_t>();
    vm.wide_integers.vm = &vm;
}

std::optional<Integer> wide_at(const Call& call, int index, bool takes_text) {
    std::size_t size = 0;
    if (const char* const text = lua_tolstringatom(call.L, index, &size, nullptr))
        return takes_text ? script::parse_decimal({text, size}) : std::nullopt;
    const Box* const box = box_at(call, index);
    if (box && &box->cls() == &call.vm.wide_integers)
        return static_cast<const Wide*>(box)->value;
    return std::nullopt;
}

void push_integer(const Call& call, Integer value) {
    lua_State* const L = call.L;
    if (script::is_exact_double(value))
        return lua_pushnumber(L, double(std::int64_t(value.bits)));
    // Equal values share one userdata, so that they compare equal and work as table keys.
    lua_rawcheckstack(L, 4);
    lua_getref(L, call.vm.wrappers);
    push_digits(L, value);
    if (lua_rawget(L, -2) == LUA_TNIL) {
        lua_pop(L, 1);
        ::new (lua_newuserdata(L, sizeof(Wide)))
            Wide{{call.vm.wide_integers, Addressing::Expired}, value};
        lua_getref(L, call.vm.wide_integers.metatable);
        lua_setmetatable(L, -2);
        push_digits(L, value);
        lua_pushvalue(L, -2);
        lua_rawset(L, -4);
    }
    lua_remove(L, -2);
}

void push_number(const Call& call, Ref value) {
    const Kind kind = value.shape().plain_kind_;
    if (kind == Kind::Boolean && value.kind() == Kind::Boolean)
        return lua_pushboolean(call.L, *value.get<bool>());
    if (is_floating(kind))
        return lua_pushnumber(call.L, script::load_floating(value.data(), kind));
    push_integer(call, script::load_integer(value.data(), kind));
}

Ref read_number(const Call& call, int index, const Shape& shape) {
    if (shape.kind() == Kind::Boolean) {
        if (!lua_isboolean(call.L, index))
            return mismatch(call, index);
        return temporary_copy(call, shape, lua_toboolean(call.L, index) != 0);
    }
    std::uint64_t bytes = 0;
    return store_number(call, index, shape, &bytes) ? temporary_copy(call, shape, bytes) : Ref();
}

} // namespace mirrorc::luau::binder
