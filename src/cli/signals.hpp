#pragma once

#include <chrono>
#include <csignal>
#include <initializer_list>

namespace troupe::cli {

/// Blocks signals so that wait() can receive them. Construct it before any thread starts, because
/// threads inherit the blocking.
class Signals {
 public:
  Signals(std::initializer_list<int> signals) {
    sigemptyset(&set_);
    for (const int signal : signals) sigaddset(&set_, signal);
    pthread_sigmask(SIG_BLOCK, &set_, nullptr);
  }

  /// Returns the signal, or -1 if none came.
  int wait(std::chrono::milliseconds timeout) const {
    const timespec time{timeout.count() / 1000, timeout.count() % 1000 * 1'000'000};
    return sigtimedwait(&set_, nullptr, &time);
  }

  /// Unblocks one signal on this thread, so that it has its usual effect again.
  static void release(int signal) {
    sigset_t one;
    sigemptyset(&one);
    sigaddset(&one, signal);
    pthread_sigmask(SIG_UNBLOCK, &one, nullptr);
  }

 private:
  sigset_t set_{};
};

}  // namespace troupe::cli
