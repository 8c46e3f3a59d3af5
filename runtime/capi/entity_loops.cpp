// Loops over entities, and the updating of component addresses after the engine has run.
#include "internal.h"

#include <mirrorc/entities.h>
#include <mirrorc/world.h>

#include <deque>

namespace mirrorc::capi {

std::atomic<std::uint64_t> stamp{0};
std::atomic<int> running_loops{0};

struct Loop : mirrorc_loop {
    Loop() : mirrorc_loop{} {}
    Loop(const Loop&) = delete;
    Loop& operator=(const Loop&) = delete;
    ~Loop() { stop(); }

    void stop();
    void find_current_again();

    Query query;
    script::Watch world;
    /// These are valid only while the loop runs.
    Pool* pools[MIRRORC_LOOP_POOLS] = {};
    std::uint64_t types[MIRRORC_LOOP_POOLS] = {};
    /// The number of rows that the query has found. The first `rows` of them are still valid.
    std::size_t found = 0;
    /// How many rows the next batch may have.
    std::size_t limit = 0;
    bool is_running = false;
    /// The next loop in the list of those that the running script has begun.
    Loop* outer = nullptr;
};

namespace {

static_assert(MIRRORC_LOOP_ROWS == Query::batch_size);

thread_local Loop* innermost_loop = nullptr;

/// Returns a loop that is not running. Loops are reused, so that a frame allocates nothing. A loop
/// is reused only for the same types, so that a caller who reads `current` too late never finds a
/// component of another type.
Loop& idle_loop(const std::uint64_t (&types)[MIRRORC_LOOP_POOLS]) {
    thread_local std::deque<Loop> loops;
    for (Loop& loop : loops) {
        if (!loop.is_running && std::equal(std::begin(types), std::end(types), loop.types))
            return loop;
    }
    Loop& added = loops.emplace_back();
    std::copy(std::begin(types), std::end(types), added.types);
    return added;
}

} // namespace

void Loop::stop() {
    if (!std::exchange(is_running, false))
        return;
    for (Loop** link = &innermost_loop; *link; link = &(*link)->outer) {
        if (*link == this) {
            *link = outer;
            break;
        }
    }
    --running_loops;
    script::unwatch(world);
    ++serial;
    rows = 0;
    used = 0;
    std::fill(std::begin(current), std::end(current), nullptr);
}

void Loop::find_current_again() {
    limit = std::max<std::size_t>(used, 1);
    rows = used;
    for (std::size_t column = 0; column < MIRRORC_LOOP_POOLS && pools[column]; ++column) {
        const bool has_row = world.address && used != 0;
        current[column] = has_row ? pools[column]->find(entities[used - 1]) : nullptr;
    }
}

void engine_has_run() {
    // Reading before writing stops threads from fighting over the cache line.
    if (stamp.load(std::memory_order_relaxed) != 0)
        stamp.store(0, std::memory_order_relaxed);
    if (running_loops.load(std::memory_order_relaxed) == 0)
        return;
    for (Loop* loop = innermost_loop; loop; loop = loop->outer)
        loop->find_current_again();
}

LoopPause::LoopPause() : paused_(std::exchange(innermost_loop, nullptr)) {}

LoopPause::~LoopPause() {
    // A script that never ends its loop must not leave it to slow all later calls.
    while (innermost_loop)
        innermost_loop->stop();
    innermost_loop = paused_;
}

} // namespace mirrorc::capi

using namespace mirrorc;

mirrorc_status mirrorc_begin_loop(mirrorc_ref world, mirrorc_pool* const* pools, std::size_t count,
                                  mirrorc_loop** result) {
    if (count > MIRRORC_LOOP_POOLS)
        return capi::fail(MIRRORC_OUT_OF_RANGE, "a loop has too many pools");
    // No component moves here, so an outer loop keeps its batch.
    MIRRORC_TRY {
        Pool* own[MIRRORC_LOOP_POOLS] = {};
        std::uint64_t types[MIRRORC_LOOP_POOLS] = {};
        for (std::size_t column = 0; column < count; ++column) {
            own[column] = capi::pointer<Pool*>(pools[column]);
            types[column] = own[column]->type().cpp_id;
        }

        capi::Loop& loop = capi::idle_loop(types);
        loop.query.start(*static_cast<World*>(world.data), {own, count});
        script::watch(loop.world, capi::ref_to(world));
        std::copy(std::begin(own), std::end(own), loop.pools);
        loop.found = 0;
        loop.limit = Query::batch_size;
        loop.is_running = true;
        loop.outer = std::exchange(capi::innermost_loop, &loop);
        ++capi::running_loops;
        *result = &loop;
    }
    MIRRORC_CATCH
    return nullptr;
}

bool mirrorc_next_rows(mirrorc_loop* erased) {
    auto& loop = *static_cast<capi::Loop*>(erased);
    if (!loop.is_running || !loop.world.address)
        return false;
    loop.query.put_back(loop.found - loop.used);
    loop.found = loop.query.next(loop.limit);
    // The batches stay short for as long as the body keeps calling the engine.
    loop.limit = std::min(2 * loop.limit, Query::batch_size);

    loop.rows = loop.found;
    loop.used = 0;
    loop.entities = loop.query.entities();
    loop.components = loop.query.components(0);
    return loop.rows != 0;
}

void mirrorc_end_loop(mirrorc_loop* loop) {
    static_cast<capi::Loop*>(loop)->stop();
}

void mirrorc_refresh() {
    capi::engine_has_run();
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
