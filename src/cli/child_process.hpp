#pragma once

#include <boost/process/child.hpp>
#include <boost/process/pipe.hpp>
#include <optional>
#include <string>
#include <vector>

namespace troupe::cli {

/// A child process that runs this same program. It gets SIGTERM when its parent ends. It does not
/// get the terminal's Ctrl-C, so that the parent can stop its children in order.
class ChildProcess {
 public:
  explicit ChildProcess(const std::vector<std::string>& arguments);

  /// Asks the process to stop, and waits until it has.
  ~ChildProcess();

  /// Waits until the process writes to stdout. Returns false if it ends without doing so.
  bool wait_for_output() { return output_.get() != EOF; }

  /// Says how the process ended, such as "was killed by signal 9". Only the first call after its
  /// end returns anything.
  std::optional<std::string> take_exit_description();

  bool is_running() const { return child_.valid(); }
  void ask_to_stop() const;

 private:
  boost::process::ipstream output_;
  boost::process::child child_;
};

}  // namespace troupe::cli
