#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

namespace troupe::cli {

/// Another run of this program. It gets SIGTERM when this one ends, and not the terminal's Ctrl-C.
class Child {
 public:
  explicit Child(std::vector<std::string> arguments);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  /// Stops it, and waits.
  ~Child();

  /// Waits for its first output. False if it ended without any.
  bool says_something() const;

  /// How it ended, such as "was killed by signal 9": once, and only after it has.
  std::optional<std::string> take_ending();

  bool is_running() const { return pid_ > 0; }
  void ask_to_stop() const;

 private:
  pid_t pid_ = 0;
  int output_ = -1;
};

}  // namespace troupe::cli
