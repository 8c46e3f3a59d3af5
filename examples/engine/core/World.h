#pragma once

#include "CoreApi.h"

#include <mirrorc/runtime.h>

#include <cstdint>
#include <map>
#include <memory>
#include <vector>

namespace Core {

enum class FEntity : std::uint32_t {};

/// Entities and their components. Game code names a component by its C++ type, and tools by its
/// reflected one.
class FWorld {
public:
    /// Makes a pool for every `REFLECT(Component)` of a module.
    template <class Module>
    void AddComponentsOf() {
        mirrorc::for_each_type<Module, mirrorc::with("Component")>([this](auto Tag) {
            using T = typename decltype(Tag)::Type;
            Pools.try_emplace(mirrorc::type_of<T>().name, std::make_unique<TPool<T>>());
        });
    }

    CORE_API FEntity Spawn();
    const std::vector<FEntity>& Entities() const { return Spawned; }

    /// Gives the component that the entity has, or else a new one.
    template <class T>
    T& Add(FEntity Entity) {
        return Pool<T>()[Entity];
    }

    /// Calls `Visit(Entity, Component)` for every component of one type.
    template <class T, class Visitor>
    void Each(Visitor Visit) {
        for (auto& [Entity, Component] : Pool<T>())
            Visit(Entity, Component);
    }

    /// Refers to nothing if there is no such kind of component.
    CORE_API mirrorc::Ref Add(FEntity Entity, std::string_view TypeName);
    CORE_API void Remove(FEntity Entity, std::string_view TypeName);
    /// In the order of their names.
    CORE_API std::vector<mirrorc::Ref> Components(FEntity Entity);
    CORE_API std::vector<std::string_view> ComponentNames() const;

private:
    struct IPool {
        virtual ~IPool() = default;
        virtual mirrorc::Ref Add(FEntity Entity) = 0;
        virtual mirrorc::Ref Find(FEntity Entity) = 0;
        virtual void Remove(FEntity Entity) = 0;
    };

    template <class T>
    struct TPool final : IPool {
        mirrorc::Ref Add(FEntity Entity) override { return Items[Entity]; }
        mirrorc::Ref Find(FEntity Entity) override {
            return Items.count(Entity) != 0 ? Add(Entity) : mirrorc::Ref();
        }
        void Remove(FEntity Entity) override { Items.erase(Entity); }

        std::map<FEntity, T> Items;
    };

    template <class T>
    std::map<FEntity, T>& Pool() {
        return static_cast<TPool<T>&>(*Pools.at(mirrorc::type_of<T>().name)).Items;
    }

    std::map<std::string_view, std::unique_ptr<IPool>> Pools;
    std::vector<FEntity> Spawned;
};

} // namespace Core
