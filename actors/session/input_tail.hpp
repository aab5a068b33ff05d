#pragma once

#include <chrono>
#include <variant>
#include <vector>

#include "room/input.hpp"

namespace troupe::actors {

/// The inputs that a client numbers and a room acknowledges.
using PlayerInput = std::variant<room::GameInput, room::ChatInput>;

inline std::uint32_t number_of(const PlayerInput& input) {
  return std::visit([](const auto& what) { return what.number; }, input);
}

/// A session's latest inputs, which it sends again if its room turns out to lack them.
///
/// The tail has all the inputs that are not acknowledged; the session limits their number. It also
/// has the recent acknowledged ones, because a takeover undoes the ticks that were not stored yet.
/// All are packed into one buffer, where a step of the avatar takes about 20 bytes.
class InputTail {
 public:
  using Clock = std::chrono::steady_clock;

  /// Beyond this size, the oldest acknowledged inputs are dropped however recent they are. It is
  /// enough for all that the default rate limit lets a client send within the window.
  static constexpr std::size_t max_acknowledged_bytes = 128 << 10;

  /// An acknowledged input is kept at least until one that came `window` later is acknowledged.
  explicit InputTail(std::chrono::milliseconds window) : window_ms_(window.count()) {}

  /// Returns false for a sequence number that the tail or the room has had already.
  bool is_new(std::uint32_t number) const { return number > last_added_; }
  std::size_t unacknowledged() const { return unacknowledged_; }
  std::size_t bytes() const { return bytes_.capacity(); }

  /// The input must be new.
  void add(const PlayerInput& input, Clock::time_point now);

  /// Notes that the room has acknowledged all inputs up to `number`.
  void acknowledge(std::uint32_t number);

  /// Notes that every input so far has been sent to a room.
  void mark_sent() { last_sent_ = last_added_; }

  /// Makes the inputs that have been sent void, so that they can never take effect again.
  void void_sent_inputs() {
    last_void_ = last_sent_;
    last_missed_ = 0;
  }

  /// Whether a room that has the inputs up to `last_in_room` lacks some that the tail never had.
  /// Those reached the room over the client's earlier connection.
  bool has_missed_inputs_after(std::uint32_t last_in_room) const {
    return last_in_room < last_missed_;
  }

  /// Returns the inputs to send to a room that has those up to `last_in_room`. Their `login` is not
  /// set. A void input, and a chat line that others have read, are replaced by an empty chat line.
  /// That does nothing but use up its sequence number.
  std::vector<PlayerInput> resend_after(std::uint32_t last_in_room, Clock::time_point now);

  /// Call it when the player has left its room. The sequence numbers so far stay used, because the
  /// player may soon be back in that room while the client is still sending those inputs.
  void clear();

 private:
  /// In `bytes_`, each header is followed by its chat line or its packed game input.
  struct Header {
    std::uint32_t number;
    std::uint32_t sent_ms;  ///< It wraps around, so only differences have a meaning.
    std::uint32_t size : 30;
    std::uint32_t is_chat : 1;
    std::uint32_t is_message : 1;
  };

  Header header_at(std::size_t offset) const;
  std::size_t offset_after(std::size_t offset) const;

  /// Drops the inputs that are too old, and leaves room for `spare` more bytes.
  void trim(std::size_t spare);

  Bytes bytes_;
  std::uint32_t window_ms_;
  std::uint32_t first_unacknowledged_ = 0;  ///< An offset into `bytes_`.
  std::uint32_t unacknowledged_ = 0;

  // Input sequence numbers.
  std::uint32_t last_added_ = 0;
  std::uint32_t last_sent_ = 0;
  std::uint32_t last_void_ = 0;
  std::uint32_t last_missed_ = 0;  ///< The last that the room acknowledged and the tail never had.
};

}  // namespace troupe::actors
