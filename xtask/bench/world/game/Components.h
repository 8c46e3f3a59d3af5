#pragma once

#include <entt/entity/entity.hpp>
#include <mirrorc/markers.h>

#include <string>
#include <vector>

#include "Components.generated.h"

REFLECT(AllFields)
struct FVector {
    GENERATED_BODY()
    float X = 0, Y = 0, Z = 0;
};

REFLECT(Component, AllFields)
struct FPosition {
    GENERATED_BODY()
    FVector Value;
};

REFLECT(Component, AllFields)
struct FVelocity {
    GENERATED_BODY()
    FVector Value;
};

REFLECT(Component, AllFields)
struct FName {
    GENERATED_BODY()
    std::string Text;
};

REFLECT(Component, AllFields)
struct FHealth {
    GENERATED_BODY()
    int Points = 100;
    float Regrowth = 0;
    bool IsBurning = false;
};

REFLECT(Component, AllFields)
struct FFamily {
    GENERATED_BODY()
    entt::entity Parent = entt::null;
    std::vector<entt::entity> Children;
};

REFLECT(Component)
struct FHostile {
    GENERATED_BODY()
};
