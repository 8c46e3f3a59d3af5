// A binary file as the source of a load. It gives the items that the same data's JSON would.
#pragma once

#include "../simple_converted.h"
#include "../source.h"
#include "schema.h"

namespace mirrorc::saving {

/// Its cursor holds the `FileType` of the next value, and counts the work that the file has asked
/// for.
class BinarySource final : public Source {
public:
    // binary/source.cpp

    /// Checks the file and reads its schema, unless `cache` holds the same one already.
    bool open(Span<std::byte> bytes, std::unique_ptr<Memo>& cache);
    bool next(Item& item) override;
    bool step(Item& open) override;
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

    /// Each level of arrays counts its elements once more, and so a sound file may have several.
    static constexpr std::size_t work_per_byte = 8;

    const char* end_ = nullptr;
    std::size_t size_ = 0;
    const FileSchema* schema_ = nullptr;
    /// The types of what a file has at its start, and of the bytes in an array of `char`.
    FileType graph_, root_, deep_objects_, pointer_, character_;
    GroupLoader groups_;
    std::string scratch_;
    /// The keys of maps that are made of the names in a bit mask.
    detail::StableBuffer<std::string> made_keys_;
    /// The last `Node` that was read.
    Node document_;
};

} // namespace mirrorc::saving
