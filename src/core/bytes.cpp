#include "troupe/core.hpp"

namespace troupe {

// This is not inline, because GCC 14 then warns of an overflow that cannot happen.
void append(Bytes& to, ByteSpan more) {
  to.insert(to.end(), more.begin(), more.end());
}

}  // namespace troupe
