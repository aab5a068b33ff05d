#include "net/sign_in/key_cache.hpp"

#include <pthread.h>
#include <spdlog/spdlog.h>

#include <algorithm>

#include "net/sign_in/key_source.hpp"

namespace troupe::net {
namespace {

/// After failures, the pauses are 1, 2, 4 and so on to 32 s.
std::chrono::seconds pause_before_fetch(const Issuer& issuer, int failures) {
  constexpr int max_doublings = 5;
  if (failures == 0) return issuer.refresh;
  return std::min(issuer.refresh, std::chrono::seconds(1 << std::min(failures - 1, max_doublings)));
}

}  // namespace

KeyCache::KeyCache(Issuer issuer, std::function<void()> on_failure, KeyCacheTimes times)
    : issuer_(std::move(issuer)),
      on_failure_(std::move(on_failure)),
      times_(times),
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

KeyCache::Lookup KeyCache::find(const Jwt& token) {
  const Time now = std::chrono::steady_clock::now();
  const std::lock_guard lock(mutex_);
  if (const PublicKey* key = keys_.find(token); key != nullptr && now < valid_until_) return {*key};
  if (!is_fetching_ && now >= next_requested_fetch_) {
    is_fetching_ = true;
    next_requested_fetch_ = now + times_.min_fetch_interval;
    fetch_requested_.notify_one();
  }
  return {std::nullopt, is_fetching_, failures_ > 0, fetched_at_};
}

std::uint64_t KeyCache::finished_fetches() const {
  const std::lock_guard lock(mutex_);
  return finished_fetches_;
}

void KeyCache::run(const std::stop_token& stop) {
  pthread_setname_np(pthread_self(), "keys");
  while (!stop.stop_requested()) {
    const auto started_at = std::chrono::system_clock::now();
    std::optional<KeySet> fetched = try_to_fetch(stop);
    // An empty key set still replaces the old one, because the issuer may have revoked every key.
    const bool has_failed = !fetched || fetched->empty();
    if (has_failed && !stop.stop_requested()) on_failure_();

    std::unique_lock lock(mutex_);
    if (fetched) {
      keys_ = std::move(*fetched);
      fetched_at_ = started_at;
      valid_until_ = std::chrono::steady_clock::now() + times_.max_outage;
    }
    failures_ = has_failed ? failures_ + 1 : 0;
    is_fetching_ = false;
    ++finished_fetches_;
    fetch_requested_.wait_for(lock, stop, pause_before_fetch(issuer_, failures_),
                              [this] { return is_fetching_; });
    is_fetching_ = true;
  }
}

// Only this thread writes `failures_`, so it can read that without the lock.
std::optional<KeySet> KeyCache::try_to_fetch(const std::stop_token& stop) const {
  try {
    KeySet keys = fetch_key_set(issuer_, stop);
    if (keys.empty()) {
      spdlog::warn("the key set of {} has no key for RS256 or ES256", issuer_.label);
    } else if (failures_ > 0) {
      spdlog::info("the key set of {} can be fetched again", issuer_.label);
    }
    return keys;
  } catch (const std::exception& error) {
    if (stop.stop_requested()) return std::nullopt;
    spdlog::warn("cannot fetch the key set of {} from {}: {}", issuer_.label, issuer_.keys,
                 error.what());
    return std::nullopt;
  }
}

}  // namespace troupe::net
