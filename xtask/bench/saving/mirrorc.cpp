#include "trial.h"

#include <mirrorc/binary.h>
#include <mirrorc/json.h>

namespace {

template <class Scene>
void add_both_formats() {
    add_trial<Scene>(
        "mirrorc, binary", [](const Scene& value) { return mirrorc::to_binary(value); },
        [](Scene& value, const auto& bytes) {
            static_cast<void>(mirrorc::from_binary(value, bytes));
        });
    add_trial<Scene>(
        "mirrorc, JSON", [](const Scene& value) { return mirrorc::to_json(value); },
        [](Scene& value, const auto& text) { static_cast<void>(mirrorc::from_json(value, text)); });
}

const Library library([] {
    add_both_formats<FScene>();
    add_both_formats<FEntity>();
    add_both_formats<FTree>();
    add_both_formats<FOrdered>();
    add_both_formats<FHashed>();
    add_both_formats<FBlob>();
    add_both_formats<FVariants>();
    add_both_formats<FTuples>();
    add_both_formats<FBitsets>();
    add_both_formats<FWideTexts>();
    add_both_formats<FMultimaps>();
});

} // namespace
