// An EnTT registry as a `mirrorc::World`. Only a source that includes this needs EnTT.
//
//     mirrorc::EnttWorld world(registry);
//     world.add_components<mirrorc_module_Game>();    // from "Game.types.h"
#pragma once

#include <entt/config/version.h>
#include <entt/entity/registry.hpp>

#if ENTT_VERSION_MAJOR * 100 + ENTT_VERSION_MINOR < 313
#error "<mirrorc/entt.h> needs EnTT 3.13 or later. For an older one, implement mirrorc::World."
#endif

#include <mirrorc/visit.h>
#include <mirrorc/world.h>

#include <algorithm>
#include <atomic>

#include <mirrorc/detail/hide_macros.h>

namespace mirrorc {

namespace detail {

/// Returns true if the number fits the registry's entity type, so that a cast loses nothing.
template <class EnttEntity>
constexpr bool fits_entity(Entity entity) {
    return static_cast<Entity>(static_cast<EnttEntity>(entity)) == entity;
}

// EnTT has renamed `type` to `info`. The first of these is the better match.
template <class Set>
auto stored_type(const Set& set, int) -> decltype(set.info()) {
    return set.info();
}
template <class Set>
const entt::type_info& stored_type(const Set& set, long) {
    return set.type();
}

// An engine may give a type a storage of its own, whose signals are then unknown.
template <class Storage>
auto has_listeners(Storage& storage, int) -> decltype(storage.on_construct().empty()) {
    return !storage.on_construct().empty();
}
template <class Storage>
bool has_listeners(Storage&, long) {
    return true;
}

/// The part of a pool that does not depend on the component type. It looks up its storage on each
/// use, as `try_get` does, because the engine may swap the registry or assign a new one to it.
template <class Registry>
class EnttPoolBase : public Pool {
public:
    EnttPoolBase(const Type& type, Registry& registry, entt::id_type id)
        : Pool(type), registry_(&registry), id_(id) {}

    std::size_t size() const final {
        const Set* const set = storage();
        if (!set || set->contiguous())
            return set ? set->size() : 0;
        std::size_t count = 0;
        for (const Id id : *set)
            count += id != entt::tombstone;
        return count;
    }

    void list(std::vector<Entity>& entities) const final { copy_owners<false>(entities); }
    void list_for_loop(std::vector<Entity>& entities) const final { copy_owners<true>(entities); }

protected:
    using Id = typename Registry::entity_type;
    using Set = typename Registry::common_type;

    void erase(Entity entity) final { storage()->erase(static_cast<Id>(entity)); }

    Set* storage() const { return registry_->storage(id_); }

    Registry* registry_;

private:
    template <bool Backwards>
    void copy_owners(std::vector<Entity>& entities) const {
        const Set* const set = storage();
        const std::size_t count = set ? set->size() : 0;
        entities.resize(count);
        if (count == 0)
            return;

        const Id* const owners = set->data();
        Entity* const out = entities.data();
        for (std::size_t at = 0; at < count; ++at)
            out[at] = static_cast<Entity>(owners[Backwards ? count - 1 - at : at]);
        if (set->contiguous())
            return;

        std::size_t kept = 0;
        for (const Entity entity : entities) {
            if (static_cast<Id>(entity) != entt::tombstone)
                out[kept++] = entity;
        }
        entities.resize(kept);
    }

    entt::id_type id_;
};

template <class Registry, class T>
class EnttPool final : public EnttPoolBase<Registry> {
public:
    explicit EnttPool(Registry& registry)
        : EnttPoolBase<Registry>(type_of<T>(), registry, entt::type_hash<T>::value()) {}

    void* find(Entity entity) const override {
        auto* const storage =
            static_cast<Storage*>(this->registry_->storage(entt::type_hash<T>::value()));
        const Id id = static_cast<Id>(entity);
        if (!storage || !fits_entity<Id>(entity) || !storage->contains(id))
            return nullptr;
        return component_at(*storage, storage->index(id));
    }

    std::size_t find_all(Span<Entity> entities, void** components) const override {
        Storage* const storage = static_cast<Storage*>(this->storage());
        if (!storage)
            return Pool::find_all(entities, components);

        // Most pools store their entities in the same order, and a loop visits them backwards. So
        // the next entity is usually just before the last one found.
        std::size_t found = entities.size();
        std::size_t at = std::min(last_found_.load(std::memory_order_relaxed), storage->size());
        bool may_run = true;
        for (std::size_t row = 0; row < entities.size(); ++row) {
            if (may_run) {
                const std::size_t run =
                    follow_run(*storage, at, entities.begin() + row, entities.size() - row,
                               components + row, std::make_index_sequence<8>());
                at -= run;
                row += run;
                if (row == entities.size())
                    break;
            }

            const Id id = static_cast<Id>(entities[row]);
            if (fits_entity<Id>(entities[row]) && storage->contains(id)) {
                const std::size_t before = std::exchange(at, storage->index(id));
                may_run = at + 1 == before;
                components[row] = component_at(*storage, at);
            } else {
                components[row] = nullptr;
                --found;
            }
        }
        last_found_.store(at, std::memory_order_relaxed);
        return found;
    }

