// The types that the benchmark saves and loads.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mirrorc/markers.h>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "Scenes.generated.h"

REFLECT()
struct FVector {
    GENERATED_BODY()
    PROPERTY() float X = 0;
    PROPERTY() float Y = 0;
    PROPERTY() float Z = 0;
};

REFLECT()
struct FItem {
    GENERATED_BODY()
    PROPERTY() std::string Name;
    PROPERTY() std::int32_t Count = 0;
};

REFLECT()
struct FEntity {
    GENERATED_BODY()
    PROPERTY() std::uint64_t Id = 0;
    PROPERTY() std::string Name;
    PROPERTY() FVector Position;
    PROPERTY() FVector Velocity;
    PROPERTY() std::optional<std::int32_t> Owner;
    PROPERTY() std::vector<FItem> Items;
    PROPERTY() std::vector<float> Weights;
};

REFLECT()
struct FScene {
    GENERATED_BODY()
    PROPERTY() std::vector<FEntity> Entities;
};

REFLECT()
struct CWidget {
    GENERATED_BODY()
    virtual ~CWidget() = default;
    PROPERTY() std::int32_t Id = 0;
    PROPERTY() FVector Offset;
};

REFLECT()
struct CLabel : CWidget {
    GENERATED_BODY()
    PROPERTY() std::string Text;
};

REFLECT()
struct CPanel : CWidget {
    GENERATED_BODY()
    PROPERTY() std::vector<std::unique_ptr<CWidget>> Children;
};

REFLECT()
struct FTree {
    GENERATED_BODY()
    PROPERTY() std::unique_ptr<CWidget> Root;
};

REFLECT()
struct FOrdered {
    GENERATED_BODY()
    PROPERTY() std::map<std::int32_t, FVector> Cells;
};

REFLECT()
struct FHashed {
    GENERATED_BODY()
    PROPERTY() std::unordered_map<std::string, FItem> Items;
};

REFLECT()
struct FBlob {
    GENERATED_BODY()
    PROPERTY() std::vector<std::uint8_t> Bytes;
};
