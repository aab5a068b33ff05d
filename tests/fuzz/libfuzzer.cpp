#include <algorithm>
#include <filesystem>

#include "core/crypto.hpp"
#include "core/files.hpp"
#include "fuzz/targets.hpp"

namespace {

// libFuzzer has the command line, so the program's name says which target it is.
const troupe::fuzz::Target& chosen_target(const std::string& name = {}) {
  static const auto targets = troupe::fuzz::all_targets();
  static const auto found = std::ranges::find(targets, name, &troupe::fuzz::Target::name);
  if (found == targets.end()) throw std::invalid_argument("no fuzz target is called " + name);
  return *found;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer names these.

/// Adds the target's seeds to the corpus, which is the last argument if that is a folder.
extern "C" int LLVMFuzzerInitialize(const int* argc, char*** argv) {
  const auto& target = chosen_target(std::filesystem::path((*argv)[0]).filename());
  const std::filesystem::path corpus = (*argv)[*argc - 1];
  if (!is_directory(corpus)) return 0;
  for (const troupe::Bytes& seed : target.seeds()) {
    troupe::write_file(corpus / troupe::hash_of(seed), troupe::text_of(seed));
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  chosen_target().run({data, size});
  return 0;
}

// NOLINTEND(readability-identifier-naming)
