#include <mirrorc/script/components.h>

namespace mirrorc::script {

namespace {

Enclosing find_in_pool(Pool& pool, const void* address) {
    const Result<Entity> owner = pool.owner_of(address);
    return owner ? Enclosing{&pool, *owner, Ref(pool.find(*owner), pool.type())} : Enclosing();
}

} // namespace

Enclosing find_enclosing(const World& world, Ref value) {
    if (!value)
        return {};
    Pool* const own = value.type() ? world.pool(*value.type()) : nullptr;
    if (const Enclosing found = own ? find_in_pool(*own, value.data()) : Enclosing(); found.pool)
        return found;

    // A member need not be marked, so the properties of a type do not say what it can hold.
    const std::size_t size = value.shape().size();
    for (Pool* const pool : world.pools()) {
        if (pool == own || pool->type().size() < size)
            continue;
        if (const Enclosing found = find_in_pool(*pool, value.data()); found.pool)
            return found;
    }
    return {};
}

bool may_move(const Pool& pool, const Pool& edited, PoolEdit edit) {
    if (&pool != &edited)
        return pool.moves_with_other_pools();
    return edit == PoolEdit::Removes || pool.moves_when_it_grows();
}

} // namespace mirrorc::script
