// Builds the components of a saved world in temporary storage.
#include "world_loader.h"

#include <algorithm>

namespace mirrorc::saving {

void StagedColumn::reserve(std::size_t count) {
    entities.reserve(count);
    first_ = static_cast<char*>(
        ::operator new(count * plan.size, std::align_val_t{plan.shape->alignment()}));
    capacity_ = count;
}

void StagedColumn::free_components() {
    if (!detail::has(*plan.shape, Shape::TriviallyCopyable)) {
        for (std::size_t row = 0; row < constructed_; ++row)
            plan.shape->manage_(detail::Operation::Destroy, component(row), nullptr);
    }
    ::operator delete(std::exchange(first_, nullptr), std::align_val_t{plan.shape->alignment()});
    capacity_ = constructed_ = 0;
}

bool StagedColumn::construct(std::size_t count) {
    if (!detail::has(*plan.shape, Shape::DefaultConstructible))
        return false;
    for (; constructed_ < count; ++constructed_)
        plan.shape->manage_(detail::Operation::Construct, component(constructed_),
                            const_cast<Shape*>(plan.shape));
    return true;
}

WorldContents WorldLoader::contents() const {
    WorldContents read{entities(), {}};
    for (const StagedColumn* staged : columns_) {
        Column& column =
            read.columns.emplace_back(Column{&staged->pool, &staged->plan, staged->entities});
        for (std::size_t row = 0; row < staged->entities.size(); ++row)
            column.values.push_back(staged->component(row));
    }
    return read;
}

bool WorldLoader::read_components(const Place& place) {
    Item record;
    if (!open(record, Item::Record, place))
        return false;
    const Scoped inside(loader_.nesting_.levels,
                        loader_.nesting_.levels + levels_above_component - 1);
    const Scoped aside(loader_.will_move_, true);
    while (source_.advance(record)) {
        if (!read_column(place))
            return false;
    }
    return !source_.has_failed() || loader_.source_failed(place);
}

bool WorldLoader::read_column(const Place& components) {
    const Place place = components.member(source_.lasting_key());
    Pool* const pool = pool_named(world_, source_.key);
    if (!pool) {
        // The type still exists, so skipping it would lose data by mistake.
        if (const Type* type = find_saved_type(source_.key); type && type->is(Type::Component)) {
            return loader_.fail(Error::NotFound, place,
                                {"the world has no pool for this component; add its module with "
                                 "add_components"});
        }
    }
    if (!pool || !world_.saves(*pool))
        return loader_.skip_unmatched(components);

    const auto is_present = [&](std::string_view name) { return name == pool->type().name; };
    for (StagedColumn*& earlier : columns_) {
        if (&earlier->pool != pool)
            continue;
        if (is_present(earlier->name) == is_present(source_.key))
            return loader_.fail(Error::Ambiguous, place, {pool->type().name, " is given twice"});
        // The current name wins over a former one, whichever comes first in the data.
        if (is_present(earlier->name))
            return loader_.skip_unmatched(components);
        loader_.note_unmatched(earlier->name, components);
        columns_.erase(&earlier);
        break;
    }

    StagedColumn& column =
        *staged_.push_back(std::make_unique<StagedColumn>(*pool, plans_.of(pool->type())));
    columns_.push_back(&column);
    column.name = is_present(source_.key) ? pool->type().name : place.name;
    Item list;
    return open(list, Item::List, place) && read_rows(list, column, place);
}

bool WorldLoader::read_rows(Item& list, StagedColumn& column, const Place& place) {
    // Each component belongs to a different entity, so a longer list fails before it needs more
    // room.
    column.reserve(std::min(source_.length(list), entities().size()));
    has_row_.assign(entities().size(), false);
    while (read_batch(list, column)) {
    }

    Entity saved = 0;
    const Place inner = place.entry(number_plan_, &saved);
    Item row;
    for (Place at = place.element(list.parts_read); source_.advance(list); ++at.index) {
        if (!source_.next(row))
            return loader_.source_failed(at);
        if (row.form != Item::List || !source_.advance(row))
            return not_a_row(row, at);
        if (!read_number(number_plan_, saved, at))
            return false;
        if (!source_.advance(row))
            return not_a_row(row, at);
        if (!read_component(column, saved, inner))
            return false;
        if (source_.advance(row) || source_.has_failed())
            return not_a_row(row, at);
    }
    return !source_.has_failed() || loader_.source_failed(place);
}

/// The fast path, which reads as many rows as fit in the processor's cache. If anything is
/// unexpected, it returns false and leaves those rows to the general path.
bool WorldLoader::read_batch(Item& list, StagedColumn& column) {
    constexpr std::size_t batch_size = 256;
    const Plan& plan = column.plan;
    const bool is_tag = plan.coding == Coding::Struct && plan.fields.empty();
    const std::size_t first = list.parts_read;
    const std::size_t end = std::min({first + batch_size, list.count, column.capacity()});
    if (first == end || !source_.has_fast_path || !(plan.is(Plan::Simple) || is_tag) ||
        is_pinned(plan) || loader_.nesting_.levels + plan.depth > max_depth ||
        !column.construct(end))
        return false;

    const Mark start = source_.cursor;
    column.entities.resize(end);
    Entity* const numbers = column.entities.data();
    std::size_t positions[batch_size];
    std::size_t row = first;
    if (source_.read_rows(
            list, {end - first, number_plan_, numbers + first, &plan, column.component(first)})) {
        // A separate loop lets the processor overlap the cache misses of many entities.
        for (std::size_t at = first; at < end; ++at)
            positions[at - first] = map.from.find(numbers[at]);
        for (; row < end; ++row) {
            const std::size_t position = positions[row - first];
            if (position == EntityIndex::absent || has_row_[position] ||
                (plan.is(Plan::HasEntities) && !map.map_all(plan, column.component(row))))
                break;
            has_row_[position] = true;
            numbers[row] = map.to.empty() ? numbers[row] : map.to[position];
        }
    }
    if (row == end)
        return true;

    for (; row != first; --row)
        has_row_[positions[row - 1 - first]] = false;
    column.entities.resize(first);
    source_.cursor = start;
    list.parts_read = first;
    return false;
}

bool WorldLoader::read_component(StagedColumn& column, Entity saved, const Place& place) {
    const std::size_t position = map.from.find(saved);
    if (position == EntityIndex::absent) {
        if (!is_patched)
            return loader_.fail(Error::NotFound, place, {"Entities does not list this entity"});
        loader_.report.unmatched.push_back(place.text());
        return loader_.skip(place);
    }
    if (std::exchange(has_row_[position], true))
        return loader_.fail(Error::Ambiguous, place, {"the entity has this component twice"});
    if (const auto updated = existing ? existing->update(column.pool, saved, place) : std::nullopt)
        return *updated;

    const std::size_t row = column.entities.size();
    if (row == column.capacity())
        return loader_.malformed_list(place);
    if (!column.construct(row + 1))
        return loader_.fail(Error::Unsupported, place,
                            {describe(*column.plan.shape), " has no default constructor"});
    if (is_pinned(column.plan))
        column.marks.push_back(source_.cursor);
    column.entities.push_back(entities()[position]);
    return loader_.load({&column.plan, column.component(row), true}, place);
}

bool WorldLoader::not_a_row(const Item& row, const Place& place) {
    return source_.has_failed() ? loader_.source_failed(place)
                                : loader_.unexpected("an entity and its component", row, place);
}

} // namespace mirrorc::saving
