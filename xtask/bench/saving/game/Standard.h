// Long lists of small structs, each with one of the standard library's types.
#pragma once

#include <bitset>
#include <map>
#include <mirrorc/markers.h>
#include <string>
#include <tuple>
#include <variant>
#include <vector>

#include "Standard.generated.h"

REFLECT()
struct FVariantRow {
    GENERATED_BODY()
    PROPERTY() int Id = 0;
    PROPERTY() std::variant<int, float, std::string> Value;
};

REFLECT()
struct FVariants {
    GENERATED_BODY()
    PROPERTY() std::vector<FVariantRow> Rows;
};

REFLECT()
struct FTupleRow {
    GENERATED_BODY()
    PROPERTY() int Id = 0;
    PROPERTY() std::tuple<int, float, double> Value;
};

REFLECT()
struct FTuples {
    GENERATED_BODY()
    PROPERTY() std::vector<FTupleRow> Rows;
};

REFLECT()
struct FBitsetRow {
    GENERATED_BODY()
    PROPERTY() int Id = 0;
    PROPERTY() std::bitset<40> Value;
};

REFLECT()
struct FBitsets {
    GENERATED_BODY()
    PROPERTY() std::vector<FBitsetRow> Rows;
};

REFLECT()
struct FWideTextRow {
    GENERATED_BODY()
    PROPERTY() int Id = 0;
    PROPERTY() std::u16string Value;
};

REFLECT()
struct FWideTexts {
    GENERATED_BODY()
    PROPERTY() std::vector<FWideTextRow> Rows;
};

REFLECT()
struct FMultimapRow {
    GENERATED_BODY()
    PROPERTY() int Id = 0;
    PROPERTY() std::multimap<int, int> Value;
};

REFLECT()
struct FMultimaps {
    GENERATED_BODY()
    PROPERTY() std::vector<FMultimapRow> Rows;
};
