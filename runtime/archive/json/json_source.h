// JSON text as the source of a load.
#pragma once

#include "../simple_converted.h"
#include "lengths.h"
#include "scan.h"

namespace mirrorc::saving {

class JsonSource final : public KeyedSource {
public:
    explicit JsonSource(std::string_view text);

    // json/source.cpp
    bool next_raw(Item& item) override;
    bool advance(Item& open) override;
    std::size_t length(const Item&) override { return lengths_.of(cursor.position); }
    bool may_have_inner_ids() override;
    bool finish() override;

    // json/read_simple.cpp
    bool read_simple(const Plan& plan, void* value) override;
    bool read_simple_fields(const Item& record, const Plan& plan, void* value) override;

private:
    bool is_before_reserved_key(const Item& record) override;
    bool malformed(const char* at, std::string_view cause);
    bool lacks(const char* at, std::string_view wanted);

    const char* read_value(const Plan& plan, void* value, const char* at);
    const char* read_scalar(const Plan& plan, void* value, const char* at);
    const char* read_text(const Plan& plan, void* value, const char* at);
    const char* read_fields(const Plan& plan, void* value, const char* at, bool are_first);
    const char* read_numbers(const Plan& plan, void* value, const char* at);
    const char* read_list(const Plan& plan, void* value, const char* at);
    const char* read_standard(const Plan& plan, void* value, const char* at);
    const char* read_tuple(const Plan& plan, void* value, const char* at);
    const char* read_variant(const Plan& plan, void* value, const char* at);
    const char* read_bitset(const Plan& plan, void* value, const char* at);
    const char* read_multimap(const Plan& plan, void* value, const char* at);

    std::string_view text_;
    const char* end_;
    ListLengths lengths_;
    GroupLoader groups_;
    std::string decoded_key_;
    std::string decoded_text_;
    std::optional<bool> has_ids_;
    /// The last list of numbers was too long for the buffer of `read_numbers`, so the next may be
    /// too.
    bool had_long_numbers_ = false;
};

} // namespace mirrorc::saving
