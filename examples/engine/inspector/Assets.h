#pragma once

#include <mirrorc/archive.h>

namespace Inspector {

struct FAsset {
    std::string Name;
    /// What `AssetType` is matched against.
    std::string Kind;
    /// For pointers to point at, if it is loaded.
    mirrorc::Ref Object = {};
};

/// What pickers offer. It also gives pointers to assets their names in saved files.
struct FAssets final : mirrorc::Resolver {
    std::optional<std::string> name(mirrorc::Ref Pointer) override {
        const void* Target = Pointer.target().value_or({}).data();
        for (const FAsset& Asset : All) {
            if (Target && Asset.Object.real().data() == Target)
                return Asset.Name;
        }
        return {};
    }

    mirrorc::Result<> bind(mirrorc::Ref Pointer, std::string_view Name) override {
        for (const FAsset& Asset : All) {
            if (Asset.Name == Name)
                return Pointer.point_to(Asset.Object);
        }
        return mirrorc::Error::NotFound;
    }

    std::vector<FAsset> All;
};

} // namespace Inspector
