#include "cluster/support/process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <gtest/gtest.h>
#include <semaphore.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <system_error>

#include "core/files.hpp"

namespace troupe::harness {
namespace {

constexpr std::size_t shown_log_bytes = 8000;

void redirect(int descriptor, const char* file, int flags) {
  dup2(open(file, flags), descriptor);
}

// Runs between fork and exec, so it makes system calls only.
[[noreturn]] void become(char* const* argv, const char* out, const char* err,
                         const ProcessOptions& options, pid_t parent) {
  setpgid(0, 0);
  redirect(STDIN_FILENO, "/dev/null", O_RDONLY);
  redirect(STDOUT_FILENO, out, O_WRONLY | O_APPEND);
  redirect(STDERR_FILENO, err, O_WRONLY | O_APPEND);
  closefrom(STDERR_FILENO + 1);
  const auto& user = options.user;
  const bool as_asked =
      !user || (setgid(user->second) == 0 && setuid(user->first) == 0 && chdir("/") == 0);
  prctl(PR_SET_PDEATHSIG, options.last_signal);
  if (as_asked && getppid() == parent) execv(argv[0], argv);
  _exit(127);
}

// libfaketime names its shared memory after the process, and removes it only at a normal exit.
void remove_faketime_memory(pid_t pid) {
  shm_unlink(fmt::format("/faketime_shm_{}", pid).c_str());
  sem_unlink(fmt::format("/faketime_sem_{}", pid).c_str());
}

}  // namespace

Words operator+(Words words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

Words troupe_with(const Words& arguments) {
  return Words{TROUPE_BIN_DIR "/troupe"} + arguments;
}

Json Finished::json() const {
  Json parsed = Json::parse(out, nullptr, false);
  if (!parsed.is_discarded()) return parsed;
  throw std::runtime_error(fmt::format("expected JSON; exit {}\n{}\n{}", exit_code, out, err));
}

Process::Process(Words command, ProcessOptions options)
    : command_(std::move(command)), options_(std::move(options)) {
  std::vector<char*> argv(command_.size() + 1);
  std::ranges::transform(command_, argv.begin(), [](std::string& word) { return word.data(); });
  const std::string out = logs_ / "out";
  const std::string err = logs_ / "err";
  write_file(out, "");
  write_file(err, "");

  const pid_t parent = getpid();
  pid_ = fork();
  if (pid_ < 0) throw std::system_error(errno, std::system_category(), "fork");
  if (pid_ == 0) become(argv.data(), out.c_str(), err.c_str(), options_, parent);
  setpgid(pid_, pid_);
}

Process::~Process() {
  if (running()) {
    // Its process group holds its own children too.
    ::kill(-pid_, options_.last_signal);
    ::kill(-pid_, SIGCONT);
    waitpid(pid_, nullptr, 0);
    remove_faketime_memory(pid_);
  }
  if (!testing::Test::HasFailure() && std::uncaught_exceptions() == 0) return;
  const std::string log = err();
  fmt::print(stderr, "---- {} (pid {})\n{}\n", fmt::join(command_, " "), pid_,
             log.substr(log.size() - std::min(log.size(), shown_log_bytes)));
}

bool Process::running() {
  int status = 0;
  if (!exit_code_ && waitpid(pid_, &status, WNOHANG) == pid_) {
    exit_code_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    remove_faketime_memory(pid_);
  }
  return !exit_code_;
}

std::string Process::out() const {
  return read_file(logs_ / "out");
}

std::string Process::err() const {
  return read_file(logs_ / "err");
}

void Process::wait_until_ready() {
  wait_for("a line that begins `ready`", [&] {
    if (!running()) throw std::runtime_error(fmt::format("exit {}: {}", *exit_code_, err()));
    const std::string lines = "\n" + out();
    return lines.find("\nready") != std::string::npos && lines.ends_with('\n');
  });
}

void Process::wait_until_logged(const std::string& text) {
  wait_for("'" + text + "' in the log", [&] { return err().find(text) != std::string::npos; });
}

Finished Process::wait(TimeSpan timeout) {
  wait_for("the end of " + command_.front(), [&] { return !running(); }, timeout);
  return {*exit_code_, out(), err()};
}

void Process::signal(int number) {
  if (running()) ::kill(pid_, number);
}

Finished Process::kill() {
  signal(SIGKILL);
  return wait();
}

Finished Process::terminate() {
  signal(SIGTERM);
  return wait();
}

}  // namespace troupe::harness
