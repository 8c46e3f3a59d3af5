// One library and one format on one scene. Each library's source adds its own.
#pragma once

#include "Scenes.h"
#include "Standard.h"

#include <functional>
#include <mirrorc/runtime.h>

struct Trial {
    const char* scene;
    const char* library;
    /// A small object is saved and loaded many times in one measurement.
    int repeats;
    /// Keeps the bytes, and returns their number.
    std::function<std::size_t()> save;
    /// Loads those bytes into a new object, and keeps that.
    std::function<void()> load;
    /// Says whether that object is the scene, and frees it and the bytes.
    std::function<bool()> check;
};

inline std::vector<Trial> trials;

template <class Scene>
struct Named {
    const char* name;
    int repeats;
    const Scene& value;
};

/// Returns the scene of type `T`, which is made on first use.
template <class Scene>
Named<Scene> scene();
template <>
Named<FScene> scene();
template <>
Named<FEntity> scene();
template <>
Named<FTree> scene();
template <>
Named<FOrdered> scene();
template <>
Named<FHashed> scene();
template <>
Named<FBlob> scene();

template <class Scene, class Save, class Load>
void add_trial(const char* library, Save save, Load load) {
    struct State {
        decltype(save(scene<Scene>().value)) bytes;
        std::optional<Scene> loaded;
    };
    const auto state = std::make_shared<State>();
    const Named<Scene> named = scene<Scene>();
    const Scene* const value = &named.value;
    trials.push_back({named.name, library, named.repeats,
                      [=] { return (state->bytes = save(*value)).size(); },
                      [=] { load(state->loaded.emplace(), state->bytes); },
                      [=] {
                          const State old = std::move(*state);
                          state->loaded.reset();
                          return mirrorc::equal(*old.loaded, *value);
                      }});
}

/// A static object of this type registers a library with `main`.
struct Library {
    explicit Library(void (*add_trials)()) { all.push_back(add_trials); }

    static inline std::vector<void (*)()> all;
};
