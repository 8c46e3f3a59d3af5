// Shared libraries and their shadow copies.
#include "internal.h"

#include <fstream>

namespace mirrorc::loader {

namespace {

// A copy of `libGame.so` is `.libGame.<process>-<count>.shadow.so`. It lies beside the original,
// so that it finds the same dependencies.

std::string copy_prefix(const fs::path& library) {
    return "." + text_of(library.stem()) + ".";
}

std::string copy_suffix(const fs::path& library) {
    return ".shadow" + text_of(library.extension());
}

bool is_copy_of(const fs::path& library, std::string_view name) {
    const std::string prefix = copy_prefix(library);
    const std::string suffix = copy_suffix(library);
    const std::size_t end = name.find_first_not_of("0123456789-", prefix.size());
    return name.substr(0, prefix.size()) == prefix && end != name.npos && end > prefix.size() &&
           name.substr(end) == suffix;
}

} // namespace

std::string text_of(const fs::path& path) {
    const auto text = path.u8string();
    return {text.begin(), text.end()};
}

Stamp Stamp::of(const fs::path& file) {
    std::error_code error;
    const Stamp stamp = {fs::file_size(file, error), fs::last_write_time(file, error)};
    return error ? Stamp() : stamp;
}

void remove_dead_copies(const fs::path& library) {
    std::error_code error;
    for (fs::directory_iterator entry(library.parent_path(), error), end; entry != end;
         entry.increment(error)) {
        if (is_copy_of(library, text_of(entry->path().filename())))
            os::remove_unless_claimed(entry->path());
    }
}

std::error_code Library::make_copy(const fs::path& file, std::string_view bytes) {
    // The system would take a name that it has seen for the library that it had.
    static std::atomic<unsigned long> count{0};
    for (;;) {
        fs::path copy = file.parent_path() / ".";
        copy += file.stem();
        copy += "." + std::to_string(os::process_id()) + "-" + std::to_string(++count) + ".shadow";
        copy += file.extension();
        const std::error_code error = os::claim(copy, bytes, claim_);
        if (!error)
            copy_ = copy;
        if (error != std::errc::file_exists)
            return error;
    }
}

Outcome Library::open(const fs::path& file, bool shadow) {
    std::error_code error;
    const Stamp before = Stamp::of(file);
    if (static_cast<void>(fs::file_size(file, error)), error)
        return Outcome::failure(error.message());
    std::ifstream stream(file, std::ios::binary);
    if (!stream)
        return Outcome::failure("it cannot be read");
    std::string bytes(static_cast<std::size_t>(before.size), 0);
    stream.read(bytes.data(), static_cast<std::streamsize>(bytes.size()));
    if (!stream || !(Stamp::of(file) == before) || !os::is_whole(bytes))
        return Outcome::failure(half_written);
    stream.close();

    error = shadow ? make_copy(file, bytes) : std::error_code();
    // No build can overwrite a library in a read-only folder either, so that one needs no copy.
    if (error && error != std::errc::permission_denied && error != std::errc::read_only_file_system)
        return Outcome::failure("it cannot be copied: " + error.message());
    std::string reason;
    handle_ = os::open(is_copy() ? copy_ : file, false, reason);
    // The copy's name would mean nothing to the reader.
    if (const std::string own = text_of(copy_) + ": "; reason.compare(0, own.size(), own) == 0)
        reason.erase(0, own.size());
    return handle_ ? Outcome() : Outcome::failure(reason);
}

Library::~Library() {
    if (handle_)
        os::close(handle_);
    if (is_copy())
        os::release(copy_, claim_);
}

} // namespace mirrorc::loader
