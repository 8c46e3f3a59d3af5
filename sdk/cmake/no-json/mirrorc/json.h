// Stands before the real header on the include path when the runtime is built without JSON.
#error "<mirrorc/json.h> needs nlohmann/json (Debian: nlohmann-json3-dev), and MIRRORC_JSON not OFF"
