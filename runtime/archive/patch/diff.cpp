// The two overloads of `diff`, and the choice between walking objects and saving them first.
#include "../index_table.h"
#include "../saver.h"
#include "differ.h"

namespace mirrorc {
namespace saving::patching {

namespace {

/// Near `max_depth`, a save moves objects out of the tree and refers to them.
constexpr std::size_t safe_depth = max_depth / 4 * 3;

/// Looks for what a save would give an `$id` or a `$ref`, or refuse. Only the saver knows those
/// forms, so such values are compared as `Node`s.
class LinkFinder {
public:
    explicit LinkFinder(Plans& plans) : plans_(plans) {}

    bool finds(const Plan& plan, const void* value, std::size_t levels) {
        if (!plan.is(Plan::HasPointers))
            return false;
        if (levels >= safe_depth || plan.coding == Coding::Converted)
            return true;
        if (plan.coding == Coding::Pointer)
            return finds_behind(plan, value, levels);
        bool is_found = false;
        if (plan.coding == Coding::Struct) {
            for (const Field& field : plan.fields) {
                // A getter may make another object each time that it is called.
                is_found = is_found || (field.plan->is(Plan::HasPointers) &&
                                        (field.reads_indirectly ||
                                         finds(*field.plan, field.value_in(value), levels + 1)));
            }
            return is_found;
        }
        // Each entry of a map may be a list of its own.
        const std::size_t inner = levels + (plan.coding == Coding::Map ? 2 : 1);
        each_part(plan, value, Plan::HasPointers, [&](const Plan& its_plan, void* part) {
            is_found = is_found || finds(its_plan, part, inner);
        });
        return is_found;
    }

private:
    bool finds_behind(const Plan& pointer, const void* value, std::size_t levels) {
        if (!pointer.pointer().get)
            return true;
        const Object target = plans_.target_of(pointer, value);
        if (!target.address)
            return false;
        const Ownership ownership = pointer.pointer().owns;
        const bool is_sole_owner = ownership == Ownership::Unique ||
                                   (ownership == Ownership::Shared && !plans_.options().resolver &&
                                    shared_[target.address].count++ == 0);
        return !is_sole_owner || !has_exact_class(target) ||
               finds(*target.plan, target.address,
                     levels + (target.plan->coding == Coding::Struct ? 0 : 1));
    }

    Plans& plans_;
    IndexTable<KeyCount> shared_;
};

bool mentions_links(const Change& change) {
    const auto is_link_step = [](const Node& step) {
        const auto* name = step.as<std::string>();
        return name ? *name == id_key : has_links(step);
    };
    return any_in(change.path, is_link_step) || (change.before && has_links(*change.before)) ||
           (change.after && has_links(*change.after));
}

} // namespace
} // namespace saving::patching

Patch diff(const Node& before, const Node& after) {
    using namespace saving::patching;
    Differ differ(nullptr);
    differ.between(before, after);
    if (detail::any_in(differ.patch.changes, mentions_links)) {
        const SharedGuard links =
            share({Guard::Links, 0, {}, {0, digest_links(before)}, {0, digest_links(after)}});
        for (Change& change : differ.patch.changes)
            change.guards.insert(change.guards.begin(), links);
    }
    return std::move(differ.patch);
}

Report diff(Ref before, Ref after, Patch& patch, const Options& options) {
    using namespace saving::patching;
    before = before.real();
    after = after.real();
    if (!before || !after)
        return {Error::Empty};
    if (before.shape().cpp_id != after.shape().cpp_id)
        return {Error::WrongType, "the two values are of different types"};
    {
        const saving::BorrowedPlans plans(options);
        const saving::Plan& plan = plans->of(before.shape());
        const auto is_tree = [&](Ref root) {
            return saving::has_exact_class({&plan, root.data()}) &&
                   !LinkFinder(*plans).finds(plan, root.data(), 0);
        };
        if (plan.coding != saving::Coding::Converted && is_tree(before) && is_tree(after)) {
            Differ differ(&*plans);
            differ.between({&plan, before.data()}, {&plan, after.data()});
            if (!differ.comparer.has_failed) {
                patch = std::move(differ.patch);
                return {};
            }
        }
    }

    // This also finds the path and the reason, where a part could not be saved.
    Node first;
    Node second;
    Report saved = save(before, first, options);
    if (saved)
        saved = save(after, second, options);
    if (saved)
        patch = diff(first, second);
    return saved;
}

} // namespace mirrorc
