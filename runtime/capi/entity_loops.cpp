// Loops over entities, and the stamp that says how long the addresses of components hold.
#include "internal.h"

#include <mirrorc/entities.h>
#include <mirrorc/world.h>

#include <deque>

namespace mirrorc::capi {
namespace {

static_assert(MIRRORC_LOOP_ROWS == Query::batch_size);

/// The high half of a serial number names a loop, and the low half its batch.
constexpr std::uint64_t serials_per_loop = std::uint64_t{1} << 32;

struct Loop : mirrorc_loop {
    Loop() : mirrorc_loop{serials_per_loop, 0, 0, nullptr, nullptr} {}

    Query query;
    /// How many rows the next batch may have.
    std::size_t limit = 0;
    bool is_running = false;
};

/// Each keeps its memory, so that a frame's loops allocate nothing.
Loop& idle_loop() {
    thread_local std::deque<Loop> loops;
    for (Loop& loop : loops) {
        if (!loop.is_running)
            return loop;
    }
    return loops.emplace_back();
}

} // namespace
} // namespace mirrorc::capi

using namespace mirrorc;

mirrorc_status mirrorc_begin_loop(mirrorc_world* world, mirrorc_pool* const* pools,
                                  std::size_t count, mirrorc_loop** result) {
    // No engine code has run that could move a component, so an outer loop's stamp stays.
    MIRRORC_TRY {
        capi::Loop& loop = capi::idle_loop();
        loop.query.start(*reinterpret_cast<World*>(world),
                         {reinterpret_cast<Pool* const*>(pools), count});
        loop.stamp = mirrorc_take_stamp();
        loop.limit = Query::batch_size;
        loop.is_running = true;
        *result = &loop;
    }
    MIRRORC_CATCH
    return nullptr;
}

void mirrorc_next_rows(mirrorc_loop* erased, std::size_t unused) {
    auto& loop = *static_cast<capi::Loop*>(erased);
    const std::uint64_t stamp = mirrorc_take_stamp();
    // A body that calls the engine on each turn would throw away all but one row of each batch.
    loop.limit = stamp == loop.stamp ? std::min(2 * loop.limit, Query::batch_size)
                                     : std::max<std::size_t>(loop.rows - unused, 1);
    loop.query.put_back(unused);

    ++loop.serial;
    loop.stamp = stamp;
    loop.rows = loop.query.next(loop.limit);
    loop.entities = loop.query.entities();
    loop.components = loop.query.components(0);
}

void mirrorc_end_loop(mirrorc_loop* erased) {
    auto& loop = *static_cast<capi::Loop*>(erased);
    // It skips zero, by which a caller knows a loop that has ended.
    const std::uint64_t next = (loop.serial / capi::serials_per_loop + 1) * capi::serials_per_loop;
    loop.serial = std::max(next, capi::serials_per_loop);
    loop.rows = 0;
    loop.is_running = false;
}

volatile std::uint64_t* mirrorc_stamp() {
    static_assert(sizeof capi::stamp == sizeof(std::uint64_t));
    return reinterpret_cast<volatile std::uint64_t*>(&capi::stamp);
}

std::uint64_t mirrorc_take_stamp() {
    static std::atomic<std::uint64_t> latest{0};
    std::uint64_t stamp = capi::stamp.load(std::memory_order_relaxed);
    if (stamp == 0) {
        stamp = latest.fetch_add(1, std::memory_order_relaxed) + 1;
        capi::stamp.store(stamp, std::memory_order_relaxed);
    }
    return stamp;
}
