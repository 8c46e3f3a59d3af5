// Two plain components, and a game that holds them in EnTT.
#pragma once

#include <mirrorc/markers.h>
#include <mirrorc/world.h>

#include <cstdint>

#include "Game.generated.h"

REFLECT(AllFields)
using FWorld = mirrorc::World;

REFLECT(AllFields)
struct FVec {
    GENERATED_BODY()

    float X = 0;
    float Y = 0;
    float Z = 0;
};

REFLECT(Component, AllFields)
struct FBody {
    GENERATED_BODY()

    FVec Position;
    FVec Velocity;
};

REFLECT(Component, AllFields)
struct FHealth {
    GENERATED_BODY()

    int Current = 0;
    int Most = 100;
};

REFLECT()
struct FGame {
    GENERATED_BODY()

    FUNCTION()
    static mirrorc::World& GetWorld();
    /// Starts again with this many entities. If `IsShuffled`, the pools are in different orders.
    FUNCTION()
    static void Populate(int Count, bool IsShuffled);
    /// The loop in C++.
    FUNCTION()
    static void Step(float Seconds);
    FUNCTION()
    static std::int64_t Checksum();
};
