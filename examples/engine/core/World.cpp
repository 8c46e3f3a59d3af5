#include "World.h"

namespace Core {

FEntity FWorld::Spawn() {
    return Spawned.emplace_back(static_cast<FEntity>(Spawned.size()));
}

mirrorc::Ref FWorld::Add(FEntity Entity, std::string_view TypeName) {
    const auto Found = Pools.find(TypeName);
    return Found == Pools.end() ? mirrorc::Ref() : Found->second->Add(Entity);
}

void FWorld::Remove(FEntity Entity, std::string_view TypeName) {
    if (const auto Found = Pools.find(TypeName); Found != Pools.end())
        Found->second->Remove(Entity);
}

std::vector<mirrorc::Ref> FWorld::Components(FEntity Entity) {
    std::vector<mirrorc::Ref> Found;
    for (const auto& Entry : Pools) {
        if (const mirrorc::Ref Component = Entry.second->Find(Entity))
            Found.push_back(Component);
    }
    return Found;
}

std::vector<std::string_view> FWorld::ComponentNames() const {
    std::vector<std::string_view> Names;
    for (const auto& Entry : Pools)
        Names.push_back(Entry.first);
    return Names;
}

} // namespace Core
