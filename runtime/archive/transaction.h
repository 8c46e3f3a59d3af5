// Makes changes to an object all or nothing.
//
// A load writes values in place, so their addresses are final at once. It first moves each old
// value aside, and a transaction that ends without `commit` restores all of those. Actions that
// cannot be undone, such as calling a setter, are deferred until the commit.
#pragma once

#include "index_table.h"
#include "plan.h"

namespace mirrorc::saving {

/// Memory for values that keep their addresses until the arena is destroyed.
class Arena {
public:
    // With `= default`, `Arena()` would zero the first block.
    Arena() {} // NOLINT(modernize-use-equals-default)
    Arena(const Arena&) = delete;
    ~Arena();

    void* allocate(std::size_t size, std::size_t alignment);
    /// Returns a default value, or null if the type has no default constructor.
    void* make(const Plan& plan);
    /// Returns null if the type cannot be copied.
    void* make_copy(const Plan& plan, const void* source);
    /// Returns null if the type can be neither moved nor copied.
    void* make_moved(const Plan& plan, void* source);
    /// Destroys the values, the newest first.
    void destroy_values();

private:
    struct Held {
        Held* previous;
        const Shape* shape;
        void* value;
    };

    template <class Construct>
    void* make_with(const Plan& plan, const Construct& construct);

    alignas(16) char first_block_[512];
    char* free_ = first_block_;
    char* end_ = first_block_ + sizeof first_block_;
    Buffer<char*> blocks_;
    Held* newest_ = nullptr;
};

/// The value that a load assigns to one property of a struct that has setters.
struct Assignment {
    const Field* field;
    /// The value for `Property::set`. It is null if the member was loaded in place; such a member
    /// is restored if a setter changes it.
    void* value;
};

/// The old and the new address of a value that has moved.
struct Move {
    const void* from;
    const void* to;
    std::size_t size;
};

class Transaction {
public:
    explicit Transaction(Plans& plans) : plans_(plans) {}
    Transaction(const Transaction&) = delete;
    ~Transaction() { roll_back(nullptr); }

    // These changes are made at once.

    /// Saves a value for a roll-back, so that the caller can overwrite it. The value may be left
    /// moved from. It returns false if the type can be neither moved nor copied.
    bool set_aside(const Plan& plan, void* value);
    /// Works like `set_aside` for the saved parts of a `Plan::Simple` value.
    bool set_aside_simple(const Plan& plan, void* value);
    void set_aside_bytes(void* value, std::size_t size);
    /// Move-assigns at once. A roll-back moves the value back, and a commit updates the raw
    /// pointers to it in the values that were passed to `keep`.
    void relocate(const Plan& plan, void* to, void* from);
    /// Registers a value that is not replaced. Raw pointers in it become null if the commit
    /// destroys their targets.
    void keep(const Plan& plan, void* value);
    /// Registers a value that a deferred action will replace, so that kept pointers into it become
    /// null.
    void will_replace(const Plan& plan, void* value);

    struct Undo;
    const Undo* savepoint() const { return newest_; }
    /// Restores everything that was set aside since the savepoint.
    void roll_back(const Undo* savepoint);

    // These actions are deferred. The commit runs them in order, so add those of parts before their
    // owner's.

    void set_later(void* object, Span<Assignment> assignments);
    void move_later(const Plan& plan, void* target, void* value);
    /// Calls the serializer of `plan` on `target`.
    void convert_later(const Plan& plan, void* target, void* saved);
    void insert_later(const Plan& plan, void* container, void* key, void* value);
    /// Calls `PostLoad` on a value that is about to be inserted or passed to a setter. It does not
    /// follow pointers.
    void post_load_later(const Plan& plan, void* value);
    /// The actions that follow belong to an object that is deeper than the earlier ones, so they
    /// run first.
    void begin_deeper_actions();

    std::size_t deferred_count() const { return deferred_.size(); }
    /// Runs the deferred actions from index `first` on now. They must concern only new values.
    bool run_deferred(std::size_t first);

    /// Destroys the old values, and runs the deferred actions. It returns false if one fails, which
    /// happens only if a serializer refuses a value that it accepted before.
    bool commit();

    /// The storage for new values that deferred actions will use.
    Arena temporaries;

private:
    struct Deferred {
        enum Action { Set, Move, Convert, Insert, PostLoad };

        Action action;
        const Plan* plan;
        void* target;
        void* value = nullptr;
        void* key = nullptr;
        std::size_t count = 0;
    };

    Undo& add_undo(const Plan* plan, void* target);
    void note_copied_parts(const Plan& plan, const void* to, const void* from);
    static bool run(const Deferred& deferred);
    void discard_old_values();

    Plans& plans_;
    Arena old_values_;
    Undo* newest_ = nullptr;
    Buffer<Object> kept_;
    Buffer<Object> replaced_;
    Buffer<Move> moves_;
    Buffer<Deferred> deferred_;
    Buffer<std::size_t> deeper_starts_;
};

struct Transaction::Undo {
    Undo* previous;
    /// It is null for plain bytes.
    const Plan* plan;
    void* target;
    /// It is null for a container that was empty.
    void* old_value;
    std::size_t size;
    /// `relocate` has moved the value to `old_value`, where it is still in use.
    bool is_relocated;
};

/// Move-assigns a value, or reconstructs it in place if its type has no assignment.
void move_value(const Plan& plan, void* to, void* from);

/// Calls the setters of one struct, and repeats calls until as many properties as possible have
/// their values.
bool run_setters(void* object, Span<Assignment> assignments);

/// Calls `PostLoad` on a value and on its parts, parts first. It follows no pointer.
void post_load_values(const Plan& plan, void* value);

/// Calls `PostLoad` on values, and on the objects among `created` that they own, however
/// indirectly.
class PostLoader {
public:
    PostLoader(Plans& plans, Span<void*> created);

    bool has_created() const { return !due_.entries.empty(); }
    /// The `sealed` values get no call themselves. No created object gets a second call.
    void run(Span<Object> values, Span<Object> sealed = {});

private:
    Plans& plans_;
    IndexTable<KeyCount> due_;
};

} // namespace mirrorc::saving
