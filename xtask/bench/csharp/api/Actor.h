// The one header that both generators bind.
#pragma once

#include <mirrorc/markers.h>

#include <string>
#include <vector>

#include "Actor.generated.h"

namespace Ours {

REFLECT(ScriptValue)
struct FVec {
    GENERATED_BODY()

    PROPERTY()
    float X = 0;
    PROPERTY()
    float Y = 0;
    PROPERTY()
    float Z = 0;
};

REFLECT(Scriptable)
class CActor {
    GENERATED_BODY()

public:
    virtual ~CActor();

    PROPERTY()
    int Health = 0;
    PROPERTY()
    std::vector<int> Scores;

    // These two are inline, so that the binding is all that they cost beyond `RawAdd`.
    FUNCTION()
    int Add(int A, int B) const { return A + B; }
    FUNCTION(SuppressGCTransition)
    static int AddFast(int A, int B) { return A + B; }

    FUNCTION()
    int AddOutOfLine(int A, int B) const;
    FUNCTION()
    FVec Doubled(FVec Value) const;
    FUNCTION()
    std::string Echo(const std::string& Text) const;
    FUNCTION()
    virtual int OnHit(int Damage);
    /// Calls `OnHit` from C++, `Count` times.
    FUNCTION()
    int Hit(int Count);
};

} // namespace Ours
