// Implements `CSharpScripts`. The loading itself is done in C#, by ScriptAssembly.cs.
#include "hostfxr.h"

#include <mirrorc/capi/subclass.h>
#include <mirrorc/detail/utf8_path.h>
#include <mirrorc/dotnet.h>
#include <mirrorc/guard.h>
#include <mirrorc/script/convert.h>

namespace mirrorc {

namespace dotnet {
namespace {

enum Line : int { ErrorLine, NoteLine };

using Report = void (*)(void* context, Line kind, mirrorc_text text);
using Run = std::intptr_t (*)(int command, std::intptr_t argument, Report report, void* context);

void add_line(void* context, Line kind, mirrorc_text text) {
    ScriptLoad& result = *static_cast<ScriptLoad*>(context);
    (kind == ErrorLine ? result.error : result.notes.emplace_back()).assign(text.data, text.size);
}

} // namespace
} // namespace dotnet

std::string ScriptLoad::message() const {
    std::string lines = error;
    for (const std::string& note : notes)
        lines += (lines.empty() ? "" : "\n") + note;
    return lines;
}

CSharpScripts::CSharpScripts(std::string assembly, std::string dotnet_root)
    : assembly_(std::move(assembly)), dotnet_root_(std::move(dotnet_root)) {}

CSharpScripts::~CSharpScripts() {
    ScriptLoad ignored;
    if (handle_ != 0)
        run(Command::Close, ignored);
}

ScriptLoad CSharpScripts::load() {
    ScriptLoad result;
    has_tried_ = true;
    if (!entry_) {
        std::error_code ignored;
        const auto path = std::filesystem::absolute(detail::utf8_path(assembly_), ignored);
        capi::set_field_conversion(script::convert_by_loading);
        entry_ = dotnet::start(path.parent_path(), detail::utf8_path(dotnet_root_), result.error);
    }
    if (entry_ && handle_ == 0)
        handle_ = run(Command::Open, result);
    if (handle_ != 0)
        run(Command::Load, result);
    return result;
}

std::optional<ScriptLoad> CSharpScripts::poll() {
    if (!has_tried_)
        return load();
    ScriptLoad result;
    if (handle_ == 0 || (run(Command::Poll, result) == 0 && result))
        return std::nullopt;
    return result;
}

int CSharpScripts::count_lingering() {
    ScriptLoad ignored;
    return handle_ == 0 ? 0 : static_cast<int>(run(Command::CountLingering, ignored));
}

std::intptr_t CSharpScripts::run(Command command, ScriptLoad& result) {
    // An error that the host has not taken would be thrown at the first call that the load makes.
    const mirrorc_status waiting = capi::take_deferred();
    const std::string message = waiting ? waiting->message : "";
    const mirrorc_error earlier = waiting ? *waiting : mirrorc_error{};

    const std::intptr_t argument =
        command == Command::Open ? reinterpret_cast<std::intptr_t>(assembly_.c_str()) : handle_;
    const std::intptr_t answer = reinterpret_cast<dotnet::Run>(entry_)(
        static_cast<int>(command), argument, dotnet::add_line, &result);
    if (waiting)
        capi::defer(capi::fail(earlier.code, message, earlier.token));
    return answer;
}

} // namespace mirrorc
