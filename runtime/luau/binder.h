// What the parts of the binder offer one another.
#pragma once

#include "call.h"
#include "given.h"
#include "scripts/entries.h"

namespace mirrorc::luau::binder {

/// Where a value lies that is to be pushed as a view. With no parent it is copied.
struct Place {
    /// The stack index of a box.
    int parent = 0;
    Reach reach = Reach::Gone;
    std::size_t step = 0;
    /// The stack index of the box with a map's key.
    int key = 0;
    /// Changing a copy would look like changing the original, so that is made an error.
    bool frozen = false;
    const Member* property = nullptr;
    /// Where it is a result: the stack indices of the object called, or zero, and the last
    /// argument.
    int owner = 0;
    int last = 0;
};

inline constexpr Place frozen_copy = {0, Reach::Gone, 0, 0, true};

// state.cpp
void push_closure(lua_State* L, lua_CFunction function, const char* name, void* value);
/// Pops a value into the registry.
int store(lua_State* L);
/// Stores a new table with this `__mode`.
int new_table(lua_State* L, const char* weakness);
/// Pops a value into the frozen table beneath it.
void define(lua_State* L, std::string_view key);
/// Sets fields of the table on top to closures over `vm`.
void set_functions(lua_State* L, State& vm, std::initializer_list<luaL_Reg> functions);
/// Makes the table on top a metatable that scripts can neither see nor change.
void freeze_metatable(lua_State* L, const char* type_name);
/// The same for the metatable of boxes, which is then stored.
int seal(lua_State* L, State& vm, const char* type_name);
/// Raises an error if the class is not open.
Class& class_of(const Call& call, const Shape& shape);
Class* find_record(State& vm, const Shape& shape);
const char* name_of(State& vm, const Shape& shape);
const char* name_at(const Call& call, int index);

// scopes.cpp
/// Pushes the table of a namespace or a class, which is made if it is new.
Scope& push_scope(lua_State* L, State& vm, std::string_view path);
/// Gives the scope one half of a `Variable`.
void add_accessor(lua_State* L, State& vm, Scope& scope, const Binding& binding, const char* key,
                  const Method& accessor);

// tags.cpp
/// Pushes a userdata with the metatable of its class. If it `may_need_ending`, it has a destructor.
void* push_userdata(lua_State* L, Class& cls, std::size_t size, bool may_need_ending);
void choose_tag(lua_State* L, Class& cls);
void choose_component_tag(lua_State* L, Class& cls);
/// Comes before the object at `index` goes. From then on, it and its members check on each use.
void untag(const Call& call, int index);

// boxes.cpp
Box* untagged_box_at(lua_State* L, const State& vm, int index);
/// Pushes a box with room for a value, which `adopt` then says is there.
Box& push_storage(lua_State* L, Class& cls, bool constant);
void push_owned(const Call& call, Ref value, bool constant);
/// From now on, the collector calls `end_box` for it.
void note_ending(lua_State* L, Box& box);
/// Makes it gone, and destroys what it owns.
void end_box(Box& box);
void collect(void* data);
/// `index` is where the box is, or a view of the object that it points to.
void dispose_of(const Call& call, int index, Box& box);
int dispose(lua_State* L);
int clone(lua_State* L);

// views.cpp
/// Nothing if it is gone.
Ref locate(const Call& call, const Box& box);
void push_view(const Call& call, Class& cls, Ref value, const Place& place);
View& push_new_view(const Call& call, Class& cls, Ref value, const Place& place);
/// Nothing that a script can do moves or destroys the value, unless that is the host's doing.
const Box* stable_root(const Box& box);
void keep_alive(const Call& call, int child, int parent);
/// Is called when another userdata comes to keep this box alive. It may run destructors.
void hasten_collector(const Call& call, const Box& parent);
/// Pushes a box that the one at `index` leads to through its parents and sources.
void push_ancestor(const Call& call, int index, const Box& ancestor);

// lent.cpp
/// The most derived part of an object that scripts see, or nothing.
Ref visible_part(State& vm, Ref object);
/// Pushes the userdata that scripts have for this object, if they have one that is no loan.
Box* push_known_object(const Call& call, Class& cls, Ref object);
/// Lets that find the box at `index`, unless it finds another.
void note_object(const Call& call, int index);
Lent& push_new_lent(const Call& call, Class& cls, Ref object);
/// The object at `index` has returned the one on top, and so may own it.
void note_source(const Call& call, Lent& lent, int index, bool is_new);
/// Pushes a box that ends with the request.
void push_loan(const Call& call, Class& cls, Ref object);
/// The same with no object, to serve as a parent of views.
void push_loan(const Call& call);
/// Pushes an object that C++ passes by reference: as scripts have it, or else as a loan.
void push_passed(const Call& call, Class& cls, Ref object);
void end_loans(State& vm, std::size_t first);

// keeps.cpp
/// Who is given pointers, and where.
struct Keeping {
    /// The stack index of the object, or zero.
    int keeper;
    const void* site;
    script::Keeping how = script::Keeping::Adds;
};
/// Whether C++ may go on pointing at the object in this box. If not, says why.
bool may_be_stored(const Call& call, const Box& box, bool accepts_loan);
/// C++ has been given the value at `index` as this shape. `given` has the parts of a container.
void keep_passed(const Call& call, int index, const Shape& shape, const Given* given, Keeping);
/// The same for a pointer or a reference to this class.
void keep_pointer(const Call& call, int index, const Shape& target, Keeping);
/// The script's object that a box is or belongs to, or null.
Box* owned_root_of(const Box& box);
/// The runtime must hear when a keeper of the script's is destroyed.
void note_keeper(const Call& call, Box& root);
/// Pushes `value` as a view, if one of the values up to `last` has it or owns it through a
/// property.
bool push_held_by_any(const Call& call, Ref value, int last, int first = 1);
/// Has the owner of the value at `index` kept by those who point to what it now owns.
void claim_contents(const Call& call, int index);
/// Comes after C++ was given the values up to `last`, and may have moved one into another.
/// Gives whether that may concern a kept pointer.
bool follow_moves(const Call& call, int last);
/// Comes at the end of a call that has taken an object over, if no new owner was found for it. One
/// may hide it in a pimpl, so its keepers keep the first script's object up to `last`.
void name_heir(const Call& call, int last);
/// The unique pointer on top of the stack may have been taken out of a value up to `last`.
void follow_result(const Call& call, int last);
/// The value at `to` has got a copy of the one at `from`, with its raw pointers.
void keep_copy(const Call& call, int from, int to);
/// The same where the script's own object at `from` has been moved behind a unique pointer.
void keep_moved(const Call& call, int from, Ref to);
/// Lets go of what the object at `index` no longer points to.
void review_keeps(const Call& call, int index);

// roots.cpp
Implementation* as_implementation(const Box& box);
/// What the runtime knows the value of an owning box by.
void* key_of_owned(const Box& box);
/// Pops an owning box and roots it: in the one at `keeper`, or with zero in the VM.
void root_object(const Call& call, int keeper);
/// Has the VM root what the box at `keeper` does, or the one object with this key.
void share_roots(const Call& call, int keeper);
void share_root(const Call& call, void* key);
/// C++ may take the object out of this unique pointer, and own what it has been keeping.
void note_offered(State& vm, const Box& holder);
/// Tells the runtime of those that it has taken.
void settle_offers(State& vm);
void queue_released(script::Owner& owner, void* object);
/// Unroots the objects, functions and tables that C++ has let go of.
void tidy(const Call& call);
/// Comes before an owning box ends. If C++ still keeps its value, the VM must be closing.
void forget_roots(State& vm, Box& box);
/// Destroys the keepers, and then what they keep.
void close_roots(State& vm);

// elements.cpp
/// `container` is the box at `place.parent`.
void push_element_view(const Call& call, const Box& container, Class& cls, Ref value,
                       const Place& place);
/// The same in less time, for an object in the list at `address` that has been read before.
bool push_known_element(lua_State* L, const Box& list, const void* address, std::size_t position);
/// Comes before an element of the container at index 1 is replaced or removed.
void detach_views(const Call& call, Ref container, Ref element, std::size_t position);
/// Comes after that, and before the removal.
void shift_views(const Call& call, Ref vector, std::size_t removed);
/// Pushes the view of `object` through such a pointer, if a script has one.
bool push_known_target(const Call& call, Ref pointer, Ref object);
/// Of the view on top.
void note_target(const Call& call, Ref pointer, Ref object);

// given.cpp
/// Locks the weak pointers on the way to the value in this box, until the call ends.
void lock_weak(const Call& call, const Box& box);
/// These hold until the call ends.
void add_mark(const Call& call, const Mark& mark);
void mark_object(const Call& call, const void* address);
/// Whether it is or contains a pointer or a text view that does not own what it leads to.
bool may_point(const Shape* shape);
/// Whether it is or contains an object that may keep one of a script's, so that a copy must too.
bool may_copy_pointers(State& vm, const Shape* shape);
/// For `Call::given`.
Given* begin_given(const Call& call);
/// Keeps the value at `index`, which has these bytes, alive and in place for `Call::given`. It was
/// read as `shape`.
void keep_given(const Call& call, int index, const Shape& shape, Ref whole);
/// If it `is_view`, C++ will walk a container that scripts can reach.
const Given* end_given(Call& call, Ref argument, bool is_view);
/// Marks what a value that C++ passes to a script points to.
void mark_passed(Call call, Ref value);
/// If `value` lies in an object that a call was given in a container, pushes it as a part of that.
bool push_given(const Call& call, Ref value);

// in_use.cpp
/// Which calls from C++ count: all, or those that a script's call has led to.
enum class Callers { All, Scripts };
/// Whether a call that has led to this one depends on these bytes. If they are only assigned,
/// the objects among them are still there.
bool is_in_use(const Call& call, const void* start, std::size_t size, bool are_assigned = false,
               Callers callers = Callers::All);
/// Whether such a call uses a component of this pool, or was made by one.
bool is_pool_in_use(const Call& call, const Pool& pool);
enum class Edit { Resize, Replace, Remove, GiveUp };
/// If not, says why.
bool may_change(const Call& call, Ref place, Edit edit);
void check_change(const Call& call, Ref place, Edit edit);
/// Comes just before `place` is replaced or destroyed. What it owns is invalidated, or if that is
/// shared and in use, spared.
void let_go(const Call& call, Ref place);
/// Those that the call from C++ which is beginning does not use. No other may be under way.
void drop_spared(lua_State* L, State& vm);

// reentry.cpp
/// Whether C++ may be walking this container, though it has passed no script an element.
bool may_be_walked(const Call& call, Ref container);
/// Raises an error if a function that can change `object` could free what a call under way uses.
void check_reentry(const Call& call, Ref object);

// numbers.cpp
void open_numbers(lua_State* L, State& vm);
void push_number(const Call& call, Ref value);
void push_integer(const Call& call, script::Integer value);
/// Of an `integer64`, or if `takes_text` of a string of digits.
std::optional<script::Integer> wide_at(const Call& call, int index, bool takes_text);
Ref read_number(const Call& call, int index, const Shape& shape);

// conventions.cpp
/// Sets `Class::counting`, and gives a container its metamethods.
void follow_conventions(lua_State* L, Class& cls);
/// Pushes a reference that retains the object.
void push_counted(const Call& call, Class& cls, Ref object);
/// For a pointer that a script stores in a field. Nothing tells whether the field will release it.
void retain_for_good(const Call& call, const Class& cls, Ref object);
void release_reference(Lent& lent);

// push.cpp
void push(const Call& call, Ref value, const Place& place = {});
void push_property(const Call& call, Ref object, const Member& member, const Place& place);

// read.cpp
/// What C++ stores, or takes as a result, must outlive the call.
enum class Use { Argument, NullableArgument, Stored, Result };
inline Use use_inside(Use use) {
    return use >= Use::Stored ? use : Use::Argument;
}
inline Ref mismatch(const Call& call, int index) {
    return refuse(call, "got ", name_at(call, index));
}
/// An object where it lies, or a temporary. It runs no script. Nothing if the value does not suit.
Ref read(const Call& call, int index, const Shape& shape, Use use);
/// The same, but never an object that a script holds.
Ref read_copy(const Call& call, int index, const Shape& shape, Use use);
Ref make(const Call& call, const Shape& shape, Ref source = {});
/// Whether reading one may give up a script's unique pointer.
bool may_consume(const Shape* shape);

/// A value that is to be stored, and what it points to.
struct Stored {
    Ref value;
    const Given* given = nullptr;
};
/// Like `read_copy`, but it gives up no pointer unless all of the value suits.
Stored read_stored(const Call& outer, int index, const Shape& shape, Use use);

// variants.cpp
/// Whether a number, a `bool` or a string can only go to an alternative of just that kind.
bool is_plain_variant(const Shape& shape);
/// These are for such a variant. They do nothing and give false if an object or a list is involved.
bool give_alternative(lua_State* L, State& vm, const Shape& variant, void* address);
bool take_alternative(lua_State* L, State& vm, int index, const Shape& variant, void* address);

// pointers.cpp
Ref read_record(const Call& call, int index, const Shape& shape);
Ref read_pointer(const Call& call, int index, const Shape& shape, Use use);

// arguments.cpp
/// Which value on the stack each parameter takes.
struct Layout {
    /// How many parameters get a value. The rest have their default arguments.
    std::size_t count = 0;
    /// Zero where one is left out. Of a parameter that takes the rest, it is the first of those.
    int sources[most_parameters];
};

/// An overload with its arguments.
struct Bound : Layout {
    const Overload* overload = nullptr;
    /// Empty unless the overload is a method.
    Ref self;
    /// The stack index of the last argument.
    int last = 0;
    /// Only the first `count` are set.
    union Argument {
        Argument() {}
        Ref value;
    } arguments[most_parameters];
    const Given* given[most_parameters];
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
/// False if it cannot take the stack up to `last`.
bool lay_out(lua_State* L, const Overload& overload, int last, Layout& layout);
/// Converts the arguments, or says what does not suit. Then nothing has been consumed.
bool bind(const Call& call, const Overload& overload, Ref self, int last, Bound& bound);

// overloads.cpp
/// The cheapest for the stack up to `last`, judged without converting anything. Null if none fits.
const Overload* best_of(const Call& call, Span<Overload> overloads, bool is_constant, int last);
/// The alternative of a variant that suits the value best, or the first of those that do.
std::optional<std::size_t> best_alternative(const Call& call, int index, const Shape& variant);
/// Binds the best that takes the stack up to `last`, or says why none does. `self` is argument 1.
bool choose(const Call& call, Span<Overload> overloads, Ref self, int last, Bound& bound);

// referred.cpp
/// If `value` lies inside the object of the box at `index`, pushes it as a part of that.
bool push_inside(const Call& call, int index, Ref value);
/// A result that refers to something. `owner` is the stack index of the object called, or zero.
void push_referred(const Call& call, Ref value, bool is_pointer, int owner, int last);
/// The same for an object that is just of this class, and is not to be copied.
void push_referred_object(const Call& call, Class& cls, Ref object, int owner, int last);

// plans.cpp
/// How a value of this shape crosses where it lies.
Passage passage_of(const Call& call, const Shape& shape);
/// What `call_member` does where it has more to do than to jump.
int call_unplanned(lua_State* L, Member& member, const Box* self, int height);
int call_static(lua_State* L);
int call_closure(lua_State* L);

// planned_calls.cpp
Runner runner_of(const Plan& plan, int height);

// invoke.cpp
/// Runs the function, and gives its result where it lies.
Ref call_for_reference(const Call& call, const Bound& bound);
int invoke(const Call& call, const Bound& bound, void* callable = nullptr);
/// Comes after a call. `made` is the stack index of the object that it has returned, or zero.
void keep_arguments(const Call& call, const Overload& overload, const Layout& layout,
                    const Given* const* given, int made);
/// Gives a table what C++ made of its copy.
void write_back(const Call& call, int table, Ref value);

// calls.cpp
int call_general(lua_State* L, Member& member);
int call_function_value(lua_State* L);
int call_by_hand(const Call& call, lua_CFunction function);

/// Code that uses the Luau API may raise errors, which as exceptions must not be caught.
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
/// Done on first use, since a large engine's classes inherit far more members than scripts use.
void build_class(lua_State* L, Class& cls);

// properties.cpp
/// In these, the box is at index 1 and is of the member's class.
int get_member(lua_State* L, Member& member, const Box& box);
int set_member(lua_State* L, Member& member, const Box& box);
int get_general(lua_State* L, Member& member);

// members.cpp
void build_metatable(lua_State* L, Class& cls);
/// Fails if another VM has it.
bool take_seat(Seat& seat);
void leave_seat(Seat& seat);
void register_shortcuts(lua_State* L, Class& cls);
/// Gives a tag the callbacks that check an object before each use.
void register_checked_access(lua_State* L, int tag);
/// Sets up the tag that objects of every class share.
void register_object_tag(lua_State* L, State& vm);
int to_text(lua_State* L);
/// Argument 1 as an object of `cls`, or nothing.
Ref find_receiver(const Call& call, Class& cls);
Ref receiver_of(const Call& call, Class& cls);
[[noreturn]] void no_such_member(lua_State* L, Class& cls, const char* name);

// lambdas.cpp

void add_lambdas(Member& member, const Extension& extension, BaseOffset offset);
/// The stack is that of `__index` or `__newindex`.
int call_lambda_accessor(const Call& call, Member& member, const Overload& accessor);

// host.cpp

/// What the host has added to a class. It raises an error once that is open.
Buffer<Extension>& unfrozen_extensions(const Call& call, const Type& type);

// operators.cpp
void open_operators(lua_State* L, State& vm);
/// Gives the metatable the operators of its class, and the free ones that are new to it.
void define_operators(lua_State* L, Class& cls);
/// `__index` and `__newindex`, where the key is no member.
int get_subscript(lua_State* L, Class& cls);
int set_subscript(lua_State* L, Class& cls);

// adapters.cpp
void add_adapter(lua_State* L, State& vm, const Adapter& adapter);
const Adapter* adapter_of(State& vm, const Shape& shape);
/// That of an adapted type may be incomplete.
const Shape& completed(State& vm, const Shape& shape);
/// A result type gives two values.
void push_adapted(const Call& call, Ref value);
Ref read_adapted(const Call& call, int index, const Shape& shape, Use use);
bool handles_equal(const Call& call, const Box& left, const Box& right);

// tasks.cpp
/// Sets the `__index` of the table on top.
void add_task_methods(lua_State* L, State& vm);

// hooks.cpp
inline constexpr const char* hooks_global = "mirrorc";
/// Fills the frozen table on top.
void open_hooks(lua_State* L, State& vm);
void close_hooks(State& vm);
/// What `mirrorc.skip` returns first.
bool is_skip(const Call& call, int index);

// hook_calls.cpp
void intercept(Interceptor& interceptor, Invocation& invocation);

// record.cpp
/// Pushes the place where the function at `index` is written.
const char* push_place(lua_State* L, int index);
void note_callback(State& vm, const char* title, const char* place);
/// Cuts the record back to this length.
void end_notes(State& vm, std::size_t length);
void close_record(State& vm);

// containers.cpp
void open_containers(lua_State* L, State& vm);
/// The keys and elements of a container, in turn, as a temporary.
const Buffer<Ref>& entries_of(const Call& call, Ref container);
/// An element of the map at `index`, where it lies.
void push_mapped(const Call& call, int index, Ref key, Ref element);
/// Pushes a table of what a script would read from the view at `index`. Only keys are copied.
void push_elements(const Call& call, int index, Ref container);

// ranges.cpp

/// Gives the metatable on top `__len` and `__iter`.
void add_range_methods(lua_State* L, State& vm);

// protect.cpp
void open_entrance(lua_State* L, State& vm);
/// Runs `work` on the VM's own thread, and gives its error. No Luau error gets out of this, so its
/// callers may be any C++.
std::optional<std::string> protect(State& vm, Work work, Request& request);
/// The same for the function that lies on that thread's stack, beneath its arguments.
std::optional<std::string> call_protected(State& vm, Request& request, int arguments, int results);
/// Tells the host of a failure that nobody can catch.
void report(State& vm, const std::string& message);
/// `lua_call`, on the record.
void call_script(const Call& call, const char* title, int arguments, int results);
/// Gives a reference to the value at `index`.
int keep(const Call& call, int index);

// callbacks.cpp
Ref read_function(const Call& call, int index, const Shape& shape);
/// Pushes the script's own function, if that is what this one calls.
bool push_script_function(const Call& call, Ref function);
/// For the function at `identity`, which `reference` keeps. Its first holder takes it over.
Anchor& new_function_anchor(State& vm, const void* identity, int reference, const Shape& shape);

// events.cpp

void open_events(lua_State* L, State& vm);
void push_event(const Call& call, Ref event, const Place& place);
/// Whether a property is an event, or a struct that has one.
bool holds_event(const Type& type);

// components.cpp

/// The component that the value in this box is, or belongs to. Or null.
const Component* component_of(const Box& box);
/// Its pool, for the value at `index`.
const Pool* pool_at(const Call& call, int index);
/// Whether the value lies in the own bytes of a component.
bool moves_with_component(const Box& box);
/// Whether a function that keeps pointers may be given the value at `index`. If not, says why.
bool may_be_kept(const Call& call, int index);
/// Pushes a property that is an object.
void push_component_member(lua_State* L, const Component& whole, const Member& member);
/// If the object is a world, the binder knows it from now on.
void note_world(const Call& call, Ref object);
/// If the object is a component of a known world, pushes its wrapper.
bool push_as_component(const Call& call, Ref object);
/// The same for a result, which may also be a part of a component. The values up to `last` may have
/// the world as a property.
bool push_in_world(const Call& call, Ref value, int last);
void close_worlds(State& vm);

// worlds.cpp

Span<BuiltIn> world_members();

// overrides.cpp
/// As far as Luau follows `__index`, which may lead in a circle.
inline constexpr int longest_chain = 100;
/// Pushes the `__index` of the table on top, or nil, and gives its type.
int push_inherited(lua_State* L);
/// Whether the table has or inherits a function that looks like a misspelt override, and says
/// which.
bool has_slip(const Call& call, int index, const Class& cls);

// implementations.cpp
/// Looking up the name of an override then allocates nothing, and so raises no error.
void intern_overrides(lua_State* L, Class& cls);
/// Makes an object that stands for a table. The caller owns it.
Anchor& make_implementation(const Call& call, int index, Class& cls);
/// Pushes the box of the object that lives as long as the table. False if that misspells a name.
bool push_implementation(const Call& call, int index, Class& cls);
/// Gives its type, which is nil if it has been collected. It raises no error.
int push_anchored(lua_State* L, const Anchor& anchor);
int release_implementation(lua_State* L);
int push_base(lua_State* L);

} // namespace mirrorc::luau::binder

#include "quick.h"
