#include "net/udp/sender.hpp"

#include <utility>

#include "core/invariant.hpp"

namespace troupe::net::udp {
namespace {

using namespace std::chrono_literals;

constexpr Offset full_segment = max_segment_bytes;

// A busy connection sends its next datagram within this time, which is a little over a tick at 20
// Hz.
constexpr Duration wait_for_next_datagram = 60ms;
constexpr Duration max_backoff = 1s;
constexpr int max_doublings = 6;
constexpr std::size_t usual_buffer_bytes = 2048;

Duration backed_off(Duration wait, int doublings) {
  return std::max(wait, std::min(wait * (1 << doublings), max_backoff));
}

}  // namespace

void Sender::write(ByteSpan bytes) {
  // Every player has such a buffer. To save memory, a small one grows in steps and does not double.
  constexpr std::size_t step = 256;
  const std::size_t size = buffer_.size() + bytes.size();
  if (size <= usual_buffer_bytes) buffer_.reserve((size + step - 1) / step * step);
  append(buffer_, bytes);
}

void Sender::on_ack(Offset received) {
  check_invariant(received <= sent_, "only bytes that were sent are acknowledged");
  if (received <= acknowledged_) return;
  window_.on_ack(acknowledged_, received, sent_);
  acknowledged_ = received;
  resend_from_ = std::max(resend_from_, received);
  sent_once_from_ = std::max(sent_once_from_, received);
  timeouts_ = 0;

  // Acknowledged bytes are erased only once they are half of the buffer. This keeps the cost of
  // moving the rest in proportion to the bytes sent.
  const Offset done = acknowledged_ - buffer_offset_;
  if (2 * done < std::ssize(buffer_)) return;
  buffer_.erase(buffer_.begin(), buffer_.begin() + done);
  buffer_offset_ = acknowledged_;
  if (buffer_.capacity() > std::max(usual_buffer_bytes, 4 * buffer_.size()))
    buffer_.shrink_to_fit();
}

void Sender::on_missing(Offset count, Time now) {
  if (count == 0 || acknowledged_ == sent_) return;
  window_.on_loss(acknowledged_, sent_);
  if (acknowledged_ >= resend_to_) {
    failed_resends_ = 0;
  } else if (now - resent_at_ >= backed_off(round_trip_.timeout(), failed_resends_)) {
    failed_resends_ = std::min(failed_resends_ + 1, max_doublings);
  } else {
    return;
  }
  resend_from_ = acknowledged_;
  resend_to_ = std::min(sent_, acknowledged_ + std::min(count, window_.size()));
  resent_at_ = now;
}

void Sender::on_new_path() {
  window_.collapse();
  timeouts_ = 0;
  last_segment_at_ = resent_at_ = {};
}

std::optional<Sender::Segment> Sender::next(Time now, bool is_ack_expected) {
  if (resend_from_ < resend_to_) {
    const Offset to = std::min(resend_to_, resend_from_ + full_segment);
    return send(std::exchange(resend_from_, to), to, now, true);
  }
  const Offset size = std::min(written() - sent_, full_segment);
  const Offset unacknowledged = sent_ + size - acknowledged_;
  if (size > 0 && unacknowledged <= window_.size()) {
    return send_new(size, now, !is_ack_expected || 2 * unacknowledged >= window_.size());
  }
  if (now >= timeout_at()) {
    if (timeouts_ > 0) window_.collapse();
    timeouts_ = std::min(timeouts_ + 1, max_doublings);
    sent_once_from_ = sent_;
    // The last segment is sent again. Its acknowledgement tells which earlier bytes are missing.
    return send(std::max(acknowledged_, sent_ - full_segment), sent_, now, true);
  }
  if (now >= repeat_at()) return filler(now);
  return std::nullopt;
}

/// Sends `size` new bytes. The previous segment goes in front of them if it is to be repeated and
/// fits.
Sender::Segment Sender::send_new(Offset size, Time now, bool ack_now) {
  const bool repeats = is_repeating_ && sent_ + size - sent_once_from_ <= full_segment;
  const Offset from = repeats ? sent_once_from_ : sent_;
  sent_once_from_ = sent_;
  sent_ += size;
  return send(from, sent_, now, ack_now);
}

Sender::Segment Sender::send(Offset from, Offset to, Time now, bool ack_now) {
  if (from < to) {
    last_segment_at_ = now;
    has_asked_for_ack_ = ack_now;
  }
  return {from, ByteSpan(buffer_).subspan(from - buffer_offset_, to - from), ack_now};
}

Time Sender::deadline() const {
  return std::min(timeout_at(), repeat_at());
}

Time Sender::timeout_at() const {
  if (acknowledged_ == sent_) return Time::max();
  const Duration wait = round_trip_.timeout() + (has_asked_for_ack_ ? 0ms : wait_for_next_datagram);
  return last_segment_at_ + backed_off(wait, timeouts_);
}

Time Sender::repeat_at() const {
  return is_repeating_ && sent_once_from_ < sent_ ? last_segment_at_ + wait_for_next_datagram
                                                  : Time::max();
}

}  // namespace troupe::net::udp
