// Snapshots, and the checks that tie a delta to one baseline and one version of the types.
#include "../patch/updater.h"
#include "delta.h"

namespace mirrorc {
namespace saving::replicating {

using patching::digest_text;
using patching::mix;

namespace {

constexpr std::uint64_t delta_version = 1;

std::uint64_t digest_plan(Plans& plans, const Plan& plan, Lookup<std::size_t>& seen) {
    // Reflected types are remembered, since a struct may contain itself. Other types are not, since
    // `long` and `int64_t` are the same type on only some platforms.
    if (plan.type && !seen.insert(&plan, seen.size()))
        return *seen.find(&plan);
    std::uint64_t sum =
        mix(delta_version << 16 | std::uint64_t{plan.length} << 24,
            static_cast<std::uint64_t>(plan.coding) << 8 | static_cast<std::uint64_t>(plan.number));
    for (const Enumerator& enumerator : plan.enumerators)
        sum = mix(sum + digest_text(enumerator.name), static_cast<std::uint64_t>(enumerator.value));
    const auto add = [&](const Plan* part) {
        if (part)
            sum = mix(sum, digest_plan(plans, *part, seen));
    };
    for (const Field& field : plan.fields) {
        sum += digest_text(field.key);
        add(field.plan);
    }
    if (!plan.label.empty())
        sum += digest_text(plan.label);
    // A pair's parts are also its key and its element, which are added below.
    for (std::size_t at = 0; !plan.key && at < plan.parts.size(); ++at) {
        sum = mix(sum, at);
        add(plan.parts[at]);
    }
    add(plan.key);
    add(plan.is(Plan::HasOwners) && plan.coding == Coding::Pointer
            ? &plans.of(*plan.shape->element())
            : plan.element);
    return sum;
}

Options replicating_options(const Options& options) {
    Options own = options;
    own.leave_out |= leave_out_unreplicated;
    return own;
}

Report check_root(Ref whole, Plans& plans) {
    if (!whole)
        return {Error::Empty};
    const Plan& plan = plans.of(whole.shape());
    const auto is_marked = [](const Field& field) {
        return field.property && field.property->is(Property::Replicated);
    };
    if (plan.defect.empty() && !any_in(plan.fields, is_marked))
        return {Error::Unsupported, join({describe(whole.shape()), " has no Replicated property"})};
    return {};
}

/// Makes a snapshot of `data`, and computes its checksum and the size of the whole state.
Report seal(Plans& plans, const Shape& shape, Node&& data, Snapshot& snapshot,
            StateSize& state_size) {
    std::vector<std::byte> bytes;
    DeltaWriter writer(plans, bytes);
    const Plan& plan = plans.of(shape);
    writer.fixed(Fingerprints().of(plans, plan), 4);
    if (data.find(root_key) ? !fail_too_deep(writer, {}) : !writer.value(plan, nullptr, data, {}))
        return writer.report;
    state_size = writer.state_size;
    const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    snapshot.state_ = std::make_shared<const detail::ReplicatedState>(
        detail::ReplicatedState{&shape, std::move(data), digest_text(text)});
    return {};
}

/// Returns the first four bytes of a delta.
std::uint32_t check_of(Plans& plans, const Plan& plan, const Snapshot& baseline) {
    const std::uint64_t checksum = baseline.empty() ? 0 : baseline.state_->checksum;
    return static_cast<std::uint32_t>(mix(Fingerprints().of(plans, plan), checksum));
}

const Node* data_of(const Snapshot& snapshot) {
    return snapshot.empty() ? nullptr : &snapshot.state_->data;
}

Report check_baseline(const Snapshot& baseline, const Shape& shape) {
    if (baseline.empty() || baseline.state_->shape->cpp_id == shape.cpp_id)
        return {};
    return {Error::WrongType, "the baseline is a snapshot of another type"};
}

} // namespace

std::uint32_t Fingerprints::of(Plans& plans, const Plan& plan) {
    if (const std::uint32_t* known = known_.find(&plan))
        return *known;
    Lookup<std::size_t> seen;
    return known_[&plan] = static_cast<std::uint32_t>(digest_plan(plans, plan, seen));
}

const Plan* plan_of_contents(Plans& plans, const Plan& holder, const Node& node) {
    if (node.is_null() || node.find(reference_key))
        return nullptr;
    if (holder.coding == Coding::Optional)
        return holder.element;
    const Shape& declared = *holder.shape->element();
    const Node* label = node.find(type_key);
    const auto* name = label ? label->as<std::string>() : nullptr;
    if (!name || (declared.type() && declared.type()->name == *name))
        return &plans.of(declared);
    const Type* type = find_type(*name);
    return type ? &plans.of(*type) : nullptr;
}

std::optional<std::size_t> saved_alternative(const Plan& variant, const Node& node) {
    const Node* label = node.find(type_key);
    const auto* name = label ? label->as<std::string>() : nullptr;
    for (std::size_t index = 0; index < variant.parts.size(); ++index) {
        const Plan* const alternative = variant.parts[index];
        if (alternative ? name && *name == alternative->label : node.is_null())
            return index;
    }
    return {};
}

bool fail_too_deep(Walk& walk, const Place& place) {
    return walk.fail(Error::OutOfRange, place,
                     {"replicated values nest at most ", std::to_string(deepest_value), " deep"});
}

bool fail_linked(Walk& walk, const Place& place) {
    return walk.fail(Error::Unsupported, place,
                     {"a replicated pointer must be the only one to its object, or lead to an "
                      "object outside that the resolver names"});
}

bool fail_other_options(Walk& walk, const Place& place) {
    return walk.fail(Error::WrongType, place, {"the snapshot was taken with other options"});
}

} // namespace saving::replicating

bool Snapshot::operator==(const Snapshot& other) const {
    return state_ == other.state_ ||
           (state_ && other.state_ && state_->checksum == other.state_->checksum);
}

Report take_snapshot(Ref object, Snapshot& snapshot, const Options& options) {
    using namespace saving::replicating;
    const Options own = replicating_options(options);
    const Ref whole = object.real();
    Node data;
    Report report = check_root(whole, *saving::BorrowedPlans(own));
    if (report)
        report = save(whole, data, own);
    StateSize state_size;
    return report ? seal(*saving::BorrowedPlans(own), whole.shape(), std::move(data), snapshot,
                         state_size)
                  : report;
}

Report make_delta(const Snapshot& baseline, const Snapshot& present, std::vector<std::byte>& delta,
                  const Options& options) {
    using namespace saving::replicating;
    if (present.empty())
        return {Error::Empty, "the present snapshot is empty"};
    if (Report checked = check_baseline(baseline, *present.state_->shape); !checked)
        return checked;
    const Options own = replicating_options(options);
    const saving::BorrowedPlans plans(own);
    const saving::Plan& plan = plans->of(*present.state_->shape);
    const std::size_t start = delta.size();
    DeltaWriter writer(*plans, delta);
    writer.fixed(check_of(*plans, plan, baseline), 4);
    if (!writer.value(plan, data_of(baseline), present.state_->data, {}))
        delta.resize(start);
    return writer.report;
}

Report apply_delta(Ref object, Snapshot& snapshot, Span<std::byte> delta, const Options& options,
                   const DeltaLimits& limits) {
    using namespace saving::replicating;
    Options own = replicating_options(options);
    own.must_load = false;
    const Ref whole = object.real();
    Snapshot next;
    {
        const saving::BorrowedPlans plans(own);
        Report report = check_root(whole, *plans);
        if (report)
            report = check_baseline(snapshot, whole.shape());
        if (!report)
            return report;

        const saving::Plan& plan = plans->of(whole.shape());
        DeltaReader reader(*plans, delta, limits);
        std::uint64_t check = 0;
        if (reader.fixed(check, 4, {}) && check != check_of(*plans, plan, snapshot)) {
            return {Error::NotFound, "the delta was made against another baseline, or for another "
                                     "version of the type"};
        }
        Node data;
        if (!reader.report || !reader.value(plan, data_of(snapshot), data, {}) || !reader.finish())
            return reader.report;
        // The unchanged values count too, or many small deltas could add up to any size.
        StateSize state_size;
        report = seal(*plans, whole.shape(), std::move(data), next, state_size);
        if (!report || !reader.is_within_limits(state_size, {}))
            return report ? reader.report : report;
    }

    Node current;
    Report report = save(whole, current, own);
    if (report)
        report = saving::patching::update_object(whole, next.state_->data, current, own);
    if (report)
        snapshot = std::move(next);
    return report;
}

} // namespace mirrorc
