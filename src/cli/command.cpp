#include "cli/command.hpp"

#include <fmt/format.h>

namespace troupe::cli {

int Call::number(const char* option, int least, int most) const {
  const int value = get<int>(option);
  if (value < least || value > most) {
    throw WrongCall(fmt::format("--{} must be from {} to {}, not {}", option, least, most, value));
  }
  return value;
}

std::filesystem::path pages_folder() {
  return TROUPE_PAGES_DIR;
}

std::filesystem::path conf_folder() {
  return TROUPE_CONF_DIR;
}

}  // namespace troupe::cli
