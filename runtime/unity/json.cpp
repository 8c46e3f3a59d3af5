// The two formats, JSON and binary. They are separate from archive.cpp, because a game library
// needs only that in order to be reloaded.

// A precompiled header or a forced include may have defined `new` or `min`.
#include <mirrorc/detail/hide_macros.h>

#include "archive/binary/checksum.cpp"
#include "archive/binary/read_simple.cpp"
#include "archive/binary/schema.cpp"
#include "archive/binary/source.cpp"
#include "archive/binary/writer.cpp"
#include "archive/json/lengths.cpp"
#include "archive/json/printer.cpp"
#include "archive/json/read_simple.cpp"
#include "archive/json/scan.cpp"
#include "archive/json/source.cpp"
#include "archive/json/writer.cpp"

#include <mirrorc/detail/restore_macros.h>
