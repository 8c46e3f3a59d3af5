// Caches plans from one operation to the next.
#include "../plan.h"

#include <mirrorc/world.h>

#include <atomic>

namespace mirrorc::saving {

namespace {

/// The pool has room for a few threads, and for a few choices of options.
std::atomic<Plans*> idle_plans[16];
std::atomic<bool> is_pool_closed{false};

/// Frees the plans when the runtime unloads. A destructor that saves after that makes its own
/// plans.
struct PoolCloser {
    ~PoolCloser() {
        is_pool_closed = true;
        for (std::atomic<Plans*>& slot : idle_plans)
            delete slot.exchange(nullptr);
    }
} pool_closer;

void give_back(Plans* plans) {
    for (std::atomic<Plans*>& slot : idle_plans) {
        Plans* none = nullptr;
        if (!slot.load(std::memory_order_relaxed) && slot.compare_exchange_strong(none, plans))
            return;
    }
    delete idle_plans[0].exchange(plans);
}

} // namespace

bool Plans::suits(const Options& options, std::uint64_t entity_type) const {
    return leave_out_ == options.leave_out && use_accessors_ == options.use_accessors &&
           entity_type_ == entity_type;
}

BorrowedPlans::BorrowedPlans(const Options& options, Ref root) {
    const std::uint64_t entity_type = world_in(root) ? world_in(root)->entity_shape().cpp_id : 0;
    const std::uint64_t version = detail::registry_version();
    // A serializer's functions may not outlive its options, so its plans are never shared.
    const bool may_share = options.serializers.empty();
    for (std::atomic<Plans*>& slot : idle_plans) {
        if (!may_share || !slot.load(std::memory_order_relaxed))
            continue;
        plans_ = slot.exchange(nullptr);
        if (!plans_ || plans_->registry_version_ != version) {
            delete plans_;
        } else if (!plans_->suits(options, entity_type)) {
            give_back(plans_);
        } else {
            plans_->options_ = &options;
            return;
        }
    }
    plans_ = new Plans;
    plans_->options_ = &options;
    plans_->leave_out_ = options.leave_out;
    plans_->use_accessors_ = options.use_accessors;
    plans_->registry_version_ = version;
    plans_->entity_type_ = entity_type;
    plans_->can_be_kept_ = may_share;
}

BorrowedPlans::~BorrowedPlans() {
    if (plans_->can_be_kept_ && !plans_->is_unfinished_ && !is_pool_closed)
        give_back(plans_);
    else
        delete plans_;
}

} // namespace mirrorc::saving
