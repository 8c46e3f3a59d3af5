// Seeded contents for the scenes.
#include "trial.h"

#include <random>

namespace {

std::mt19937 dice(1);

std::int32_t below(std::int32_t limit) {
    return static_cast<std::int32_t>(dice() % static_cast<std::uint32_t>(limit));
}

float any_float(float limit) {
    return static_cast<float>(dice() / 0x1p31 - 1) * limit;
}

FVector any_vector(float limit) {
    return {any_float(limit), any_float(limit), any_float(limit)};
}

FItem any_item() {
    const char* const names[] = {"Rope", "Torch", "Health potion", "Key", "Iron sword"};
    return {names[below(5)], below(100)};
}

FEntity any_entity(int items, int weights) {
    FEntity entity{dice(), "Entity_" + std::to_string(below(100000)), any_vector(1000),
                   any_vector(10)};
    if (below(2) == 0)
        entity.Owner = below(100000);
    for (; items != 0; --items)
        entity.Items.push_back(any_item());
    for (; weights != 0; --weights)
        entity.Weights.push_back(any_float(1));
    return entity;
}

std::unique_ptr<CWidget> any_widget(int depth) {
    std::unique_ptr<CWidget> widget;
    if (depth == 0) {
        auto label = std::make_unique<CLabel>();
        label->Text = any_item().Name;
        widget = std::move(label);
    } else {
        auto panel = std::make_unique<CPanel>();
        panel->Children.push_back(any_widget(depth - 1));
        panel->Children.push_back(any_widget(depth - 1));
        widget = std::move(panel);
    }
    widget->Id = below(100000);
    widget->Offset = any_vector(100);
    return widget;
}

template <class Scene, class Fill>
const Scene& filled(Fill fill) {
    static Scene value;
    [[maybe_unused]] static const bool once = (fill(value), true);
    return value;
}

template <class Scene, class Fill>
const Scene& rows(Fill fill) {
    return filled<Scene>([&](Scene& scene) {
        scene.Rows.resize(100000);
        for (auto& row : scene.Rows)
            fill(row.Value, row.Id = below(100000));
    });
}

} // namespace

template <>
Named<FScene> scene() {
    return {"100,000 entities", 1, filled<FScene>([](FScene& value) {
                while (value.Entities.size() < 100000)
                    value.Entities.push_back(any_entity(below(5), below(9)));
            })};
}

template <>
Named<FEntity> scene() {
    return {"one entity", 10000, filled<FEntity>([](FEntity& value) { value = any_entity(2, 4); })};
}

template <>
Named<FTree> scene() {
    return {"a polymorphic tree, 16 deep", 1,
            filled<FTree>([](FTree& value) { value.Root = any_widget(15); })};
}

template <>
Named<FOrdered> scene() {
    return {"a map of 200,000", 1, filled<FOrdered>([](FOrdered& value) {
                while (value.Cells.size() < 200000)
                    value.Cells[below(1 << 30)] = any_vector(1000);
            })};
}

template <>
Named<FHashed> scene() {
    return {"an unordered map of 200,000", 1, filled<FHashed>([](FHashed& value) {
                while (value.Items.size() < 200000)
                    value.Items["item/" + std::to_string(below(1 << 30))] = any_item();
            })};
}

template <>
Named<FBlob> scene() {
    return {"16 MB of bytes", 1, filled<FBlob>([](FBlob& value) {
                while (value.Bytes.size() < 16000000)
                    value.Bytes.push_back(static_cast<std::uint8_t>(dice()));
            })};
}

template <>
Named<FVariants> scene() {
    return {"100,000 variants", 1, rows<FVariants>([](auto& value, int id) {
                if (id % 3 == 0)
                    value = id;
                else if (id % 3 == 1)
                    value = any_float(10);
                else
                    value = "v" + std::to_string(id);
            })};
}

template <>
Named<FTuples> scene() {
    return {"100,000 tuples", 1,
            rows<FTuples>([](auto& value, int id) { value = {id, any_float(10), any_float(10)}; })};
}

template <>
Named<FBitsets> scene() {
    return {"100,000 bitsets", 1,
            rows<FBitsets>([](auto& value, int id) { value = std::uint64_t{dice()} << 8 ^ id; })};
}

template <>
Named<FWideTexts> scene() {
    return {"100,000 UTF-16 strings", 1, rows<FWideTexts>([](auto& value, int id) {
                value = u"Entity name";
                value += static_cast<char16_t>(0xe0 + id % 16);
            })};
}

template <>
Named<FMultimaps> scene() {
    return {"100,000 multimaps", 1, rows<FMultimaps>([](auto& value, int id) {
                while (value.size() < 3)
                    value.emplace(below(3), id);
            })};
}
