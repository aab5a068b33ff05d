#pragma once

#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <vector>

#include "bots/clock.hpp"

namespace troupe::bots {

/// Counts lengths of time to within 1%, from a microsecond up. Sums of histograms lose nothing.
class Histogram {
 public:
  void record(TimeSpan span);
  Histogram& operator+=(const Histogram& other);

  std::uint64_t count() const { return count_; }
  double max_ms() const { return static_cast<double>(max_us_) / 1000; }
  /// No less than the least time that `share` of the samples are within. 0 if there are none.
  double quantile_ms(double share) const;

  /// A list of [microseconds, count], each for the samples up to that time.
  friend void to_json(nlohmann::ordered_json& json, const Histogram& histogram);
  friend void from_json(const nlohmann::ordered_json& json, Histogram& histogram);

 private:
  void add(std::uint64_t microseconds, std::uint64_t count);
  std::uint64_t top_of(std::size_t bucket) const;

  std::vector<std::uint64_t> buckets_;
  std::uint64_t count_ = 0;
  std::uint64_t max_us_ = 0;
};

}  // namespace troupe::bots
