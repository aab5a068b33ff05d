#include "bots/histogram.hpp"

#include <algorithm>
#include <bit>
#include <nlohmann/json.hpp>

namespace troupe::bots {
namespace {

// A bucket holds the times that share their highest eight bits.
constexpr int kept_bits = 8;
constexpr std::size_t per_doubling = 1U << (kept_bits - 1);

std::size_t bucket_of(std::uint64_t microseconds) {
  const int dropped = std::max(0, static_cast<int>(std::bit_width(microseconds)) - kept_bits);
  return dropped * per_doubling + (microseconds >> dropped);
}

}  // namespace

void Histogram::record(TimeSpan span) {
  add(std::max(span, TimeSpan::zero()) / std::chrono::microseconds(1), 1);
}

void Histogram::add(std::uint64_t microseconds, std::uint64_t count) {
  if (count == 0) return;
  const std::size_t bucket = bucket_of(microseconds);
  if (bucket >= buckets_.size()) buckets_.resize(bucket + 1);
  buckets_[bucket] += count;
  count_ += count;
  max_us_ = std::max(max_us_, microseconds);
}

std::uint64_t Histogram::upper_bound_of(std::size_t bucket) const {
  const std::size_t dropped = std::max<std::size_t>(bucket / per_doubling, 1) - 1;
  return std::min(max_us_, ((bucket - dropped * per_doubling + 1) << dropped) - 1);
}

Histogram& Histogram::operator+=(const Histogram& other) {
  for (std::size_t i = 0; i < other.buckets_.size(); ++i)
    add(other.upper_bound_of(i), other.buckets_[i]);
  return *this;
}

double Histogram::quantile_ms(double share) const {
  std::uint64_t seen = 0;
  for (std::size_t i = 0; i < buckets_.size(); ++i) {
    seen += buckets_[i];
    if (seen > 0 && static_cast<double>(seen) >= share * static_cast<double>(count_)) {
      return static_cast<double>(upper_bound_of(i)) / 1000;
    }
  }
  return 0;
}

void to_json(nlohmann::ordered_json& json, const Histogram& histogram) {
  json = nlohmann::ordered_json::array();
  for (std::size_t i = 0; i < histogram.buckets_.size(); ++i) {
    if (histogram.buckets_[i] != 0)
      json.push_back({histogram.upper_bound_of(i), histogram.buckets_[i]});
  }
}

void from_json(const nlohmann::ordered_json& json, Histogram& histogram) {
  histogram = {};
  for (const auto& bucket : json) histogram.add(bucket.at(0), bucket.at(1));
}

}  // namespace troupe::bots