    Result<Entity> owner_of([[maybe_unused]] const void* address) const override {
        if constexpr (page_size != 0) {
            Storage* const storage = static_cast<Storage*>(this->storage());
            const std::size_t count = storage ? storage->size() : 0;
            for (std::size_t first = 0; first < count; first += page_size) {
                const std::size_t at =
                    distance_from(component_at(*storage, first), address) / sizeof(T);
                if (at < page_size && first + at < count &&
                    storage->data()[first + at] != entt::tombstone)
                    return static_cast<Entity>(storage->data()[first + at]);
            }
        }
        return Error::NotFound;
    }

    bool moves_when_it_grows() const override { return moves_with_other_pools(); }
    bool moves_with_other_pools() const override { return this->registry_->template owned<T>(); }

    void notify_replaced(Entity entity) override {
        if (find(entity))
            this->registry_->template storage<T>().patch(static_cast<Id>(entity));
    }

private:
    using Id = typename Registry::entity_type;
    using Storage = typename Registry::template storage_for_type<T>;

    static constexpr std::size_t page_size = entt::component_traits<T>::page_size;
    static constexpr bool has_holes = entt::component_traits<T>::in_place_delete;

    void insert(Entity entity, void* value) override {
        emplace(this->registry_->template storage<T>(), static_cast<Id>(entity), value);
    }

    std::size_t insert_all(Span<Entity> entities, void* values) override {
        Storage& storage = this->registry_->template storage<T>();
        const Registry& registry = *this->registry_;
        const auto id_at = [&](std::size_t row) { return static_cast<Id>(entities[row]); };
        std::size_t row = 0;
        if (storage.empty() && !has_listeners(storage, 0)) {
            // No listener can change the registry here, and the checks are faster in a loop of
            // their own.
            std::size_t count = 0;
            while (count < entities.size() && registry.valid(id_at(count)))
                ++count;
            storage.reserve(count);
            for (; row < count; ++row)
                emplace(storage, id_at(row), static_cast<T*>(values) + row);
        }
        for (; row < entities.size() && registry.valid(id_at(row)) && !storage.contains(id_at(row));
             ++row)
            emplace(storage, id_at(row), static_cast<T*>(values) + row);
        return row;
    }

    static void emplace(Storage& storage, Id id, [[maybe_unused]] void* value) {
        if constexpr (page_size != 0 && std::is_move_constructible_v<T>) {
            if (value) {
                storage.emplace(id, std::move(*static_cast<T*>(value)));
                return;
            }
        }
        storage.push(id);
    }

    /// Finds the components of the leading `entities` that are stored consecutively, in descending
    /// order from `at - 1` and within one page. It returns their number, which is at most `count`.
    /// It compares a block of rows at a time.
    template <std::size_t... Row>
    std::size_t follow_run(Storage& storage, std::size_t at, const Entity* entities,
                           std::size_t count, void** components,
                           std::index_sequence<Row...>) const {
        constexpr std::size_t block = sizeof...(Row);
        constexpr std::size_t stride = page_size == 0 ? 0 : sizeof(T);
        if (has_holes || at == 0)
            return 0;
        const std::size_t most = std::min(count, page_size == 0 ? at : (at - 1) % page_size + 1);
        const Id* const owners = storage.data() + (at - 1);
        auto* const first = static_cast<unsigned char*>(component_at(storage, at - 1));

        std::size_t run = 0;
        for (; run + block <= most &&
               ((static_cast<Entity>(*(owners - run - Row)) ^ entities[run + Row]) | ...) == 0;
             run += block)
            ((components[run + Row] = first - (run + Row) * stride), ...);
        for (; run < most && static_cast<Entity>(*(owners - run)) == entities[run]; ++run)
            components[run] = first - run * stride;
        return run;
    }

    void* component_at([[maybe_unused]] Storage& storage, [[maybe_unused]] std::size_t at) const {
        // EnTT stores no object for an empty tag, so all of them share this address.
        if constexpr (page_size == 0)
            return &tag_;
        else
            return detail::address_of(storage.raw()[at / page_size][at % page_size]);
    }

