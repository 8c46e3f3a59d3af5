#include "Describe.h"

#include <iomanip>
#include <sstream>

namespace Core {

std::string Describe(mirrorc::Ref Value) {
    std::ostringstream Out;
    const char* Separator = "";
    const auto Item = [&](const std::string& Label, mirrorc::Ref Inner) {
        Out << std::exchange(Separator, ", ") << Label << Describe(Inner);
    };

    if (const auto Name = mirrorc::enum_text(Value)) {
        Out << *Name;
    } else if (const auto Text = Value.get<std::string>()) {
        Out << std::quoted(*Text);
    } else if (const bool* Flag = Value.as<const bool>()) {
        Out << std::boolalpha << *Flag;
    } else if (const auto Number = Value.get<double>()) {
        Out << *Number;
    } else if (const auto Target = Value.target()) {
        Out << (Target->type() ? Target->type()->name : "") << Describe(*Target);
    } else if (Value.type()) {
        Out << '{';
        (void)Value.for_each_property([&](mirrorc::Ref Owner, const mirrorc::Property& Property) {
            return Property.read(Owner, [&](mirrorc::Ref Member) {
                Item(std::string(Property.name) + ": ", Member);
            });
        });
        Out << '}';
    } else {
        Out << '[';
        (void)Value.for_each([&](mirrorc::Ref Key, mirrorc::Ref Element) {
            Item(Key ? Describe(Key) + ": " : "", Element);
        });
        Out << ']';
    }
    return Out.str();
}

} // namespace Core
