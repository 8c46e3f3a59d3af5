// Cocos takes a callback as an object and a pointer to a member function, with no room for data.
// So each `std::function` gets one of many member functions, which finds it by its own number and
// the object that it is called on.
#pragma once

#include <mirrorc/detail/hide_macros.h>

#include <mirrorc/broma.h>
#include <mirrorc/callback.h>

#include <cstdint>
#include <cstdio>
#include <functional>
#include <memory>
#include <type_traits>
#include <unordered_map>
#include <utility>
#include <vector>

namespace mirrorc::broma {

/// A placeholder for the class of which a selector is a member.
struct Selected {
    template <auto& Owner, std::size_t Number>
    void with_words(std::uintptr_t first, std::uintptr_t second) {
        Owner.run(this, Number, {first, second, 0});
    }

    template <auto& Owner, std::size_t Number>
    void with_float(float number) {
        Owner.run(this, Number, {0, 0, number});
    }
};

/// It has the size of the library's selectors, and is passed as they are.
using Selector = void (Selected::*)();

/// The functions that the selectors of one library call. Only the library's main thread may use
/// them.
class Selectors {
public:
    /// How many different functions one object can be the target of.
    static constexpr std::size_t capacity = 512;

    /// The member functions, by their numbers.
    struct Entries {
        void (Selected::* with_words[capacity])(std::uintptr_t, std::uintptr_t);
        void (Selected::* with_float[capacity])(float);
    };

    /// The arguments of a selector. Those that it does not take contain garbage.
    struct Arguments {
        std::uintptr_t first;
        std::uintptr_t second;
        float number;
    };

    Selectors(const Library& library, const Entries& entries)
        : library_(library), entries_(entries) {}

    /// Returns a selector that runs `function` when it is called on `target`. The target is
    /// retained until nothing else retains it. A script's function gets the same selector each
    /// time.
    template <class Target, class... A>
    Selector select(Target* target, const std::function<void(Target*, A...)>& function) {
        if (!function)
            return nullptr;
        if (!target || target->retainCount() == 0)
            fail("a selector needs a target that is alive");
        if (targets_.size() >= next_collection_)
            collect();

        Known& known = targets_[target];
        if (!known.let_go_if_last) {
            target->retain();
            known.let_go_if_last = &let_go_if_last<Target>;
        }
        const std::size_t number = Bound<Target, A...>::find_or_add(known, function);
        if constexpr ((std::is_same_v<A, float> || ...))
            return __builtin_bit_cast(Selector, entries_.with_float[number]);
        else
            return __builtin_bit_cast(Selector, entries_.with_words[number]);
    }

    /// Releases the targets that nothing else retains, and their functions.
    void collect() {
        for (auto next = targets_.begin(); next != targets_.end();)
            next = next->second.let_go_if_last(next->first) ? targets_.erase(next) : ++next;
        next_collection_ = 2 * targets_.size() + 16;
    }

    /// Runs a target's function. It does nothing once the target has been released.
    void run(void* target, std::size_t number, const Arguments& arguments) {
        const auto found = targets_.find(target);
        if (found == targets_.end() || number >= found->second.callbacks.size())
            return;
        // The function may release its own target, so this keeps it alive.
        const std::shared_ptr<Callback> callback = found->second.callbacks[number];
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
        // The library was not written to let an exception through.
        try {
            callback->run(target, arguments);
        } catch (const std::exception& error) {
            if (library_.host.report)
                library_.host.report(error.what());
            else
                std::fprintf(stderr, "mirrorc: %s\n", error.what());
        }
#else
        callback->run(target, arguments);
#endif
    }

private:
    struct Callback {
        virtual ~Callback() = default;
        virtual void run(void* target, const Arguments& arguments) = 0;

        /// The `cpp_id` of the derived class.
        std::uint64_t kind = 0;
    };

    struct Known {
        bool (*let_go_if_last)(void* target) = nullptr;
        std::vector<std::shared_ptr<Callback>> callbacks;
    };

    template <class Target, class... A>
    struct Bound final : Callback {
        static_assert(sizeof...(A) <= ((std::is_same_v<A, float> || ...) ? 1 : 2),
                      "a selector takes one float, or at most two pointers or integers");

        using Function = std::function<void(Target*, A...)>;

        static std::size_t find_or_add(Known& known, const Function& wanted) {
            const std::size_t count = known.callbacks.size();
#if defined(__GXX_RTTI) || defined(_CPPRTTI) || defined(__GLIBCXX__)
            for (std::size_t number = 0; number < count; ++number) {
                const Callback& callback = *known.callbacks[number];
                if (callback.kind == cpp_id<Bound> &&
                    same_callback(static_cast<const Bound&>(callback).function, wanted))
                    return number;
            }
#endif
            if (count == capacity)
                fail("one object can be the target of ", std::to_string(capacity),
                     " different functions at most; use a function more than once");
            const auto bound = std::make_shared<Bound>();
            bound->kind = cpp_id<Bound>;
            bound->function = wanted;
            known.callbacks.push_back(bound);
            return count;
        }

        void run(void* target, const Arguments& arguments) override {
            run(static_cast<Target*>(target), arguments, std::index_sequence_for<A...>());
        }

        template <std::size_t... Position>
        void run(Target* target, [[maybe_unused]] const Arguments& arguments,
                 std::index_sequence<Position...>) {
            function(target, argument<A>(arguments, Position)...);
        }

        Function function;
    };

    template <class T>
    static T argument(const Arguments& arguments, std::size_t position) {
        [[maybe_unused]] const std::uintptr_t word =
            position == 0 ? arguments.first : arguments.second;
        if constexpr (std::is_same_v<T, float>) {
            return arguments.number;
        } else if constexpr (std::is_pointer_v<T>) {
            return reinterpret_cast<T>(word);
        } else {
            static_assert(!std::is_floating_point_v<T>, "a selector cannot take a double");
            return static_cast<T>(std::is_same_v<T, bool> ? word & 0xff : word);
        }
    }

    /// Releases the target if nothing else retains it. The autorelease pool does that later, so
    /// that no destructor runs while the table is being changed.
    template <class Target>
    static bool let_go_if_last(void* address) {
        Target* const target = static_cast<Target*>(address);
        if (target->retainCount() != 1)
            return false;
        target->autorelease();
        return true;
    }

    const Library& library_;
    const Entries& entries_;
    std::unordered_map<void*, Known> targets_;
    std::size_t next_collection_ = 0;
};

template <auto& Owner, std::size_t... Number>
const Selectors::Entries& entries_of(std::index_sequence<Number...>) {
    static constexpr Selectors::Entries entries = {{&Selected::with_words<Owner, Number>...},
                                                   {&Selected::with_float<Owner, Number>...}};
    return entries;
}

/// Returns the member functions that forward to `Owner`.
template <auto& Owner>
const Selectors::Entries& entries_of() {
    return entries_of<Owner>(std::make_index_sequence<Selectors::capacity>());
}

} // namespace mirrorc::broma

#include <mirrorc/detail/restore_macros.h>
