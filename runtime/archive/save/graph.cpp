// Finds the objects that need an `$id`.
#include "../saver.h"

namespace mirrorc::saving {

bool Saver::survey(SizeEstimator& estimator) {
    if (!walk(Pass::Survey, estimator) && !report)
        return false;
    if (deep_limit_ != SIZE_MAX) {
        // The value nests too deep, so this survey moves deep objects out of it.
        tracked_.clear();
        enclosing_ = {};
        estimator.restart();
        if (!walk(Pass::SurveyDeeply, estimator))
            return false;
    }
    const std::size_t deep_count = deep_.size();

    // The walk visited the root before any pointer to it.
    const Identity root{root_.address, root_.plan};
    for (const TrackedObject& known : tracked_.entries) {
        if (known.rank == 0 && !(known.key == root))
            sought_bits_ |= known.key.plan->type ? type_bit(*known.key.plan->type) : 1;
    }
    if (Sink nothing; sought_bits_ != 0 && !walk(Pass::Locate, nothing))
        return false;
    if (TrackedObject* known = tracked_.find(root); known && known->rank == 0)
        known->rank = 1;

    deep_count_ = deep_count;
    sought_bits_ = 0;
    for (const Type* type : inner_targets_)
        sought_bits_ |= type_bit(*type);
    give_ids();
    return true;
}

std::uint64_t Saver::locate(Object found, bool is_inner) {
    const Identity identity{found.address, found.plan};
    const Type* type = found.plan->type;
    const bool has_wanted_base = pass_ == Pass::Locate && type && !type->bases.empty() &&
                                 locate_bases(found, *type, found.address);
    TrackedObject* known = has_wanted_base ? &tracked_[identity] : tracked_.find(identity);
    // A shared pointer that aliases a member gets an object of its own.
    if (known && known->is_shared && is_inner)
        return 0;
    if (pass_ == Pass::Write) {
        if (known)
            known->visited = pass_;
        return known ? known->rank : 0;
    }

    // The first rank is the root's, whether or not it is known yet.
    last_rank_ += known || last_rank_ == 0 ? 1 : 0;
    if (!known)
        return 0;
    known->visited = pass_;
    known->rank = last_rank_;
    known->is_wanted = known->is_wanted || has_wanted_base;
    if (is_inner && !any_in(inner_targets_, [&](const Type* other) { return *other == *type; }))
        inner_targets_.push_back(type);
    return 0;
}

/// A pointer to a base without virtual functions does not reveal its whole object, so this looks up
/// each base of `whole`.
bool Saver::locate_bases(Object whole, const Type& type, void* address) {
    bool is_wanted = false;
    for (const Base& base : type.bases) {
        const Type* inherited = base.type();
        if (!inherited)
            continue;
        const Identity part{base.upcast(address), &plans_.of(*inherited)};
        if (TrackedObject* known = tracked_.find(part); known && !known->is_shared) {
            known->is_base = is_wanted = true;
            wholes_[part].whole = {whole.address, whole.plan};
        }
        is_wanted = locate_bases(whole, *inherited, offset_by(part.address, 0)) || is_wanted;
    }
    return is_wanted;
}

/// Returns the whole object that a pointer's target belongs to, or null if it is not in the data.
const Saver::TrackedObject* Saver::find_whole(Object target) const {
    const TrackedObject* known = tracked_.find({target.address, target.plan});
    if (known && known->is_base)
        known = tracked_.find(wholes_.find(known->key)->whole);
    return known && known->rank != 0 ? known : nullptr;
}

/// Numbers the objects that pointers refer to, in the order of their ranks.
void Saver::give_ids() {
    Buffer<std::uint32_t> ids;
    ids.extend(std::size_t{last_rank_} + 1);
    // An object that only an earlier walk visited came from a getter, and is gone.
    const auto needs_id = [&](const TrackedObject& known) {
        return known.is_wanted && known.rank != 0 && (known.visited == pass_ || known.rank == 1);
    };
    for (const TrackedObject& known : tracked_.entries) {
        if (needs_id(known))
            ids[known.rank] = 1;
    }
    std::uint32_t last = 0;
    for (std::uint32_t& id : ids)
        id = id != 0 ? ++last : 0;
    for (TrackedObject& known : tracked_.entries)
        known.rank = needs_id(known) ? ids[known.rank] : 0;
}

} // namespace mirrorc::saving
