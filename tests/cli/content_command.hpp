#pragma once

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "cli/run.hpp"

namespace troupe::cli {

struct Printed {
  int exit_code = 0;
  std::string out;
  std::string err;
};

/// Runs a command that needs no room kinds, in this process.
inline Printed run_content_command(const std::vector<std::string>& words) {
  std::vector<const char*> arguments{"troupe"};
  for (const std::string& word : words) arguments.push_back(word.c_str());
  testing::internal::CaptureStdout();
  testing::internal::CaptureStderr();
  const int exit_code = run(static_cast<int>(arguments.size()), arguments.data(), {});
  return {exit_code, testing::internal::GetCapturedStdout(),
          testing::internal::GetCapturedStderr()};
}

}  // namespace troupe::cli