    /// The position at which the last batch ended. It is only a hint, so loops on several threads
    /// may share it.
    mutable std::atomic<std::size_t> last_found_{0};
    alignas(T) mutable unsigned char tag_[page_size == 0 ? sizeof(T) : 1] = {};
};

} // namespace detail

/// Presents an EnTT registry as a `World`. Use `EnttWorld` unless your registry has another entity
/// type. The world stores nothing in the registry, so the engine can go on using that directly. The
/// registry must not move while the world is in use.
template <class Registry>
class BasicEnttWorld : public World {
public:
    /// Wraps a registry. The world has no component types until you add them.
    explicit BasicEnttWorld(Registry& registry)
        : World(static_cast<Id>(entt::null)), registry_(&registry) {}

    /// Returns the registry that it wraps.
    Registry& registry() const { return *registry_; }

    /// Adds every `REFLECT(Component)` type of these modules.
    template <class... Modules>
    void add_components() {
        const auto add_one = [this](auto tag) {
            using T = typename decltype(tag)::Type;
            if constexpr (!std::is_abstract_v<T>)
                this->template add_component<T>();
        };
        (for_each_type<Modules, with("Component")>(add_one), ...);
    }

    /// Adds one reflected type, whether or not it is marked `Component`.
    ///
    /// A load adds components type by type, in the order in which you added the types. If an
    /// `on_construct` listener needs the entity's `FTransform`, call `add_component<FTransform>()`
    /// first. A component that cannot be moved is added with default values, and then gets
    /// `on_update`.
    template <class T>
    Pool& add_component() {
        known_storages_.push_back(entt::type_hash<T>::value());
        return add_pool(std::unique_ptr<Pool>(new detail::EnttPool<Registry, T>(*registry_)));
    }

    /// Leaves the components of this type out of saves, duplicates and prefabs. The type need not
    /// be reflected, and its named storages are left out too.
    template <class T>
    void leave_out() {
        World::leave_out<T>();
        left_out_types_.push_back(entt::type_hash<T>::value());
    }

    Entity create() override {
        const bool is_full = all().free_list() >= Traits::entity_mask;
        return is_full ? null() : static_cast<Entity>(registry_->create());
    }

    bool is_alive(Entity entity) const override {
        return detail::fits_entity<Id>(entity) && registry_->valid(static_cast<Id>(entity));
    }

    void list(std::vector<Entity>& entities) const override {
        const Id* const ids = all().data();
        entities.resize(all().free_list());
        for (std::size_t at = 0; at < entities.size(); ++at)
            entities[at] = static_cast<Entity>(ids[at]);
    }

protected:
    void erase(Entity entity) override { registry_->destroy(static_cast<Id>(entity)); }

    Result<std::size_t> slot_of(Entity entity) const override {
        const Id id = static_cast<Id>(entity);
        if (!detail::fits_entity<Id>(entity) || id == entt::null || id == entt::tombstone)
            return Error::OutOfRange;
        return static_cast<std::size_t>(Traits::to_entity(id));
    }

    bool revive(Entity entity) override {
        // EnTT returns another number if the slot is taken.
        const Id made = registry_->create(static_cast<Id>(entity));
        if (made != static_cast<Id>(entity))
            registry_->destroy(made);
        return made == static_cast<Id>(entity);
    }

    bool is_unused() const override { return all().empty(); }

    std::string_view find_unknown_type(Span<Entity> entities) const override {
        for (const auto& [id, storage] : registry_->storage()) {
            if (storage.empty() || is_among(known_storages_, id) ||
                is_among(left_out_types_, detail::stored_type(storage, 0).hash()))
                continue;
            for (const Entity entity : entities) {
                if (storage.contains(static_cast<Id>(entity)))
                    return detail::stored_type(storage, 0).name();
            }
        }
        return {};
    }

private:
    using Id = typename Registry::entity_type;
    using Traits = entt::entt_traits<Id>;

    static bool is_among(const std::vector<entt::id_type>& ids, entt::id_type id) {
        return std::find(ids.begin(), ids.end(), id) != ids.end();
    }

    /// Returns the storage of all entities. The live ones come first in it.
    const typename Registry::common_type& all() const { return registry_->template storage<Id>(); }

    Registry* registry_;
    std::vector<entt::id_type> known_storages_;
    std::vector<entt::id_type> left_out_types_;
};

/// The world for EnTT's default registry.
using EnttWorld = BasicEnttWorld<entt::registry>;

} // namespace mirrorc

#include <mirrorc/detail/restore_macros.h>
