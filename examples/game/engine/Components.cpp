#include "Components.h"

#include <cmath>

namespace Gems {

float FVec::DistanceTo(FVec Other) const {
    return std::hypot(Other.X - X, Other.Y - Y);
}

FVec FVec::DirectionTo(FVec Other) const {
    const float Distance = DistanceTo(Other);
    return Distance == 0 ? FVec{} : FVec{Other.X - X, Other.Y - Y} * (1 / Distance);
}

bool FBody::Touches(const FBody& Other) const {
    return Position.DistanceTo(Other.Position) < Radius + Other.Radius;
}

} // namespace Gems
