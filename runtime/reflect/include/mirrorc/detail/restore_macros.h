// Restores the macros that hide_macros.h has hidden.

#pragma pop_macro("new")
#pragma pop_macro("delete")
#pragma pop_macro("min")
#pragma pop_macro("max")
#pragma pop_macro("check")
