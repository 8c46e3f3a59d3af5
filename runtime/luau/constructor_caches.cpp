// Decides which VM uses the shortcut for a class's `new()`. VMs may open and close on any thread.
#include "binder.h"

#include <atomic>
#include <thread>
#include <utility>

namespace mirrorc::luau::binder {

namespace {

/// Guards every `ConstructorCache::is_taken`. That is not atomic itself, so that shards need not
/// include <atomic>.
std::atomic_flag caches_are_locked = ATOMIC_FLAG_INIT;

/// Sets the flag, and returns its previous value.
bool set_taken(ConstructorCache& constructor_cache, bool is_taken) {
    while (caches_are_locked.test_and_set())
        std::this_thread::yield();
    const bool was_taken = std::exchange(constructor_cache.is_taken, is_taken);
    caches_are_locked.clear();
    return was_taken;
}

} // namespace

bool claim_cache(ConstructorCache& constructor_cache) {
    return !set_taken(constructor_cache, true);
}

void release_cache(ConstructorCache& constructor_cache) {
    constructor_cache.tag = 0;
    set_taken(constructor_cache, false);
}

} // namespace mirrorc::luau::binder
