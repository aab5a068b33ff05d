#include "core/metrics.hpp"

#include <prometheus/text_serializer.h>

namespace troupe {

std::string Metrics::text() const {
  return prometheus::TextSerializer().Serialize(registry_.Collect());
}

void Metrics::count_refusal(std::string_view reason) {
  refusals_.Add({{"reason", std::string(reason)}}).Increment();
}

void Metrics::count_goodbye(std::string_view reason) {
  goodbyes_.Add({{"reason", std::string(reason)}}).Increment();
}

prometheus::Gauge& Metrics::gauge(const std::string& name, const std::string& help) {
  return prometheus::BuildGauge().Name("troupe_" + name).Help(help).Register(registry_).Add({});
}

prometheus::Counter& Metrics::counter(const std::string& name, const std::string& help) {
  return counters(name, help).Add({});
}

prometheus::Family<prometheus::Counter>& Metrics::counters(const std::string& name,
                                                           const std::string& help) {
  return prometheus::BuildCounter().Name("troupe_" + name).Help(help).Register(registry_);
}

prometheus::Histogram& Metrics::seconds(const std::string& name, const std::string& help) {
  return prometheus::BuildHistogram()
      .Name("troupe_" + name)
      .Help(help)
      .Register(registry_)
      .Add({}, Histogram::BucketBoundaries{0.000025, 0.0001, 0.0005, 0.001, 0.0025, 0.005, 0.01,
                                           0.025, 0.05, 0.1, 0.25, 1, 2.5});
}

}  // namespace troupe
