// How a shard tells the binder what scripts see. An empty shard includes nothing else.
#pragma once

#include <mirrorc/detail/hide_macros.h>

#include <mirrorc/body.h>
#include <mirrorc/detail/erased.h>
#include <mirrorc/views.h>

#include <cstdint>

struct lua_State;

namespace mirrorc {
struct Signature;
namespace script {
struct Callee;
struct NativeBase;
} // namespace script
} // namespace mirrorc

namespace mirrorc::luau {

struct Adapter;
struct Range;

namespace binder {
struct Anchor;
struct Member;
struct Seat;
} // namespace binder

/// Shortcuts to a number or a `bool` that lies at a fixed offset in its class.
struct Shortcut {
    /// For Luau's direct field access.
    void (*get)(void* box, void* result);
    /// Stores argument 3, or else takes the general path.
    int (*store)(lua_State* L, void* object, binder::Member& member);
    /// Where the parse saw it. The binder uses the shortcuts only if the compiler agrees.
    std::uint32_t offset;
};

/// Makes a whole call through a method's thunk. It raises nothing, and may give `declined`.
using CallShortcut = int (*)(lua_State* L, void* object, detail::Thunk thunk);

struct Field {
    enum Access : std::uint8_t { ReadOnly, Assignable, Mutable };

    const char* name;
    /// In `Type::properties`.
    std::uint32_t index;
    Access access;
    const Shortcut* shortcut = nullptr;
    /// A second name for one that is a keyword.
    const char* alias = nullptr;
    /// `ScriptReentrant`.
    bool is_reentrant = false;
};

struct Method {
    enum Kind : std::uint8_t {
        Member,
        Static,
        Constructor,
        Operator,
        FreeOperator,
        Raw,
        RawStatic,
        // These stand for a static field, a constant or a variable.
        Getter,
        ConstantGetter,
        Setter,
        /// A Broma member that is left out. It hides its namesakes, and `index` is 1 for a field.
        Absent,
        /// A static function of a base that a member of this Broma class hides.
        AbsentStatic,
    };

    const char* name;
    Kind kind;
    /// In `Type::functions` or `Type::constructors`.
    std::uint32_t index;
    /// A letter for each parameter: `i`n, `n`ullable, `o`ut, `b`oth ways, `v`ariadic, the
    /// `s`tate, `a`ny value as it is, or the `r`est as they are.
    const char* roles = "";
    CallShortcut shortcut = nullptr;
    const char* alias = nullptr;
    /// Of a free function, which no `Type` describes.
    const Signature* signature = nullptr;
    /// Null unless scripts can hook it.
    const char* hook_id = nullptr;
    /// Null, or a letter for each parameter: the function `a`dds its pointers to those that it
    /// keeps, `r`eplaces those, or keeps `n`one.
    const char* keeps = nullptr;
    /// `ScriptReentrant`.
    bool is_reentrant = false;
    /// How many of its overloads the project's policy prefers to it.
    std::uint8_t outranked_by = 0;
};

inline constexpr int declined = -1;

/// Makes a `std::function`, or the like, run a script's function.
struct Maker {
    std::uint64_t cpp_id;
    void (*assign)(void* function, script::Callee& callee);
    /// Gives null unless the function came from a script, and its type can tell.
    const script::Callee* (*callee_of)(const void* function);
    /// Its result has no default, so the callee is given bare storage.
    bool constructs_result;
};

/// Makes and deletes the objects that forward virtual calls to a script's table.
struct Subclass {
    /// The object takes over the anchor.
    void* (*create)(binder::Anchor& anchor);
    void (*destroy)(void* object);
    /// Of the functions that a table can override.
    Span<const char*> names;
    /// Null if no script can declare a class that derives from it.
    const script::NativeBase* native;
};

/// A shortcut for `new()`, which serves the one VM that has taken its seat.
struct Constructor {
    int (*call)(lua_State* L);
    binder::Seat* seat;
};

/// Finds a type among those of its header, which the shard need not include.
struct TypeSource {
    const Type* (*types)(std::size_t position) = nullptr;
    std::size_t position = 0;

    explicit operator bool() const { return types != nullptr; }
    const Type* operator()() const { return types(position); }
};

/// A class, an enum, or free functions.
struct Binding {
    /// Such as `Game.FHealth`.
    const char* path;
    TypeSource type = {};
    Span<Field> fields = {};
    Span<Method> methods = {};
    Span<Maker> makers = {};
    Span<Adapter> adapters = {};
    /// Scripts hold it as a table or a `vector`.
    bool is_value = false;
    Subclass subclass = {};
    Constructor constructor = {};
    /// If it is not zero, this value is so many floats, and scripts hold it as Luau's own `vector`.
    std::uint8_t vector_size = 0;
    /// Null unless the class has `size`, `begin` and `end`.
    const Range* range = nullptr;
};

using Shard = Span<const Binding*> (*)();

/// Adds what the VM lacks of these modules, or raises an error and adds nothing.
void open(lua_State* L, Span<Span<Shard>> modules);

} // namespace mirrorc::luau

#include <mirrorc/detail/restore_macros.h>
