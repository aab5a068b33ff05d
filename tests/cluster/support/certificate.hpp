#pragma once

#include <string>

#include "cluster/support/process.hpp"

namespace troupe::harness {

/// Writes a certificate for 127.0.0.1 to NAME.crt, and its key to NAME.key. `key` is what follows
/// `openssl req -newkey`. The certificate is self-signed, unless `key` also names an authority.
void make_certificate(const std::string& name,
                      const Words& key = {"ec", "-pkeyopt", "group:P-256"});

}  // namespace troupe::harness
