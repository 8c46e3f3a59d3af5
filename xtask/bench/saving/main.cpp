// Runs all trials in turns, and prints a line for each run:
// scene, library, nanoseconds to save and to load, bytes, and the spare memory of each as a share.
#include "trial.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <malloc.h>

void mirrorc_register_Game();

namespace {

bool is_counting = false;
std::ptrdiff_t live = 0;
std::ptrdiff_t peak = 0;

double nanoseconds() {
    timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return static_cast<double>(now.tv_sec) * 1e9 + static_cast<double>(now.tv_nsec);
}

template <class Work>
double time_of(int repeats, const Work& work) {
    // glibc merges freed blocks at the next large request, and they were freed by other code.
    void* volatile large = std::malloc(4096);
    std::free(large);
    const double start = nanoseconds();
    for (int round = 0; round < repeats; ++round)
        work();
    return (nanoseconds() - start) / repeats;
}

struct Spare {
    double save;
    double load;
};

/// The most that is allocated beyond the object and its bytes, as a share of their size.
Spare spare_memory(const Trial& trial) {
    is_counting = true;
    live = peak = 0;
    const auto bytes = static_cast<double>(trial.save());
    const auto saving = static_cast<double>(peak);
    live = peak = 0;
    trial.load();
    is_counting = false;
    const double both = bytes + static_cast<double>(live);
    const auto loading = static_cast<double>(peak - live);
    trial.check();
    return {(saving - bytes) / both, loading / both};
}

} // namespace

[[gnu::noinline]] void* operator new(std::size_t size) {
    void* const memory = std::malloc(size ? size : 1);
    if (is_counting)
        peak = std::max(peak, live += malloc_usable_size(memory));
    return memory;
}

[[gnu::noinline]] void operator delete(void* memory) noexcept {
    if (is_counting)
        live -= malloc_usable_size(memory);
    std::free(memory);
}

/// The arguments are the number of rounds, and perhaps parts of the names of a scene and a library.
int main(int count, char** arguments) {
    mirrorc_register_Game();
    for (const auto add_trials : Library::all)
        add_trials();
    const auto is_unwanted = [&](const Trial& trial) {
        return (count > 2 && !std::strstr(trial.scene, arguments[2])) ||
               (count > 3 && !std::strstr(trial.library, arguments[3]));
    };
    trials.erase(std::remove_if(trials.begin(), trials.end(), is_unwanted), trials.end());
    for (int round = 0; round < std::atoi(arguments[1]); ++round) {
        for (const Trial& trial : trials) {
            // This also leaves the allocator in a state that no other library has made.
            const Spare spare = spare_memory(trial);
            std::size_t bytes = 0;
            const double save = time_of(trial.repeats, [&] { bytes = trial.save(); });
            const double load = time_of(trial.repeats, trial.load);
            if (!trial.check())
                return std::fprintf(stderr, "%s changed %s\n", trial.library, trial.scene), 1;
            std::printf("%s\t%s\t%f\t%f\t%zu\t%f\t%f\n", trial.scene, trial.library, save, load,
                        bytes, spare.save, spare.load);
        }
    }
}
