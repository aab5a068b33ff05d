#pragma once

#include "cli/command.hpp"
#include "net/sign_in_settings.hpp"

namespace troupe::cli {

OptionGroup sign_in_options();

/// Reads everything except the login keys, which a node may have to create first. Throws UsageError
/// if the file of issuers is wrong.
net::SignInSettings read_sign_in_settings(const Arguments& args);

}  // namespace troupe::cli
