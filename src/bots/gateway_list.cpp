#include "bots/gateway_list.hpp"

#include <algorithm>
#include <stdexcept>

namespace troupe::bots {
namespace {

constexpr auto retry_pause = std::chrono::milliseconds(250);
constexpr std::size_t max_gateways = 256;

}  // namespace

GatewayList::GatewayList(const std::vector<Gateway>& given, std::size_t seed) : random_(seed) {
  if (given.empty()) throw std::invalid_argument("a client needs a gateway");
  for (const Gateway& gateway : given) {
    if (find(gateway) == nullptr) entries_.push_back({.gateway = gateway, .is_given = true});
  }
}

std::optional<Gateway> GatewayList::take_working(Time now) {
  return take(working_ ? find(*working_) : nullptr, now);
}

std::optional<Gateway> GatewayList::take_next(Time now) {
  return take(&*std::ranges::min_element(entries_, {}, &Entry::due_at), now);
}

void GatewayList::on_welcome(const Gateway& gateway) {
  working_ = gateway;
  for (Entry& entry : entries_) {
    entry.due_at = Time::min();
    entry.backoff = {};
  }
}

void GatewayList::on_goodbye(const Gateway& gateway) {
  if (!working_) working_ = gateway;
}

void GatewayList::on_failure(const Gateway& gateway, Time now, bool is_busy) {
  Entry* entry = find(gateway);
  if (entry == nullptr) return;
  entry->has_failed = true;
  entry->due_at = now + (is_busy ? entry->backoff.next() : TimeSpan(retry_pause));
}

// A proxy has other nodes behind it, so it stays first. A node's own address goes last: a frozen
// node still accepts TCP connections, and each would hold the login until its timeout.
void GatewayList::on_loss(const Gateway& gateway, Time now) {
  Entry* entry = find(gateway);
  if (entry == nullptr || !entry->is_named) return;
  entry->due_at = now;
  working_.reset();
}

void GatewayList::learn(const std::vector<Gateway>& named) {
  if (named.empty()) return;
  const auto is_gone = [&](const Entry& entry) {
    return !entry.is_given && std::ranges::find(named, entry.gateway) == named.end();
  };
  std::erase_if(entries_, is_gone);
  for (const Gateway& gateway : named) {
    if (Entry* entry = find(gateway)) {
      entry->is_named = true;
    } else if (entries_.size() < max_gateways) {
      entries_.push_back({.gateway = gateway, .is_named = true});
    }
  }
  const auto nodes = std::stable_partition(entries_.begin(), entries_.end(),
                                           [](const Entry& entry) { return !entry.is_named; });
  std::shuffle(nodes, entries_.end(), random_);
}

bool GatewayList::have_all_failed() const {
  return std::ranges::all_of(entries_, &Entry::has_failed);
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
