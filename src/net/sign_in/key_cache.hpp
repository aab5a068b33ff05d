#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

#include "net/sign_in/key_set.hpp"
#include "net/sign_in_settings.hpp"

namespace troupe::net {

/// Reads the issuer's key set from its file or its URL. It blocks, and throws if it fails.
KeySet fetch_key_set(const Issuer& issuer, const std::stop_token& stop = {});

struct KeyCacheTimes {
  /// Anyone can show a token with an unknown key id, so those start at most one fetch in this time.
  std::chrono::milliseconds between_demands = std::chrono::seconds(10);

  /// Keys serve for this long while the issuer is away. It may have revoked one meanwhile.
  std::chrono::milliseconds longest_outage = std::chrono::hours(24);
};

/// One issuer's keys. A thread of its own fetches them at the start, at each refresh, and when a
/// token names an unknown key. No member waits for a fetch.
class KeyCache {
 public:
  struct Lookup {
    std::optional<PublicKey> key;
    bool is_fetching = false;  ///< Ask again once fetches() has changed.
    bool has_failed = false;   ///< The last fetch did, so the issuer may have keys that this lacks.
    std::chrono::system_clock::time_point fetched_at;  ///< When the last good fetch began.
  };

  /// `on_failure` is called on the cache's thread.
  KeyCache(Issuer issuer, std::function<void()> on_failure, KeyCacheTimes times = {});

  const Issuer& issuer() const { return issuer_; }
  Lookup find(const Jwt& token);

  /// How many have ended, well or not.
  std::uint64_t finished_fetches() const;

 private:
  using Time = std::chrono::steady_clock::time_point;

  void run(const std::stop_token& stop);
  std::optional<KeySet> try_to_fetch(const std::stop_token& stop) const;

  const Issuer issuer_;
  const std::function<void()> on_failure_;
  const KeyCacheTimes times_;

  mutable std::mutex mutex_;
  std::condition_variable_any demanded_;
  KeySet keys_;
  std::chrono::system_clock::time_point fetched_at_;
  Time valid_until_;
  Time next_demand_;
  bool is_fetching_ = true;
  int failures_ = 0;  ///< In a row.
  std::uint64_t fetches_ = 0;

  std::jthread thread_;
};

}  // namespace troupe::net
