#include "cli/child_process.hpp"

#include <fmt/format.h>
#include <sys/prctl.h>

#include <boost/process/args.hpp>
#include <boost/process/exe.hpp>
#include <boost/process/extend.hpp>
#include <boost/process/io.hpp>
#include <csignal>
#include <filesystem>
#include <utility>

namespace troupe::cli {

namespace process = boost::process;

ChildProcess::ChildProcess(const std::vector<std::string>& arguments)
    : child_(std::filesystem::read_symlink("/proc/self/exe"), process::args(arguments),
             process::std_out > output_, process::extend::on_exec_setup([parent = getpid()](auto&) {
               setpgid(0, 0);
               prctl(PR_SET_PDEATHSIG, SIGTERM);
               // If the parent has ended before prctl(), no signal will come.
               if (getppid() != parent) _exit(EXIT_FAILURE);
               // Outside the terminal's foreground group, writing a log line could stop it.
               std::signal(SIGTTOU, SIG_IGN);
               sigset_t none;
               sigemptyset(&none);
               sigprocmask(SIG_SETMASK, &none, nullptr);
             })) {}

ChildProcess::~ChildProcess() {
  ask_to_stop();
  std::error_code ignored;
  child_.wait(ignored);
}

std::optional<std::string> ChildProcess::take_exit_description() {
  if (!is_running() || child_.running()) return std::nullopt;
  const int status = std::exchange(child_, {}).native_exit_code();
  return WIFSIGNALED(status) ? fmt::format("was killed by signal {}", WTERMSIG(status))
                             : fmt::format("exited with status {}", WEXITSTATUS(status));
}

void ChildProcess::ask_to_stop() const {
  if (!is_running()) return;
  kill(child_.id(), SIGTERM);
  kill(child_.id(), SIGCONT);
}

}  // namespace troupe::cli
