#pragma once

#include <sys/types.h>

#include <csignal>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

#include "cluster/support/scratch.hpp"
#include "cluster/support/wait.hpp"

namespace troupe::harness {

using Words = std::vector<std::string>;
using Json = nlohmann::json;

Words operator+(Words words, const Words& more);

/// The command line of the built program with these arguments.
Words troupe_with(const Words& arguments);

struct Finished {
  int exit_code = 0;  ///< 128 plus the number of a signal that killed it.
  std::string out;
  std::string err;

  /// Throws, with all the output, if stdout is not JSON.
  Json json() const;
};

struct ProcessOptions {
  std::optional<std::pair<uid_t, gid_t>> user;
  int last_signal = SIGKILL;  ///< Ends it when its owner is destroyed or the test dies.
};

/// A child that never outlives the test. If the test fails, its stderr is shown.
class Process {
 public:
  explicit Process(Words command, ProcessOptions options = {});
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  pid_t pid() const { return pid_; }
  bool running();
  std::string out() const;
  std::string err() const;

  /// Waits for a line of stdout that begins `ready`. Throws if it exits instead.
  void wait_until_ready();
  /// Waits for this text on stderr.
  void wait_until_logged(const std::string& text);
  Finished wait(TimeSpan timeout = 60s);

  void signal(int number);
  void pause() { signal(SIGSTOP); }
  void resume() { signal(SIGCONT); }
  /// These two wait for its end.
  Finished kill();
  Finished terminate();

 private:
  Words command_;
  ProcessOptions options_;
  TempFolder logs_;
  pid_t pid_ = 0;
  std::optional<int> exit_code_;
};

/// Runs the built program to its end.
inline Finished run_troupe(const Words& arguments) {
  return Process(troupe_with(arguments)).wait();
}

}  // namespace troupe::harness
