// Changes to an object that happen wholly or not at all.
//
// A load writes values where they belong, so their addresses are final at once. Before it does, it
// sets the old value aside. A transaction that ends without `commit` puts all of those back. What
// cannot be undone, such as a call to a setter, is listed as a step and waits for the commit.
#pragma once

#include "index_table.h"
#include "plan.h"

namespace mirrorc::saving {

/// Memory for values that stay where they are until it is destroyed.
class Arena {
public:
    // Not `= default`, which would have `Arena()` zero the first block.
    Arena() {} // NOLINT(modernize-use-equals-default)
    Arena(const Arena&) = delete;
    ~Arena();

    void* allocate(std::size_t size, std::size_t alignment);
    /// A default value, or null if the type has no default constructor.
    void* make(const Plan& plan);
    /// Null if the type cannot be copied.
    void* make_copy(const Plan& plan, const void* source);
    /// Null if the type can be neither moved nor copied.
    void* make_moved(const Plan& plan, void* source);
    /// The newest first.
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

/// What a load gives to one property of a struct that has setters.
struct Assignment {
    const Field* field;
    /// For `Property::set`. Null if the member was loaded where it lies: then it is put back if a
    /// setter changes it.
    void* value;
};

/// A value that lives on at another address.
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

    // Changes that are made at once

    /// Lets the caller overwrite a value of the object, which may be left moved from. It is false
    /// if the type can be neither moved nor copied.
    bool set_aside(const Plan& plan, void* value);
    /// The same for all that is saved of a `Plan::Simple` value.
    bool set_aside_simple(const Plan& plan, void* value);
    void set_aside_bytes(void* value, std::size_t size);
    /// Move-assigns at once. A roll-back moves the value back, and a commit has the raw pointers
    /// that are kept follow it.
    void relocate(const Plan& plan, void* to, void* from);
    /// Names a value that stays. Raw pointers in it become null if the commit ends their targets.
    void keep(const Plan& plan, void* value);
    /// Names a value that a step will replace, so that `keep` knows of it.
    void will_replace(const Plan& plan, void* value);

    struct Undo;
    const Undo* savepoint() const { return newest_; }
    /// Puts back what was set aside since then.
    void roll_back(const Undo* savepoint);

    // Steps, which the commit takes in this order. So list those of parts before their owner's.

    void set_later(void* object, Span<Assignment> assignments);
    void move_later(const Plan& plan, void* target, void* value);
    /// Calls the serializer of `plan` on `target`.
    void convert_later(const Plan& plan, void* target, void* saved);
    void insert_later(const Plan& plan, void* container, void* key, void* value);
    /// For a value that is about to be handed over. It does not follow pointers.
    void post_load_later(const Plan& plan, void* value);
    /// The steps that follow are for an object that lies deeper than those before, so they go
    /// first.
    void begin_deeper_steps();

    std::size_t step_count() const { return steps_.size(); }
    /// Takes the steps from this one on at once. They must concern only new values.
    bool take_steps(std::size_t first);

    /// Destroys the old values, and takes the steps. False if one of those fails, which only a
    /// serializer can that has accepted the same value before.
    bool commit();

    /// For new values that wait for a step.
    Arena held;

private:
    struct Step {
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
    static bool take(const Step& step);
    void discard_old_values();

    Plans& plans_;
    Arena old_values_;
    Undo* newest_ = nullptr;
    Buffer<Object> kept_;
    Buffer<Object> replaced_;
    Buffer<Move> moves_;
    Buffer<Step> steps_;
    Buffer<std::size_t> deeper_steps_;
};

struct Transaction::Undo {
    Undo* previous;
    /// Null for plain bytes.
    const Plan* plan;
    void* target;
    /// Null for a container or a pointer that was empty.
    void* old_value;
    std::size_t size;
    /// The value lives on at `old_value`, where `relocate` has put it.
    bool is_relocated;
};

/// Move-assigns a value, or makes it anew in place if its type has no assignment.
void move_value(const Plan& plan, void* to, void* from);

/// Calls the setters of one struct until as many as can be hold their values.
bool run_setters(void* object, Span<Assignment> assignments);

/// Calls `PostLoad` on a value and on its parts, parts first. It follows no pointer.
void post_load_values(const Plan& plan, void* value);

/// The same, and also on the objects among `created` that the values own, however indirectly.
class PostLoader {
public:
    PostLoader(Plans& plans, Span<void*> created);

    bool has_created() const { return !due_.entries.empty(); }
    /// The values that are `sealed` get no call themselves. No created object gets a second one.
    void run(Span<Object> values, Span<Object> sealed = {});

private:
    Plans& plans_;
    IndexTable<Tally> due_;
};

} // namespace mirrorc::saving
