// The markers, which tell mirrorc which declarations to reflect. mirrorc reads their arguments, the
// specifiers, from the header's text. A marker in an `#if` branch that is not taken has no effect.
#pragma once

#include <mirrorc/generated_body.h>

// A compiler gets this through the generated header, unless a pack has replaced the runtime.
#if defined(REFLECTION_PARSER)
#include <mirrorc/tracked.h>
#endif

/// Reflects the struct, class, union, enum, class template or alias that follows.
///
/// The type is registered under its qualified C++ name without inline namespaces, unless it has a
/// `ReflectedName`. A type in an unnamed namespace, a function or a class template cannot be
/// reflected. A reflected enum includes all its enumerators.
///
/// **Classes.** Abstract classes, packing, `alignas`, and multiple and virtual inheritance work.
///
/// - A class's bases are its nearest reflected public bases. mirrorc cannot look through a computed
///   base such as `typename TTraits<T>::Base`.
/// - Generated code copies a class only if its members allow it, so it does not copy a
///   `std::vector<std::thread>`. mirrorc cannot see inside a template's functions, such as those of
///   a box that copies its target. If such a copy fails to compile, write `NoCopy`.
/// - If a class has an owning pointer to an incomplete type, define its destructor in a source
///   file. Otherwise scripts cannot own such an object.
///
/// **Templates.** An instance is registered in each module that uses it, unless a dependency
/// already registers it. A specialisation has its own members, and its own metadata if it has a
/// `REFLECT`. An instance has the same name on every platform: the template's name, and a suffix
/// for each argument.
///
/// | Argument | Suffix |
/// |---|---|
/// | `bool`, `char`, `int`, `float`, `double` | the same |
/// | other integers | `int8` to `uint64` |
/// | a class or enum | its unqualified name, or its reflected alias |
/// | `std::string`, `std::vector<int>`, `FFoo*` | `string`, `vector_int`, `FFoo_ptr` |
/// | `3`, `-3`, `true`, an enumerator | `3`, `minus3`, `1`, its value |
///
/// **Aliases.** The type is reflected under the alias's name, which also settles a clash between
/// the names of two instances. A C++ type can have only one reflected name, and properties get that
/// name however they spell the type. A header that marks only aliases, and templates without
/// `GENERATED_BODY()`, need not include its generated header.
#define REFLECT(...)

/// Reflects the field, getter or static field that follows, in a reflected class.
///
/// **Fields.** You can mark bit-fields, `const` fields and members of anonymous unions. A field
/// whose type is from another module needs that module in `depends`.
///
/// **Getters.** The property has the getter's name, without a leading `Get`, `get` or `get_`. It is
/// read-only and is not saved, unless it has a `Setter`. Scripts get a read-only copy of its value,
/// so they must assign the whole value.
///
/// **Static fields.** They are not saved, and Godot does not see them. C++ sets one with
/// `type_of<FRules>().find_static("Lives")->set({}, 5)`. Scripts change a static object in place,
/// but Luau gets a static container as a read-only copy, so assign the whole container. A sandboxed
/// Luau VM would cache a static field's value while it loads a script. To prevent that, a read
/// fails if the garbage collector is stopped and the reader is not a script with line numbers.
///
/// **Enumerators.** `PROPERTY() enum { Slots = 4, Rows = 2 };` makes two constants of the class. On
/// an enumerator of a reflected enum, the marker only adds metadata.
#define PROPERTY(...)

/// Reflects the member function or constructor that follows, in a reflected class.
///
/// Default arguments count if they are on the marked declaration, on an earlier one, or on a later
/// one in the same header.
///
/// **Names.** Functions with the same `Name` become overloads, and an operator with a `Name`
/// becomes a plain method. Any other clash of names is an error. An override must repeat the `Name`
/// of the function that it overrides.
///
/// **Comparisons.** A marked `operator<=>` gives scripts `<`, `<=`, `>` and `>=`, and also `==` if
/// it is defaulted. An operator that you mark separately replaces the derived one.
///
/// **Lists.** Scripts pass one list in place of:
///
/// - a `std::span<T>`;
/// - `T Items[3]` or `std::span<T, 3>`, if the list has exactly that length;
/// - `T Items[]` beside a count, which is an integer that is unnamed or has a word such as `Count`,
///   `Num`, `Size` or `N` in its name;
/// - a pointer to numbers, enums or pointers beside a count, if it is `const` or is named like an
///   array.
///
/// A list that is too long for the count's type is an error. Lists of `bool` are not supported, and
/// scripts can neither override nor hook a function that takes a list. C++ reflection sees the
/// signature as you declared it.
///
/// **Templates.** A function template needs `Instantiate`. If an instance such as `Find<FMesh>`
/// returns a pointer into a pool that moves its objects, those objects need `mirrorc::Tracked`, or
/// scripts must ask again after the pool has changed.
#define FUNCTION(...)

/// Gives scripts the free function or variable that follows, as a member of the script class that
/// `Class` names.
///
/// With `SCRIPT_EXPORT(Class = "Game.Math") inline constexpr double Pi = 3.14159;`, scripts read
/// `Game.Math.Pi`.
#define SCRIPT_EXPORT(...)

/// Declares the generated members of a reflected class, such as `StaticStruct`.
///
/// Put it on its own line inside the class. It is optional in a class template. It changes neither
/// the layout nor the access level. #MIRRORC_GENERATED_BODY describes the checks that it adds.
///
/// Headers with the same file name share one generated header, which finds each `GENERATED_BODY()`
/// by its line. Two different kinds of body on the same line are error LRT3009, so prefer distinct
/// file names.
#define GENERATED_BODY(...) MIRRORC_GENERATED_BODY()
