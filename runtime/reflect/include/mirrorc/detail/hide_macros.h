// Hides the macros that engines and platforms give to ordinary words, until restore_macros.h.
// Leak trackers define `new`, and windows.h defines `min`. It has no guard, and the pair may nest.

#pragma push_macro("new")
#undef new
#pragma push_macro("delete")
#undef delete
#pragma push_macro("min")
#undef min
#pragma push_macro("max")
#undef max
#pragma push_macro("check")
#undef check
