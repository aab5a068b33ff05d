#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "troupe/kind.hpp"

namespace troupe::rehearsal {

struct Findings {
  std::vector<std::string> problems;  ///< Faults, and signs that a room is not deterministic.
  std::vector<std::string> notes;     ///< Errors that a script raised without any random message.
};

/// Rehearses every room of the content that has a script, with random messages, calls and mail.
/// `folder` is where the content was read from. The same content gives the same findings.
Findings rehearse_scripts(const content::SharedBundle& content, const room::Registry& kinds,
                          const std::filesystem::path& folder);

}  // namespace troupe::rehearsal
