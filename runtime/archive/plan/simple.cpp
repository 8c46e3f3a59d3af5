#include "simple.h"

#include "../simple_converted.h"

namespace mirrorc::saving {

namespace {

void add_run(Buffer<Run>& runs, const Run& run) {
    if (!run.plan && !runs.empty() && !runs.back().plan &&
        runs.back().offset + runs.back().size == run.offset)
        runs.back().size += run.size;
    else
        runs.push_back(run);
}

void make_deeper_than(Plan& plan, const Plan& part) {
    plan.depth = part.depth + 1 > plan.depth ? part.depth + 1 : plan.depth;
}

/// This cannot use `Plan::HasPostLoad`, which is known only once all plans are filled.
bool has_post_load_inside(const Plan* simple) {
    if (!simple)
        return false;
    const auto in_field = [](const Field& field) { return has_post_load_inside(field.plan); };
    return simple->has_own_post_load || has_post_load_inside(simple->element) ||
           any_in(simple->parts, has_post_load_inside) || any_in(simple->fields, in_field);
}

/// Returns whether bit N of a bitset is stored in byte N / 8, at bit N % 8.
bool has_bits_in_order(const Plan& plan) {
    Result<Value> probe = Value::make(*plan.shape);
    if (!probe || !plan.shape->can(Shape::TriviallyCopyable) || plan.length > 8 * plan.size)
        return false;
    auto* const bytes = static_cast<unsigned char*>(probe->ref().data());
    for (std::size_t at = 0; at < plan.length; ++at) {
        plan.container().bit->set(bytes, at, true);
        if (std::exchange(bytes[at / 8], 0) != 1u << at % 8)
            return false;
    }
    return true;
}

bool is_simple_key(const Plan& key) {
    if (key.coding == Coding::Enum)
        return !key.type->is(Type::BitMask);
    return key.coding <= Coding::U64 || (is_viewed_in_place(key) && key.is(Plan::Simple));
}

bool is_simple_list(const Plan& list) {
    return list.coding == Coding::Vector && list.is(Plan::Simple) && !has_post_load_inside(&list);
}

} // namespace

void add_simple_part(Plan& plan, const Plan& part, std::size_t offset) {
    plan.least_bytes = (plan.runs.empty() ? 0 : plan.least_bytes) + part.least_bytes;
    make_deeper_than(plan, part);
    if (part.runs.empty())
        add_run(plan.runs, {offset, part.size, part.is(Plan::Flat) ? nullptr : &part});
    for (const Run& run : part.runs)
        add_run(plan.runs, {offset + run.offset, run.size, run.plan});
}

void simplify_tuple(Plan& plan) {
    const auto needs_care = [](const Plan* part) { return !part || !part->is(Plan::Simple); };
    if (!plan.shape->can(Shape::FixedParts) || any_in(plan.parts, needs_care))
        return;
    // Finding a part only adds to the address.
    const char* const anywhere = reinterpret_cast<char*>(plan.shape->alignment() * 0x1000);
    for (std::size_t at = 0; at < plan.parts.size(); ++at) {
        const auto* const part = static_cast<const char*>(plan.at(anywhere, at));
        add_simple_part(plan, *plan.parts[at], static_cast<std::size_t>(part - anywhere));
    }
    plan.traits |= Plan::Simple;
}

void simplify_variant(Plan& plan) {
    for (const Plan* const& alternative : plan.parts) {
        const auto is_twin = [&](const Plan* const& other) {
            return &other != &alternative &&
                   (other && alternative ? other->label == alternative->label
                                         : other == alternative);
        };
        if (any_in(plan.parts, is_twin))
            return;
        if (!alternative)
            continue;
        const Plan& inner = *alternative->element;
        if (!inner.is(Plan::Simple) || !inner.shape->can(Shape::DefaultConstructible))
            return;
        make_deeper_than(plan, inner);
    }
    plan.traits |= Plan::Simple;
}

void simplify_bitset(Plan& plan) {
    if (has_bits_in_order(plan))
        plan.traits |= Plan::Simple;
}

void simplify_converted(Plan& plan) {
    const detail::ConvertedShape& shape = converted_shape(plan);
    const Plan& saved = *plan.element;
    bool is_simple = saved.coding <= Coding::F64 || saved.coding == Coding::Enum;
    if (is_multimap(plan))
        is_simple = shape.add_group && is_simple_key(*saved.key) && is_simple_list(*saved.element);
    else if (is_multiset(plan))
        is_simple = shape.write && !shape.is_unordered && is_simple_list(saved);
    else if (shape.each || !shape.write)
        is_simple = false;
    if (!is_simple)
        return;
    plan.traits |= Plan::Simple;
    // The entries of a map may be lists of their own.
    plan.depth = saved.depth + 2;
}

} // namespace mirrorc::saving
