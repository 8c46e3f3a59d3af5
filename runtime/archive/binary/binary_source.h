// A binary file as the source of a load. It produces the same items as the JSON of the same data.
#pragma once

#include "../simple_converted.h"
#include "../source.h"
#include "schema.h"

namespace mirrorc::saving {

/// Its cursor has the `FileType` of the next value, and counts the work that the file has caused.
class BinarySource final : public Source {
public:
    // binary/source.cpp

    /// Checks the file and parses its schema, unless `cache` already has the same one.
    bool open(Span<std::byte> bytes, std::unique_ptr<FormatCache>& cache);
    bool next(Item& item) override;
    bool advance(Item& open) override;
    bool may_have_late_labels() const override { return false; }
    bool may_have_inner_ids() override { return schema_->has_inner_ids; }
    bool finish() override;

    // binary/read_simple.cpp
    bool read_simple(const Plan& plan, void* value) override;
    bool read_simple_fields(const Item& record, const Plan& plan, void* value) override;
    bool read_rows(Item& list, const Rows& rows) override;

private:
    bool read(const FileType* type, Item& item, std::size_t depth);
    bool read_number(Kind kind, Item& item);
    bool read_enum(const FileType& type, Item& item);
    bool read_characters(const FileType& type, Item& item);
    bool read_list(const FileType& type, Item& item);
    bool read_struct(const FileType& type, Item& item);
    bool read_pointer(bool is_root, Item& item, std::size_t depth);
    bool read_contents(const FileType& type, Label label, Item& item, std::size_t depth);
    bool read_document(Item& item);
    bool read_key(const FileType& entry);
    bool read_varint(std::uint64_t& number);
    bool read_text(std::string_view& text);
    bool read_zero();
    bool charge(std::uint64_t work);
    bool damaged(std::string_view cause);

    /// Each level of nested arrays counts its elements again, so a valid file may need several
    /// units of work for a byte.
    static constexpr std::size_t work_per_byte = 8;

    const char* end_ = nullptr;
    std::size_t size_ = 0;
    const FileSchema* schema_ = nullptr;
    /// Built-in types, for the values at the start of a file and for the bytes in a `char` array.
    FileType graph_, root_, deep_objects_, pointer_, character_;
    GroupLoader groups_;
    std::string scratch_;
    /// The map keys that were built by joining the names in a bit mask.
    detail::StableBuffer<std::string> made_keys_;
    /// The last `Node` that was read.
    Node document_;
};

} // namespace mirrorc::saving
