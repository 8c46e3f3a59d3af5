// Gathers the members of a class from its rows, its bases' and the host's.
#include "binder.h"

#include <mirrorc/script/walk.h>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <map>
#include <optional>
#include <string_view>

namespace mirrorc::luau::binder {

namespace {

/// The position of each member so far.
using Positions = std::map<std::string_view, std::size_t>;

/// Adds the members that the class or one of its bases declares.
struct Gatherer {
    Class& cls;
    Positions& positions;
    const Class& source;
    BaseOffset offset;
    /// The members before this position came from more derived classes, and hide those of the same
    /// name.
    std::size_t first = cls.members.size();

    Member* member(const char* key) const {
        if (!key)
            return nullptr;
        if (const auto [at, is_new] = positions.emplace(key, cls.members.size()); !is_new)
            return at->second >= first ? &cls.members[at->second] : nullptr;
        Member& added = cls.members.emplace_back();
        name_member(added, cls, key);
        added.offset = offset.value_or(0);
        return &added;
    }

    void add(const Field& field) const {
        for (Member* added : {member(field.name), member(field.alias)}) {
            if (!added)
                continue;
            added->is_property = true;
            added->field = &field;
            added->property = &source.type().properties[field.index];
            added->is_alias = added->key != field.name;
            const Property& property = *added->property;
            if (offset && !property.is(Property::Indirect))
                added->place = *offset + property.offset;
            else if (is_number(property.shape->kind_) && property.bits == 0)
                added->accessor_offset = offset;
            const bool suits = field.shortcut && field.shortcut->offset == added->property->offset;
            added->shortcut = offset && suits ? field.shortcut : nullptr;
            if (added->shortcut && field.access != Field::ReadOnly)
                added->store = field.shortcut->store;
        }
    }

    void add(const Method& method) const {
        if (method.kind == Method::Operator) {
            Member& added = cls.operators[method.name];
            name_member(added, cls, method.name);
            if (added.overloads.empty() || added.overloads[0].receiver == &source.type())
                add_overload(added, method, &source.type(), offset);
        } else if (Member* absent = method.kind == Method::Absent ? member(method.name) : nullptr) {
            absent->is_property = method.index != 0;
            absent->by_hand = [](lua_State* L) -> int {
                luaL_error(L, "this member is left out, and hides its namesake in a base");
            };
        } else if (method.kind == Method::Member || method.kind == Method::Raw) {
            for (Member* added : {member(method.name), member(method.alias)}) {
                if (added)
                    add_overload(*added, method, &source.type(), offset);
                if (added && offset && method.kind == Method::Member) {
                    added->call = method.shortcut;
                    added->thunk = source.type().functions.begin()[method.index].thunk_;
                }
            }
        }
    }

    void add(const BuiltIn& built_in) const {
        if (Member* added = member(built_in.name)) {
            added->built_in = built_in.method;
            added->by_hand = built_in.getter;
            added->is_property = built_in.getter != nullptr;
        }
    }

