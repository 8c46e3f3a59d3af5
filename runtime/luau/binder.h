// The functions that the binder's sources share, grouped by the source that defines them.
#pragma once

#include "call.h"
#include "marks.h"
#include "scripts/entries.h"

namespace mirrorc::luau::binder {

/// The location of a value that is to be pushed as a view. Without a parent, the value is copied.
struct Place {
    /// The stack index of a box.
    int parent = 0;
    Addressing addressing = Addressing::Expired;
    std::size_t offset_or_index = 0;
    /// The stack index of the box with a map's key.
    int key = 0;
    /// Makes a copy read-only, because a script that changed it would expect to change the
    /// original.
    bool frozen = false;
    const Member* property = nullptr;
    /// For a result: the stack indices of the call's `this` (or zero) and of its last argument.
    int owner = 0;
    int last = 0;
};

inline constexpr Place frozen_copy = {0, Addressing::Expired, 0, 0, true};

// state.cpp
void push_closure(lua_State* L, lua_CFunction function, const char* name, void* value);
/// Pops a value into the registry, and returns its reference.
int store(lua_State* L);
/// Stores a new table with this `__mode`.
int new_table(lua_State* L, const char* weakness);
/// Pops a value into the frozen table beneath it.
void define(lua_State* L, std::string_view key);
/// Sets fields of the table on top to closures over `vm`.
void set_functions(lua_State* L, State& vm, std::initializer_list<luaL_Reg> functions);
/// Makes the table on top a metatable that scripts can neither see nor change.
void freeze_metatable(lua_State* L, const char* type_name);
/// Freezes the metatable on top as one for boxes, and stores it.
int seal(lua_State* L, State& vm, const char* type_name);
/// Returns the class of a shape. It raises an error if the class's module is not open.
Class& class_of(const Call& call, const Shape& shape);
Class* find_record(State& vm, const Shape& shape);
const char* name_of(State& vm, const Shape& shape);
const char* name_at(const Call& call, int index);

// scopes.cpp
/// Pushes the table of a namespace or a class, and creates it if it is new.
Scope& push_scope(lua_State* L, State& vm, std::string_view path);
/// Adds the getter or the setter of a `Variable` to the scope.
void add_accessor(lua_State* L, State& vm, Scope& scope, const Binding& binding, const char* key,
                  const Method& accessor);

// tags.cpp
/// Pushes a userdata with the metatable of its class. If it `may_need_ending`, it has a destructor.
void* push_userdata(lua_State* L, Class& cls, std::size_t size, bool may_need_ending);
void choose_tag(lua_State* L, Class& cls);
void choose_component_tag(lua_State* L, Class& cls);
/// Call this before the object at `index` expires. It and its members lose their class's tag, so
/// each later use is checked.
void untag(const Call& call, int index);

// boxes.cpp
Box* untagged_box_at(lua_State* L, const State& vm, int index);
/// Pushes a box with storage for a value. Call `adopt` once the value is constructed.
Box& push_storage(lua_State* L, Class& cls, bool constant);
void push_owned(const Call& call, Ref value, bool constant);
/// Makes the collector call `end_box` for this box.
void note_ending(lua_State* L, Box& box);
/// Expires the box, and destroys the value if it owns one.
void end_box(Box& box);
void collect(void* data);
/// Disposes of an owning box. `index` has the box, or a view of the object that it points to.
void dispose_of(const Call& call, int index, Box& box);
int dispose(lua_State* L);
int clone(lua_State* L);

// views.cpp
/// Returns the box's value. If that has expired, it sets the problem and returns an empty `Ref`.
Ref locate(const Call& call, const Box& box);
void push_view(const Call& call, Class& cls, Ref value, const Place& place);
View& push_new_view(const Call& call, Class& cls, Ref value, const Place& place);
/// Returns the box's root, or null if a script could move the value by editing a container or a
/// pointer.
const Box* stable_root(const Box& box);
void keep_alive(const Call& call, int child, int parent);
/// Call this when another userdata starts to keep this box alive. It may run destructors.
void hasten_collector(const Call& call, const Box& parent);
/// Pushes `ancestor`, which is found by following the parents and sources of the box at `index`.
void push_ancestor(const Call& call, int index, const Box& ancestor);

// borrowed.cpp
/// Returns the object as its most derived class that scripts see, or an empty `Ref`.
Ref visible_part(State& vm, Ref object);
/// Pushes the box that scripts already have for this object, unless that is a loan. Returns null
/// and pushes nothing if there is none.
Box* push_known_object(const Call& call, Class& cls, Ref object);
/// Registers the box at `index` for `push_known_object`, unless its object already has one.
void note_object(const Call& call, int index);
BorrowedBox& push_new_borrowed(const Call& call, Class& cls, Ref object);
/// Records that the object at `index` has returned the one on top, and so may own it.
void note_source(const Call& call, BorrowedBox& borrowed, int index, bool is_new);
/// Pushes a loan: a box that expires when the current call from C++ returns.
void push_loan(const Call& call, Class& cls, Ref object);
/// Pushes a loan without an object, as a parent for views.
void push_loan(const Call& call);
/// Pushes an object that C++ passes by reference. It uses the box that scripts have, or else a
/// loan.
void push_passed(const Call& call, Class& cls, Ref object);
void end_loans(State& vm, std::size_t first);

// keeps.cpp
/// Says which object may keep the pointers that C++ is given, and through which parameter or
/// property.
struct Keeping {
    /// The stack index of the object, or zero.
    int keeper;
    const void* site;
    script::Keeping how = script::Keeping::Adds;
};
/// Returns whether C++ may store a pointer to the object in this box. If not, it sets the problem.
bool may_be_stored(const Call& call, const Box& box, bool accepts_loan);
/// Records that C++ was given the value at `index` as this shape. `container_marks` lists the parts
/// of a container.
void keep_passed(const Call& call, int index, const Shape& shape,
                 const ContainerMarks* container_marks, Keeping);
/// Records that C++ was given a pointer or a reference to the object at `index`.
void keep_pointer(const Call& call, int index, const Shape& target, Keeping);
/// Returns the script-owned box that this box is or belongs to, or null.
Box* owned_root_of(const Box& box);
/// Makes sure that the runtime is told when this script-owned keeper is destroyed.
void note_keeper(const Call& call, Box& root);
/// Pushes `value` as a view, if a stack value from `first` to `last` contains it or owns it through
/// a property.
bool push_held_by_any(const Call& call, Ref value, int last, int first = 1);
/// Makes the objects that point into the value at `index` keep that value's owner alive.
void claim_contents(const Call& call, int index);
/// Call this after C++ was given the values up to `last`, since it may have moved one into another.
/// Returns whether that may affect a kept pointer.
bool follow_moves(const Call& call, int last);
/// Call this at the end of a call that took ownership of an object. If no new owner was found, the
/// object may be in a pimpl. Its keepers then keep the first script-owned object up to `last`.
void assign_new_owner(const Call& call, int last);
/// Records that the unique pointer on top may have been taken out of a value up to `last`.
void follow_result(const Call& call, int last);
/// Records that the value at `to` now has a copy of the one at `from`, with its raw pointers.
void keep_copy(const Call& call, int from, int to);
/// Records that the script-owned object at `from` was moved into a unique pointer's object.
void keep_moved(const Call& call, int from, Ref to);
/// Releases the objects to which the object at `index` no longer points.
void review_keeps(const Call& call, int index);

// roots.cpp
Implementation* as_implementation(const Box& box);
/// Returns the address by which the runtime identifies the value of an owning box.
void* key_of_owned(const Box& box);
/// Pops an owning box and keeps it alive: from the box at `keeper`, or from the VM if that is zero.
void root_object(const Call& call, int keeper);
/// These make the VM root all the objects of the box at `keeper`, or the one object with this key.
void share_roots(const Call& call, int keeper);
void share_root(const Call& call, void* key);
/// Records that C++ may take the object out of this unique pointer.
void note_offered(State& vm, const Box& holder);
/// Tells the runtime which of those objects C++ has taken.
void settle_offers(State& vm);
void queue_released(script::Owner& owner, void* object);
/// Unroots the objects, functions and tables that C++ has released.
void clean_up(const Call& call);
/// Call this before an owning box is destroyed. If C++ still keeps its value, the VM must be
/// closing.
void forget_roots(State& vm, Box& box);
/// Destroys the keepers, and then the objects that they keep.
void close_roots(State& vm);

// elements.cpp
/// Pushes the view of an element. `container` is the box at `place.parent`.
void push_element_view(const Call& call, const Box& container, Class& cls, Ref value,
                       const Place& place);
/// A faster way to push an object in the list at `address`, if a script has read it before.
bool push_known_element(lua_State* L, const Box& list, const void* address, std::size_t position);
/// Call this before an element of the container at index 1 is replaced or removed. The element's
/// views get a copy of it.
void detach_views(const Call& call, Ref container, Ref element, std::size_t position);
/// Renumbers the views of later elements. Call it after `detach_views`, and before the removal.
void shift_views(const Call& call, Ref vector, std::size_t removed);
/// Pushes the view of `object` through this kind of pointer, if a script has one.
bool push_known_target(const Call& call, Ref pointer, Ref object);
/// Registers the view on top for `push_known_target`.
void note_target(const Call& call, Ref pointer, Ref object);

// marks.cpp
/// Locks the weak pointers through which this box finds its value, until the call ends.
void lock_weak(const Call& call, const Box& box);
/// These mark something as in use until the call ends.
void add_mark(const Call& call, const Mark& mark);
void mark_object(const Call& call, const void* address);
/// Returns whether the shape is or contains a non-owning pointer or a string view.
bool may_point(const Shape* shape);
/// Returns whether the shape is or contains a class that may point to a script's object. A copy
/// must then keep that object alive too.
bool may_copy_pointers(State& vm, const Shape* shape);
/// Returns an empty list of marks, to store in `Call::container_marks`.
ContainerMarks* begin_container_marks(const Call& call);
/// Adds the value at `index` to `Call::container_marks`, which keeps it alive and in place. The
/// value occupies the bytes of `whole`, and was read as `shape`.
void mark_element(const Call& call, int index, const Shape& shape, Ref whole);
/// Completes `Call::container_marks`. `is_view` says that scripts can also access the container
/// that C++ gets.
const ContainerMarks* end_container_marks(Call& call, Ref argument, bool is_view);
/// Marks the targets of the pointers in a value that C++ passes to a script.
void mark_passed(Call call, Ref value);
/// If `value` is inside an object that a call was given in a container, pushes it as a part of
/// that.
bool push_marked_element(const Call& call, Ref value);

// in_use.cpp
/// Which calls from C++ count: all, or only those made during a script's call.
enum class Callers { All, Scripts };
/// Returns whether an enclosing call depends on these bytes. `are_assigned` says that they are only
/// assigned, which does not destroy the objects in them.
bool is_in_use(const Call& call, const void* start, std::size_t size, bool are_assigned = false,
               Callers callers = Callers::All);
/// Returns whether an enclosing call uses a component of this pool, or was made by one.
bool is_pool_in_use(const Call& call, const Pool& pool);
enum class Edit { Resize, Replace, Remove, GiveUp };
/// Returns whether a script may make this edit now. If not, it sets the problem.
bool may_change(const Call& call, Ref place, Edit edit);
void check_change(const Call& call, Ref place, Edit edit);
/// Call this just before `place` is replaced or destroyed. It expires the references to the objects
/// that `place` owns. A shared object that is in use goes into `State::spared` instead.
void prepare_to_destroy(const Call& call, Ref place);
/// Releases the spared objects that the new call from C++ does not use. No other call may be
/// active.
void drop_spared(lua_State* L, State& vm);

// reentry.cpp
/// Returns whether C++ may be iterating over this container, without having passed a script an
/// element.
bool may_be_iterated(const Call& call, Ref container);
/// Raises an error if a function that can change `object` could free something that an active call
/// uses.
void check_reentry(const Call& call, Ref object);

// numbers.cpp
void open_numbers(lua_State* L, State& vm);
void push_number(const Call& call, Ref value);
void push_integer(const Call& call, script::Integer value);
/// Returns the value of an `integer64`, or if `takes_text` of a string of digits.
std::optional<script::Integer> wide_at(const Call& call, int index, bool takes_text);
Ref read_number(const Call& call, int index, const Shape& shape);

// conventions.cpp
/// Sets `Class::counting`, and adds the metamethods of a container.
void follow_conventions(lua_State* L, Class& cls);
/// Pushes a reference that retains the object.
void push_counted(const Call& call, Class& cls, Ref object);
/// Retains an object that a script stores in a field. The binder cannot know whether the field will
/// release it, so it never does.
void retain_for_good(const Call& call, const Class& cls, Ref object);
void release_reference(BorrowedBox& borrowed);

// push.cpp
void push(const Call& call, Ref value, const Place& place = {});
void push_property(const Call& call, Ref object, const Member& member, const Place& place);

// read.cpp
/// What a converted value is for. A `Stored` value or a `Result` must outlive the call.
enum class Use { Argument, NullableArgument, Stored, Result };
inline Use use_inside(Use use) {
    return use >= Use::Stored ? use : Use::Argument;
}
inline Ref mismatch(const Call& call, int index) {
    return refuse(call, "got ", name_at(call, index));
}
/// Converts the value at `index`, without running a script. Returns the object itself or a
/// temporary. If the value does not fit, it sets the problem and returns an empty `Ref`.
Ref read(const Call& call, int index, const Shape& shape, Use use);
/// Works like `read`, but copies an object that a script can refer to.
Ref read_copy(const Call& call, int index, const Shape& shape, Use use);
Ref make(const Call& call, const Shape& shape, Ref source = {});
/// Returns whether reading this shape may move from a script's unique pointer.
bool may_consume(const Shape* shape);

/// A value that is to be stored, and the objects that it points to.
struct Stored {
    Ref value;
    const ContainerMarks* container_marks = nullptr;
};
/// Works like `read_copy`, but moves from no pointer unless the whole value fits.
Stored read_stored(const Call& outer, int index, const Shape& shape, Use use);

// variants.cpp
/// Returns whether a number, a `bool` or a string can only match an alternative of exactly that
/// kind.
bool is_plain_variant(const Shape& shape);
/// These are for such a variant. They do nothing and return false if an object or a list is
/// involved.
bool push_alternative(lua_State* L, State& vm, const Shape& variant, void* address);
bool take_alternative(lua_State* L, State& vm, int index, const Shape& variant, void* address);

// pointers.cpp
Ref read_record(const Call& call, int index, const Shape& shape);
Ref read_pointer(const Call& call, int index, const Shape& shape, Use use);

// arguments.cpp
/// Which value on the stack each parameter takes.
struct Layout {
    /// How many parameters get a value. The rest have their default arguments.
    std::size_t count = 0;
    /// The stack index for each parameter, or zero if it is omitted. For a parameter that takes the
    /// remaining arguments, it is the first of those.
    int sources[most_parameters];
};

/// An overload with its arguments.
struct Bound : Layout {
    const Overload* overload = nullptr;
    /// This is empty unless the overload is a method.
    Ref self;
    /// The stack index of the last argument.
    int last = 0;
    /// Only the first `count` are set.
    union Argument {
        Argument() {}
        Ref value;
    } arguments[most_parameters];
    const ContainerMarks* container_marks[most_parameters];
};

/// The heights of the stack that an overload can take.
struct Arity {
    int least;
    int most;
};

inline char role_of(const Overload& overload, std::size_t position) {
    return overload.roles ? overload.roles[position] : 'n';
}
Arity arity_of(const Overload& overload);
/// Assigns the stack values up to `last` to parameters. Returns false if their number is wrong.
bool lay_out(lua_State* L, const Overload& overload, int last, Layout& layout);
/// Converts the arguments. If one does not fit, it sets the problem and has moved from none.
bool bind(const Call& call, const Overload& overload, Ref self, int last, Bound& bound);

// overloads.cpp
/// Returns the cheapest overload for the stack up to `last`, or null if none fits. It converts
/// nothing.
const Overload* best_of(const Call& call, Span<Overload> overloads, bool is_constant, int last);
/// Returns the alternative of a variant that fits the value best, or the first of several.
std::optional<std::size_t> best_alternative(const Call& call, int index, const Shape& variant);
/// Binds the best overload for the stack up to `last`, or sets the problem. `self` is argument 1.
bool choose(const Call& call, Span<Overload> overloads, Ref self, int last, Bound& bound);

// referred.cpp
/// If `value` is inside the object of the box at `index`, pushes it as a part of that.
bool push_inside(const Call& call, int index, Ref value);
/// Pushes a result that is a pointer or a reference. `owner` is the stack index of `this`, or zero.
void push_referred(const Call& call, Ref value, bool is_pointer, int owner, int last);
/// Does the same for an object of exactly this class, and never copies it.
void push_referred_object(const Call& call, Class& cls, Ref object, int owner, int last);

// plans.cpp
/// Chooses the fast path for a value of this shape.
Marshalling marshalling_of(const Call& call, const Shape& shape);
/// The slow half of `call_member`, which cleans up and plans the member's calls.
int call_unplanned(lua_State* L, Member& member, const Box* self, int height);
int call_static(lua_State* L);
int call_closure(lua_State* L);

// planned_calls.cpp
Runner runner_of(const Plan& plan, int height);

// invoke.cpp
/// Runs a function that returns a reference, and returns the value that it refers to.
Ref call_for_reference(const Call& call, const Bound& bound);
int invoke(const Call& call, const Bound& bound, void* callable = nullptr);
/// Records the pointers that a finished call may have kept. `made` is the stack index of the object
/// that it returned, or zero.
void keep_arguments(const Call& call, const Overload& overload, const Layout& layout,
                    const ContainerMarks* const* container_marks, int made);
/// Replaces the contents of a table with the copy that C++ has changed.
void write_back(const Call& call, int table, Ref value);

// calls.cpp
int call_general(lua_State* L, Member& member);
int call_function_value(lua_State* L);
int call_by_hand(const Call& call, lua_CFunction function);

/// Runs code that uses the Luau API. If Luau raises errors as exceptions, they must not be caught.
template <class Code>
int call_raw(const Call& call, const Code& code) {
    if (call.vm.unwinds_by_exception)
        return code();
    int results = 0;
    guarded(call, [&] { results = code(); });
    return results;
}

inline void* base_of(const Call& call, Ref self, const Type& base) {
    void* const object = self.cast(base).data();
    if (!object)
        fail(call, "the object has this base class twice");
    return object;
}

// classes.cpp
void name_member(Member& member, Class& cls, std::string_view key);
void add_overload(Member& member, const Method& method, const Type* type, BaseOffset offset = {});
/// Builds a class's members and metatable. This happens on first use, because a large engine's
/// classes inherit far more members than scripts use.
void build_class(lua_State* L, Class& cls);

// properties.cpp
/// In these, the box is at index 1 and is of the member's class.
int get_member(lua_State* L, Member& member, const Box& box);
int set_member(lua_State* L, Member& member, const Box& box);
int get_general(lua_State* L, Member& member);

// members.cpp
void build_metatable(lua_State* L, Class& cls);
/// Returns false if another VM has claimed the cache.
bool claim_cache(ConstructorCache& constructor_cache);
void release_cache(ConstructorCache& constructor_cache);
void register_shortcuts(lua_State* L, Class& cls);
/// Registers the callbacks that check an object with this tag before each use.
void register_checked_access(lua_State* L, int tag);
/// Sets up the tag that objects of every class share.
void register_object_tag(lua_State* L, State& vm);
int to_text(lua_State* L);
/// Returns argument 1 as an object of `cls`, or an empty `Ref`.
Ref find_receiver(const Call& call, Class& cls);
Ref receiver_of(const Call& call, Class& cls);
[[noreturn]] void no_such_member(lua_State* L, Class& cls, const char* name);

// lambdas.cpp

void add_lambdas(Member& member, const Extension& extension, BaseOffset offset);
/// Calls a lambda's getter or setter, with the stack of `__index` or `__newindex`.
int call_lambda_accessor(const Call& call, Member& member, const Overload& accessor);

// host.cpp

/// Returns the members that the host has added to a class. It raises an error once the class is
/// open.
Buffer<Extension>& unfrozen_extensions(const Call& call, const Type& type);

// operators.cpp
void open_operators(lua_State* L, State& vm);
/// Adds the class's operators to its metatable, with any free operators that are new.
void define_operators(lua_State* L, Class& cls);
/// These implement `__index` and `__newindex` for a key that is not a member.
int get_subscript(lua_State* L, Class& cls);
int set_subscript(lua_State* L, Class& cls);

// adapters.cpp
void add_adapter(lua_State* L, State& vm, const Adapter& adapter);
const Adapter* adapter_of(State& vm, const Shape& shape);
/// Returns the complete shape of an adapted type, or any other shape unchanged.
const Shape& completed(State& vm, const Shape& shape);
/// Pushes a value of an adapted type. A result type pushes two values.
void push_adapted(const Call& call, Ref value);
Ref read_adapted(const Call& call, int index, const Shape& shape, Use use);
bool handles_equal(const Call& call, const Box& left, const Box& right);

// tasks.cpp
/// Sets the `__index` of the table on top.
void add_task_methods(lua_State* L, State& vm);

// hooks.cpp
inline constexpr const char* hooks_global = "mirrorc";
/// Adds the functions for hooks to the frozen table on top.
void open_hooks(lua_State* L, State& vm);
void close_hooks(State& vm);
/// Returns whether this is the marker that `mirrorc.skip` returns first.
bool is_skip(const Call& call, int index);

// hook_calls.cpp
void intercept(Interceptor& interceptor, Invocation& invocation);

// callback_log.cpp
/// Pushes the file and line where the function at `index` is defined.
const char* push_place(lua_State* L, int index);
void log_callback(State& vm, const char* title, const char* place);
/// Truncates the log to this length.
void truncate_callback_log(State& vm, std::size_t length);
void close_callback_log(State& vm);

// containers.cpp
void open_containers(lua_State* L, State& vm);
/// Returns a temporary list of a container's keys and elements, alternating.
const Buffer<Ref>& entries_of(const Call& call, Ref container);
/// Pushes a view of an element of the map at `index`.
void push_mapped(const Call& call, int index, Ref key, Ref element);
/// Pushes a table of the values that a script would read from the view at `index`. Only keys are
/// copied.
void push_elements(const Call& call, int index, Ref container);

// ranges.cpp

/// Adds `__len` and `__iter` to the metatable on top.
void add_range_methods(lua_State* L, State& vm);

// protect.cpp
void open_entrance(lua_State* L, State& vm);
/// Runs `work` on the VM's own thread, and returns its error. No Luau error escapes, so any C++ may
/// call this.
std::optional<std::string> protect(State& vm, Work work, Request& request);
/// Does the same for the function on that thread's stack, beneath its arguments.
std::optional<std::string> call_protected(State& vm, Request& request, int arguments, int results);
/// Reports a failure that nobody can catch to the host.
void report(State& vm, const std::string& message);
/// Works like `lua_call`, and adds the function to the `CallbackLog`.
void call_script(const Call& call, const char* title, int arguments, int results);
/// Returns a new registry reference to the value at `index`.
int new_reference(const Call& call, int index);

// callbacks.cpp
Ref read_function(const Call& call, int index, const Shape& shape);
/// Pushes the script's own function, if that is what this one calls.
bool push_script_function(const Call& call, Ref function);
/// Creates an anchor for the function at `identity`, which `reference` keeps alive. The first C++
/// object that stores the anchor owns it.
Anchor& new_function_anchor(State& vm, const void* identity, int reference, const Shape& shape);

// events.cpp

void open_events(lua_State* L, State& vm);
void push_event(const Call& call, Ref event, const Place& place);
/// Returns whether a property of the type is an event, or a struct that has one.
bool contains_event(const Type& type);

// components.cpp

/// Returns the component that the value in this box is or belongs to, or null.
const Component* component_of(const Box& box);
/// Returns the pool of that component, for the value at `index`.
const Pool* pool_at(const Call& call, int index);
/// Returns whether the value is stored inside a component's own bytes.
bool moves_with_component(const Box& box);
/// Returns whether a function that keeps pointers may be given the value at `index`. If not, it
/// sets the problem.
bool may_be_kept(const Call& call, int index);
/// Pushes a component's property that is an object.
void push_component_member(lua_State* L, const Component& whole, const Member& member);
/// If the object is a world, adds it to the VM's known worlds.
void note_world(const Call& call, Ref object);
/// If the object is a component of a known world, pushes its wrapper.
bool push_as_component(const Call& call, Ref object);
/// Does the same for a result, which may also be a part of a component. It also looks for worlds
/// among the properties of the values up to `last`.
bool push_in_world(const Call& call, Ref value, int last);
void close_worlds(State& vm);

// worlds.cpp

Span<BuiltIn> world_members();

// overrides.cpp
/// The longest chain of `__index` tables that Luau follows. A chain may be circular.
inline constexpr int longest_chain = 100;
/// Pushes the `__index` of the table on top, or nil, and returns its type.
int push_inherited(lua_State* L);
/// Returns whether the table has or inherits a function that looks like a misspelt override. If so,
/// it sets the problem.
bool has_misspelt_override(const Call& call, int index, const Class& cls);

// implementations.cpp
/// Interns the names of the overrides, so that looking one up allocates nothing and raises no
/// error.
void intern_overrides(lua_State* L, Class& cls);
/// Creates a C++ object that forwards its virtual calls to a table. The caller owns it.
Anchor& make_implementation(const Call& call, int index, Class& cls);
/// Pushes the box of such an object that lives as long as the table. Returns false if the table
/// misspells an override.
bool push_implementation(const Call& call, int index, Class& cls);
/// Pushes the anchor's value and returns its type, which is nil if it was collected. It raises no
/// error.
int push_anchored(lua_State* L, const Anchor& anchor);
int release_implementation(lua_State* L);
int push_base(lua_State* L);

} // namespace mirrorc::luau::binder

#include "hot_paths.h"
