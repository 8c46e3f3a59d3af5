#pragma once

#include <mirrorc/markers.h>
#include <string>

#include "Name.generated.h"

namespace Core {

/// What people call an entity.
REFLECT(Component, Category = "Scene")
struct FName {
    GENERATED_BODY()

    PROPERTY(Editable)
    std::string Text;
};

} // namespace Core
