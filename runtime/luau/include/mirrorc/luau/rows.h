// The constant tables through which generated code tells the binder what scripts see. An empty
// shard includes only this header.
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
struct ConstructorCache;
} // namespace binder

/// The fast paths for a number or a `bool` at a fixed offset in its class.
struct Shortcut {
    /// The callback for Luau's direct field access.
    void (*get)(void* box, void* result);
    /// Stores argument 3, or else takes the general path.
    int (*store)(lua_State* L, void* object, binder::Member& member);
    /// The offset that libclang reported. The binder uses the shortcuts only if the compiler
    /// agrees.
    std::uint32_t offset;
};

/// Makes a whole call through a method's thunk. It raises no error, and may return `declined`.
using CallShortcut = int (*)(lua_State* L, void* object, detail::Thunk thunk);

struct Field {
    enum Access : std::uint8_t { ReadOnly, Assignable, Mutable };

    const char* name;
    /// The position in `Type::properties`.
    std::uint32_t index;
    Access access;
    const Shortcut* shortcut = nullptr;
    /// A second name, if the first is a Luau keyword.
    const char* alias = nullptr;
    /// Whether it is `ScriptReentrant`.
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
        // These three implement a static field, a constant or a variable.
        Getter,
        ConstantGetter,
        Setter,
        /// A Broma member that is left out. It hides inherited members of the same name, and
        /// `index` is 1 for a field.
        Absent,
        /// A static function of a base that a member of this Broma class hides.
        AbsentStatic,
    };

    const char* name;
    Kind kind;
    /// The position in `Type::functions` or `Type::constructors`.
    std::uint32_t index;
    /// A letter for each parameter's role: `i` input, `n` nullable, `o` output, `b` both input and
    /// output, `v` variadic, `s` the `lua_State*`, `a` a `Raw`, or `r` a `RawRest`.
    const char* roles = "";
    CallShortcut shortcut = nullptr;
    const char* alias = nullptr;
    /// The signature of a free function, which no `Type` describes.
    const Signature* signature = nullptr;
    /// The id for `mirrorc.hook`, or null if scripts cannot hook the function.
    const char* hook_id = nullptr;
    /// Null, or a letter for each parameter: `a` if the function adds its pointers to those that it
    /// keeps, `r` if it replaces those, or `n` if it keeps none.
    const char* keeps = nullptr;
    /// Whether it is `ScriptReentrant`.
    bool is_reentrant = false;
    /// How many of its overloads the project's policy prefers to it.
    std::uint8_t outranked_by = 0;
};

inline constexpr int declined = -1;

/// Makes a `std::function`, or the like, run a script's function.
struct Maker {
    std::uint64_t cpp_id;
    void (*assign)(void* function, script::Callee& callee);
    /// Returns null unless the function came from a script and its type has `target()`.
    const script::Callee* (*callee_of)(const void* function);
    /// Whether the result has no default constructor, so the callee gets uninitialised storage.
    bool constructs_result;
};

/// Makes and deletes the objects that forward virtual calls to a script's table.
struct Subclass {
    /// Creates an object, which takes ownership of the anchor.
    void* (*create)(binder::Anchor& anchor);
    void (*destroy)(void* object);
    /// The names of the functions that a table can override.
    Span<const char*> names;
    /// This is null if no script can declare a derived class.
    const script::NativeBase* native;
};

/// The shortcut for `new()`. It works for the one VM that has claimed its cache.
struct Constructor {
    int (*call)(lua_State* L);
    binder::ConstructorCache* constructor_cache;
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
    /// The name in Luau, such as `Game.FHealth`.
    const char* path;
    TypeSource type = {};
    Span<Field> fields = {};
    Span<Method> methods = {};
    Span<Maker> makers = {};
    Span<Adapter> adapters = {};
    /// Whether scripts see it as a table or a `vector`.
    bool is_value = false;
    Subclass subclass = {};
    Constructor constructor = {};
    /// The number of floats if scripts see the struct as Luau's own `vector`, and otherwise zero.
    std::uint8_t vector_size = 0;
    /// This is null unless the class has `size`, `begin` and `end`.
    const Range* range = nullptr;
};

using Shard = Span<const Binding*> (*)();

/// Adds the bindings of these modules that the VM lacks, or raises an error and adds nothing.
void open(lua_State* L, Span<Span<Shard>> modules);

} // namespace mirrorc::luau

#include <mirrorc/detail/restore_macros.h>
