// A library's header, which has no markers.
#pragma once

inline int sum(int a, int b) {
    return a + b;
}
