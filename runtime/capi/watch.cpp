// The objects that scripts have borrowed.
#include <mirrorc/thunks.h>

#include <map>
#include <memory>
#include <mutex>

namespace mirrorc::capi {
namespace {

struct Watcher;
using Watchers = std::multimap<std::uintptr_t, Watcher*>;

struct Watcher : mirrorc_watcher {
    /// Meaningless once `address` is null.
    Watchers::iterator position;
};

struct Watched {
    std::mutex mutex;
    Watchers by_address;
    std::atomic<std::size_t> count{0};
};

/// It is never destroyed, because finalizers may run while the process exits.
Watched& watched() {
    alignas(Watched) static unsigned char storage[sizeof(Watched)];
    static Watched* const all = ::new (storage) Watched;
    return *all;
}

} // namespace
} // namespace mirrorc::capi

mirrorc_watcher* mirrorc_watch(void* object) {
    using namespace mirrorc::capi;
    Watcher* const watcher = new Watcher{{object}, {}};
    if (object) {
        Watched& all = watched();
        const std::lock_guard<std::mutex> lock(all.mutex);
        watcher->position =
            all.by_address.emplace(reinterpret_cast<std::uintptr_t>(object), watcher);
        ++all.count;
    }
    return watcher;
}

void mirrorc_unwatch(mirrorc_watcher* erased) {
    using namespace mirrorc::capi;
    const std::unique_ptr<Watcher> watcher(static_cast<Watcher*>(erased));
    Watched& all = watched();
    const std::lock_guard<std::mutex> lock(all.mutex);
    if (watcher && watcher->address) {
        all.by_address.erase(watcher->position);
        --all.count;
    }
}

void mirrorc_invalidate(const void* object, std::size_t size) {
    using namespace mirrorc::capi;
    Watched& all = watched();
    if (all.count == 0)
        return;
    const auto start = reinterpret_cast<std::uintptr_t>(object);
    const std::lock_guard<std::mutex> lock(all.mutex);
    auto next = all.by_address.lower_bound(start);
    while (next != all.by_address.end() && next->first - start < size) {
        next->second->address = nullptr;
        next = all.by_address.erase(next);
        --all.count;
    }
}