    void add(const Extension& extension) const {
        if (Member* added = extension.is_static ? nullptr : member(extension.name.c_str())) {
            added->by_hand = extension.function;
            added->set_by_hand = extension.set;
            added->is_property = extension.is_property;
            add_lambdas(*added, extension, offset);
        }
    }
};

/// Recognises a pair such as `T& Get()` and `const T& Get() const`. The first is assumed to change
/// no more than the second.
bool are_twin_accessors(const Overload& one, const Overload& other) {
    const auto refers = [](const Signature& it) {
        return it.result && (it.result_passing != Passing::Value || is_pointer(it.result->kind_));
    };
    return one.is_const != other.is_const && refers(*one.signature) && refers(*other.signature) &&
           one.signature->parameters.size() == other.signature->parameters.size();
}

void add_base(Class& cls, const Class& base, BaseOffset offset) {
    for (BasePart& known : cls.bases) {
        // The class inherits this base along two paths, so only the general path can convert to it.
        if (known.cls == &base)
            return known.offset.reset();
    }
    cls.bases.push_back({&base, offset});
}

void gather(Class& cls, Positions& positions, const Type& type, BaseOffset offset) {
    const Class* const source = find_record(*cls.vm, type);
    cls.is_tracked = cls.is_tracked || type.tracked_;
    cls.holds_variant = cls.holds_variant || script::holds_variant(type);
    cls.contains_event = cls.contains_event || contains_event(type);
    if (source && source != &cls)
        add_base(cls, *source, offset);
    if (source && (source == &cls || !source->is_value())) {
        const Gatherer gatherer{cls, positions, *source, offset};
        for (const Field& field : source->binding->fields)
            gatherer.add(field);
        for (const Method& method : source->binding->methods)
            gatherer.add(method);
        for (const BuiltIn& built_in :
             source == cls.vm->world_class ? world_members() : Span<BuiltIn>())
            gatherer.add(built_in);
        for (const Extension& extension : extensions_of(*cls.vm, type))
            gatherer.add(extension);
    }
    for (const Base& base : type.bases) {
        BaseOffset inner;
        if (offset && !base.is_virtual) {
            // Converting to a non-virtual base only adds an offset, so any address will do.
            constexpr std::uintptr_t somewhere = 1 << 16;
            void* const moved = base.upcast(reinterpret_cast<void*>(somewhere));
            inner = *offset + (reinterpret_cast<std::uintptr_t>(moved) - somewhere);
        }
        if (base.type())
            gather(cls, positions, *base.type(), inner);
    }
}

void gather_all(Class& cls) {
    // An earlier attempt may have run out of memory.
    cls.members.clear();
    cls.bases.clear();
    cls.operators.clear();
    cls.free_operators = 0;
    Positions positions;
    gather(cls, positions, cls.type(), 0);
    if (!cls.is_value()) {
        const Gatherer last{cls, positions, cls, {}};
        if (Member* const added = last.member("Dispose"))
            added->by_hand = dispose;
        if (Member* const added = last.member("Clone"))
            added->by_hand = clone;
    }
}

} // namespace

void name_member(Member& member, Class& cls, std::string_view key) {
    member.vm = cls.vm;
    member.cls = &cls;
    member.key = key;
    member.name = cls.name + "." + member.key;
}

void add_overload(Member& member, const Method& method, const Type* type, BaseOffset offset) {
    if (method.kind == Method::Raw || method.kind == Method::RawStatic) {
        member.raw = &method;
        member.raw_receiver = type;
        return;
    }
    Overload overload{method.signature, method.roles};
    if (!method.signature) {
        const Function& function = method.kind == Method::Constructor
                                       ? type->constructors.begin()[method.index]
                                       : type->functions.begin()[method.index];
        const bool is_method = method.kind == Method::Member || method.kind == Method::Operator;
        overload = {&function, method.roles, type, function.is(Function::Const), is_method};
    }
    const Shape* const result = overload.signature->result;
    overload.uses_stack =
        std::strpbrk(method.roles, "sar") ||
        (result && (result->cpp_id == cpp_id<Raw> || result->cpp_id == cpp_id<RawResults>));
    overload.is_reentrant = method.is_reentrant || std::strcmp(method.name, "[]") == 0;
    overload.is_constructor = method.kind == Method::Constructor;
    overload.outranked_by = method.outranked_by;
    overload.keeps = method.keeps;
    overload.offset = offset;
    for (Overload& other : member.overloads) {
        if (are_twin_accessors(overload, other))
            (overload.is_const ? other : overload).is_reentrant = true;
    }
    member.overloads.push_back(overload);
    member.entries.clear();
}

void build_class(lua_State* L, Class& cls) {
    State& vm = *cls.vm;
    gather_all(cls);
    lua_rawcheckstack(L, 8);
    cls.by_name.reset(cls.members.size());
    while (cls.recent_mask < cls.members.size() * 2)
        cls.recent_mask = cls.recent_mask * 2 + 1;
    cls.recent.extend(cls.recent_mask + 1);
    for (Member& member : cls.members) {
        lua_pushstring(L, member.key.c_str());
        const char* const text = lua_tostring(L, -1);
        member.key_reference = store(L);
        cls.by_name.add(reinterpret_cast<std::uintptr_t>(text), &member);
        // Once the ids run out, a name is looked up on each use.
        const std::size_t next = vm.name_ids.size() + 1;
        vm.name_ids.insert(text, std::uint16_t(next <= UINT16_MAX ? next : 0));
        member.id = vm.name_ids[text];
    }
    build_metatable(L, cls);
    follow_conventions(L, cls);
}

} // namespace mirrorc::luau::binder
