#pragma once

#include <chrono>
#include <variant>
#include <vector>

#include "room/input.hpp"

namespace troupe::actors {

using PlayerInput = std::variant<room::GameInput, room::ChatInput>;

inline std::uint32_t number_of(const PlayerInput& input) {
  return std::visit([](const auto& what) { return what.number; }, input);
}

/// A session's latest inputs to its room: all that are not acknowledged, which the session bounds,
/// and the acknowledged ones that a crash of the room could undo. A move takes about 20 bytes.
class InputTail {
 public:
  using Clock = std::chrono::steady_clock;

  /// Older acknowledged inputs are dropped beyond this, whatever their age. It holds all that the
  /// default rate limit lets a client send in a window.
  static constexpr std::size_t max_acknowledged_bytes = 128 << 10;

  /// An acknowledged input is kept at least until one that came `window` later is acknowledged.
  explicit InputTail(std::chrono::milliseconds window) : window_ms_(window.count()) {}

  /// False for a number that the tail or the room has had.
  bool is_new(std::uint32_t number) const { return number > last_; }
  std::size_t unacknowledged() const { return unacknowledged_; }
  std::size_t bytes() const { return bytes_.capacity(); }

  /// The input must be new.
  void add(const PlayerInput& input, Clock::time_point now);
  void acknowledge(std::uint32_t number);

  /// Every input so far has gone to a room.
  void mark_sent() { sent_ = last_; }

  /// The inputs that have gone to a room must not take effect in any other.
  void void_sent() { void_ = sent_; }

  /// Returns what a room that has the inputs up to `taken` must be sent, without their login.
  /// A void input and an acknowledged chat line come as an empty line, which only takes its number.
  std::vector<PlayerInput> resend_after(std::uint32_t taken, Clock::time_point now);

  /// The player has left its room. The numbers so far stay used, because the client may still be
  /// sending those inputs again when the player is back in that room.
  void clear();

 private:
  /// In `bytes_`, each is followed by its chat line or its packed play.
  struct Header {
    std::uint32_t number;
    std::uint32_t sent_ms;  ///< Wraps around.
    std::uint32_t size : 30;
    std::uint32_t is_chat : 1;
    std::uint32_t is_message : 1;
  };

  Header header_at(std::size_t offset) const;
  std::size_t after(std::size_t offset) const;

  /// Drops what is too old, and leaves room for `spare` more bytes.
  void trim(std::size_t spare);

  Bytes bytes_;
  std::uint32_t window_ms_;
  std::uint32_t first_unacknowledged_ = 0;  ///< An offset into `bytes_`.
  std::uint32_t unacknowledged_ = 0;

  // Input numbers.
  std::uint32_t last_ = 0;
  std::uint32_t sent_ = 0;
  std::uint32_t void_ = 0;
};

}  // namespace troupe::actors
