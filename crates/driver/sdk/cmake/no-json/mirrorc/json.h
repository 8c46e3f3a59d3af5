// Stands before the real header on the include path when the build has not found nlohmann/json.
#error "<mirrorc/json.h> needs nlohmann/json (Debian: nlohmann-json3-dev). Install it, rerun CMake."
