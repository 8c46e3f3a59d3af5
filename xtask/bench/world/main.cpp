// Saves and loads worlds of 100,000 entities, with mirrorc and with EnTT's snapshot through cereal.
// It prints a line for each run: scene, library, the nanoseconds of a save, of a load into a new
// registry and of one that must remap, and the bytes.
#include "Game.types.h"
#include "streams.h"

#include <cereal/archives/binary.hpp>
#include <cereal/types/common.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>
#include <entt/entt.hpp>
#include <mirrorc/binary.h>
#include <mirrorc/entt.h>

#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <random>

template <class Archive, class T, class = typename T::MirrorcSelf>
void serialize(Archive& archive, T& value) {
    mirrorc::for_each_field(value, [&](auto, auto& member) { archive(member); });
}

namespace {

constexpr std::size_t entity_count = 100'000;

struct Scene {
    Scene() { world.add_components<mirrorc_module_Game>(); }

    entt::registry registry;
    mirrorc::EnttWorld world{registry};
};

void fill_with_particles(entt::registry& registry) {
    for (std::size_t at = 0; at < entity_count; ++at) {
        const entt::entity entity = registry.create();
        registry.emplace<FPosition>(entity, FVector{float(at), 1, 2});
        registry.emplace<FVelocity>(entity, FVector{3, float(at), 4});
    }
}

/// Fills a registry as after some play: the entities have been recycled, and each pool has its own
/// order.
void fill_with_level(entt::registry& registry) {
    std::mt19937 random;
    std::vector<entt::entity> all(entity_count);
    registry.create(all.begin(), all.end());
    for (std::size_t count = 0; count < entity_count / 4; ++count) {
        entt::entity& entity = all[random() % entity_count];
        registry.destroy(entity);
        entity = registry.create();
    }
    for (std::size_t at = 0; at < entity_count; ++at) {
        registry.emplace<FPosition>(all[at], FVector{float(at), 1, 2});
        registry.emplace<FName>(all[at], "Entity " + std::to_string(at));
        registry.emplace<FFamily>(all[at]).Parent = all[at / 4];
        registry.get<FFamily>(all[at / 4]).Children.push_back(all[at]);
    }
    std::shuffle(all.begin(), all.end(), random);
    for (std::size_t at = 0; at < entity_count / 2; ++at) {
        registry.emplace<FVelocity>(all[at], FVector{3, float(at), 4});
        registry.emplace<FHealth>(all[entity_count - 1 - at], int(at), 0.5f, at % 7 == 0);
        if (at % 2 == 0)
            registry.emplace<FHostile>(all[2 * at]);
    }
}

/// Returns a checksum that does not depend on how the entities are numbered.
double checksum(entt::registry& registry) {
    double sum = double(registry.storage<FHostile>().size());
    for (const auto [entity, position] : registry.view<FPosition>().each()) {
        double own = 1;
        if (const auto* velocity = registry.try_get<FVelocity>(entity))
            own += velocity->Value.Y;
        if (const auto* health = registry.try_get<FHealth>(entity))
            own += health->Points + health->IsBurning;
        if (const auto* family = registry.try_get<FFamily>(entity)) {
            own += double(registry.get<FName>(family->Parent).Text.size());
            for (const entt::entity child : family->Children)
                own += registry.get<FPosition>(child).Value.X;
        }
        sum += own * (int(position.Value.X) % 97);
    }
    return sum;
}

struct Mirrorc {
    static constexpr const char* name = "mirrorc";

    std::size_t save(Scene& scene) { return (bytes = mirrorc::to_binary(scene.world)).size(); }
    void load(Scene& scene, bool) { static_cast<void>(mirrorc::from_binary(scene.world, bytes)); }

    std::vector<std::byte> bytes;
};

struct Cereal {
    static constexpr const char* name = "EnTT and cereal";

    template <class Snapshot, class Archive>
    static void transfer(Snapshot&& snapshot, Archive& archive) {
        snapshot.template get<entt::entity>(archive);
        mirrorc::for_each_type<mirrorc_module_Game, mirrorc::with("Component")>(
            [&](auto tag) { snapshot.template get<typename decltype(tag)::Type>(archive); });
    }

    std::size_t save(Scene& scene) {
        std::ostream stream(&saved);
        cereal::BinaryOutputArchive archive(stream);
        transfer(entt::snapshot(scene.registry), archive);
        return saved.bytes.size();
    }

    void load(Scene& scene, bool remaps) {
        Viewer buffer(saved.bytes);
        std::istream stream(&buffer);
        cereal::BinaryInputArchive archive(stream);
        if (!remaps)
            return transfer(entt::snapshot_loader(scene.registry), archive);
        entt::continuous_loader loader(scene.registry);
        transfer(loader, archive);
        for (const auto [entity, family] : scene.registry.view<FFamily>().each()) {
            family.Parent = loader.map(family.Parent);
            for (entt::entity& child : family.Children)
                child = loader.map(child);
        }
    }

    Appender saved;
};

template <class Work>
double time_of(const Work& work) {
    const auto now = [] {
        timespec time;
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
        return double(time.tv_sec) * 1e9 + double(time.tv_nsec);
    };
    // glibc merges freed blocks at the next large request, and they were freed by other code.
    void* volatile large = std::malloc(4096);
    std::free(large);
    const double start = now();
    work();
    return now() - start;
}

template <class Library>
void measure(const char* name, Scene& scene) {
    Library library;
    std::size_t bytes = 0;
    std::printf("%s\t%s\t%f", name, Library::name, time_of([&] { bytes = library.save(scene); }));
    for (const bool remaps : {false, true}) {
        Scene loaded;
        if (remaps)
            loaded.registry.destroy(loaded.registry.create());
        std::printf("\t%f", time_of([&] { library.load(loaded, remaps); }));
        if (checksum(loaded.registry) != checksum(scene.registry)) {
            std::fprintf(stderr, "%s changed %s\n", Library::name, name);
            std::exit(1);
        }
    }
    std::printf("\t%zu\n", bytes);
}

} // namespace

/// The argument is the number of rounds.
int main(int, char** arguments) {
    mirrorc_register_Game();
    Scene particles;
    Scene level;
    fill_with_particles(particles.registry);
    fill_with_level(level.registry);
    for (int round = 0; round < std::atoi(arguments[1]); ++round) {
        for (const auto& [name, scene] : {std::pair{"Particles", &particles}, {"Level", &level}}) {
            measure<Mirrorc>(name, *scene);
            measure<Cereal>(name, *scene);
        }
    }
}
