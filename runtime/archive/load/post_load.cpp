// Finds the objects that need a call to `PostLoad`.
#include "../transaction.h"
#include "../values.h"

namespace mirrorc::saving {

namespace {

/// Works like `each_part`, and also says whether a part is sealed: a key, a constant, or a value
/// that has gone through a setter. A sealed part has had its call, or gets none.
void each_loaded_part(const Plan& plan, void* value, std::uint32_t traits,
                      Callback<void(const Plan&, void* part, bool is_sealed)> visit) {
    if (plan.coding == Coding::Struct) {
        for (const Field& field : plan.fields) {
            if (field.property && field.has_address && field.plan->is(traits)) {
                visit(*field.plan, field.value_in(value),
                      field.writes_indirectly || field.is_constant);
            }
        }
    } else if (plan.coding == Coding::Set || plan.coding == Coding::Map) {
        each_entry(plan, value, [&](const void* key, void* element) {
            if (plan.key->is(traits))
                visit(*plan.key, offset_by(key, 0), true);
            if (plan.coding == Coding::Map && plan.element->is(traits))
                visit(*plan.element, element, false);
            return true;
        });
    } else {
        each_part(plan, value, traits,
                  [&](const Plan& inner, void* part) { visit(inner, part, false); });
    }
}

void call_post_load(const Plan& plan, void* value) {
    if (plan.has_own_post_load)
        static_cast<void>(post_load(Ref(value, *plan.shape)));
}

} // namespace

void post_load_values(const Plan& plan, void* value) {
    if (!plan.is(Plan::HasPostLoad))
        return;
    each_loaded_part(plan, value, Plan::HasPostLoad,
                     [](const Plan& inner, void* part, bool is_sealed) {
                         if (!is_sealed)
                             post_load_values(inner, part);
                     });
    call_post_load(plan, value);
}

PostLoader::PostLoader(Plans& plans, Span<void*> created) : plans_(plans) {
    for (const void* address : created)
        due_[address].count = 1;
}

void PostLoader::run(Span<Object> values, Span<Object> sealed) {
    if (!has_created()) {
        for (const Object& value : values)
            post_load_values(*value.plan, value.address);
        return;
    }

    struct Visit {
        Object object;
        bool is_sealed;
        bool has_had_its_parts;
    };
    Buffer<Visit> stack;
    for (std::size_t at = values.size(); at-- != 0;)
        stack.push_back({values[at], false, false});
    for (std::size_t at = sealed.size(); at-- != 0;)
        stack.push_back({sealed[at], true, false});
    while (!stack.empty()) {
        const Visit next = stack.back();
        const Plan& plan = *next.object.plan;
        stack.pop_back();
        if (next.has_had_its_parts) {
            call_post_load(plan, next.object.address);
        } else if (!plan.is(Plan::HasOwners)) {
            if (!next.is_sealed)
                post_load_values(plan, next.object.address);
        } else if (plan.coding == Coding::Pointer) {
            const Object target = plans_.target_of(plan, next.object.address);
            KeyCount* const turn = due_.find(target.address);
            if (turn && std::exchange(turn->count, 0) != 0)
                stack.push_back({target, false, false});
        } else {
            if (!next.is_sealed && plan.has_own_post_load)
                stack.push_back({next.object, false, true});
            std::size_t first = stack.size();
            each_loaded_part(plan, next.object.address, Plan::HasPostLoad | Plan::HasOwners,
                             [&](const Plan& inner, void* part, bool is_sealed) {
                                 stack.push_back(
                                     {{&inner, part}, is_sealed || next.is_sealed, false});
                             });
            // The first part must be on top.
            for (std::size_t end = stack.size(); first + 1 < end; ++first, --end)
                std::swap(stack[first], stack[end - 1]);
        }
    }
}

} // namespace mirrorc::saving
