// Finds a module's tables, and compares them with those that bindings were generated for.
#include <mirrorc/thunks.h>

#include <algorithm>
#include <functional>
#include <vector>

namespace mirrorc::capi {
namespace {

void each_table(const mirrorc_bindings* bindings, Callback<void(const mirrorc_table&)> visit) {
    for (const Shard shard : static_cast<const Bindings*>(bindings)->shards) {
        shard([&](Span<const mirrorc_table*> tables) {
            for (const mirrorc_table* table : tables)
                visit(*table);
        });
    }
}

/// A table's name and one of its lines. A line is empty for the table itself.
using Fact = std::pair<std::string_view, std::string_view>;

std::vector<Fact> facts_in(std::string_view manifests) {
    std::vector<Fact> facts;
    std::string_view table;
    while (!manifests.empty()) {
        const std::size_t length = std::min(manifests.find_first_of("\r\n"), manifests.size());
        const std::string_view line = manifests.substr(0, length);
        manifests.remove_prefix(std::min(length + 1, manifests.size()));
        if (line.empty())
            continue;
        if (line.front() != ' ')
            table = line;
        facts.emplace_back(table, line.front() == ' ' ? line : std::string_view());
    }
    // The lines of one table keep their order, which is that of their places in the manifest.
    std::sort(facts.begin(), facts.end(), [](const Fact& a, const Fact& b) {
        return a.first != b.first ? a.first < b.first
                                  : std::less<>()(a.second.data(), b.second.data());
    });
    return facts;
}

void list_missing(std::string& message, std::string_view heading, const std::vector<Fact>& own,
                  std::vector<Fact> other) {
    constexpr std::size_t most = 20;
    std::sort(other.begin(), other.end());
    const auto has = [&](Fact fact) {
        return std::binary_search(other.begin(), other.end(), fact);
    };
    std::size_t count = 0;
    for (const auto& [table, line] : own) {
        const bool told = !line.empty() && !has({table, {}});
        if (told || has({table, line}) || ++count > most)
            continue;
        message.append("\n  ").append(heading).append(table);
        message.append(line.empty() ? "" : ":").append(line);
    }
    if (count > most)
        message.append("\n  and ").append(std::to_string(count - most)).append(" more");
}

std::string differences(std::string_view expected, std::string_view found) {
    const std::vector<Fact> bindings = facts_in(expected);
    const std::vector<Fact> library = facts_in(found);
    std::string message;
    list_missing(message, "only in the bindings: ", bindings, library);
    list_missing(message, "only in the library:  ", library, bindings);
    const auto moved =
        std::mismatch(bindings.begin(), bindings.end(), library.begin(), library.end()).first;
    if (message.empty() && moved != bindings.end())
        message.append("\n  in another order: the members of ").append(moved->first);
    return message;
}

} // namespace
} // namespace mirrorc::capi

mirrorc_status mirrorc_check(const mirrorc_bindings* bindings, std::uint64_t checksum,
                             const char* const* parts, std::size_t count) {
    using namespace mirrorc::capi;
    std::uint64_t sum = 0;
    each_table(bindings, [&](const mirrorc_table& table) { sum += table.checksum; });
    if (sum == checksum)
        return nullptr;

    std::string expected;
    std::string found;
    for (const char* part : mirrorc::Span<const char*>(parts, count))
        expected += part;
    each_table(bindings, [&](const mirrorc_table& table) { found += table.manifest; });
    return fail(MIRRORC_MISMATCH, std::string("the bindings of ") + bindings->module +
                                      " do not match its library; build both again" +
                                      differences(expected, found));
}

const mirrorc_table* mirrorc_find_table(const mirrorc_bindings* bindings, const char* name) {
    const std::size_t length = std::strlen(name);
    const mirrorc_table* found = nullptr;
    mirrorc::capi::each_table(bindings, [&](const mirrorc_table& table) {
        if (std::strncmp(table.manifest, name, length) == 0 && table.manifest[length] == '\n')
            found = &table;
    });
    return found;
}
