#pragma once

#include <filesystem>
#include <optional>

namespace troupe::cli {

/// The lowest CPU limit of this process's cgroup and of those above it, in cores. It reads cgroups
/// of versions 1 and 2. It looks for /proc and the mounts under `root`, which tests can change.
std::optional<double> cgroup_cpu_limit(const std::filesystem::path& root = "/");

/// How many threads the process can keep busy without being throttled. At least 1.
int usable_cores();

}  // namespace troupe::cli
