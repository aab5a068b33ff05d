#include "cli/child_process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <filesystem>
#include <system_error>

namespace troupe::cli {

ChildProcess::ChildProcess(std::vector<std::string> arguments) {
  std::string program = std::filesystem::read_symlink("/proc/self/exe");
  std::vector<char*> argv{program.data()};
  for (std::string& argument : arguments) argv.push_back(argument.data());
  argv.push_back(nullptr);

  const pid_t parent = getpid();
  std::array<int, 2> pipe{};
  if (pipe2(pipe.data(), O_CLOEXEC) == 0) pid_ = fork();
  if (pid_ < 0 || pipe[1] == 0) {
    throw std::system_error(errno, std::generic_category(), "cannot start a process");
  }
  if (pid_ == 0) {
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    // The child is not in the terminal's foreground group, so writing a log line could otherwise
    // stop it.
    std::signal(SIGTTOU, SIG_IGN);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, nullptr);
    dup2(pipe[1], STDOUT_FILENO);
    // If the parent has ended before prctl(), no signal will come.
    if (getppid() == parent) execv(argv[0], argv.data());
    _exit(127);
  }
  close(pipe[1]);
  output_ = pipe[0];
}

ChildProcess::~ChildProcess() {
  ask_to_stop();
  if (is_running()) waitpid(pid_, nullptr, 0);
  close(output_);
}

bool ChildProcess::wait_for_output() const {
  char first = 0;
  return read(output_, &first, 1) == 1;
}

std::optional<std::string> ChildProcess::take_exit_description() {
  int status = 0;
  if (!is_running() || waitpid(pid_, &status, WNOHANG) != pid_) return std::nullopt;
  pid_ = 0;
  return WIFSIGNALED(status) ? fmt::format("was killed by signal {}", WTERMSIG(status))
                             : fmt::format("exited with status {}", WEXITSTATUS(status));
}

void ChildProcess::ask_to_stop() const {
  if (!is_running()) return;
  kill(pid_, SIGTERM);
  kill(pid_, SIGCONT);
}

}  // namespace troupe::cli
