// Reads the table in which a script declares the fields of a class.
#include "scripts.h"

#include <mirrorc/world.h>

#include <tuple>

namespace mirrorc::luau::binder {

namespace {

/// The entries of the table that `mirrorc.field` and similar functions return.
enum FieldEntry : int {
    /// A light userdata, which scripts cannot make.
    MarkEntry = 1,
    FormEntry,
    DefaultEntry,
    SpecifiersEntry,
    OrderEntry,
};

enum class FieldForm { Plain, Integer, Entity, List, State };

constexpr int deepest_default = 32;

template <FieldForm form>
int describe_field(lua_State* L) {
    Scripts& scripts = scripts_of(L);
    if (form == FieldForm::Entity) {
        lua_pushnumber(L, static_cast<double>(EntityField::None));
        lua_insert(L, 1);
    }
    if (form != FieldForm::State)
        luaL_argcheck(L, !lua_isnoneornil(L, 1), 1,
                      "a field needs a default, which gives its type");
    lua_settop(L, 2);
    lua_createtable(L, OrderEntry, 0);
    lua_pushlightuserdata(L, &scripts);
    lua_pushinteger(L, static_cast<int>(form));
    lua_pushvalue(L, 1);
    lua_pushvalue(L, 2);
    lua_pushnumber(L, ++scripts.fields_made);
    for (int entry = OrderEntry; entry >= MarkEntry; --entry)
        lua_rawseti(L, 3, entry);
    lua_setreadonly(L, 3, true);
    return 1;
}

/// A member of a declaration, with the stack indices of its parts.
struct Described {
    FieldForm form;
    int value;
    int specifiers;
    /// Its position among the calls of those functions, or zero for a plain default.
    double order;
};

/// Describes the member at `index`, and leaves its parts on the stack.
Described unpack(const Call& call, const Scripts& scripts, int index) {
    lua_State* const L = call.L;
    lua_rawcheckstack(L, 16);
    const int top = lua_gettop(L);
    for (int entry = MarkEntry; entry <= OrderEntry && lua_istable(L, index); ++entry)
        lua_rawgeti(L, index, entry);
    if (lua_istable(L, index) && lua_tolightuserdata(L, top + MarkEntry) == &scripts) {
        return {FieldForm(lua_tointeger(L, top + FormEntry)), top + DefaultEntry,
                top + SpecifiersEntry, lua_tonumber(L, top + OrderEntry)};
    }
    lua_pushnil(L);
    return {FieldForm::Plain, index, lua_gettop(L), 0};
}

/// Returns the first open type whose binding `suits` accepts, or null.
template <class Test>
const Type* find_open_type(State& vm, const Test& suits) {
    const Type* found = nullptr;
    vm.opened.for_each([&](const Binding* binding) {
        if (!found && binding->type && suits(*binding))
            found = binding->type();
    });
    return found;
}

/// Returns the shape that the specifier `Type` names.
const Shape* named_shape(const Call& call, int index) {
    lua_State* const L = call.L;
    if (lua_type(L, index) == LUA_TSTRING) {
        const std::string_view name = lua_tostring(L, index);
        for (const Shape* shape :
             {&shape_of<std::int8_t>(), &shape_of<std::int16_t>(), &shape_of<std::int32_t>(),
              &shape_of<std::int64_t>(), &shape_of<std::uint8_t>(), &shape_of<std::uint16_t>(),
              &shape_of<std::uint32_t>(), &shape_of<std::uint64_t>(), &shape_of<float>(),
              &shape_of<double>()}) {
            if (name == to_string(shape->kind_))
                return shape;
        }
    }
    lua_getref(L, call.vm.scopes);
    const Type* const type = find_open_type(call.vm, [&](const Binding& binding) {
        lua_rawgetfield(L, -1, binding.path);
        const bool is_it = lua_istable(L, index) && lua_rawequal(L, -1, index);
        lua_pop(L, 1);
        return is_it;
    });
    if (!type)
        refuse(call,
               "`Type` must be an enum, a struct, or a name such as \"u8\", \"i64\" or \"f32\"");
    return type;
}

const Shape* vector_shape(const Call& call) {
    const auto is_vector = [](const Binding& it) { return it.vector_size == 3; };
    const Type* const first = find_open_type(call.vm, is_vector);
    const auto is_other = [&](const Binding& it) { return is_vector(it) && *it.type() != *first; };
    if (first && !find_open_type(call.vm, is_other))
        return first;
    refuse(call, "say which LuauVector struct it is, as in `mirrorc.field(vector.zero, { Type = "
                 "FVec3 })`");
    return nullptr;
}

/// Infers the shape of a default that is not a list from its value.
const Shape* natural_shape(const Call& call, int index) {
    lua_State* const L = call.L;
    switch (lua_type(L, index)) {
    case LUA_TBOOLEAN:
        return &shape_of<bool>();
    case LUA_TNUMBER:
        return &shape_of<double>();
    case LUA_TSTRING:
        return &shape_of<std::string>();
    case LUA_TVECTOR:
        return vector_shape(call);
    default:
        break;
    }
    const Box* const box = box_at(call, index);
    const Shape* shape = box && box->cls().binding ? box->cls().shape : nullptr;
    if (lua_istable(L, index) && lua_getmetatable(L, index)) {
        shape = find_open_type(call.vm, [&](const Binding& binding) {
            const Class* const cls = find_record(call.vm, *binding.type());
            lua_getref(L, cls && cls->is_built() ? cls->metatable : LUA_REFNIL);
            const bool is_it = lua_rawequal(L, -1, -2);
            lua_pop(L, 1);
            return is_it;
        });
    }
    if (!shape)
        refuse(call, "such a ", name_at(call, index), " cannot be a field; to keep it without ",
               "saving it, declare it with mirrorc.state");
    return shape;
}

const Shape* listed(const Call& call, const Shape* element) {
    const Shape* const list = element ? script::list_of(*element) : nullptr;
    if (element && !list)
        refuse(call, "the elements of a list need a default constructor, a copy and an assignment");
    return list;
}

/// Returns a field's shape. `given` is the `Type` that the script has named, which for a list is
/// that of its elements.
const Shape* field_shape(const Call& call, const Scripts& scripts, int index, const Shape* given,
                         int depth) {
    lua_State* const L = call.L;
    const Described field = unpack(call, scripts, index);
    if (depth > deepest_default || field.form == FieldForm::State) {
        refuse(call, "this is no element of a list");
        return nullptr;
    }
    if (field.form == FieldForm::Integer || field.form == FieldForm::Entity)
        given = field.form == FieldForm::Integer ? &shape_of<std::int32_t>() : &entity_shape();
    if (lua_istable(L, field.specifiers) &&
        lua_rawgetfield(L, field.specifiers, "Type") != LUA_TNIL) {
        given = named_shape(call, lua_gettop(L));
        if (!given)
            return nullptr;
    }
    if (field.form == FieldForm::List)
        return listed(call, field_shape(call, scripts, field.value, given, depth + 1));

    const bool is_bare_table = lua_istable(L, field.value) && !lua_getmetatable(L, field.value);
    if (is_bare_table && lua_rawgeti(L, field.value, 1) != LUA_TNIL)
        return listed(call, field_shape(call, scripts, lua_gettop(L), given, depth + 1));
    if (is_bare_table && lua_rawiter(L, field.value, 0) < 0) {
        refuse(call, "an empty table has no type; write `mirrorc.list(0)` for a list of numbers");
        return listed(call, given);
    }
    return given ? given : natural_shape(call, field.value);
}

/// Reads one field. Returns false if a class cannot have such a field.
bool read_field(const Call& call, Scripts& scripts, int index, script::DeclaredField& field) {
    const Shape* const shape = field_shape(call, scripts, index, nullptr, 0);
    if (!shape)
        return false;
    const Described described = unpack(call, scripts, index);
    Stored first = {};
    if (described.form != FieldForm::List) {
        first = read_stored(call, described.value, *shape, Use::Stored);
        if (!first.value)
            return bool(refuse(call, "bad default (expected ", name_of(call.vm, *shape),
                               "): ", call.vm.problem));
        keep_passed(call, described.value, *shape, first.container_marks, {0, shape});
    }
    construct_in(call, field.value, *shape, first.value);
    read_specifiers(call, described.specifiers, field.specifiers);
    return true;
}

/// Inserts a field in the order of the calls that declared them. A table does not record the order
/// of plain defaults, so they come last, sorted by name.
script::DeclaredField& add_field(Scripts& scripts, const char* name, double order) {
    const auto rank = [](double it, std::string_view key) { return std::tuple(it == 0, it, key); };
    std::vector<script::DeclaredField>& fields = scripts.draft.fields;
    std::size_t place = 0;
    while (place < fields.size() &&
           rank(scripts.draft_orders[place], fields[place].name) < rank(order, name))
        ++place;
    scripts.draft_orders.insert(place, order);
    return *fields.insert(fields.begin() + std::ptrdiff_t(place), {name, {}});
}

} // namespace

void open_declarations(lua_State* L, State& vm) {
    lua_setreadonly(L, -1, false);
    set_functions(L, vm,
                  {{"field", describe_field<FieldForm::Plain>},
                   {"integer", describe_field<FieldForm::Integer>},
                   {"entity", describe_field<FieldForm::Entity>},
                   {"list", describe_field<FieldForm::List>},
                   {"state", describe_field<FieldForm::State>}});
    lua_setreadonly(L, -1, true);
}

void read_declaration(const Call& call, Scripts& scripts, int index) {
    lua_State* const L = call.L;
    const int defaults = lua_gettop(L);
    const int methods = defaults - 1;
    scripts.draft_orders.clear();
    each_entry(call, index, [&](int key, int value) {
        if (lua_type(L, key) != LUA_TSTRING)
            fail(call, "its keys must be the names of fields, but one is a ", name_at(call, key));
        const char* const name = lua_tostring(L, key);
        const Described member = unpack(call, scripts, value);
        if (lua_isfunction(L, value)) {
            lua_pushvalue(L, value);
            lua_rawsetfield(L, methods, name);
        } else if (member.form == FieldForm::State) {
            lua_pushvalue(L, member.value);
            copy_state(call);
            lua_rawsetfield(L, defaults, name);
        } else if (!read_field(call, scripts, value, add_field(scripts, name, member.order))) {
            fail(call, "field '", name, "': ", call.vm.problem);
        }
        return true;
    });
}

void read_specifiers(const Call& call, int index, std::vector<script::DeclaredSpecifier>& all) {
    lua_State* const L = call.L;
    if (lua_isnil(L, index))
        return;
    constexpr const char* usage = "write specifiers as `{ Editable = true, ClampMin = 0 }`";
    if (!lua_istable(L, index))
        fail(call, usage);
    each_entry(call, index, [&](int key, int value) {
        if (lua_type(L, key) != LUA_TSTRING)
            fail(call, usage);
        const char* const name = lua_tostring(L, key);
        if (std::string_view(name) == "Type" || !lua_toboolean(L, value))
            return true;
        if (!lua_isboolean(L, value) && !lua_isstring(L, value))
            fail(call, "the specifier `", name, "` must be true, a number or a string");
        const char* const text = lua_tostring(L, value);
        all.push_back({name, text ? std::optional<std::string>(text) : std::nullopt});
        return true;
    });
}

void copy_state(const Call& call, int depth) {
    lua_State* const L = call.L;
    const int original = lua_gettop(L);
    if (!lua_istable(L, original) || lua_getreadonly(L, original))
        return;
    if (depth > deepest_default)
        fail(call, "each object gets a copy of a state's default, so that must not hold itself");
    lua_rawcheckstack(L, 8);
    lua_newtable(L);
    each_entry(call, original, [&](int, int) {
        copy_state(call, depth + 1);
        lua_rawset(L, original + 1);
        return true;
    });
    if (lua_getmetatable(L, original))
        lua_setmetatable(L, original + 1);
    lua_replace(L, original);
}

} // namespace mirrorc::luau::binder
