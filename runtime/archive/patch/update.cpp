// Implements `apply_patch`, and the walk that updates an object.
#include "guard.h"
#include "updater.h"

namespace mirrorc {
namespace saving::patching {

namespace {

bool holds_object(const Node& node) {
    return !node.is_null() && !node.find(reference_key);
}

/// Returns whether `wanted` describes an object of exactly this class. `usual` is the class if it
/// has no `$type`.
bool names_class(const Node& wanted, const Plan& plan, const Shape& usual) {
    const Node* label = wanted.find(type_key);
    if (!label)
        return plan.cpp_id == usual.cpp_id;
    const auto* name = label->as<std::string>();
    if (!name || !plan.type)
        return false;
    const Type* named = *name == plan.type->name ? plan.type : find_saved_type(*name);
    return named && *named == *plan.type;
}

} // namespace

Updater::Updater(Plans& plans, const Node& wanted)
    : plans_(plans), source_(wanted), loader_(plans, source_), has_links_(has_links(wanted)) {}

Report Updater::run(Object root, const Node& wanted, const Node& current) {
    const Plan& plan = *root.plan;
    // Deep objects are saved apart from their owners, so none can be kept.
    const bool is_graph = wanted.find(root_key) || current.find(root_key);
    const bool needs_reload =
        plan.shape->kind() == Kind::Struct &&
        (plan.coding != Coding::Struct || !names_class(wanted, plan, *plan.shape));
    if (is_graph || needs_reload) {
        if (wanted == current)
            return {};
        new_values_.push_back(root);
    }
    if (!(is_graph || needs_reload ? loader_.load_root(root) : update(root, wanted, current, {})) ||
        !loader_.link())
        return std::move(loader_.report);
    commit();
    return std::move(loader_.report);
}

/// Validation is over at this point. The commit passes the copies to their setters.
bool Updater::commit() {
    notify(notices_for_copies_);
    if (!loader_.commit())
        return false;
    loader_.post_load({new_values_.begin(), new_values_.size()},
                      {set_members_.begin(), set_members_.size()});
    notify(notices_);
    return true;
}

bool Updater::is_unchanged(const Node& wanted, const Node& current) const {
    return wanted == current && !(has_links_ && has_links(wanted));
}

bool Updater::update(Object to, const Node& wanted, const Node& current, const Place& place) {
    if (is_unchanged(wanted, current)) {
        loader_.transaction.keep(*to.plan, to.address);
        return true;
    }
    switch (to.plan->coding) {
    case Coding::Struct:
        if (wanted.find(value_key) || wanted.find(reference_key))
            return replace(to, wanted, place);
        return register_id(wanted, to, {}, place) && update_struct(to, wanted, current, place);
    case Coding::Pointer:
        return update_pointer(to, wanted, current, place);
    case Coding::Vector:
        return update_vector(to, wanted, current, place);
    case Coding::Array:
    case Coding::Pair:
        return update_fixed(to, wanted, current, place);
    case Coding::Map:
        return update_map(to, wanted, current, place);
    case Coding::Optional:
        if (wanted.is_null() || current.is_null())
            return replace(to, wanted, place);
        return update({to.plan->element, to.plan->at(to.address, 0)}, contents_of(wanted),
                      contents_of(current), place);
    case Coding::Variant: {
        const Object held = active_alternative(*to.plan, to.address);
        const Node* label = wanted.find(type_key);
        if (!held.plan || !label || *label != Node(held.plan->label) || !wanted.find(value_key))
            return replace(to, wanted, place);
        return update({held.plan->element, held.address}, contents_of(wanted), contents_of(current),
                      place);
    }
    default:
        return replace(to, wanted, place);
    }
}

bool Updater::load(const Target& to, const Node& wanted, const Place& place) {
    source_.cursor = {nullptr, &wanted};
    return loader_.load(to, place);
}

bool Updater::replace(Object to, const Node& wanted, const Place& place, bool is_new) {
    if (!load({to.plan, to.address, is_new}, wanted, place))
        return false;
    if (in_copy_)
        loader_.transaction.post_load_later(*to.plan, to.address);
    else if (to.plan->is(Plan::HasPostLoad | Plan::HasOwners))
        new_values_.push_back(to);
    return true;
}

bool Updater::update_pointer(Object to, const Node& wanted, const Node& current,
                             const Place& place) {
    const Shape& shape = *to.plan->shape;
    const Object target =
        holds_object(wanted) && holds_object(current) && !shape.can(Shape::ConstTarget)
            ? plans_.target_of(*to.plan, to.address)
            : Object();
    if (!target.address || !names_class(wanted, *target.plan, *shape.element()))
        return replace(to, wanted, place);
    // The object is on the heap, so it keeps its address even if its owner is in a copy.
    const Scoped on_the_heap(in_copy_, false);
    if (!register_id(wanted, target, to, place))
        return false;
    return target.plan->coding == Coding::Struct
               ? update_struct(target, wanted, current, place)
               : update(target, contents_of(wanted), contents_of(current), place);
}

bool Updater::register_id(const Node& wanted, Object object, Object owner, const Place& place) {
    const Node* given = wanted.find(id_key);
    if (!given || in_copy_)
        return true;
    const auto* id = given->as<std::uint64_t>();
    return id ? loader_.register_id(*id, object, owner, place)
              : loader_.expected("a number as $id", *given, place);
}

std::uint64_t Updater::digest_targets(const Plan& plan, void* value) {
    std::uint64_t sum = 0;
    if (plan.coding != Coding::Pointer) {
        const bool is_ordered = plan.coding != Coding::Set && plan.coding != Coding::Map;
        each_part(plan, value, Plan::HasPointers, [&](const Plan& inner, void* part) {
            sum = (is_ordered ? mix(sum, 1) : sum) + digest_targets(inner, part);
        });
        return sum;
    }
    const Object target = plans_.target_of(plan, value);
    if (target.address && plan.pointer().owns == Ownership::Unique)
        sum = digest_targets(*target.plan, target.address);
    return mix(sum, reinterpret_cast<std::uintptr_t>(target.address));
}

void Updater::notify(const Buffer<Notice>& notices) {
    for (const auto& [owner, field, targets] : notices) {
        if (targets && *targets == digest_targets(*field->plan, field->value_in(owner.address)))
            continue;
        static_cast<void>(notify_changed(Ref(owner.address, *owner.plan->shape), field->name));
    }
}

Report update_object(Ref object, const Node& wanted, const Node& current, const Options& options) {
    if (object.is_const())
        return {Error::Constant};
    // A packed bit has no address, and no state to keep.
    if (object.shape().can(Shape::PackedBit))
        return mirrorc::load(object, wanted, options);
    const BorrowedPlans plans(options);
    return Updater(*plans, wanted)
        .run({&plans->of(object.shape()), object.data()}, wanted, current);
}

} // namespace saving::patching

Report apply_patch(Ref object, const Patch& patch, const Options& options, OnConflict on_conflict) {
    using namespace saving::patching;
    // This save is only compared, and never loaded.
    Options own = options;
    own.must_load = false;
    Node current;
    if (Report saved = save(object.real(), current, own); !saved)
        return saved;
    Node wanted = current;
    Report edited = edit_data(wanted, patch, on_conflict, true);
    if (!edited)
        return edited;
    Report report = update_object(object.real(), wanted, current, own);
    if (report) {
        for (std::string& path : edited.unmatched)
            report.unmatched.push_back(std::move(path));
    }
    return report;
}

Report apply_patch(Node& data, const Patch& patch, OnConflict on_conflict) {
    Node edited = data;
    Report report = saving::patching::edit_data(edited, patch, on_conflict, false);
    if (report)
        data = std::move(edited);
    return report;
}

} // namespace mirrorc
