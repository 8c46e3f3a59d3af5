// Owned objects, and references to them and to the host's.
#include "loader.h"

namespace mirrorc::saving::updating {

namespace {

/// Whether `accepts` says true of any member of any record at or below `node`.
bool any_member(const Node& node, Callback<bool(const Node& record, const Node::Member&)> accepts) {
    if (const auto* list = node.as<Node::List>()) {
        return any_in(list->items, [&](const Node& item) { return any_member(item, accepts); });
    }
    const auto* record = node.as<Node::Record>();
    return record && any_in(record->members, [&](const Node::Member& member) {
               return accepts(node, member) || any_member(member.value, accepts);
           });
}

void add_records_by_id(Lookup<const Node*>& records, const Node& data) {
    any_member(data, [&](const Node& record, const Node::Member& member) {
        const auto* id = member.key == id_key ? member.value.as<std::uint64_t>() : nullptr;
        if (id && !records.find(*id))
            records[*id] = &record;
        return false;
    });
}

bool holds_object(const Node& node) {
    return !node.is_null() && !node.find(reference_key);
}

} // namespace

bool has_links(const Node& node) {
    return any_member(node,
                      [](const Node&, const Node::Member& member) { return is_link(member); });
}

bool Loader::load_root(Ref object, const Node* current) {
    if (object.kind() != Kind::Struct)
        return load(data_, {object, false, current}, {});
    const Ref whole = object.real();
    const Type* type = nullptr;
    if (!find_named_type(data_, whole.shape(), type, {}) || !number(data_, whole, {}, {}))
        return false;
    if (type && !whole.type()->is_a(*type))
        return fail(Error::WrongType, {}, {whole.type()->name, " is not a ", type->name});
    const Node* contents = current ? &contents_of(*current) : nullptr;
    return load(unwrap(data_, {}), {whole, false, contents, false, true}, {});
}

bool Loader::load_pointer(const Node& node, const Target& to, const Place& place) {
    if (holds_object(node))
        return load_owner(node, to, place);
    const Ref staged = stage(to, place);
    if (!staged)
        return false;
    if (to.fresh && !staged.clear())
        return fail(Error::Unsupported, place, {"the handle cannot be emptied"});
    return (node.is_null() ||
            load_reference(*sole_member(node, reference_key, place), staged, to.value, place)) &&
           replace(to, staged);
}

bool Loader::load_reference(const Node& name, Ref pointer, Ref replaced, const Place& place) {
    if (const auto* id = name.as<std::uint64_t>()) {
        links_.push_back({pointer, *id, place.text(), replaced.target().value_or({}).data()});
        return true;
    }
    const std::optional<std::string> text = name.text();
    if (!text)
        return expected("a name or a number as $ref", name, place);
    if (!options_.resolver)
        return fail(Error::NotFound, place, {"there is no resolver to find ", describe(name)});
    const Result<> bound = options_.resolver->bind(pointer, *text);
    return bound || fail(bound.error(), place,
                         {"cannot refer to ", describe(name), ": ", to_string(bound.error())});
}

bool Loader::load_owner(const Node& node, const Target& to, const Place& place) {
    const Shape& shape = to.value.shape();
    if (shape.ownership() != Ownership::Unique && shape.ownership() != Ownership::Shared)
        return expected("null or a $ref", node, place);
    const Shape& declared = *shape.element();
    const Type* type = nullptr;
    if (!find_named_type(node, declared, type, place))
        return false;
    if (type && !(declared.type() && type->is_a(*declared.type())))
        return fail(Error::WrongType, place, {type->name, " is not a ", describe(declared)});
    const Shape& wanted = type ? *type : declared;

    if (to.current && holds_object(*to.current)) {
        const Ref present = *to.value.target();
        if (!present.is_const() && present.shape().cpp_id == wanted.cpp_id) {
            const Target kept{present, false, &contents_of(*to.current), false, true};
            return number(node, present, to.value, place) && load(unwrap(node, place), kept, place);
        }
    }
    const Ref staged = stage(to, place);
    if (!staged)
        return false;
    const Result<Ref> object = staged.emplace(type);
    if (!object) {
        const bool abstract = wanted.type() && wanted.type()->is(Type::Abstract);
        return fail(object.error(), place,
                    {"cannot create ", describe(wanted),
                     abstract
                         ? ", which is abstract"
                         : ": that takes a default constructor, and an owner that can delete it"});
    }
    if (!to.current)
        created_[object->data()] = true;
    return number(node, *object, staged, place) &&
           create(unwrap(node, place), *object, to, place) && replace(to, staged);
}

bool Loader::find_named_type(const Node& node, const Shape& declared, const Type*& type,
                             const Place& place) {
    const Node* given = node.find(type_key);
    if (!given)
        return true;
    const auto* name = given->as<std::string>();
    if (!name)
        return expected("a name as $type", *given, place);
    const bool same = declared.type() && declared.type()->name == *name;
    type = same ? declared.type() : find_saved_type(*name);
    return type || fail(Error::NotFound, place, {"no registered type is or was named ", *name});
}

bool Loader::number(const Node& node, Ref object, Ref owner, const Place& place) {
    const Node* given = node.find(id_key);
    if (!given)
        return true;
    const auto* id = given->as<std::uint64_t>();
    if (!id)
        return expected("a number as $id", *given, place);
    if (numbered_.find(*id))
        return fail(Error::Ambiguous, place, {"two objects have the $id ", describe(*given)});
    const bool shared = owner.shape().ownership() == Ownership::Shared;
    numbered_[*id] = {object, shared ? hold(owner.shape(), place, owner) : Ref()};
    ++numbered_count_;
    return true;
}

bool Loader::bind_links() {
    Lookup<const Node*> records;
    // The property that held a shared object may be gone. Then its next owner loads it.
    for (std::size_t at = 0; at < links_.size(); ++at) {
        if (numbered_.find(links_[at].id) ||
            links_[at].pointer.shape().ownership() != Ownership::Shared)
            continue;
        const Link link = links_[at];
        if (records.empty())
            add_records_by_id(records, data_);
        const Node* orphan = records[link.id];
        if (orphan && !load_owner(*orphan, {link.pointer, true}, {nullptr, 0, link.path}))
            return false;
    }

    // None is bound until all can be, because a cycle of shared pointers would never be freed.
    Buffer<Ref> bound;
    for (Link& link : links_) {
        const Place place{nullptr, 0, link.path};
        const Numbered* found = numbered_.find(link.id);
        if (!found)
            return fail(Error::NotFound, place, {"no object has the $id ", describe(link.id)});
        const auto [object, owner] = *found;
        const Ref pointer = bound.push_back(hold(link.pointer.shape(), place));
        link.leads_elsewhere = link.before != object.data();
        const bool borrows = pointer.shape().ownership() == Ownership::Borrowed;
        const Result<> pointed = borrows ? pointer.point_to(object)
                                 : owner ? pointer.set(owner)
                                         : Error::Unsupported;
        if (!pointed) {
            return fail(pointed.error(), place,
                        {"it cannot point to the ", describe(object.shape()), " with the $id ",
                         describe(link.id)});
        }
    }
    for (std::size_t at = 0; at < bound.size(); ++at)
        static_cast<void>(links_[at].pointer.set(bound[at]));
    return true;
}

} // namespace mirrorc::saving::updating
