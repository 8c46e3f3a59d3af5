// cereal's binary archive, on buffers that are faster than the standard string streams.
#include "streams.h"
#include "trial.h"

#include <cereal/archives/binary.hpp>
#include <cereal/types/bitset.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/memory.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/tuple.hpp>
#include <cereal/types/unordered_map.hpp>
#include <cereal/types/variant.hpp>
#include <cereal/types/vector.hpp>

#define FIELDS(Type, ...)                                                                          \
    template <class Archive>                                                                       \
    void serialize(Archive& archive, Type& it) {                                                   \
        archive(__VA_ARGS__);                                                                      \
    }

FIELDS(FVector, it.X, it.Y, it.Z)
FIELDS(FItem, it.Name, it.Count)
FIELDS(FEntity, it.Id, it.Name, it.Position, it.Velocity, it.Owner, it.Items, it.Weights)
FIELDS(FScene, it.Entities)
FIELDS(CWidget, it.Id, it.Offset)
FIELDS(CLabel, cereal::base_class<CWidget>(&it), it.Text)
FIELDS(CPanel, cereal::base_class<CWidget>(&it), it.Children)
FIELDS(FTree, it.Root)
FIELDS(FOrdered, it.Cells)
FIELDS(FHashed, it.Items)
FIELDS(FBlob, it.Bytes)
FIELDS(FVariantRow, it.Id, it.Value)
FIELDS(FVariants, it.Rows)
FIELDS(FTupleRow, it.Id, it.Value)
FIELDS(FTuples, it.Rows)
FIELDS(FBitsetRow, it.Id, it.Value)
FIELDS(FBitsets, it.Rows)
FIELDS(FWideTextRow, it.Id, it.Value)
FIELDS(FWideTexts, it.Rows)
FIELDS(FMultimapRow, it.Id, it.Value)
FIELDS(FMultimaps, it.Rows)

CEREAL_REGISTER_TYPE(CLabel)
CEREAL_REGISTER_TYPE(CPanel)

namespace {

template <class Scene>
void add() {
    const auto save = [](const Scene& value) {
        Appender buffer;
        std::ostream stream(&buffer);
        cereal::BinaryOutputArchive{stream}(value);
        return std::move(buffer.bytes);
    };
    const auto load = [](Scene& value, const std::string& bytes) {
        Viewer buffer(bytes);
        std::istream stream(&buffer);
        cereal::BinaryInputArchive{stream}(value);
    };
    add_trial<Scene>("cereal, binary", save, load);
}

const Library library([] {
    add<FScene>();
    add<FEntity>();
    add<FTree>();
    add<FOrdered>();
    add<FHashed>();
    add<FBlob>();
    add<FVariants>();
    add<FTuples>();
    add<FBitsets>();
    add<FWideTexts>();
    add<FMultimaps>();
});

} // namespace
