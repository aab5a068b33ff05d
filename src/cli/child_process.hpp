#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

namespace troupe::cli {

/// A child process that runs this same program. It gets SIGTERM when its parent ends. It does not
/// get the terminal's Ctrl-C, so that the parent can stop its children in order.
class ChildProcess {
 public:
  explicit ChildProcess(std::vector<std::string> arguments);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;

  /// Asks the process to stop, and waits until it has.
  ~ChildProcess();

  /// Waits until the process writes to stdout. Returns false if it ends without doing so.
  bool wait_for_output() const;

  /// Says how the process ended, such as "was killed by signal 9". Only the first call after its
  /// end returns anything.
  std::optional<std::string> take_exit_description();

  bool is_running() const { return pid_ > 0; }
  void ask_to_stop() const;

 private:
  pid_t pid_ = 0;
  int output_ = -1;
};

}  // namespace troupe::cli
