// JSON, apart from the archives because it alone needs a library: nlohmann/json.
#include "archive/json.cpp"
