// Inverts patches, and converts them to and from their stored form. The comment of `write` in
// <mirrorc/patch.h> specifies that form.
#include "comparer.h"
#include "guard.h"

namespace mirrorc {
namespace saving::patching {

namespace {

/// The names are in the order of `Guard::Kind`.
constexpr std::string_view guard_kinds[] = {"array", "set", "map", "keyed", "list", "links"};

bool same_side(const Guard::Side& left, const Guard::Side& right) {
    return left.count == right.count && left.digest == right.digest &&
           left.element == right.element;
}

void put_member(Node::Record& record, const char* key, Node value) {
    record.members.push_back({key, std::move(value)});
}

void put_side(Node::Record& guard, const char* key, const Guard::Side& side) {
    Node::Record record;
    if (side.count != 0)
        put_member(record, "count", side.count);
    if (side.digest != 0)
        put_member(record, "digest", digest_to_text(side.digest));
    if (side.element)
        put_member(record, "element", *side.element);
    if (!record.members.empty())
        put_member(guard, key, std::move(record));
}

Node stored_form(const Guard& guard) {
    Node::Record record;
    put_member(record, "kind", guard_kinds[guard.kind]);
    if (guard.kind != Guard::Links)
        put_member(record, "step", guard.step);
    if (guard.kind == Guard::Keyed)
        put_member(record, "key", guard.key);
    put_side(record, "before", guard.before);
    put_side(record, "after", guard.after);
    return record;
}

Node stored_form(const Change& change) {
    Node::Record record;
    put_member(record, "path", Node::List{change.path});
    if (change.before)
        put_member(record, "before", *change.before);
    if (change.after)
        put_member(record, "after", *change.after);
    Node::List guards;
    for (const SharedGuard& guard : change.guards)
        guards.items.push_back(stored_form(*guard));
    if (!guards.items.empty())
        put_member(record, "guards", std::move(guards));
    return record;
}

std::optional<Node> copy_of(const Node* side) {
    return side ? *side : std::optional<Node>();
}

/// A missing number is zero.
std::optional<std::uint64_t> read_number(const Node& record, std::string_view key) {
    const Node* member = record.find(key);
    if (!member)
        return 0;
    const auto* number = member->as<std::uint64_t>();
    return number ? *number : std::optional<std::uint64_t>();
}

bool read_side(const Node* stored, Guard::Side& side) {
    if (!stored)
        return true;
    const Node* digest = stored->find("digest");
    const auto count = read_number(*stored, "count");
    const auto bits = digest ? digest_from_text(*digest) : 0;
    if (!stored->as<Node::Record>() || !count || !bits)
        return false;
    side = {*count, *bits, copy_of(stored->find("element"))};
    return true;
}

/// Returns null if the guard is malformed. A guard that this version does not know must not be
/// ignored.
SharedGuard read_guard(const Node& stored, const Change& change) {
    const Node* name = stored.find("kind");
    std::size_t kind = 0;
    while (name && kind < std::size(guard_kinds) && *name != Node(guard_kinds[kind]))
        ++kind;
    const auto step = read_number(stored, "step");
    if (!name || kind == std::size(guard_kinds) || !step ||
        (kind == Guard::Links ? !change.guards.empty() : *step >= change.path.size()))
        return nullptr;
    Guard guard{static_cast<Guard::Kind>(kind), static_cast<std::size_t>(*step),
                copy_of(stored.find("key")).value_or(Node())};
    const bool is_whole = (kind != Guard::Keyed || guard.key.record()) &&
                          read_side(stored.find("before"), guard.before) &&
                          read_side(stored.find("after"), guard.after);
    return is_whole ? share(std::move(guard)) : nullptr;
}

bool read_change(const Node& stored, Change& change, Walk& walk, const Place& place) {
    const Node* path = stored.find("path");
    change.before = copy_of(stored.find("before"));
    change.after = copy_of(stored.find("after"));
    if (!path || !path->as<Node::List>() || (!change.before && !change.after)) {
        return walk.fail(Error::Syntax, place,
                         {"a change needs a list as its path, and a before or an after"});
    }
    change.path = path->as<Node::List>()->items;

    const Node* guards = stored.find("guards");
    const Place inner = place.member("guards");
    if (!guards)
        return true;
    if (!guards->as<Node::List>())
        return walk.expected("a list", *guards, inner);
    for (const Node& item : guards->as<Node::List>()->items) {
        SharedGuard guard = read_guard(item, change);
        if (!guard) {
            return walk.fail(Error::Syntax, inner.element(change.guards.size()),
                             {"the guard is damaged, or comes from a later version"});
        }
        change.guards.push_back(std::move(guard));
    }
    return true;
}

} // namespace

SharedGuard share(Guard&& guard) {
    return std::make_shared<const Guard>(std::move(guard));
}

bool same_guard(const Guard* left, const Guard* right) {
    return left == right ||
           (left && right && left->kind == right->kind && left->key == right->key &&
            same_side(left->before, right->before) && same_side(left->after, right->after));
}

} // namespace saving::patching

Patch Patch::inverse() const {
    using namespace saving::patching;
    detail::Lookup<SharedGuard> inverted;
    Patch undo;
    undo.changes.reserve(changes.size());
    for (std::size_t at = changes.size(); at-- != 0;) {
        const Change& change = changes[at];
        undo.changes.push_back({change.path, change.after, change.before});
        for (const SharedGuard& guard : change.guards) {
            SharedGuard& opposite = inverted[guard.get()];
            if (!opposite)
                opposite =
                    share({guard->kind, guard->step, guard->key, guard->after, guard->before});
            undo.changes.back().guards.push_back(opposite);
        }
    }
    return undo;
}

Report write(const Patch& patch, ArchiveWriter& archive) {
    Node::List list;
    for (const Change& change : patch.changes)
        list.items.push_back(saving::patching::stored_form(change));
    return write(Node(std::move(list)), archive);
}

Report read(Patch& patch, ArchiveReader& archive) {
    Node data;
    saving::Walk walk{read(data, archive)};
    if (!walk.report || !(data.list() || walk.expected("a list of changes", data, {})))
        return walk.report;
    const saving::Place root;
    Patch made;
    for (const Node& item : data.list()->items) {
        const saving::Place place = root.element(made.changes.size());
        if (!saving::patching::read_change(item, made.changes.emplace_back(), walk, place))
            return walk.report;
    }
    patch = std::move(made);
    return {};
}

} // namespace mirrorc
