#include "bots/gateway_list.hpp"

#include <algorithm>
#include <stdexcept>

namespace troupe::bots {
namespace {

constexpr auto retry_pause = std::chrono::milliseconds(250);
constexpr std::size_t max_gateways = 256;

}  // namespace

GatewayList::GatewayList(const std::vector<Gateway>& configured, std::size_t seed) : random_(seed) {
  if (configured.empty()) throw std::invalid_argument("a client needs a gateway");
  for (const Gateway& gateway : configured) {
    if (find(gateway) == nullptr) entries_.push_back({.gateway = gateway, .is_configured = true});
  }
}

std::optional<Gateway> GatewayList::take_preferred(Time now) {
  return take(preferred_ ? find(*preferred_) : nullptr, now);
}

std::optional<Gateway> GatewayList::take_next(Time now) {
  return take(&*std::ranges::min_element(entries_, {}, &Entry::due_at), now);
}

void GatewayList::on_welcome(const Gateway& gateway) {
  preferred_ = gateway;
  for (Entry& entry : entries_) {
    entry.due_at = Time::min();
    entry.backoff = {};
  }
}

void GatewayList::on_goodbye(const Gateway& gateway) {
  if (!preferred_) preferred_ = gateway;
}

void GatewayList::on_failure(const Gateway& gateway, Time now, bool is_busy) {
  Entry* entry = find(gateway);
  if (entry == nullptr) return;
  ++entry->failures;
  entry->due_at = now + (is_busy ? entry->backoff.next() : TimeSpan(retry_pause));
}

// A proxy has other nodes behind it, so it is tried first again. A node's own address is tried
// last, because a frozen node still accepts TCP connections, and each login would wait for its
// timeout.
void GatewayList::on_loss(const Gateway& gateway, Time now) {
  Entry* entry = find(gateway);
  if (entry == nullptr || !entry->is_advertised) return;
  entry->due_at = now;
  preferred_.reset();
}

void GatewayList::learn(const std::vector<Gateway>& advertised) {
  if (advertised.empty()) return;
  const auto is_gone = [&](const Entry& entry) {
    return !entry.is_configured && std::ranges::find(advertised, entry.gateway) == advertised.end();
  };
  std::erase_if(entries_, is_gone);
  for (const Gateway& gateway : advertised) {
    if (Entry* entry = find(gateway)) {
      entry->is_advertised = true;
    } else if (entries_.size() < max_gateways) {
      entries_.push_back({.gateway = gateway, .is_advertised = true});
    }
  }
  const auto nodes = std::stable_partition(entries_.begin(), entries_.end(),
                                           [](const Entry& entry) { return !entry.is_advertised; });
  std::shuffle(nodes, entries_.end(), random_);
}

bool GatewayList::have_all_failed_twice() const {
  return std::ranges::all_of(entries_, [](const Entry& entry) { return entry.failures >= 2; });
}

GatewayList::Entry* GatewayList::find(const Gateway& gateway) {
  const auto found = std::ranges::find(entries_, gateway, &Entry::gateway);
  return found == entries_.end() ? nullptr : &*found;
}

std::optional<Gateway> GatewayList::take(Entry* entry, Time now) {
  if (entry == nullptr || now < entry->due_at) return std::nullopt;
  entry->due_at = Time::max();
  return entry->gateway;
}

}  // namespace troupe::bots
