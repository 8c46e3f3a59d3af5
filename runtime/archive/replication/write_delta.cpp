// Writes the delta between two snapshots.
#include "delta.h"

namespace mirrorc::saving::replicating {

using patching::no_match;
using patching::Pairing;

namespace {

std::optional<std::uint64_t> scalar_bits(const Plan& plan, const Node& node) {
    const auto* name = node.as<std::string>();
    if (plan.coding == Coding::F32) {
        const auto number =
            node.as<float>() ? *node.as<float>() : non_finite_float(name ? *name : "");
        return number ? read_as<std::uint32_t>(&*number) : std::optional<std::uint64_t>();
    }
    if (plan.coding == Coding::F64) {
        const auto number =
            node.as<double>() ? *node.as<double>() : non_finite_double(name ? *name : "");
        return number ? read_as<std::uint64_t>(&*number) : std::optional<std::uint64_t>();
    }
    if (name && plan.coding == Coding::Enum) {
        const Result<std::int64_t> number = plan.type->enum_from_text(*name);
        return number ? static_cast<std::uint64_t>(*number) : std::optional<std::uint64_t>();
    }
    if (const auto* truth = node.as<bool>())
        return *truth ? 1 : 0;
    if (const auto* negative = node.as<std::int64_t>())
        return static_cast<std::uint64_t>(*negative);
    return node.as<std::uint64_t>() ? *node.as<std::uint64_t>() : std::optional<std::uint64_t>();
}

/// A delta cannot move an element, so one that has moved is dropped and added.
Buffer<Pairing> pairings_of(const Buffer<std::size_t>& matches, std::size_t base_size,
                            Callback<bool(std::size_t old, std::size_t now)> is_same) {
    const Buffer<bool> stays = patching::longest_rising(matches);
    Buffer<Pairing> pairings;
    for (std::size_t at = 0; at < matches.size(); ++at) {
        if (stays[at])
            patching::add_pairing(pairings, {matches[at], at, 1, is_same(matches[at], at)});
    }
    pairings.push_back({base_size, matches.size(), 0, true});
    return pairings;
}

} // namespace

void DeltaWriter::fixed(std::uint64_t bits, std::size_t size) {
    for (std::size_t at = 0; at < size; ++at)
        out_.push_back(static_cast<std::byte>(bits >> 8 * at));
}

void DeltaWriter::varint(std::uint64_t number) {
    for (; number >= 0x80; number >>= 7)
        fixed(number | 0x80, 1);
    fixed(number, 1);
}

void DeltaWriter::text(std::string_view bytes) {
    varint(bytes.size());
    const auto* first = reinterpret_cast<const std::byte*>(bytes.data());
    out_.insert(out_.end(), first, first + bytes.size());
    state_size.memory += 2 * bytes.size();
}

bool DeltaWriter::value(const Plan& plan, const Node* base, const Node& now, const Place& place) {
    // The entries of a map may be lists of their own.
    const Scoped deeper(depth_, depth_ + (plan.coding == Coding::Map ? 2 : 1));
    if (depth_ > deepest_value)
        return fail_too_deep(*this, place);
    state_size.add(place.name.size());
    if (plan.coding <= Coding::Enum)
        return scalar(plan, now, place);
    switch (plan.coding) {
    case Coding::Characters:
        return characters(now, place);
    case Coding::Struct:
        return fields(plan, base, now, place);
    case Coding::Pointer:
    case Coding::Optional:
        return holder(plan, base, now, place);
    case Coding::Variant:
        return variant(plan, base, now, place);
    case Coding::Converted:
        state_size.memory += plan.element->size;
        return value(*plan.element, base, now, place);
    case Coding::Document:
        return fail(Error::Unsupported, place, {"a Node has no type, so it cannot be replicated"});
    case Coding::Refused:
        return opaque(place);
    default:
        break;
    }
    if (!is_container_of(now, plan) || (base && !is_container_of(*base, plan)))
        return fail_other_options(*this, place);
    if (plan.coding == Coding::Pair)
        return pair(plan, base, now, place);
    return plan.key ? entries(plan, base, now, place) : list(plan, base, now, place);
}

bool DeltaWriter::scalar(const Plan& plan, const Node& now, const Place& place) {
    if (plan.coding == Coding::String) {
        const std::optional<std::string> bytes = now.text();
        if (bytes)
            text(*bytes);
        return bytes || fail_other_options(*this, place);
    }
    const std::optional<std::uint64_t> given = scalar_bits(plan, now);
    if (!given)
        return fail_other_options(*this, place);
    if (is_floating(plan.number) || plan.size == 1) {
        fixed(*given, plan.size);
        return true;
    }
    // A bit mask is saved without its sign.
    const std::uint64_t bits = read_integer(&*given, plan.number);
    varint(is_signed(plan.number) ? bits << 1 ^ (0 - (bits >> 63)) : bits);
    return true;
}

bool DeltaWriter::characters(const Node& now, const Place& place) {
    const auto* list = now.as<Node::List>();
    if (!list && !now.as<std::string>())
        return fail_other_options(*this, place);
    std::string bytes = list ? "" : *now.as<std::string>();
    for (std::size_t at = 0; list && at < list->items.size(); ++at) {
        const auto* negative = list->items[at].as<std::int64_t>();
        const auto* natural = list->items[at].as<std::uint64_t>();
        bytes += negative  ? static_cast<char>(*negative)
                 : natural ? static_cast<char>(*natural)
                           : '\0';
        state_size.memory += sizeof(Node);
    }
    text(bytes);
    return true;
}

bool DeltaWriter::fields(const Plan& plan, const Node* base, const Node& now, const Place& place) {
    if (now.find(id_key))
        return fail_linked(*this, place);
    const std::size_t mask = out_.size();
    if (base)
        out_.resize(mask + (plan.fields.size() + 7) / 8);
    for (std::size_t at = 0; at < plan.fields.size(); ++at) {
        const Node* old = base ? field_node(*base, plan, at) : nullptr;
        const Node* member = field_node(now, plan, at);
        if (!member || (base && !old))
            return fail_other_options(*this, place);
        if (old && *old == *member)
            continue;
        if (base)
            out_[mask + at / 8] |= static_cast<std::byte>(1 << at % 8);
        if (!value(*plan.fields[at].plan, old, *member, place.member(plan.fields[at].key)))
            return false;
    }
    return true;
}

bool DeltaWriter::pair(const Plan& plan, const Node* base, const Node& now, const Place& place) {
    const std::size_t mask = out_.size();
    if (base)
        out_.resize(mask + (plan.parts.size() + 7) / 8);
    for (std::size_t at = 0; at < plan.parts.size(); ++at) {
        const Node* old = base ? &base->as<Node::List>()->items[at] : nullptr;
        const Node& half = now.as<Node::List>()->items[at];
        if (old && *old == half)
            continue;
        if (base)
            out_[mask + at / 8] |= static_cast<std::byte>(1 << at % 8);
        if (!value(plan.part(at), old, half, place.element(at)))
            return false;
    }
    return true;
}

bool DeltaWriter::variant(const Plan& plan, const Node* base, const Node& now, const Place& place) {
    const std::optional<std::size_t> index = saved_alternative(plan, now);
    if (!index)
        return fail_other_options(*this, place);
    varint(*index);
    const bool stays = base && saved_alternative(plan, *base) == index;
    return !plan.parts[*index] ||
           value(*plan.parts[*index]->element, stays ? &contents_of(*base) : nullptr,
                 contents_of(now), place);
}

bool DeltaWriter::holder(const Plan& plan, const Node* base, const Node& now, const Place& place) {
    const auto begin = [&](HolderTag holding) { fixed(static_cast<std::uint8_t>(holding), 1); };
    if (now.is_null()) {
        begin(HolderTag::Nothing);
        return true;
    }
    if (const Node* reference = now.find(reference_key)) {
        const std::optional<std::string> name = reference->text();
        begin(HolderTag::Named);
        text(name.value_or(""));
        return name || fail_linked(*this, place);
    }
    if (now.find(id_key))
        return fail_linked(*this, place);

    const Plan* inner = plan_of_contents(plans_, plan, now);
    if (!inner)
        return fail_other_options(*this, place);
    state_size.memory += inner->size;
    const bool stays = base && plan_of_contents(plans_, plan, *base) == inner;
    const bool has_class = !stays && now.find(type_key);
    begin(stays ? HolderTag::Changed : has_class ? HolderTag::NewOfClass : HolderTag::New);
    if (has_class) {
        fixed(inner->type->id, 8);
        fixed(fingerprints_.of(plans_, *inner), 4);
    }
    return value(*inner, stays ? &contents_of(*base) : nullptr, contents_of(now), place);
}

bool DeltaWriter::runs(const Buffer<Pairing>& pairings,
                       Callback<bool(std::size_t, std::size_t)> element) {
    const auto begin = [&](Action action, std::size_t count) {
        if (count != 0)
            varint(std::uint64_t{count} << 2 | static_cast<std::uint8_t>(action));
    };
    std::size_t old = 0;
    std::size_t now = 0;
    // The elements that are kept at the end need no run.
    std::size_t kept = 0;
    for (const Pairing& pairing : pairings) {
        if (old != pairing.before || now != pairing.after || !pairing.are_same)
            begin(Action::Keep, std::exchange(kept, 0));
        begin(Action::Drop, pairing.before - old);
        begin(Action::Add, pairing.after - now);
        for (; now < pairing.after; ++now) {
            if (!element(no_match, now))
                return false;
        }
        kept += pairing.are_same ? pairing.count : 0;
        begin(Action::Change, pairing.are_same ? 0 : pairing.count);
        for (std::size_t at = 0; !pairing.are_same && at < pairing.count; ++at) {
            if (!element(pairing.before + at, now + at))
                return false;
        }
        old = pairing.before + pairing.count;
        now += pairing.count;
    }
    varint(0);
    return true;
}

bool DeltaWriter::list(const Plan& plan, const Node* base, const Node& now, const Place& place) {
    const Node none = Node::List();
    const patching::Elements before(base ? *base : none);
    const patching::Elements after(now);
    Buffer<std::size_t> matches;
    const auto is_same = [&](std::size_t old, std::size_t at) {
        return comparer_.same(before[old], after[at]);
    };
    const Buffer<Pairing> pairings = base && match_by_key(comparer_, before, after, matches)
                                         ? pairings_of(matches, before.size(), is_same)
                                         : align(comparer_, before, after, [](std::size_t) {});
    return runs(pairings, [&](std::size_t old, std::size_t at) {
        state_size.memory += plan.element->size;
        return value(*plan.element, old == no_match ? nullptr : &before[old].node(),
                     after[at].node(), place.element(at));
    });
}

bool DeltaWriter::entries(const Plan& plan, const Node* base, const Node& now, const Place& place) {
    const Node none = Node::List();
    const patching::Entries before(base ? *base : none);
    const patching::Entries after(now);
    const auto is_same = [&](std::size_t old, std::size_t at) {
        return comparer_.same(before.values[old], after.values[at]);
    };
    const Buffer<Pairing> pairings =
        pairings_of(comparer_.match_keys(before.keys, after.keys), before.size(), is_same);
    return runs(pairings, [&](std::size_t old, std::size_t at) {
        const Node& key = after.keys[at].node();
        const Place inner = place.entry(key);
        state_size.add_entry(plan);
        return (old != no_match || value(*plan.key, nullptr, key, inner)) &&
               (plan.coding == Coding::Set ||
                value(*plan.element, old == no_match ? nullptr : &before.values[old].node(),
                      after.values[at].node(), inner));
    });
}

} // namespace mirrorc::saving::replicating
