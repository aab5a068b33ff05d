#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

#include "net/sign_in/key_set.hpp"
#include "net/sign_in_settings.hpp"

namespace troupe::net {

struct KeyCacheTimes {
  /// Anyone can send a token with an unknown key id, so such tokens start at most one fetch in this
  /// time.
  std::chrono::milliseconds min_fetch_interval = std::chrono::seconds(10);

  /// Known keys stay valid for this long while fetches fail. There is a limit because the issuer
  /// may have revoked a key meanwhile.
  std::chrono::milliseconds max_outage = std::chrono::hours(24);
};

/// One issuer's keys. A thread of its own fetches them at the start, at each refresh, and when a
/// token names an unknown key. No method waits for a fetch.
class KeyCache {
 public:
  struct Lookup {
    std::optional<PublicKey> key;
    bool is_fetching = false;  ///< Ask again once finished_fetches() has changed.
    /// The last fetch failed or found no key, so the cache may lack a valid key.
    bool has_failed = false;
    /// When the fetch of the present keys began.
    std::chrono::system_clock::time_point fetched_at;
  };

  /// `on_failure` is called on the cache's thread, after each fetch that fails or finds no key.
  KeyCache(Issuer issuer, std::function<void()> on_failure, KeyCacheTimes times = {});

  const Issuer& issuer() const { return issuer_; }
  Lookup find(const Jwt& token);

  /// How many fetches have ended, whether they succeeded or failed.
  std::uint64_t finished_fetches() const;

 private:
  using Time = std::chrono::steady_clock::time_point;

  void run(const std::stop_token& stop);
  std::optional<KeySet> try_to_fetch(const std::stop_token& stop) const;

  const Issuer issuer_;
  const std::function<void()> on_failure_;
  const KeyCacheTimes times_;

  mutable std::mutex mutex_;
  std::condition_variable_any fetch_requested_;
  KeySet keys_;
  std::chrono::system_clock::time_point fetched_at_;
  Time valid_until_;
  Time next_requested_fetch_;
  bool is_fetching_ = true;
  int failures_ = 0;  ///< How many fetches in a row have failed.
  std::uint64_t finished_fetches_ = 0;

  std::jthread thread_;
};

}  // namespace troupe::net
