// The assets that the inspector offers, and that saved files name. This header needs no ImGui, so
// a shipped game can use it too.
#pragma once

#include <mirrorc/detail/hide_macros.h>

#include <mirrorc/archive.h>

#include <string>
#include <vector>

namespace mirrorc {

/// One entry of a picker.
struct Asset {
    /// The picker shows this, and a save stores it.
    std::string name;
    /// `AssetType` is matched against this.
    std::string kind;
    /// The type of the asset's object. It is null if only strings can name the asset.
    const Shape* shape = nullptr;
};

/// The assets that an `Inspector` offers. Implement this on your asset manager, or use an
/// `AssetList`. An asset need not be loaded until `bind` asks for it. If you also set
/// `Options::resolver` to it, saves store each asset by its name.
///
/// A raw, shared or weak pointer gets a menu of the matching assets, and so does a string with
/// `AssetType`. A shared pointer without `AssetType` can also create a new object. The inspector
/// does not edit an asset through the pointer, since other objects may share it.
class Assets : public Resolver {
public:
    /// Visits the assets in the order in which a picker lists them.
    virtual void for_each(Callback<void(const Asset&)> visit) = 0;

    /// Returns true if `bind` could point a pointer of this type at the asset.
    virtual bool fits(const Asset& asset, const Shape& pointer) {
        const Shape& wanted = *pointer.element();
        if (asset.shape && asset.shape->type() && wanted.type())
            return asset.shape->type()->is_a(*wanted.type());
        return asset.shape && asset.shape->cpp_id == wanted.cpp_id;
    }
};

/// The assets of an engine that has no asset manager.
///
///     assets.add("Bricks", "Texture", texture);    // a shared or a raw pointer
///     assets.add("Horn", "Sound");                 // only a name
class AssetList final : public Assets {
public:
    /// Adds an asset that strings can name, and pointers cannot.
    void add(std::string name, std::string kind) {
        entries_.push_back({{std::move(name), std::move(kind)}, {}});
    }

    /// Adds the object behind a raw or shared pointer. The list keeps a copy of the pointer. With a
    /// null one, only strings can name the asset.
    template <class Pointer>
    void add(std::string name, std::string kind, const Pointer& pointer) {
        static_assert(std::is_copy_constructible_v<Pointer>, "pass the address of a unique object");
        add(std::move(name), std::move(kind));
        if (const Result<Ref> target = Ref(pointer).target()) {
            entries_.back().asset.shape = &target->shape();
            entries_.back().pointer = *Value::copy(pointer);
        }
    }

    void for_each(Callback<void(const Asset&)> visit) override {
        for (const Entry& entry : entries_)
            visit(entry.asset);
    }

    /// A shared pointer cannot point to an asset that was added by a raw pointer, and only a
    /// pointer to `const` can point to a constant asset.
    bool fits(const Asset& asset, const Shape& pointer) override {
        Result<Value> trial = Value::make(pointer);
        return trial && bind(*trial, asset.name);
    }

    std::optional<std::string> name(Ref pointer) override {
        const Ref wanted = pointer.target().value_or({});
        for (const Entry& entry : entries_) {
            const Ref target = entry.pointer.ref().target().value_or({});
            // An object and its first member have one address, so the type counts too.
            if (wanted && target.data() == wanted.data() &&
                target.shape().cpp_id == wanted.shape().cpp_id)
                return entry.asset.name;
        }
        return {};
    }

    Result<> bind(Ref pointer, std::string_view name) override {
        for (const Entry& entry : entries_) {
            if (entry.pointer && entry.asset.name == name)
                return pointer.set(entry.pointer);
        }
        return Error::NotFound;
    }

private:
    struct Entry {
        Asset asset;
        Value pointer;
    };

    std::vector<Entry> entries_;
};

} // namespace mirrorc

#include <mirrorc/detail/restore_macros.h>
