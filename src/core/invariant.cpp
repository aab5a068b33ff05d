#include "core/invariant.hpp"

#include <fmt/format.h>

#include <stdexcept>

namespace troupe {

void throw_broken_invariant(const char* statement) {
  throw std::logic_error(fmt::format("an invariant does not hold: {}", statement));
}

}  // namespace troupe
