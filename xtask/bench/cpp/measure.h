// The code that the two measuring programs share. Each prints `operation nanoseconds allocations
// checksum`.
#pragma once

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <new>
#include <random>
#include <string>
#include <vector>

inline std::size_t allocations = 0;

// These replace the allocator of every library in the process.
[[gnu::noinline]] void* operator new(std::size_t size) {
    ++allocations;
    return std::malloc(size ? size : 1);
}
[[gnu::noinline]] void* operator new(std::size_t size, std::align_val_t alignment) {
    ++allocations;
    return std::aligned_alloc(static_cast<std::size_t>(alignment), size);
}

struct Names {
    std::string type;
    std::string property;
    std::string function;
};

/// Returns the types' names. They are read at run time, and shuffled so that no library gains from
/// the order of its tables.
inline std::vector<Names> read_names() {
    std::vector<Names> all;
    std::ifstream file("names.txt");
    for (Names names; file >> names.type >> names.property >> names.function;)
        all.push_back(names);
    std::shuffle(all.begin(), all.end(), std::mt19937(1));
    return all;
}

/// Times `operation` on every subject in turn. It returns an integer for the checksum.
template <class Subject, class Operation>
[[gnu::noinline]] void measure(const char* name, std::vector<Subject>& subjects,
                               Operation operation) {
    const int passes = 1'000'000 / int(subjects.size());
    long long checksum = 0;
    const std::size_t allocations_before = allocations;
    const std::clock_t start = std::clock();
    for (int pass = 0; pass < passes; ++pass) {
        for (Subject& subject : subjects) {
            checksum += operation(subject, pass);
            // Nothing may be carried over from one operation to the next.
            asm volatile("" ::: "memory");
        }
    }
    const double nanoseconds = double(std::clock() - start) * 1e9 / CLOCKS_PER_SEC;
    const double count = double(passes) * double(subjects.size());
    std::printf("%s\t%f\t%zu\t%lld\n", name, nanoseconds / count, allocations - allocations_before,
                checksum);
}
