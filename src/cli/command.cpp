#include "cli/command.hpp"

#include <fmt/format.h>

namespace troupe::cli {

int Arguments::number(const char* option, int min, int max) const {
  const int value = get<int>(option);
  if (value < min || value > max) {
    throw UsageError(fmt::format("--{} must be from {} to {}, not {}", option, min, max, value));
  }
  return value;
}

}  // namespace troupe::cli
