// The fast path for a variant that contains a number, a `bool`, a string or nothing.
#include "binder.h"

#include <mirrorc/script/overload.h>

#include <cstddef>
#include <string>

namespace mirrorc::luau::binder {

namespace {

const detail::PartsShape& parts_shape(const Shape& variant) {
    return static_cast<const detail::PartsShape&>(variant);
}

bool is_std_string(const Shape& shape) {
    return shape.cpp_id == cpp_id<std::string>;
}

/// Returns whether this alternative matches a value of this Luau type. Null means `std::monostate`.
MIRRORC_INLINE bool is_made_for(const Shape* part, int type) {
    if (!part)
        return type == LUA_TNIL;
    if (part->kind_ == Kind::Boolean)
        return type == LUA_TBOOLEAN;
    return is_number(part->kind_) ? type == LUA_TNUMBER
                                  : type == LUA_TSTRING && is_std_string(*part);
}

/// Returns the alternative for the value at `index`, or a position past the last.
MIRRORC_INLINE std::size_t choose_plain(lua_State* L, int index, Span<const Shape*> parts) {
    const int type = lua_type(L, index);
    std::size_t best = parts.size();
    for (std::size_t at = 0; at < parts.size(); ++at) {
        if (!is_made_for(parts[at], type))
            continue;
        if (type != LUA_TNUMBER)
            return at;
        const auto cost = [&](std::size_t of) {
            return script::cost_of_number(*parts[of], lua_tonumber(L, index));
        };
        if (best == parts.size() || cost(at) < cost(best))
            best = at;
    }
    return best;
}

} // namespace

bool is_plain_variant(const Shape& shape) {
    const auto could_compete = [](const Shape* part) {
        return part && !is_number(part->kind_) && !is_std_string(*part) &&
               part->kind_ != Kind::Struct && part->kind_ != Kind::Vector;
    };
    return shape.kind_ == Kind::Variant && !any_in(shape.parts(), could_compete);
}

bool push_alternative(lua_State* L, State& vm, const Shape& variant, void* address) {
    const detail::PartsShape& shape = parts_shape(variant);
    const std::size_t held = shape.index(address);
    const Shape* const part = held < shape.part_shapes.size() ? shape.part_shapes[held] : nullptr;
    if (!part)
        lua_pushnil(L);
    else if (is_number(part->kind_))
        push_plain_number(L, vm, part->kind_, *part, shape.at(address, held));
    else if (is_std_string(*part))
        push_text(L, *static_cast<const std::string*>(shape.at(address, held)));
    else
        return false;
    return true;
}

bool take_alternative(lua_State* L, State& vm, int index, const Shape& variant, void* address) {
    const detail::PartsShape& shape = parts_shape(variant);
    const Span<const Shape*> parts = shape.part_shapes;
    const std::size_t held = shape.index(address);
    const std::size_t chosen = choose_plain(L, index, parts);
    if (held >= parts.size() || chosen == parts.size() ||
        (parts[held] && parts[held]->kind_ >= Kind::Struct))
        return false;

    const Shape* const part = parts[chosen];
    if (!part)
        return shape.emplace(address, chosen, nullptr);
    if (is_number(part->kind_)) {
        ArgumentStorage number;
        return take_number(L, index, part->kind_, *part, &number) &&
               shape.emplace(address, chosen, &number);
    }

    std::size_t size = 0;
    const char* const text = lua_tolstring(L, index, &size);
    const auto assign = [&] {
        void* const string = const_cast<void*>(shape.at(address, chosen));
        assign_text(*static_cast<std::string*>(string), text, size);
    };
    return (held == chosen || shape.emplace(address, chosen, nullptr)) && attempt(&vm, assign);
}

} // namespace mirrorc::luau::binder
