#pragma once

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "troupe/server.hpp"

namespace troupe::cli {

struct Printed {
  int exit_code = 0;
  std::string out;
  std::string err;
};

inline Printed run_in_process(const std::vector<std::string>& words,
                              const room::Registry& kinds = {}) {
  std::vector<const char*> arguments{"troupe"};
  for (const std::string& word : words) arguments.push_back(word.c_str());
  testing::internal::CaptureStdout();
  testing::internal::CaptureStderr();
  const int exit_code = run(static_cast<int>(arguments.size()), arguments.data(), kinds);
  return {exit_code, testing::internal::GetCapturedStdout(),
          testing::internal::GetCapturedStderr()};
}

}  // namespace troupe::cli
