#pragma once

#include "actors/settings.hpp"
#include "cli/command.hpp"

/// The options for a node's limits and timeouts.
namespace troupe::cli {

OptionGroup limit_options();

/// Throws UsageError.
void read_limits(const Arguments& args, actors::Settings& settings);

}  // namespace troupe::cli
