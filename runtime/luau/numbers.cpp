// Numbers and enums. An integer that a Luau number cannot tell from its neighbour is a userdata.
#include "binder.h"

#include <charconv>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <new>
#include <optional>
#include <system_error>

namespace mirrorc::luau::binder {

namespace {

constexpr std::uint64_t first_inexact = std::uint64_t(1) << 53;

struct Whole {
    /// In two's complement.
    std::uint64_t bits;
    bool negative;
};

struct Wide : Box {
    Whole value;
};

/// Calls `visit` with a zero of the integer type of this kind.
template <class Visit>
void with_integer(Kind kind, Visit visit) {
    switch (kind) {
    case Kind::I8:
        return visit(std::int8_t());
    case Kind::I16:
        return visit(std::int16_t());
    case Kind::I32:
        return visit(std::int32_t());
    case Kind::I64:
        return visit(std::int64_t());
    case Kind::U16:
        return visit(std::uint16_t());
    case Kind::U32:
        return visit(std::uint32_t());
    case Kind::U64:
        return visit(std::uint64_t());
    default:
        return visit(std::uint8_t());
    }
}

void push_digits(lua_State* L, Whole value) {
    char digits[24] = "-";
    const auto written = std::to_chars(digits + value.negative, digits + sizeof digits,
                                       value.negative ? 0 - value.bits : value.bits);
    lua_pushlstring(L, digits, std::size_t(written.ptr - digits));
}

std::optional<Whole> whole_at(const Call& call, int index, bool is_wide) {
    if (lua_type(call.L, index) == LUA_TNUMBER) {
        const double number = lua_tonumber(call.L, index);
        if (std::floor(number) != number)
            refuse(call, number, " is not a whole number");
        else if (std::abs(number) < double(first_inexact))
            return Whole{std::uint64_t(std::int64_t(number)), number < 0};
        else
            refuse(call, number,
                   is_wide ? " may have been rounded; write it as a string" : " is out of range");
    } else if (is_wide && lua_type(call.L, index) == LUA_TSTRING) {
        std::size_t size = 0;
        const char* const text = lua_tolstring(call.L, index, &size);
        const bool minus = text[0] == '-';
        std::uint64_t magnitude = 0;
        const auto parsed = std::from_chars(text + minus, text + size, magnitude);
        if (parsed.ec == std::errc() && parsed.ptr == text + size &&
            (!minus || magnitude <= std::uint64_t(1) << 63))
            return Whole{minus ? 0 - magnitude : magnitude, minus && magnitude != 0};
        refuse(call, "the string is not a 64-bit integer");
    } else if (const Box* box = box_at(call, index); box && &box->cls() == &call.vm.wide_integers) {
        return static_cast<const Wide*>(box)->value;
    } else {
        refuse(call, "got ", name_at(call, index));
    }
    return {};
}

bool belongs_to(const Type& type, std::uint64_t bits) {
    if (!type.is(Type::BitMask))
        return type.enumerators.empty() || type.find_enumerator(std::int64_t(bits));
    for (const Enumerator& enumerator : type.enumerators)
        bits &= ~std::uint64_t(enumerator.value);
    return bits == 0;
}

Whole operand(lua_State* L, int index) {
    const Call call(L, upvalue<State>(L), "integer64");
    const std::optional<Whole> value = whole_at(call, index, true);
    if (!value)
        call.raise();
    return *value;
}

int wide_text(lua_State* L) {
    push_digits(L, operand(L, 1));
    return 1;
}

int wide_less(lua_State* L) {
    const Whole left = operand(L, 1);
    const Whole right = operand(L, 2);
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

void push_integer(const Call& call, std::uint64_t bits, bool is_signed) {
    lua_State* const L = call.L;
    const Whole value{bits, is_signed && std::int64_t(bits) < 0};
    if ((value.negative ? 0 - bits : bits) < first_inexact)
        return lua_pushnumber(L, double(std::int64_t(bits)));
    // Equal values share one userdata, so that they compare equal and serve as keys.
    lua_getref(L, call.vm.interned);
    push_digits(L, value);
    if (lua_rawget(L, -2) == LUA_TNIL) {
        lua_pop(L, 1);
        ::new (lua_newuserdata(L, sizeof(Wide))) Wide{{call.vm.wide_integers, Reach::Gone}, value};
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
        return lua_pushnumber(call.L, *value.get<double>());
    with_integer(kind, [&](auto number) {
        std::memcpy(&number, value.data(), sizeof number);
        push_integer(call, std::uint64_t(number), is_signed(kind));
    });
}

Ref read_number(const Call& call, int index, const Shape& shape) {
    const Kind kind = shape.plain_kind_;
    if (shape.kind() == Kind::Boolean || is_floating(kind)) {
        if (lua_type(call.L, index) != (is_floating(kind) ? LUA_TNUMBER : LUA_TBOOLEAN))
            return refuse(call, "got ", name_at(call, index));
        if (kind == Kind::Boolean)
            return hold(call, shape, lua_toboolean(call.L, index) != 0);
        const double number = lua_tonumber(call.L, index);
        if (kind == Kind::F64)
            return hold(call, shape, number);
        if (std::isfinite(number) && std::abs(number) > double((std::numeric_limits<float>::max)()))
            return refuse(call, number, " is out of range");
        return hold(call, shape, float(number));
    }

    const std::optional<Whole> whole = whole_at(call, index, shape.size_ == 8);
    if (!whole)
        return {};
    const auto reject = [&](const char* reason) {
        return whole->negative ? refuse(call, std::int64_t(whole->bits), reason)
                               : refuse(call, whole->bits, reason);
    };
    Ref result;
    with_integer(kind, [&](auto zero) {
        const auto number = decltype(zero)(whole->bits);
        if (std::uint64_t(number) != whole->bits || (number < zero) != whole->negative)
            reject(" is out of range");
        else if (shape.kind() == Kind::Enum && !belongs_to(*shape.type(), whole->bits))
            reject(" is not one of its values");
        else
            result = hold(call, shape, number);
    });
    return result;
}

} // namespace mirrorc::luau::binder
