#pragma once

#include <stop_token>
#include <string>

#include "net/sign_in/key_set.hpp"
#include "net/sign_in_settings.hpp"

/// Reading an issuer's key set from its source, which is a URL or a file.
namespace troupe::net {

inline bool is_url(const std::string& source) {
  return source.find("://") != std::string::npos;
}

/// Whether the URL uses TLS or stays on loopback, so that nobody on the path can change the keys.
bool is_safe_url(const std::string& url);

/// Reads the issuer's key set. It blocks, so never call it on a game loop. Throws an error that
/// names the cause.
KeySet fetch_key_set(const Issuer& issuer, const std::stop_token& stop = {});

}  // namespace troupe::net
