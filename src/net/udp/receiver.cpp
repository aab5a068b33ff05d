#include "net/udp/receiver.hpp"

namespace troupe::net::udp {
namespace {

constexpr std::size_t max_early_segments = 256;

}  // namespace

void Receiver::receive(Offset offset, ByteSpan segment, Bytes& in_order) {
  if (offset + std::ssize(segment) > received_ + Offset{max_window_bytes}) return;
  highest_offset_ = std::max(highest_offset_, offset);
  if (offset > received_) return keep_early(offset, segment);
  deliver(offset, segment, in_order);
  if (early_.empty()) return;
  auto next = early_.begin();
  for (; next != early_.end() && next->first <= received_; ++next)
    deliver(next->first, next->second, in_order);
  early_.erase(early_.begin(), next);
  if (early_.empty()) early_.shrink_to_fit();
}

// The limits bound the memory that a hostile sender can take. An honest sender's segments overlap
// only where it repeats one, so twice the window is enough.
void Receiver::keep_early(Offset offset, ByteSpan segment) {
  std::size_t bytes = segment.size();
  for (const auto& [start, kept] : early_) bytes += kept.size();
  if (segment.empty() || early_.size() == max_early_segments || bytes > 2 * max_window_bytes)
    return;
  if (Bytes& kept = early_[offset]; kept.size() < segment.size()) kept = copy_of(segment);
}

void Receiver::deliver(Offset offset, ByteSpan segment, Bytes& in_order) {
  const Offset end = offset + std::ssize(segment);
  if (end <= received_) return;
  append(in_order, segment.last(end - received_));
  received_ = end;
}

Offset Receiver::missing() const {
  return std::max<Offset>(0,
                          (early_.empty() ? highest_offset_ : early_.begin()->first) - received_);
}

}  // namespace troupe::net::udp
