// Converts a script's field by the rules of a load.
#pragma once

#include <mirrorc/archive.h>

namespace mirrorc::script {

/// Implements `Language::convert`. It is inline, so that only a program that uses it must link the
/// archive.
inline std::string convert_by_loading(Ref from, Ref to) {
    Node saved;
    Report report = save(from, saved);
    if (report)
        report = load(to, saved);
    if (!report)
        return report.message();
    return report.unmatched.empty() ? "" : "the new type has no " + report.unmatched.front();
}

} // namespace mirrorc::script
