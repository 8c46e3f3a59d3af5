// Delays the destruction of an object to which C++ keeps a raw pointer.
#include "internal.h"

#include <mirrorc/detail/lookup.h>

#include <deque>
#include <mutex>

namespace mirrorc::capi {
namespace {

class Claims : public script::Owner, public mirrorc_owner {
public:
    Claims() : script::Owner{&on_release}, mirrorc_owner{0} {}

    void wait_for_release(const mirrorc_claim& claim) {
        {
            const std::lock_guard<std::mutex> lock(mutex_);
            waiting_[claim.key] = claim;
        }
        // Its last keeper may have released it in the meantime.
        if (script::abandon(claim.key))
            on_release(*this, claim.key);
    }

    bool take_released(mirrorc_claim& claim) {
        const std::lock_guard<std::mutex> lock(mutex_);
        if (ready_.empty())
            return false;
        claim = ready_.front();
        ready_.pop_front();
        released = static_cast<std::uint32_t>(ready_.size());
        return true;
    }

private:
    /// If no claim is waiting for the object, the script still owns it and nothing needs doing.
    static void on_release(script::Owner& owner, void* key) {
        auto& claims = static_cast<Claims&>(owner);
        const std::lock_guard<std::mutex> lock(claims.mutex_);
        if (const mirrorc_claim* const claim = claims.waiting_.find(key)) {
            claims.ready_.push_back(*claim);
            claims.waiting_.erase(key);
            claims.released = static_cast<std::uint32_t>(claims.ready_.size());
        }
    }

    std::mutex mutex_;
    detail::Lookup<mirrorc_claim> waiting_;
    std::deque<mirrorc_claim> ready_;
};

script::Keeper keeper_of(const mirrorc_keeper& keeper) {
    return {ref_to(keeper.object), keeper.may_vanish, keeper.root};
}

} // namespace
} // namespace mirrorc::capi

using namespace mirrorc;
using capi::Claims;
using capi::ref_to;

mirrorc_owner* mirrorc_new_owner() {
    return new Claims;
}

void mirrorc_keep(mirrorc_owner* owner, const mirrorc_keeper* keeper, const void* site,
                  const mirrorc_kept* kept) {
    script::keep(capi::keeper_of(*keeper), site,
                 {static_cast<Claims*>(owner), kept->key, ref_to(kept->target), kept->is_element},
                 kept->replaces ? script::Keeping::Replaces : script::Keeping::Adds);
}

void mirrorc_review(mirrorc_ref keeper, const void* site) {
    script::review(ref_to(keeper), site);
}

void mirrorc_copy_keeps(mirrorc_ref from, const mirrorc_keeper* to) {
    script::copy_keeps(ref_to(from), capi::keeper_of(*to));
}

mirrorc_status mirrorc_abandon(mirrorc_owner* owner, const mirrorc_claim* claim) {
    auto& claims = *static_cast<Claims*>(owner);
    mirrorc_claim keyed = *claim;
    // C++ may have moved objects in or out of it, and this is the last moment to find out.
    if (!claim->owns_nothing && capi::may_own_objects(claim->value)) {
        keyed.key = claim->key ? claim->key : claim->value.data;
        script::claim_contents(claims, keyed.key, ref_to(claim->value));
    }
    if (keyed.key && script::is_kept(keyed.key)) {
        claims.wait_for_release(keyed);
        return nullptr;
    }
    if (!claim->destroy)
        return mirrorc_destroy(claim->value);
    if (const Shape& shape = capi::shape_of(claim->value.shape); claim->owns_nothing)
        script::end_range(claim->value.data, shape.size(), shape.cpp_id);
    else
        capi::ending(claim->value);
    return claim->destroy(claim->value.data);
}

bool mirrorc_take_released(mirrorc_owner* owner, mirrorc_claim* result) {
    return static_cast<Claims*>(owner)->take_released(*result);
}

void mirrorc_handed_over(mirrorc_owner* owner, void* key, void* heir) {
    script::handed_over(key, *static_cast<Claims*>(owner), heir);
}
