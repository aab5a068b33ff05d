#pragma once

// Cap'n Proto 0.9 leaves these two out under C++20, and then uses them. GCC lets that pass.
#include <kj/string.h>

namespace kj {

inline bool operator==(const char* left, const StringPtr& right) {
  return right.operator==(StringPtr(left));
}

inline bool operator!=(const char* left, const StringPtr& right) {
  return !(left == right);
}

}  // namespace kj
