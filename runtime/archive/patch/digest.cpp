// Computes a 64-bit digest of a saved form. Stored patches contain these, so they must never
// change.
//
// The digest in a `list` guard folds `digest_node` of each element with `extend_list_digest`. The
// one in an outline is `digest_node`, and the one in a `links` guard is `digest_links`.
#include "../numbers/digits.h"
#include "comparer.h"

#include <charconv>

namespace mirrorc::saving::patching {

namespace {

// These arbitrary numbers keep values of different kinds apart.
constexpr std::uint64_t null_digest = 0x6a09e667f3bcc908;
constexpr std::uint64_t boolean_seed = 0xbb67ae8584caa73b;
constexpr std::uint64_t negative_seed = 0x3c6ef372fe94f82b;
constexpr std::uint64_t single_seed = 0xa54ff53a5f1d36f1;
constexpr std::uint64_t double_seed = 0x510e527fade682d1;
constexpr std::uint64_t text_seed = 0x9b05688c2b3e6c1f;
constexpr std::uint64_t list_seed = 0x1f83d9abfb41bd6b;
constexpr std::uint64_t record_seed = 0x5be0cd19137e2179;

bool have_same_digits(float single, double value) {
    char narrow[number_room];
    char wide[number_room];
    const auto size = static_cast<std::size_t>(put_float(narrow, single) - narrow);
    return put_float(wide, value) == wide + size && std::memcmp(narrow, wide, size) == 0;
}

/// A `float` comes back from JSON as the `double` that has its digits, and must keep its digest.
std::uint64_t digest_double(double value) {
    const std::optional<float> single = narrowed(value);
    if (single && (static_cast<double>(*single) == value || have_same_digits(*single, value)))
        return single_seed + read_as<std::uint32_t>(&*single);
    return mix(double_seed, read_as<std::uint64_t>(&value));
}

std::uint64_t digest_integer(std::uint64_t bits, bool negative) {
    return negative ? negative_seed + bits : bits;
}

/// A wrapper has the digest of its contents, unless that is the digest of null.
std::uint64_t digest_wrapped(std::uint64_t contents) {
    return contents == null_digest ? record_seed : contents;
}

/// The digests of a record's members are summed, so their order does not matter.
std::uint64_t digest_member(std::string_view key, std::uint64_t value) {
    return mix(digest_text(key), value);
}

std::uint64_t digest_saved(const Node& node, bool with_links) {
    return visit_data(node, [&](const auto& value) -> std::uint64_t {
        using T = std::decay_t<decltype(value)>;
        if constexpr (std::is_same_v<T, Node::List>) {
            std::uint64_t sum = list_seed;
            for (const Node& item : value.items)
                sum = mix(sum, digest_saved(item, with_links));
            return sum;
        } else if constexpr (std::is_same_v<T, Node::Record>) {
            std::uint64_t sum = 0;
            bool is_wrapper = false;
            for (const Node::Member& member : value.members) {
                const std::uint64_t inner = digest_saved(member.value, with_links);
                is_wrapper = is_wrapper || member.key == value_key;
                if (member.key == value_key)
                    sum += digest_wrapped(inner);
                else if (with_links || !is_link(member))
                    sum += digest_member(member.key, inner);
            }
            return is_wrapper ? sum : sum + record_seed;
        } else if constexpr (std::is_same_v<T, std::string>) {
            return digest_text(value);
        } else if constexpr (std::is_same_v<T, double>) {
            return digest_double(value);
        } else if constexpr (std::is_same_v<T, float>) {
            return single_seed + read_as<std::uint32_t>(&value);
        } else if constexpr (std::is_same_v<T, bool>) {
            return boolean_seed + (value ? 1 : 0);
        } else if constexpr (std::is_integral_v<T>) {
            return digest_integer(static_cast<std::uint64_t>(value), std::is_signed_v<T>);
        } else {
            return null_digest;
        }
    });
}

bool is_number(const Plan& plan) {
    return plan.coding <= Coding::F64;
}

MIRRORC_NOINLINE std::uint64_t digest_wide_or_infinite(const Plan& plan, const void* value) {
    return digest_node(plan.coding == Coding::F32 ? Node(read_as<float>(value))
                                                  : Node(read_as<double>(value)));
}

MIRRORC_INLINE std::uint64_t digest_number(const Plan& plan, const void* value) {
    constexpr std::uint32_t exponent = 0x7f800000;
    if (plan.coding == Coding::F32 && (read_as<std::uint32_t>(value) & exponent) != exponent)
        return single_seed + read_as<std::uint32_t>(value);
    if (plan.coding >= Coding::F32)
        return digest_wide_or_infinite(plan, value);
    const std::uint64_t bits = read_integer(value, plan.number);
    return plan.coding == Coding::Boolean ? boolean_seed + bits
                                          : digest_integer(bits, is_negative(bits, plan.number));
}

/// Digests a string as a `Node` would store it: bytes that are not UTF-8 become a record.
std::uint64_t digest_bytes(std::string_view bytes) {
    // Most names are short and ASCII, which takes only two words to check.
    const std::uint64_t ends = detail::last_word(bytes.data(), bytes.size()) |
                               (bytes.size() > 8 ? read_as<std::uint64_t>(bytes.data()) : 0);
    const bool is_short_ascii = bytes.size() <= 16 && (ends & 0x8080808080808080) == 0;
    return is_short_ascii || is_utf8(bytes) ? digest_text(bytes) : digest_node(Node(bytes));
}

} // namespace

std::uint64_t digest_text(std::string_view text) {
    std::uint64_t sum = text_seed + (std::uint64_t{text.size()} << 56);
    for (; text.size() > 8; text.remove_prefix(8))
        sum = mix(sum, read_as<std::uint64_t>(text.data()));
    return mix(sum + text.size(), detail::last_word(text.data(), text.size()));
}

std::uint64_t digest_node(const Node& node) {
    return digest_saved(node, false);
}

std::uint64_t digest_exactly(const Node& node) {
    return digest_saved(node, true);
}

std::uint64_t digest_links(const Node& node) {
    std::uint64_t sum = 0;
    if (const auto* list = node.as<Node::List>()) {
        for (std::size_t at = 0; at < list->items.size(); ++at) {
            if (const std::uint64_t inner = digest_links(list->items[at]))
                sum += mix(mix(list_seed, at) + inner, digest_node(list->items[at]));
        }
    } else if (const auto* record = node.as<Node::Record>()) {
        for (const Node::Member& member : record->members) {
            const bool is_id = member.key == id_key;
            if (const std::uint64_t inner = (is_id ? digest_node : digest_links)(member.value))
                sum += digest_member(member.key, inner);
        }
    }
    return sum;
}

Node digest_to_text(std::uint64_t digest) {
    char digits[16];
    const char* end = std::to_chars(digits, digits + 16, digest, 16).ptr;
    return std::string_view(digits, static_cast<std::size_t>(end - digits));
}

std::optional<std::uint64_t> digest_from_text(const Node& text) {
    const auto* digits = text.as<std::string>();
    std::uint64_t digest = 0;
    if (!digits)
        return {};
    const char* end = digits->data() + digits->size();
    const auto [stop, error] = std::from_chars(digits->data(), end, digest, 16);
    return error == std::errc() && stop == end ? digest : std::optional<std::uint64_t>();
}

std::uint64_t Comparer::digest(Part part) {
    if (!part.plan)
        return digest_node(part.node());
    return is_number(*part.plan) ? digest_number(*part.plan, part.value)
                                 : digest_parts(*part.plan, part.value);
}

std::uint64_t Comparer::digest_parts(const Plan& plan, const void* value) {
    const Scoped deeper(depth_, depth_ + 1);
    has_failed = has_failed || depth_ > max_depth;
    if (has_failed)
        return 0;
    switch (plan.coding) {
    case Coding::String:
        return digest_bytes(view_string(plan, value));
    case Coding::Enum: {
        std::string scratch;
        const std::string_view name = enum_name(plan, value, scratch);
        return name.empty() ? digest_node(node_of({&plan, value})) : digest_text(name);
    }
    case Coding::Vector:
    case Coding::Array:
        return digest_list(plan, value);
    case Coding::Optional:
    case Coding::Pointer:
        return digest_contents({&plan, value});
    default:
        return has_separate_fields(plan) ? digest_struct(members_of(plan), value)
                                         : digest_node(node_of({&plan, value}));
    }
}

const Buffer<Comparer::Member>& Comparer::members_of(const Plan& plan) {
    if (const Buffer<Member>* known = members_.find(&plan))
        return *known;
    Buffer<Member>& members = members_[&plan];
    for (const Field& field : plan.fields) {
        const bool is_inline = !field.reads_indirectly && has_separate_fields(*field.plan);
        members.push_back(
            {&field, digest_text(field.key), is_inline ? &members_of(*field.plan) : nullptr});
    }
    return members;
}

std::uint64_t Comparer::digest_struct(const Buffer<Member>& members, const void* value) {
    std::uint64_t sum = record_seed;
    for (const Member& member : members) {
        const Field& field = *member.field;
        std::uint64_t own = 0;
        if (member.inner)
            own = digest_struct(*member.inner, field.value_in(value));
        else if (is_number(*field.plan) && !field.reads_indirectly)
            own = digest_number(*field.plan, field.value_in(value));
        else if (field.plan->coding == Coding::String && !field.reads_indirectly)
            own = digest_bytes(view_string(*field.plan, field.value_in(value)));
        else
            with_field(field, value, [&](Part part) { own = digest(part); });
        sum += mix(member.key_digest, own);
    }
    return sum;
}

std::uint64_t Comparer::digest_list(const Plan& plan, const void* value) {
    const Plan& element = *plan.element;
    const bool may_be_known = !in_temporary_ && !plan.is(Plan::Simple);
    if (const KnownDigest* known = may_be_known ? list_digests_.find(value) : nullptr) {
        if (known->plan == &plan)
            return known->digest;
    }
    const Elements elements({&plan, value});
    const Buffer<Member>* members =
        elements.size() != 0 && has_separate_fields(element) ? &members_of(element) : nullptr;
    const std::size_t start = std::exchange(digested_, digested_ + elements.size());
    std::uint64_t sum = list_seed;
    for (std::size_t at = 0; at < elements.size(); ++at) {
        const void* next = elements[at].value;
        sum = mix(sum, is_number(element) ? digest_number(element, next)
                       : members          ? digest_struct(*members, next)
                                          : digest(elements[at]));
    }
    constexpr std::size_t worth_keeping = 64;
    if (may_be_known && digested_ - start >= worth_keeping)
        list_digests_[value] = {&plan, sum};
    return sum;
}

std::uint64_t Comparer::digest_contents(Part holder) {
    const Part inner = contents(holder);
    if (!inner.value)
        return null_digest;
    const Type* type = inner.plan ? inner.plan->type : nullptr;
    const bool is_typed =
        holder.plan->coding == Coding::Pointer && type && type->is(Type::Polymorphic);
    return digest_wrapped(digest(inner)) +
           (is_typed ? digest_member(type_key, digest_text(type->name)) : 0);
}

} // namespace mirrorc::saving::patching
