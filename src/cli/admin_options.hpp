#pragma once

#include "admin/client.hpp"
#include "cli/command.hpp"

/// How a command finds a running cluster.
namespace troupe::cli {

void describe_admin_options(po::options_description_easy_init add);
admin::Client connect_as_operator(const Call& call);

}  // namespace troupe::cli
