#pragma once

#include <chrono>
#include <string>
#include <vector>

namespace troupe::net {

/// A sign-in service, such as a Firebase project, whose tokens log players in.
struct Issuer {
  /// What an account stores to remember who may log it in. Each tenant has its own.
  std::string id() const { return tenant.empty() ? iss : iss + '#' + tenant; }

  std::string label;                 ///< The names of its accounts begin with this and a colon.
  std::string iss;                   ///< The `iss` claim of its tokens.
  std::vector<std::string> aliases;  ///< Other values of `iss` that its tokens may have.
  /// The Firebase tenant that its tokens must name. If this is empty, they must name none.
  std::string tenant;
  std::vector<std::string> audiences;  ///< A token's `aud` must have one of these.
  std::string keys;                    ///< The URL or the file of its key set.
  /// The authorities that may sign the certificate of that URL. If empty, the system's are used.
  std::string ca_file;
  std::string name_claim;  ///< The claim that holds a player's display name. It may be empty.
  std::chrono::seconds refresh{300};  ///< How often the key set is fetched.
};

/// Whose login tokens a node accepts.
struct SignInSettings {
  std::vector<std::string> login_keys;  ///< The game's own keys, as read_login_key() returns them.
  std::string name_claim;  ///< The claim that holds a display name in the tokens of those keys.
  std::vector<Issuer> issuers;
};

}  // namespace troupe::net
