#pragma once

#include "actors/settings.hpp"
#include "cli/command.hpp"

/// The options that are a node's limits and times.
namespace troupe::cli {

void describe_limit_options(po::options_description_easy_init add);

/// Throws WrongCall.
void read_limits(const Call& call, actors::Settings& settings);

}  // namespace troupe::cli
