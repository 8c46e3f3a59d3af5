#include "Hints.h"

#include <algorithm>
#include <cctype>
#include <compare>
#include <imgui.h>

namespace Inspector {

using mirrorc::Kind;
using mirrorc::Ref;

namespace {

bool IsUpper(std::string_view Text, std::size_t At) {
    return At < Text.size() && std::isupper(static_cast<unsigned char>(Text[At]));
}

bool IsLower(std::string_view Text, std::size_t At) {
    return At < Text.size() && std::islower(static_cast<unsigned char>(Text[At]));
}

std::optional<double> NumberIn(Ref Value) {
    if (Value.kind() == Kind::Boolean)
        return *Value.get<bool>();
    const auto Number = Value.underlying().get<double>();
    return Number ? *Number : std::optional<double>();
}

bool IsSet(Ref Value) {
    if (const auto Number = NumberIn(Value))
        return *Number != 0;
    return Value.size() != 0 || Value.target() || !Value.get<std::string>().value_or("").empty();
}

std::partial_ordering Compare(Ref Value, std::string_view Literal) {
    if (Value.kind() == Kind::String)
        return *Value.get<std::string>() <=> Literal;
    if (Literal == "true" || Literal == "false" || Literal == "nullptr")
        return IsSet(Value) <=> (Literal == "true");
    // Read as the value of a specifier is, so that `0.5f` and `0x10` work.
    const mirrorc::Specifier AsSpecifier[] = {{"Literal", Literal}};
    std::optional<double> Wanted = mirrorc::Named{"", AsSpecifier}.number("Literal");
    if (Value.kind() == Kind::Enum) {
        if (const auto Named = Value.type()->enum_from_text(Literal.substr(Literal.rfind(':') + 1)))
            Wanted = static_cast<double>(*Named);
    } else if (Wanted && Value.kind() == Kind::F32) {
        Wanted = static_cast<float>(*Wanted);
    }
    const std::optional<double> Number = NumberIn(Value);
    return Number && Wanted ? *Number <=> *Wanted : std::partial_ordering::unordered;
}

/// By recursive descent. Both sides of an operator are read, whatever the first one gives.
struct FCondition {
    bool Either() {
        bool bHolds = Both();
        while (Take("||"))
            bHolds = Both() || bHolds;
        return bHolds;
    }

    bool Both() {
        bool bHolds = Term();
        while (Take("&&"))
            bHolds = Term() && bHolds;
        return bHolds;
    }

    bool Term() {
        if (Take("!"))
            return !Term();
        if (Take("(")) {
            const bool bHolds = Either();
            return Take(")") && bHolds;
        }
        const std::string_view Path = Word();
        const std::string_view Operator = TakeWhile(Rest.find_first_not_of(" =!<>"));
        const auto Has = [&](char Sign) { return Operator.find(Sign) != Operator.npos; };
        const bool bCompares = Has('=') || Has('<') || Has('>');
        const std::string_view Literal = bCompares ? Word() : "";
        bool bHolds = false;
        const auto Found = mirrorc::read_path(Object, Path, [&](Ref Value) {
            const std::partial_ordering Order = Compare(Value, Literal);
            const bool bMet =
                (Has('<') && Order < 0) || (Has('>') && Order > 0) || (Has('=') && Order == 0);
            bHolds = bCompares ? bMet != Has('!') : IsSet(Value);
        });
        return Found && bHolds;
    }

    std::string_view Word() {
        for (const std::string_view Quote : {"'", "\""}) {
            if (Take(Quote)) {
                const std::string_view Text = TakeWhile(Rest.find(Quote));
                Take(Quote);
                return Text;
            }
        }
        return TakeWhile(Rest.find_first_of(" =!<>&|)"));
    }

    bool Take(std::string_view Token) {
        TakeWhile(Rest.find_first_not_of(' '));
        return Rest.starts_with(Token) && !TakeWhile(Token.size()).empty();
    }

    std::string_view TakeWhile(std::size_t End) {
        const std::string_view Taken = Rest.substr(0, End);
        Rest.remove_prefix(Taken.size());
        return Taken;
    }

    Ref Object;
    std::string_view Rest;
};

} // namespace

const mirrorc::Property* FHints::Giver(std::string_view Key) const {
    return HasOwn(Key) ? Own : Outer ? Outer->Giver(Key) : nullptr;
}

std::string FHints::Text(std::string_view Key) const {
    return Has(Key) ? std::string(*Giver(Key)->metadata(Key)) : "";
}

std::optional<double> FHints::Number(std::string_view Key) const {
    return Has(Key) ? Giver(Key)->number(Key) : std::nullopt;
}

std::string LabelOf(const mirrorc::Named& Named) {
    if (const auto Given = Named.metadata("DisplayName"))
        return std::string(*Given);
    std::string_view Name = Named.name.substr(Named.name.rfind(':') + 1);
    if (IsUpper(Name, 1) && IsLower(Name, 2) && Name.find_first_of("bCEF") == 0)
        Name.remove_prefix(1);
    std::string Label;
    for (std::size_t At = 0; At < Name.size(); ++At) {
        if (At != 0 && IsLower(Name, At - 1) && IsUpper(Name, At))
            Label += ' ';
        Label += Name[At];
    }
    return Label;
}

std::string CategoryOf(const mirrorc::Named& Named) {
    return std::string(Named.metadata("Category").value_or(""));
}

void ShowToolTip(const mirrorc::Named& Named) {
    const auto Tip = Named.metadata("ToolTip");
    if (Tip && ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled))
        ImGui::SetTooltip("%s", std::string(*Tip).c_str());
}

bool IsShown(const mirrorc::Property& Property, bool bNested) {
    const auto IsMarked = [](const mirrorc::Property& Candidate) {
        return Candidate.is(Candidate.Editable) || Candidate.is(Candidate.ReadOnly);
    };
    const mirrorc::Type* Type = Property.shape->type();
    return !Property.is(Property.Hidden) && !(Type && Type->has("HideInDetails")) &&
           (IsMarked(Property) ||
            (bNested && std::ranges::none_of(Property.owner->properties, IsMarked)));
}

bool ConditionHolds(Ref Object, std::string_view Condition) {
    return FCondition{Object, Condition}.Either();
}

} // namespace Inspector
