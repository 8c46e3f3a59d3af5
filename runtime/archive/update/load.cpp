// Staging and committing, and structs.
#include "loader.h"

namespace mirrorc::saving::updating {

namespace {

bool holds_views(const Shape& shape) {
    return (shape.kind() == Kind::String && shape.can(Shape::View)) ||
           (is_container(shape.kind()) &&
            (holds_views(*shape.element()) || (shape.key() && holds_views(*shape.key()))));
}

bool differs_beyond_links(const Node& left, const Node& right) {
    if (left.as<Node::List>() && right.as<Node::List>()) {
        const auto& first = left.as<Node::List>()->items;
        const auto& second = right.as<Node::List>()->items;
        bool differs = first.size() != second.size();
        for (std::size_t at = 0; !differs && at < first.size(); ++at)
            differs = differs_beyond_links(first[at], second[at]);
        return differs;
    }
    if (!left.as<Node::Record>() || !right.as<Node::Record>())
        return left != right;
    const auto unlinked = [](const Node& record) {
        Buffer<const Node::Member*> members;
        for (const Node::Member& member : record.as<Node::Record>()->members) {
            if (!is_link(member))
                members.push_back(&member);
        }
        return members;
    };
    const auto first = unlinked(left);
    const auto second = unlinked(right);
    bool differs = first.size() != second.size();
    for (std::size_t at = 0; !differs && at < first.size(); ++at) {
        differs = first[at]->key != second[at]->key ||
                  differs_beyond_links(first[at]->value, second[at]->value);
    }
    return differs;
}

/// Numbers may have come to mean other objects, so what holds them is never taken as unchanged.
bool is_unchanged(const Node& node, const Node* current) {
    return current && *current == node && !has_links(node);
}

} // namespace

bool Loader::run(Ref object, const Node* current) {
    if (!object || object.is_const())
        return fail(object ? Error::Constant : Error::Empty, {}, {});
    steps_.reserve(8);
    matched_.reserve(32);
    if (!load_root(object, current) || !bind_links())
        return false;
    if (!current)
        steps_.push_back({Step::PostLoad, object.real()});
    return commit(0);
}

bool Loader::load(const Node& node, const Target& to, const Place& place) {
    const Recursion recursion(calls_);
    if (recursion.exceeds(place))
        return too_deep(place);
    if (is_unchanged(node, to.current))
        return true;
    if (const Serializer* serializer = layouts_.serializer_of(to.value.shape()))
        return load_converted(node, *serializer, to, place);
    switch (to.value.kind()) {
    case Kind::Struct:
        return load_struct(node, to, place);
    case Kind::Object:
    case Kind::Pointer:
        return load_pointer(node, to, place);
    case Kind::Vector:
        return load_vector(node, to, place);
    case Kind::Array:
    case Kind::Pair:
        return load_fixed(node, to, place);
    case Kind::Set:
    case Kind::Map:
        return load_keyed(node, to, place);
    case Kind::Optional:
        return load_optional(node, to, place);
    case Kind::Function:
    case Kind::Opaque:
        return opaque(place);
    default:
        return load_scalar(node, to, place);
    }
}

bool Loader::create(const Node& node, Ref value, const Target& outer, const Place& place) {
    if (!load(node, {value, true, nullptr, false, is_pointer(outer.value.kind())}, place))
        return false;
    // A load calls PostLoad on everything at its end, but a patch only on what is new.
    if (outer.current)
        steps_.push_back({Step::PostLoad, value});
    return true;
}

bool Loader::match_fields(const Node::Record& record, const Layout& layout, bool owned,
                          const Place& place) {
    const std::size_t first = matched_.size();
    const std::size_t count = layout.fields.size();
    matched_.extend(first + count);
    std::size_t next = 0;
    for (const auto& [key, node] : record.members) {
        if (owned && (key == type_key || key == id_key))
            continue;
        while (next < count && layout.fields[next].left_out)
            ++next;
        const bool in_order = next < count && layout.fields[next].key() == key;
        const Field* field = in_order ? &layout.fields[next] : layout.find(key);
        const auto is_present_name = [&](const Node::Member& member) {
            return member.key == field->key();
        };
        if (!field || field->left_out ||
            (field->key() != key && any_in(record.members, is_present_name))) {
            report.unmatched.push_back(place.member(key).text());
            continue;
        }
        next = static_cast<std::size_t>(field - layout.fields.begin());
        if (std::exchange(matched_[first + next++], &node))
            return fail(Error::Ambiguous, place.member(key), {field->name, " is given twice"});
    }
    return true;
}

const Node* Loader::sole_member(const Node& node, std::string_view key, const Place& place) {
    const Node* found = node.find(key);
    if (!found)
        return nullptr;
    for (const Node::Member& member : node.as<Node::Record>()->members) {
        if (&member.value != found && member.key != type_key && member.key != id_key)
            report.unmatched.push_back(place.member(member.key).text());
    }
    return found;
}

const Node& Loader::unwrap(const Node& node, const Place& place) {
    const Node* contents = sole_member(node, value_key, place);
    return contents ? *contents : node;
}

bool Loader::load_struct(const Node& node, const Target& to, const Place& place) {
    const Layout& layout = layouts_.of(*to.value.type());
    if (!layout.defect.empty())
        return fail(Error::Unsupported, place, {layout.defect});
    const auto* record = node.as<Node::Record>();
    if (!record)
        return expected(join({"a record of ", to.value.type()->name}), node, place);
    const std::size_t first = matched_.size();
    if (!match_fields(*record, layout, to.owned, place))
        return false;

    Target owner = to;
    Buffer<Step> notices;
    for (std::size_t at = 0; at < layout.fields.size(); ++at) {
        const Field& field = layout.fields[at];
        const Node* given = matched_[first + at];
        const Node* current = to.current ? to.current->find(field.key()) : nullptr;
        if (!given || is_unchanged(*given, current))
            continue;
        owner.current = current;
        const std::size_t first_link = links_.size();
        if (!load_field(*given, field, owner, place.member(field.key())))
            return false;
        // Setters wait for the commit. What follows must too, to keep the order of declaration.
        owner.fresh = owner.fresh && !field.is_indirect();
        if (!current || !field.property)
            continue;
        const bool differs = differs_beyond_links(*current, *given);
        if (differs || links_.size() != first_link)
            notices.push_back({Step::Notify,
                               to.value,
                               {},
                               field.property,
                               {},
                               first_link,
                               differs ? 0 : links_.size() - first_link});
    }
    steps_.append(notices);
    matched_.truncate(first);
    if (!to.in_union && !union_bytes_.empty())
        union_bytes_.clear();
    return true;
}

/// Here `owner.current` is that of the field.
bool Loader::load_field(const Node& node, const Field& field, const Target& owner,
                        const Place& place) {
    const Property* property = field.property;
    if (property && (property->is(Property::Const) || holds_views(*property->shape))) {
        Node present;
        const Result<> saved = property->read(field.part_of(owner.value), [&](Ref value) {
            return save(value, present, options_).error;
        });
        if (!saved || present != node)
            report.unwritable.push_back(place.text());
        return true;
    }
    Target to =
        owner.part(field.is_indirect() ? field.part_of(owner.value) : field.value_in(owner.value),
                   owner.current);
    to.in_union = to.in_union || field.overlaps;
    return field.is_indirect() ? load_indirect(node, *property, to, place) : load(node, to, place);
}

bool Loader::load_indirect(const Node& node, const Property& property, const Target& owner,
                           const Place& place) {
    // From a copy, so that what the data lacks is kept.
    const bool copies = property.shape->can(Shape::CopyConstructible);
    Ref value;
    static_cast<void>(property.read(
        owner.value, [&](Ref present) { value = hold(*property.shape, place, present); }));
    const Node* current = copies ? owner.current : nullptr;
    const bool in_union = owner.in_union && property.bits == 0;
    if (!value || !load(node, {value, !current, current, in_union}, place) ||
        !check_bits(value, property.bits, node, place))
        return false;
    // Past the setter, nothing can change the value where it lies.
    if (!current)
        steps_.push_back({owner.current ? Step::PostLoad : Step::PostLoadValues, value});
    steps_.push_back({Step::Set, owner.value, value, &property});
    return true;
}

bool Loader::load_converted(const Node& node, const Serializer& serializer, const Target& to,
                            const Place& place) {
    const bool as_node = serializer.saved->cpp_id == cpp_id<Node>;
    const Ref saved = as_node ? Ref(node) : hold(*serializer.saved, place);
    if (!as_node) {
        const std::size_t steps = steps_.size();
        const std::size_t links = links_.size();
        const std::size_t numbered = numbered_count_;
        if (!saved || !load(node, {saved, true}, place))
            return false;
        if (links_.size() != links || numbered_count_ != numbered)
            return links_in_serializer(place);
        steps_.push_back({Step::PostLoad, saved});
        if (!commit(steps))
            return false;
    }

    const Ref value = to.fresh ? to.value : hold(to.value.shape(), place, to.value);
    if (!value)
        return false;
    if (!serializer.load(value, saved)) {
        return fail(Error::Syntax, place,
                    {"the serializer of ", describe(value.shape()), " refused ", describe(node)});
    }
    // What cannot be assigned has had a rehearsal, and is loaded again where it lies.
    if (!to.fresh && !detail::is_assignable(value.shape()))
        steps_.push_back({Step::Convert, to.value, saved});
    else
        replace(to, value);
    if (to.current)
        steps_.push_back({Step::PostLoad, to.value});
    return true;
}

Ref Loader::hold(const Shape& shape, const Place& place, Ref like) {
    const bool copies = like && shape.can(Shape::CopyConstructible);
    Result<Value> made = copies ? Value::make(shape, like.as_const()) : Value::make(shape);
    if (!made) {
        fail(made.error(), place, {describe(shape), " has no default constructor"});
        return {};
    }
    constexpr std::size_t run_length = 12;
    if (held_.empty() || held_.back().size() == run_length)
        held_.push_back({}).reserve(run_length);
    return held_.back().push_back(std::move(*made)).ref();
}

Ref Loader::stage(const Target& to, const Place& place, bool as_copy) {
    if (to.fresh)
        return to.value;
    const Shape& shape = to.value.shape();
    if (detail::is_assignable(shape) && !to.value.is_const())
        return hold(shape, place, as_copy ? to.value : Ref());
    fail(Error::Unsupported, place, {"this ", describe(shape), " cannot be assigned"});
    return {};
}

bool Loader::replace(const Target& to, Ref staged) {
    if (!to.fresh)
        steps_.push_back({Step::Move, to.value, staged});
    return true;
}

bool Loader::commit(std::size_t first) {
    for (std::size_t at = first; at < steps_.size(); ++at) {
        if (const Result<> taken = take(steps_[at]); !taken)
            return fail(taken.error(), {}, {"a checked value could not be stored"});
    }
    steps_.truncate(first);
    return true;
}

Result<> Loader::take(const Step& step) {
    switch (step.action) {
    case Step::Move:
        return step.target.set(step.source.moved());
    case Step::Set:
        return step.property->set(step.target, step.source.moved());
    case Step::Insert:
        return step.target.insert(step.key, step.source.moved()).error();
    case Step::Convert:
        return going_on(
            layouts_.serializer_of(step.target.shape())->load(step.target, step.source));
    case Step::Notify: {
        const Span<Link> links(links_.begin() + step.first_link, step.link_count);
        const bool changed =
            links.empty() || any_in(links, [](const Link& link) { return link.leads_elsewhere; });
        return changed ? notify_changed(step.target, step.property->name) : Result<>();
    }
    case Step::PostLoad:
    case Step::PostLoadValues:
        break;
    }
    return post_load_within(step.target, step.action == Step::PostLoad);
}

} // namespace mirrorc::saving::updating

mirrorc::Report mirrorc::saving::update(Ref object, const Node& data, const Node& current,
                                        const Options& options) {
    updating::Loader loader(data, options);
    loader.run(object, &current);
    return loader.report;
}
