// Saves and loads binary files. docs/binary-format.md describes their bytes.
#pragma once

#include <mirrorc/archive.h>

#include <cstddef>
#include <vector>

namespace mirrorc {

/// Appends a binary file to `bytes`. It is not an `ArchiveWriter`, because the format needs the
/// types of the values.
class BinaryWriter {
public:
    /// Makes a writer that appends to `bytes`, which must outlive it.
    explicit BinaryWriter(std::vector<std::byte>& bytes) : bytes_(bytes) {}

    /// Returns the vector that it appends to.
    std::vector<std::byte>& bytes() const { return bytes_; }

private:
    std::vector<std::byte>& bytes_;
};

/// Reads a binary file without copying it. `read` makes the same calls as for the same data in
/// JSON, and needs no types.
class MIRRORC_API BinaryReader final : public ArchiveReader {
public:
    /// Reads the `size` bytes at `data`, which must outlive the reader.
    BinaryReader(const void* data, std::size_t size)
        : bytes_(static_cast<const std::byte*>(data), size) {}
    /// Reads these bytes, which must outlive the reader.
    explicit BinaryReader(Span<std::byte> bytes) : bytes_(bytes) {}
    /// Reads any bytes with `data()` and `size()`, such as a vector, a string or a `std::span`.
    template <class Bytes,
              class = std::enable_if_t<sizeof(*std::declval<const Bytes&>().data()) == 1>>
    explicit BinaryReader(const Bytes& bytes) : BinaryReader(bytes.data(), bytes.size()) {}

    Report read(ArchiveWriter& out) override;
    /// Returns the file that it reads.
    Span<std::byte> bytes() const { return bytes_; }

private:
    Span<std::byte> bytes_;
};

/// Saves an object in the binary format. After a failure, the writer's bytes are unchanged.
MIRRORC_API Report save(Ref object, BinaryWriter& writer, const Options& options = {});
/// Loads an object from a binary file. After a failure the object is unchanged.
MIRRORC_API Report load(Ref object, BinaryReader& reader, const Options& options = {});

namespace detail {
MIRRORC_API std::vector<std::byte> to_binary(Ref object, const Options& options);
} // namespace detail

/// Returns an object, a world or the value of a `Ref` in the binary format. Equal values give
/// identical bytes. It throws `SaveError` if the value cannot be saved. To get a `Report` instead,
/// `save` to a `BinaryWriter`.
template <class T>
std::vector<std::byte> to_binary(const T& object, const Options& options = {}) {
    return detail::to_binary(detail::as_saved(object), options);
}

/// Loads what `to_binary` has saved into a value whose type is known only at run time.
template <class Bytes = Span<std::byte>>
Report from_binary(Ref object, const Bytes& bytes, const Options& options = {}) {
    BinaryReader reader(bytes);
    return load(object, reader, options);
}

/// Loads what `to_binary` has saved into an object or a world, by the same rules as `from_json`.
/// `bytes` is a vector, a string, a span or `{data, size}`. A damaged or truncated file fails its
/// checksum, and a failure changes nothing.
template <class T, class Bytes = Span<std::byte>,
          class = std::enable_if_t<!std::is_same_v<std::remove_cv_t<T>, Ref>>>
Report from_binary(T& object, const Bytes& bytes, const Options& options = {}) {
    return mirrorc::from_binary(detail::as_saved(object), bytes, options);
}

} // namespace mirrorc
