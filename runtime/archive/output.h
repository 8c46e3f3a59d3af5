// Buffers the bytes of a save on their way to a string or a vector.
#pragma once

#include "numbers/bits.h"

namespace mirrorc::saving {

/// Collects bytes in a chunk that fits in the processor's cache. Each function takes the write
/// position and returns the new one, so that the caller can keep it in a register.
class Output {
public:
    /// The number of bytes that may be written after `make_room`.
    static constexpr std::size_t room = 128;

    // With `= default`, the compiler could zero the chunk.
    Output() {} // NOLINT(modernize-use-equals-default)
    Output(const Output&) = delete;
    virtual ~Output() = default;

    char* start() { return chunk_; }

    MIRRORC_INLINE char* make_room(char* out) {
        return MIRRORC_LIKELY(out <= chunk_ + sizeof chunk_ - room) ? out : flush(out);
    }

    MIRRORC_INLINE char* put(char* out, const char* bytes, std::size_t size) {
        if (!MIRRORC_LIKELY(size <= static_cast<std::size_t>(chunk_ + sizeof chunk_ - out)))
            return put_much(out, bytes, size);
        copy_bytes(out, bytes, size);
        return out + size;
    }

    MIRRORC_NOINLINE char* flush(char* out) {
        take({chunk_, static_cast<std::size_t>(out - chunk_)});
        return chunk_;
    }

    /// The destination was sized by an estimate, and must not grow.
    bool is_limited = false;
    /// The estimate was too low, and bytes were dropped.
    bool has_overflowed = false;
    /// The fast path met a value that it cannot write, such as a variant that an exception has left
    /// empty. The save must start again, and go through such values part by part.
    bool has_given_up = false;

protected:
    template <class Bytes>
    bool has_room(const Bytes& destination, std::size_t more) {
        has_overflowed =
            has_overflowed || (is_limited && destination.capacity() - destination.size() < more);
        return !has_overflowed;
    }

private:
    virtual void take(std::string_view bytes) = 0;

    MIRRORC_NOINLINE char* put_much(char* out, const char* bytes, std::size_t size) {
        flush(out);
        for (; size > sizeof chunk_; bytes += sizeof chunk_, size -= sizeof chunk_)
            take({bytes, sizeof chunk_});
        std::memcpy(chunk_, bytes, size);
        return chunk_ + size;
    }

    char chunk_[8192];
};

} // namespace mirrorc::saving
