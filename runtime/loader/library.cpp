// Shared libraries and their shadow copies.
#include "internal.h"

#include <mirrorc/detail/utf8_path.h>

#include <fstream>

namespace mirrorc::loader {

namespace {

// A copy of `libGame.so` is `.libGame.<process>-<count>.shadow.so`. It is in the same folder as the
// original, so that it finds the same dependencies.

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

/// Returns the path where the linker puts a DLL's debugging information by default.
fs::path pdb_beside(const fs::path& library) {
    return fs::path(library).replace_extension(".pdb");
}

/// Reads the first `size` bytes of a file. Returns nothing if the file is shorter.
std::optional<std::string> read_file(const fs::path& file, std::uintmax_t size) {
    std::ifstream stream(file, std::ios::binary);
    std::string bytes(static_cast<std::size_t>(size), 0);
    stream.read(bytes.data(), static_cast<std::streamsize>(bytes.size()));
    return stream ? std::optional(std::move(bytes)) : std::nullopt;
}

} // namespace

std::string text_of(const fs::path& path) {
    const auto text = path.u8string();
    return {text.begin(), text.end()};
}

FileStamp FileStamp::of(const fs::path& file) {
    std::error_code error;
    const FileStamp stamp = {fs::file_size(file, error), fs::last_write_time(file, error)};
    return error ? FileStamp() : stamp;
}

void remove_dead_copies(const fs::path& library) {
    std::error_code error;
    for (fs::directory_iterator entry(library.parent_path(), error), end; entry != end;
         entry.increment(error)) {
        const std::string name = text_of(entry->path().filename());
        if (is_copy_of(library, name) || is_copy_of(pdb_beside(library), name))
            os::remove_unless_claimed(entry->path());
    }
}

std::error_code ShadowFile::write(const fs::path& original, std::string_view bytes) {
    // Each copy needs a new name, or the system would return the library that it loaded before.
    static std::atomic<unsigned long> count{0};
    for (;;) {
        fs::path copy = original.parent_path() / ".";
        copy += original.stem();
        copy += "." + std::to_string(os::process_id()) + "-" + std::to_string(++count) + ".shadow";
        copy += original.extension();
        const std::error_code error = os::claim(copy, bytes, claim_);
        if (!error)
            path_ = copy;
        if (error != std::errc::file_exists)
            return error;
    }
}

ShadowFile::~ShadowFile() {
    if (!path_.empty())
        os::release(path_, claim_);
}

/// A debugger locks the PDB file that a DLL names, and then the next build cannot write it. So this
/// copies the PDB file, and patches the DLL's `bytes` to name the copy. The debugger finds that
/// beside the DLL.
void Library::copy_pdb(const fs::path& file, std::string& bytes) {
    const std::string_view named = os::pdb_path(bytes);
    if (named.empty())
        return;
    fs::path pdb = detail::utf8_path(named);
    std::error_code error;
    if (!pdb.is_absolute() || !fs::exists(pdb, error))
        pdb = file.parent_path() / pdb.filename();
    const std::optional<std::string> contents = read_file(pdb, FileStamp::of(pdb).size);
    if (!contents || pdb_copy_.write(pdb_beside(file), *contents))
        return;

    std::string name = text_of(pdb_copy_.path().filename());
    if (name.size() > named.size())
        return;
    name.resize(named.size());
    bytes.replace(static_cast<std::size_t>(named.data() - bytes.data()), name.size(), name);
}

Outcome Library::open(const fs::path& file, bool shadow) {
    std::error_code error;
    const FileStamp before = FileStamp::of(file);
    if (static_cast<void>(fs::file_size(file, error)), error)
        return Outcome::failure(error.message());
    if (!std::ifstream(file))
        return Outcome::failure("it cannot be read");
    std::optional<std::string> bytes = read_file(file, before.size);
    if (!bytes || !(FileStamp::of(file) == before) || !os::is_complete(*bytes))
        return Outcome::failure(half_written);

    if (shadow) {
        copy_pdb(file, *bytes);
        error = copy_.write(file, *bytes);
    }
    // No build can overwrite a library in a read-only folder either, so that one needs no copy.
    if (error && error != std::errc::permission_denied && error != std::errc::read_only_file_system)
        return Outcome::failure("it cannot be copied: " + error.message());
    std::string reason;
    handle_ = os::open(is_copy() ? copy_.path() : file, false, reason);
    // The copy's name would mean nothing to the reader.
    const std::string own = text_of(copy_.path()) + ": ";
    if (reason.compare(0, own.size(), own) == 0)
        reason.erase(0, own.size());
    return handle_ ? Outcome() : Outcome::failure(reason);
}

Library::~Library() {
    if (handle_)
        os::close(handle_);
}

} // namespace mirrorc::loader
