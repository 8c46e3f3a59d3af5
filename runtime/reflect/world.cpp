// The checked operations of a world, and loops over its entities.

#include <mirrorc/script/lifetime.h>
#include <mirrorc/value.h>
#include <mirrorc/world.h>

#include <algorithm>

namespace mirrorc {

const Shape& entity_shape() {
    return *detail::shape_in<form::Scalar, EntityField>();
}

Pool::~Pool() = default;

std::size_t Pool::find_all(Span<Entity> entities, void** components) const {
    std::size_t found = 0;
    for (std::size_t row = 0; row < entities.size(); ++row) {
        components[row] = find(entities[row]);
        found += components[row] != nullptr;
    }
    return found;
}

Result<Entity> Pool::owner_of(const void* address) const {
    std::vector<Entity> entities;
    list(entities);
    for (const Entity entity : entities) {
        if (detail::distance_from(find(entity), address) < type().size())
            return entity;
    }
    return Error::NotFound;
}

/// An engine tells its listeners before it removes something, and a listener may run a script. That
/// script must not remove the same thing again, or add to an entity that is half destroyed.
struct World::Removal {
    Removal(World& owner, Entity removed, const Pool* from)
        : world(owner), entity(removed), pool(from), outer(owner.removal_) {
        world.removal_ = this;
    }
    Removal(const Removal&) = delete;
    Removal& operator=(const Removal&) = delete;
    ~Removal() { world.removal_ = outer; }

    World& world;
    Entity entity;
    /// It is null if the whole entity is being destroyed.
    const Pool* pool;
    const Removal* outer;
};

/// A null `pool` asks about any part of the entity.
bool World::is_removing(Entity entity, const Pool* pool) const {
    for (const Removal* removal = removal_; removal; removal = removal->outer) {
        if (removal->entity == entity && (!pool || !removal->pool || removal->pool == pool))
            return true;
    }
    return false;
}

World::~World() = default;

bool World::destroy(Entity entity) {
    if (!is_alive(entity) || is_removing(entity, nullptr))
        return false;
    const Removal removal(*this, entity, nullptr);
    for (const Pool* pool : by_name_) {
        if (void* const component = pool->find(entity))
            script::ending({component, pool->type()});
    }
    erase(entity);
    return true;
}

namespace {

auto first_pool_from(const std::vector<Pool*>& pools, const Type& type) {
    return std::partition_point(pools.begin(), pools.end(), [&](const Pool* pool) {
        return pool->type().cpp_id < type.cpp_id;
    });
}

} // namespace

Pool* World::pool(const Type& type) const {
    const auto found = first_pool_from(by_id_, type);
    return found != by_id_.end() && (*found)->type() == type ? *found : nullptr;
}

Pool& World::add_pool(std::unique_ptr<Pool> pool) {
    const Type& type = pool->type();
    if (Pool* const present = this->pool(type))
        return *present;

    Pool& added = *as_added_.emplace_back(std::move(pool));
    by_id_.insert(first_pool_from(by_id_, type), &added);
    const auto is_before = [&](const Pool* other) { return other->type().name < type.name; };
    by_name_.insert(std::partition_point(by_name_.begin(), by_name_.end(), is_before), &added);
    return added;
}

bool World::saves(const Pool& pool) const {
    return std::find(left_out_.begin(), left_out_.end(), pool.type().cpp_id) == left_out_.end();
}

Ref World::get(Entity entity, const Type& type) const {
    const Pool* const found = pool(type);
    return found ? Ref(found->find(entity), found->type()) : Ref();
}

Result<Ref> World::add(Entity entity, Pool& pool, Ref value) {
    const Type& type = pool.type();
    if (!is_alive(entity) || is_removing(entity, &pool))
        return Error::NotFound;
    if (value && value.shape().cpp_id != type.cpp_id)
        return Error::WrongType;

    if (void* const present = pool.find(entity)) {
        if (value && value.data() != present) {
            if (!type.can(value.allows(Passing::Move) ? Shape::MoveAssignable
                                                      : Shape::CopyAssignable))
                return Error::Unsupported;
            script::ending_contents({present, type});
            if (const Result<> assigned = Ref(present, type).set(value); !assigned)
                return assigned.error();
            pool.notify_replaced(entity);
        }
    } else if (!type.can(value ? Shape::MoveConstructible : Shape::DefaultConstructible)) {
        return Error::Unsupported;
    } else if (!value || value.allows(Passing::Move)) {
        pool.insert(entity, value.data());
    } else {
        // The value may be in this pool, which may move it as it grows.
        Result<Value> copy = Value::copy(value);
        if (!copy)
            return copy.error();
        pool.insert(entity, copy->ref().data());
    }

    // A listener may have moved the component, or removed it.
    const Ref component(pool.find(entity), type);
    return component ? Result<Ref>(component) : Result<Ref>(Error::NotFound);
}

bool World::remove(Entity entity, Pool& pool) {
    void* const component = pool.find(entity);
    if (!component || is_removing(entity, &pool))
        return false;
    const Removal removal(*this, entity, &pool);
    script::ending({component, pool.type()});
    pool.erase(entity);
    return true;
}

void Query::start(const World& world, Span<Pool*> pools) {
    world_ = &world;
    pools_.assign(pools.begin(), pools.end());
    components_.resize(pools.size() * batch_size);
    end_ = 0;
    rows_ = 0;

    const auto is_smaller = [](const Pool* a, const Pool* b) { return a->size() < b->size(); };
    if (pools.empty())
        world.list(entities_);
    else
        (*std::min_element(pools.begin(), pools.end(), is_smaller))->list_for_loop(entities_);
}

std::size_t Query::next(std::size_t limit) {
    rows_ = 0;
    while (rows_ == 0 && end_ < entities_.size()) {
        rows_ = std::min(std::clamp<std::size_t>(limit, 1, batch_size), entities_.size() - end_);
        end_ += rows_;

        bool all_complete = !pools_.empty();
        for (std::size_t column = 0; column < pools_.size(); ++column) {
            void** const components = &components_[column * batch_size];
            all_complete &= pools_[column]->find_all({entities(), rows_}, components) == rows_;
        }
        if (!all_complete)
            drop_incomplete_rows();
    }
    return rows_;
}

void Query::put_back(std::size_t rows) {
    rows = std::min(rows, rows_);
    end_ -= rows;
    rows_ -= rows;
}

bool Query::is_complete(std::size_t row) const {
    for (std::size_t column = 0; column < pools_.size(); ++column) {
        if (!components(column)[row])
            return false;
    }
    return !pools_.empty() || world_->is_alive(entities()[row]);
}

void Query::drop_incomplete_rows() {
    Entity* const batch = &entities_[end_ - rows_];
    std::size_t kept = 0;
    for (std::size_t row = 0; row < rows_; ++row) {
        if (!is_complete(row))
            continue;
        batch[kept] = batch[row];
        for (std::size_t column = 0; column < pools_.size(); ++column)
            components_[column * batch_size + kept] = components(column)[row];
        ++kept;
    }
    // The batch must end where the rest begins, for `put_back`.
    if (kept != rows_)
        std::copy_backward(batch, batch + kept, batch + rows_);
    rows_ = kept;
}

} // namespace mirrorc
