// Trials of patches, which time a diff in place of a save and `apply_patch` in place of a load. One
// element in a hundred differs, or in the tree, one leaf.
#include "trial.h"

#include <mirrorc/binary.h>
#include <mirrorc/patch.h>

namespace {

template <class Elements, class Change>
void change_some(Elements& elements, Change change) {
    std::size_t count = 0;
    for (auto& element : elements) {
        if (++count % 100 == 0)
            change(element);
    }
}

void edit(FScene& value) {
    change_some(value.Entities, [](FEntity& entity) { entity.Position.X += 1; });
}

void edit(FOrdered& value) {
    change_some(value.Cells, [](auto& cell) { cell.second.X += 1; });
}

void edit(FHashed& value) {
    change_some(value.Items, [](auto& item) { ++item.second.Count; });
}

void edit(FTree& value) {
    CWidget* widget = value.Root.get();
    while (auto* panel = mirrorc::cast<CPanel>(widget))
        widget = panel->Children[static_cast<std::size_t>(widget->Id) % 2].get();
    ++widget->Id;
}

template <class Scene>
void add_patches() {
    struct State {
        Scene edited;
        mirrorc::Patch patch;
    };
    const auto state = std::make_shared<State>();
    const Named<Scene> named = scene<Scene>();
    const Scene* const value = &named.value;
    static_cast<void>(mirrorc::from_binary(state->edited, mirrorc::to_binary(*value)));
    edit(state->edited);
    const auto diff = [=] {
        static_cast<void>(mirrorc::diff(state->edited, *value, state->patch));
        return state->patch.changes.size();
    };
    const auto apply = [=] {
        static_cast<void>(mirrorc::apply_patch(state->edited, state->patch));
    };
    const auto check = [=] {
        const bool is_restored = !state->patch.empty() && mirrorc::equal(state->edited, *value);
        state->patch = {};
        edit(state->edited);
        return is_restored;
    };
    trials.push_back({named.name, "patch", 1, diff, apply, check});
}

const Library library([] {
    add_patches<FScene>();
    add_patches<FTree>();
    add_patches<FOrdered>();
    add_patches<FHashed>();
});

} // namespace
