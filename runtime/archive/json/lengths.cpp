// The text is classified 64 bytes at a time, and only its brackets are visited one by one.
#include "lengths.h"

#include "scan.h"

#if defined(__SSE2__) || defined(_M_X64)
#define MIRRORC_SSE2
#include <emmintrin.h>
#endif

namespace mirrorc::saving {

namespace {

/// Masks of the structural characters in 64 bytes, with one bit for each byte.
struct Block {
    explicit Block(const char* bytes) {
#if defined(MIRRORC_SSE2)
        // NOLINTBEGIN(portability-simd-intrinsics): the other branch is the portable one.
        for (unsigned at = 0; at < 64; at += 16) {
            const __m128i part = _mm_loadu_si128(reinterpret_cast<const __m128i*>(bytes + at));
            // This turns a square bracket into a curly one.
            const __m128i folded = _mm_or_si128(part, _mm_set1_epi8(0x20));
            const auto find = [&](__m128i among, char wanted) {
                const int found = _mm_movemask_epi8(_mm_cmpeq_epi8(among, _mm_set1_epi8(wanted)));
                return static_cast<std::uint64_t>(found) << at;
            };
            quotes |= find(part, '"');
            backslashes |= find(part, '\\');
            commas |= find(part, ',');
            openings |= find(folded, '{');
            closings |= find(folded, '}');
        }
        // NOLINTEND(portability-simd-intrinsics)
#else
        for (unsigned at = 0; at < 64; at += 8) {
            const auto part = read_as<std::uint64_t>(bytes + at);
            const auto find = [&](std::uint64_t among, unsigned char wanted) {
                const std::uint64_t rest = among ^ in_each_byte(wanted);
                const std::uint64_t low = in_each_byte(0x7f);
                const std::uint64_t found = ~(((rest & low) + low) | rest | low);
                return (found * 0x0002040810204081 >> 56) << at;
            };
            quotes |= find(part, '"');
            backslashes |= find(part, '\\');
            commas |= find(part, ',');
            openings |= find(part | in_each_byte(0x20), '{');
            closings |= find(part | in_each_byte(0x20), '}');
        }
#endif
    }

    std::uint64_t quotes = 0;
    std::uint64_t backslashes = 0;
    std::uint64_t commas = 0;
    std::uint64_t openings = 0;
    std::uint64_t closings = 0;
};

/// Tracks strings from one block to the next.
class StringTracker {
public:
    /// Returns a mask of the bytes in the next block that are outside strings.
    std::uint64_t outside(const Block& block) {
        std::uint64_t escaped = std::exchange(first_is_escaped_, 0);
        for (std::uint64_t rest = block.backslashes & ~escaped; rest != 0;) {
            const std::uint64_t backslash = rest & (0 - rest);
            escaped |= backslash << 1;
            first_is_escaped_ = backslash >> 63;
            rest &= ~(backslash | backslash << 1);
        }
        // Each bit becomes the parity of the quotes up to it.
        std::uint64_t inside = block.quotes & ~escaped;
        for (unsigned shift = 1; shift < 64; shift *= 2)
            inside ^= inside << shift;
        inside ^= is_open_;
        is_open_ = 0 - (inside >> 63);
        return ~inside;
    }

private:
    std::uint64_t first_is_escaped_ = 0;
    std::uint64_t is_open_ = 0;
};

/// Returns the next block, without the characters inside strings. The last block is padded with
/// spaces.
MIRRORC_INLINE Block read_block(const char* at, const char* end, StringTracker& strings) {
    char padded[64];
    if (end - at < 64) {
        std::memset(padded, ' ', sizeof padded);
        at = static_cast<const char*>(std::memcpy(padded, at, static_cast<std::size_t>(end - at)));
    }
    Block block(at);
    const std::uint64_t outside = strings.outside(block);
    block.commas &= outside;
    block.openings &= outside;
    block.closings &= outside;
    return block;
}

} // namespace

std::size_t ListLengths::of(const char* at) {
    if (scan_char(at, text_.data() + text_.size(), ']'))
        return 0;
    if (!has_counted_all_ && bytes_seen_ / 2 > text_.size() + 4096)
        count_all();
    const KnownLength* first = known_.begin();
    for (const KnownLength* last = known_.end(); first != last;) {
        const KnownLength* const middle = first + (last - first) / 2;
        if (middle->start == at)
            return middle->length;
        middle->start < at ? first = middle + 1 : last = middle;
    }
    return count(at);
}

std::size_t ListLengths::count(const char* const start) {
    const char* const end = text_.data() + text_.size();
    std::size_t length = 1;
    std::uint64_t depth = 1;
    StringTracker strings;
    for (const char* at = start;; at += 64) {
        const Block block = read_block(at, end, strings);
        // Each bracket that enters or leaves an element flips all the bits above it.
        std::uint64_t between = 0 - std::uint64_t{depth == 1};
        for (std::uint64_t rest = block.openings | block.closings; rest != 0;) {
            // A block seldom has more than four, so the loop around this one is well predicted.
            for (int turn = 0; turn < 4; ++turn, rest &= rest - 1) {
                const std::uint64_t bracket = rest & (0 - rest);
                const std::uint64_t before = depth;
                depth += std::uint64_t{(block.openings & bracket) != 0} -
                         std::uint64_t{(block.closings & bracket) != 0};
                if (depth == 0) {
                    bytes_seen_ += static_cast<std::size_t>(at - start);
                    return length + count_ones(block.commas & between & (bracket - 1));
                }
                between ^= (0 - bracket) & (0 - std::uint64_t{before + depth == 3});
            }
        }
        length += count_ones(block.commas & between);
        if (end - at <= 64)
            return length;
    }
}

void ListLengths::count_all() {
    // Scanning a shorter list costs less than storing its length.
    constexpr std::ptrdiff_t least_kept = 256;
    struct Open {
        std::size_t commas;
        /// The list's position in `known_`, counted from one, or zero for a record.
        std::size_t entry;
    };
    has_counted_all_ = true;
    const char* const end = text_.data() + text_.size();
    Buffer<Open> open;
    open.push_back({});
    StringTracker strings;
    for (const char* at = text_.data(); open.size() <= 2 * max_depth + 8; at += 64) {
        const Block block = read_block(at, end, strings);
        std::uint64_t commas = block.commas;
        for (std::uint64_t rest = block.openings | block.closings; rest != 0; rest &= rest - 1) {
            const std::uint64_t before = (rest & (0 - rest)) - 1;
            open.back().commas += count_ones(commas & before);
            commas &= ~before;
            const char* const bracket = at + trailing_zeros(rest);
            if (*bracket == '[')
                known_.push_back({bracket + 1, 1});
            if (*bracket == '[' || *bracket == '{') {
                open.push_back({0, *bracket == '[' ? known_.size() : 0});
            } else if (open.size() > 1) {
                const Open closed = open.back();
                open.pop_back();
                if (closed.entry != 0 && bracket - known_[closed.entry - 1].start < least_kept)
                    known_.truncate(closed.entry - 1);
                else if (closed.entry != 0)
                    known_[closed.entry - 1].length += closed.commas;
            }
        }
        open.back().commas += count_ones(commas);
        if (end - at <= 64)
            break;
    }
    // The text is malformed, and the load will say so.
    if (open.size() != 1)
        known_.clear();
}

} // namespace mirrorc::saving
