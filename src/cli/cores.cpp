#include "cli/cores.hpp"

#include <sched.h>

#include <algorithm>
#include <fstream>
#include <sstream>
#include <string>

namespace troupe::cli {
namespace {

bool lists_cpu(const std::string& controllers) {
  return (',' + controllers + ',').find(",cpu,") != std::string::npos;
}

/// A line of /proc/self/mountinfo.
struct Mount {
  explicit Mount(const std::string& line) {
    std::istringstream fields(line);
    std::string skipped;
    fields >> skipped >> skipped >> skipped >> top >> point;
    while (fields >> skipped && skipped != "-") {
    }
    fields >> type >> skipped >> options;
  }

  std::string top;  ///< The cgroup that is seen at the mount point.
  std::string point;
  std::string type;
  std::string options;
};

/// This process's cgroup in the one hierarchy of version 2, or else in version 1's for the CPU.
std::filesystem::path own_cgroup(const std::filesystem::path& root, bool is_version_2) {
  std::ifstream lines(root / "proc/self/cgroup");
  for (std::string id, controllers, path; std::getline(lines, id, ':') &&
                                          std::getline(lines, controllers, ':') &&
                                          std::getline(lines, path);) {
    if (is_version_2 ? controllers.empty() : lists_cpu(controllers)) return path;
  }
  return {};
}

// No limit is written as "max" in version 2, and as -1 in version 1.
std::optional<double> limit_of_cgroup(const std::filesystem::path& folder) {
  double quota = 0;
  double period = 0;
  if (!(std::ifstream(folder / "cpu.max") >> quota >> period)) {
    std::ifstream(folder / "cpu.cfs_quota_us") >> quota;
    std::ifstream(folder / "cpu.cfs_period_us") >> period;
  }
  return quota > 0 && period > 0 ? std::optional(quota / period) : std::nullopt;
}

}  // namespace

std::optional<double> cgroup_cpu_limit(const std::filesystem::path& root) {
  std::optional<double> lowest;
  const auto apply_limit_of = [&](const std::filesystem::path& folder) {
    if (const auto limit = limit_of_cgroup(folder))
      lowest = std::min(*limit, lowest.value_or(*limit));
  };
  std::ifstream mounts(root / "proc/self/mountinfo");
  for (std::string line; std::getline(mounts, line);) {
    const Mount mount(line);
    const bool is_version_2 = mount.type == "cgroup2";
    if (!is_version_2 && !(mount.type == "cgroup" && lists_cpu(mount.options))) continue;
    const auto relative_path = own_cgroup(root, is_version_2).lexically_relative(mount.top);
    if (relative_path.empty() || *relative_path.begin() == "..") continue;
    auto folder = root / std::filesystem::path(mount.point).relative_path();
    apply_limit_of(folder);
    for (const auto& name : relative_path) apply_limit_of(folder /= name);
  }
  return lowest;
}

// The limit is rounded down, because a game loop that is throttled runs its ticks late.
int usable_cores() {
  cpu_set_t allowed;
  const double cores =
      sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
  return std::max(1, static_cast<int>(std::min(cores, cgroup_cpu_limit().value_or(cores))));
}

}  // namespace troupe::cli
