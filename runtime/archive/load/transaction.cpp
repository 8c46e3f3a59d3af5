// Sets old values aside, restores them, and runs the deferred actions of a commit.
#include "../transaction.h"
#include "../values.h"

namespace mirrorc::saving {

namespace {

bool is_resizable(const Plan& plan) {
    return plan.coding == Coding::Vector || plan.coding == Coding::Optional ||
           plan.coding == Coding::Set || plan.coding == Coding::Map;
}

/// A load into an empty container is undone by emptying it again.
bool is_empty_container(const Plan& plan, const void* value) {
    return is_resizable(plan) && plan.container().resize && plan.count(value) == 0;
}

} // namespace

void move_value(const Plan& plan, void* to, void* from) {
    const Shape& shape = *plan.shape;
    if (detail::has(shape, Shape::TriviallyCopyable) && plan.shape->kind() != Kind::Struct) {
        std::memmove(to, from, plan.size);
    } else if (detail::is_assignable(shape)) {
        static_cast<void>(Ref(to, shape).set(Ref(from, shape).moved()));
    } else {
        static_cast<void>(shape.destroy(to));
        static_cast<void>(shape.move_construct(to, from));
    }
}

Transaction::Undo& Transaction::add_undo(const Plan* plan, void* target) {
    void* const memory = old_values_.allocate(sizeof(Undo), alignof(Undo));
    return *::new (memory) Undo{newest_, plan, target, nullptr, 0, false};
}

void Transaction::set_aside_bytes(void* value, std::size_t size) {
    Undo& undo = add_undo(nullptr, value);
    undo.size = size;
    undo.old_value = std::memcpy(old_values_.allocate(size, 1), value, size);
    newest_ = &undo;
}

bool Transaction::set_aside(const Plan& plan, void* value) {
    if (plan.is(Plan::Flat) || plan.coding == Coding::Characters ||
        detail::has(*plan.shape, Shape::Plain)) {
        set_aside_bytes(value, plan.size);
        return true;
    }
    Undo& undo = add_undo(&plan, value);
    if (!is_empty_container(plan, value)) {
        undo.old_value = old_values_.make_moved(plan, value);
        if (!undo.old_value)
            return false;
    }
    newest_ = &undo;
    // A move may take the state of a comparator with it, and a copy brings that back.
    const bool is_keyed = plan.coding == Coding::Set || plan.coding == Coding::Map;
    if (is_keyed && undo.old_value && plan.shape->can(Shape::CopyAssignable))
        plan.shape->manage_(detail::Operation::CopyAssign, value, undo.old_value);
    return true;
}

bool Transaction::set_aside_simple(const Plan& plan, void* value) {
    if (plan.coding == Coding::Array && plan.is_contiguous && !plan.is(Plan::Flat)) {
        return each_element(
            plan, value, [&](void* element) { return set_aside_simple(*plan.element, element); });
    }
    if (plan.runs.empty())
        return set_aside(plan, value);
    for (const Run& run : plan.runs) {
        if (!run.plan)
            set_aside_bytes(offset_by(value, run.offset), run.size);
        else if (!set_aside_simple(*run.plan, offset_by(value, run.offset)))
            return false;
    }
    return true;
}

void Transaction::relocate(const Plan& plan, void* to, void* from) {
    Undo& undo = add_undo(&plan, from);
    undo.old_value = to;
    undo.is_relocated = true;
    move_value(plan, to, from);
    newest_ = &undo;
    moves_.push_back({from, to, plan.size});
    note_copied_parts(plan, to, from);
}

/// Moving a class that declares a destructor copies it, so the elements of its containers get new
/// addresses too. A container that was really moved from is empty.
void Transaction::note_copied_parts(const Plan& plan, const void* to, const void* from) {
    if (is_resizable(plan) && plan.count(from) == 0)
        return;
    const auto note = [&](const Plan& inner, const void* copy, const void* original) {
        if (!is_within(original, from, plan.size))
            moves_.push_back({original, copy, inner.size});
        note_copied_parts(inner, copy, original);
    };
    if (plan.coding == Coding::Set || plan.coding == Coding::Map) {
        // The copy of a hash table may have another order.
        each_entry(plan, from, [&](const void* key, void* element) {
            if (const void* copy = plan.container().find(offset_by(to, 0), key))
                note(*plan.element, copy, element);
            return true;
        });
        return;
    }
    constexpr std::uint32_t traits = Plan::HasStructs | Plan::HasUnsavedPointers;
    Buffer<const void*> copies;
    each_part(plan, to, traits, [&](const Plan&, void* copy) { copies.push_back(copy); });
    std::size_t next = 0;
    each_part(plan, from, traits, [&](const Plan& inner, void* part) {
        if (next < copies.size())
            note(inner, copies[next++], part);
    });
}

void Transaction::keep(const Plan& plan, void* value) {
    if (plan.is(Plan::HasPointers | Plan::HasUnsavedPointers))
        kept_.push_back({&plan, value});
}

void Transaction::will_replace(const Plan& plan, void* value) {
    replaced_.push_back({&plan, value});
}

void Transaction::roll_back(const Undo* savepoint) {
    for (; newest_ != savepoint; newest_ = newest_->previous) {
        const Undo& undo = *newest_;
        if (!undo.plan)
            std::memcpy(undo.target, undo.old_value, undo.size);
        else if (undo.old_value)
            move_value(*undo.plan, undo.target, undo.old_value);
        else
            undo.plan->container().resize(undo.target, 0);
    }
}

void Transaction::set_later(void* object, Span<Assignment> assignments) {
    const std::size_t size = assignments.size() * sizeof(Assignment);
    void* const copy = temporaries.allocate(size, alignof(Assignment));
    std::memcpy(copy, assignments.begin(), size);
    deferred_.push_back({Deferred::Set, nullptr, object, copy, nullptr, assignments.size()});
}

void Transaction::move_later(const Plan& plan, void* target, void* value) {
    deferred_.push_back({Deferred::Move, &plan, target, value});
}

void Transaction::convert_later(const Plan& plan, void* target, void* saved) {
    deferred_.push_back({Deferred::Convert, &plan, target, saved});
}

void Transaction::insert_later(const Plan& plan, void* container, void* key, void* value) {
    deferred_.push_back({Deferred::Insert, &plan, container, value, key});
}

void Transaction::post_load_later(const Plan& plan, void* value) {
    if (plan.is(Plan::HasPostLoad))
        deferred_.push_back({Deferred::PostLoad, &plan, value});
}

void Transaction::begin_deeper_actions() {
    if (!deferred_.empty() && (deeper_starts_.empty() || deeper_starts_.back() != deferred_.size()))
        deeper_starts_.push_back(deferred_.size());
}

bool Transaction::run_deferred(std::size_t first) {
    bool have_run = true;
    for (std::size_t at = first; at < deferred_.size(); ++at)
        have_run = run(deferred_[at]) && have_run;
    deferred_.truncate(first);
    return have_run;
}

bool Transaction::run(const Deferred& deferred) {
    switch (deferred.action) {
    case Deferred::Set:
        return run_setters(deferred.target,
                           {static_cast<const Assignment*>(deferred.value), deferred.count});
    case Deferred::Move:
        move_value(*deferred.plan, deferred.target, deferred.value);
        return true;
    case Deferred::Convert:
        return deferred.plan->serializer.load(Ref(deferred.target, *deferred.plan->shape),
                                              Ref(deferred.value, *deferred.plan->element->shape));
    case Deferred::Insert:
        deferred.plan->container().insert(deferred.target, deferred.key, deferred.value);
        return true;
    case Deferred::PostLoad:
        post_load_values(*deferred.plan, deferred.target);
    }
    return true;
}

bool Transaction::commit() {
    discard_old_values();
    bool have_run = true;
    for (std::size_t at = deeper_starts_.size(); at-- != 0;)
        have_run = run_deferred(deeper_starts_[at]) && have_run;
    deeper_starts_.clear();
    return run_deferred(0) && have_run;
}

} // namespace mirrorc::saving
