#include "cli/folders.hpp"

#include <unistd.h>

#include <cstdlib>

namespace troupe::cli {
namespace {

// An installed program has share/troupe beside its bin folder. A game's own program, which links
// the library, has none there until it is installed.
std::filesystem::path share_folder() {
  const auto bin = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  const auto beside = bin.parent_path() / "share/troupe";
  return access(beside.c_str(), F_OK) == 0 ? beside : linked_share_folder();
}

}  // namespace

std::filesystem::path pages_folder() {
  return weakly_canonical(share_folder() / "pages");
}

std::filesystem::path conf_folder() {
  return weakly_canonical(share_folder() / "conf");
}

std::string default_data_folder() {
  const char* home = std::getenv("HOME");
  if (home == nullptr || access("data", F_OK) == 0 || access(".", W_OK) == 0) return "data";
  return std::filesystem::path(home) / ".local/state/troupe";
}

}  // namespace troupe::cli
