// Finds the script files on the disk, and notices when they change.
#include "scripts.h"

#include <cstdio>

#if defined(_WIN32)
#include <share.h>
#endif

namespace mirrorc::luau {

namespace binder {

namespace {

using Path = std::filesystem::path;

std::string utf8_of(const Path& path) {
    const auto text = path.generic_u8string();
    return {text.begin(), text.end()};
}

std::optional<std::string> read_whole_file(const Path& path) {
#if defined(_WIN32)
    std::FILE* const stream = _wfsopen(path.c_str(), L"rb", _SH_DENYNO);
#else
    std::FILE* const stream = std::fopen(path.c_str(), "rb");
#endif
    if (!stream)
        return std::nullopt;
    std::string text;
    char block[4096];
    while (!std::feof(stream) && !std::ferror(stream))
        text.append(block, std::fread(block, 1, sizeof block, stream));
    const bool has_failed = std::ferror(stream) != 0;
    std::fclose(stream);
    return has_failed ? std::nullopt : std::optional<std::string>(std::move(text));
}

ScriptFile& file_at(Scripts& scripts, const Path& absolute_path, const Path& shown) {
    ScriptFile& file = scripts.files[absolute_path];
    if (file.name.empty()) {
        file.path = absolute_path;
        file.name = utf8_of(shown);
    }
    return file;
}

void offer_text(ScriptFile& file, std::string text) {
    if (file.pending == text)
        return;
    file.error.clear();
    file.pending.reset();
    if (!file.is_loaded() || file.running.text != text || file.is_missing)
        file.pending = std::move(text);
}

void look_at_file(ScriptFile& file, ScriptReport& report) {
    std::error_code error;
    const auto written = std::filesystem::last_write_time(file.path, error);
    const std::uintmax_t size = std::filesystem::file_size(file.path, error);
    const bool looks_the_same = written == file.written && size == file.size && !file.is_missing;
    if (looks_the_same && !file.may_change_unseen)
        return;
    // Some file systems count time in steps of two seconds.
    const auto now = std::filesystem::file_time_type::clock::now();
    std::optional<std::string> text = read_whole_file(file.path);
    file.may_change_unseen = !text || written > now - std::chrono::seconds(3);
    file.written = written;
    file.size = size;
    if (text)
        offer_text(file, std::move(*text));
    else if (!looks_the_same)
        report.errors.push_back(file.name + ": the file cannot be read");
    file.is_missing = false;
}

/// Excludes definition files, and the hidden files that editors leave.
bool is_script(const Path& path) {
    return path.extension() == ".luau" && path.stem().extension() != ".d" &&
           path.filename().native().front() != '.';
}

void look_at_disk(Scripts& scripts, ScriptReport& report) {
    std::set<const ScriptFile*> seen;
    const auto look = [&](const Path& path, const Path& shown) {
        ScriptFile& file = file_at(scripts, path, shown);
        file.is_on_disk = true;
        if (seen.insert(&file).second)
            look_at_file(file, report);
    };
    for (const auto& [root, shown] : scripts.roots) {
        std::error_code error;
        if (std::filesystem::is_regular_file(root, error)) {
            look(root, shown);
            continue;
        }
        using Walk = std::filesystem::recursive_directory_iterator;
        Walk walk(root, std::filesystem::directory_options::skip_permission_denied, error);
        for (; !error && walk != Walk(); walk.increment(error)) {
            std::error_code ignored;
            if (is_script(walk->path()) && walk->is_regular_file(ignored))
                look(walk->path(),
                     (shown / walk->path().lexically_relative(root)).lexically_normal());
        }
    }
    // An editor may delete a file in order to save it, so its classes are kept.
    for (auto& [path, file] : scripts.files)
        file.is_missing = file.is_on_disk && seen.count(&file) == 0;
}

ScriptReport tell_host(State& vm, ScriptReport found) {
    for (const auto* messages : {&found.errors, &found.notes}) {
        for (const std::string& message : *messages)
            report(vm, message);
    }
    return found;
}

} // namespace

std::filesystem::path path_from_utf8(const std::string& text) {
    // A library may throw for text that is not UTF-8.
    std::string room;
    if (!detail::from_utf8(text, 4, room))
        return {};
#if defined(__cpp_lib_char8_t)
    return std::u8string(text.begin(), text.end());
#else
    return std::filesystem::u8path(text);
#endif
}

ScriptReport load_scripts(lua_State* L, const Path& path, const std::string_view* source,
                          const ScriptOptions& options, std::string (*convert)(Ref, Ref)) {
    Scripts& scripts = scripts_of(L);
    const auto refusal = [&](const char* reason) {
        return tell_host(scripts.vm, {{}, {utf8_of(path) + ": " + reason}});
    };
    if (scripts.vm.is_called_back())
        return refusal("scripts cannot be loaded while C++ and a script are calling each other");
    scripts.options = options;
    scripts.convert = convert;

    ScriptReport found;
    std::error_code error;
    const Path absolute_path = std::filesystem::absolute(path, error).lexically_normal();
    if (source) {
        ScriptFile& file = file_at(scripts, absolute_path, path);
        // A text that has failed before is reported again.
        file.error.clear();
        offer_text(file, std::string(*source));
    } else {
        scripts.roots.emplace(absolute_path, path);
        if (!std::filesystem::exists(absolute_path, error))
            return refusal("there is no such file or folder");
        look_at_disk(scripts, found);
    }
    run_pending(scripts, found);
    return tell_host(scripts.vm, std::move(found));
}

} // namespace binder

ScriptReport poll_scripts(lua_State* L) {
    binder::Scripts& scripts = binder::scripts_of(L);
    const auto now = std::chrono::steady_clock::now();
    const std::chrono::duration<double> waited = now - scripts.last_poll;
    if (scripts.vm.is_called_back() || waited.count() < scripts.options.poll_seconds)
        return {};
    scripts.last_poll = now;
    ScriptReport found;
    binder::look_at_disk(scripts, found);
    binder::run_pending(scripts, found);
    return binder::tell_host(scripts.vm, std::move(found));
}

} // namespace mirrorc::luau
