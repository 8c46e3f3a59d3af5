// Types that are typical of gameplay scripts. None has a specifier that asks for speed.
#pragma once

#include <functional>
#include <mirrorc/markers.h>
#include <string>
#include <vector>

#include "Gameplay.generated.h"

REFLECT()
struct FVec {
    GENERATED_BODY()

    FVec() = default;

    FUNCTION()
    FVec(float InX, float InY, float InZ) : X(InX), Y(InY), Z(InZ) {}

    PROPERTY()
    float X = 0;

    PROPERTY()
    float Y = 0;

    PROPERTY()
    float Z = 0;

    FUNCTION()
    FVec operator+(const FVec& Other) const { return {X + Other.X, Y + Other.Y, Z + Other.Z}; }

    FUNCTION()
    float Dot(const FVec& Other) const { return X * Other.X + Y * Other.Y + Z * Other.Z; }
};

REFLECT()
struct FActor {
    GENERATED_BODY()

    PROPERTY()
    FVec Position = {1, 2, 3};

    PROPERTY()
    std::string Name = "Gatekeeper";

    PROPERTY()
    float Health = 100;

    FUNCTION()
    FVec GetPosition() const { return Position; }

    FUNCTION()
    void SetPosition(const FVec& To) { Position = To; }

    FUNCTION()
    bool IsNamed(const std::string& Wanted) const { return Name == Wanted; }
};

REFLECT(Scriptable)
struct FBrain {
    GENERATED_BODY()

    virtual ~FBrain() = default;

    FUNCTION()
    virtual float Think(float Seconds) { return Seconds; }
};

REFLECT()
struct FWorld {
    GENERATED_BODY()

    PROPERTY()
    std::vector<FActor> Actors = std::vector<FActor>(100);

    PROPERTY()
    std::vector<int> Scores = std::vector<int>(100, 1);

    FUNCTION()
    FActor* GetPlayer() {
        static FActor Player;
        return &Player;
    }

    FUNCTION()
    float Repeat(int Count, const std::function<float(float)>& Step) const {
        float Sum = 0;
        for (int Done = 0; Done < Count; ++Done)
            Sum += Step(1);
        return Sum;
    }

    FUNCTION()
    float Ponder(int Count, FBrain& Brain) const {
        float Sum = 0;
        for (int Done = 0; Done < Count; ++Done)
            Sum += Brain.Think(1);
        return Sum;
    }
};
