#pragma once

#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <vector>

#include "bots/clock.hpp"

namespace troupe::bots {

/// A histogram of durations from a microsecond up, accurate to 1%. Adding histograms loses no
/// accuracy.
class Histogram {
 public:
  void record(TimeSpan span);
  Histogram& operator+=(const Histogram& other);

  std::uint64_t count() const { return count_; }
  double max_ms() const { return static_cast<double>(max_us_) / 1000; }
  /// The duration within which this share of the samples lie, rounded up. It is 0 without samples.
  double quantile_ms(double share) const;

  /// The JSON is a list of buckets, each as [upper bound in microseconds, count].
  friend void to_json(nlohmann::ordered_json& json, const Histogram& histogram);
  friend void from_json(const nlohmann::ordered_json& json, Histogram& histogram);

 private:
  void add(std::uint64_t microseconds, std::uint64_t count);
  std::uint64_t upper_bound_of(std::size_t bucket) const;

  std::vector<std::uint64_t> buckets_;
  std::uint64_t count_ = 0;
  std::uint64_t max_us_ = 0;
};

}  // namespace troupe::bots
