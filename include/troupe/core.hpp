#pragma once

// The small types that all other headers use: bytes, object ids, amounts, time and random numbers.

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace troupe {

using Bytes = std::vector<std::uint8_t>;
using ByteSpan = std::span<const std::uint8_t>;

/// Views text as bytes, without a copy.
inline ByteSpan bytes_of(std::string_view text) {
  return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

/// Views bytes as text, without a copy.
inline std::string_view text_of(ByteSpan bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

inline Bytes copy_of(ByteSpan bytes) {
  return {bytes.begin(), bytes.end()};
}

void append(Bytes& to, ByteSpan more);

enum class ObjectType : std::uint8_t { none, player, monster, projectile, battle_operator };

/// Identifies a player, a monster or another object in a room. From the highest bit down, it has 1
/// unused bit, 7 bits for the ObjectType, and a serial number of 24 bits.
enum class ObjectId : std::uint32_t { none };

inline constexpr int serial_bits = 24;
inline constexpr std::uint32_t max_serial = (1U << serial_bits) - 1;

/// The id as a number, which is how messages and saved state hold it.
constexpr std::uint32_t bits_of(ObjectId id) {
  return static_cast<std::uint32_t>(id);
}

constexpr ObjectId make_id(ObjectType type, std::uint32_t serial) {
  return ObjectId{static_cast<std::uint32_t>(type) << serial_bits | (serial & max_serial)};
}

constexpr ObjectType type_of(ObjectId id) {
  return static_cast<ObjectType>(bits_of(id) >> serial_bits & 0x7f);
}

constexpr std::uint32_t serial_of(ObjectId id) {
  return bits_of(id) & max_serial;
}

/// A quantity of one currency or item. Content writes it as `gold:500`.
struct Amount {
  std::string name;
  std::int64_t amount = 0;

  friend bool operator==(const Amount&, const Amount&) = default;
};

using Amounts = std::vector<Amount>;

/// How much of the item `name` the list has, or 0.
inline std::int64_t amount_of(const Amounts& amounts, std::string_view name) {
  const auto found = std::ranges::find(amounts, name, &Amount::name);
  return found == amounts.end() ? 0 : found->amount;
}

/// The name of the balance that decides a player's level.
inline constexpr const char* exp_balance_name = "exp";

/// A room measures time by counting its ticks. Tick 0 is the state in which it was created.
using Tick = std::int64_t;

/// A tick that no room reaches.
inline constexpr Tick never = std::numeric_limits<Tick>::max();

/// How long one tick of a room is. It is either a whole number of milliseconds, or a rate such as
/// 30 Hz that does not divide a second into whole milliseconds.
struct TickLength {
  int ms = 0;  ///< Exact if `hz` is 0. Otherwise it is rounded.
  int hz = 0;

  // NOLINTNEXTLINE(google-explicit-constructor): a game's code passes milliseconds.
  constexpr TickLength(int whole_ms = 0, int per_second = 0) : ms(whole_ms), hz(per_second) {}

  /// If the rate gives whole milliseconds, as 20 Hz does, the result's `hz` is 0.
  static constexpr TickLength of_hz(int hz) {
    return {(1000 + hz / 2) / hz, 1000 % hz == 0 ? 0 : hz};
  }

  /// Rounds up, so that a Duration of one second is exactly `hz` ticks.
  constexpr std::int64_t microseconds() const {
    return hz == 0 ? std::int64_t{ms} * 1000 : (1'000'000 + hz - 1) / hz;
  }

  constexpr double seconds() const { return hz == 0 ? ms / 1000.0 : 1.0 / hz; }

  /// How many whole milliseconds have passed at `tick`.
  constexpr std::int64_t ms_at(Tick tick) const { return hz == 0 ? tick * ms : tick * 1000 / hz; }

  /// The first tick at which `time_ms` milliseconds have passed.
  constexpr Tick tick_at(std::int64_t time_ms) const {
    return hz == 0 ? (time_ms + ms - 1) / ms : (time_ms * hz + 999) / 1000;
  }

  friend bool operator==(const TickLength&, const TickLength&) = default;
};

/// No action repeats faster than this, which limits the work in one tick.
inline constexpr std::int64_t shortest_interval_us = 1000;

/// A length of time, given either in ticks or in real time. Rooms have ticks of different lengths,
/// so each room converts it with its own TickLength.
struct Duration {
  Tick ticks = 0;
  std::int64_t microseconds = 0;

  static constexpr Duration of_ticks(Tick count) { return {.ticks = count}; }
  static constexpr Duration of_ms(std::int64_t ms) { return {.microseconds = ms * 1000}; }

  /// Rounds up to whole ticks.
  constexpr Tick in_ticks(TickLength tick) const {
    const std::int64_t tick_us = tick.microseconds();
    return ticks + (microseconds + tick_us - 1) / tick_us;
  }

  /// The exact length, without rounding to ticks.
  constexpr std::int64_t in_microseconds(TickLength tick) const {
    return ticks * tick.microseconds() + microseconds;
  }

  /// The exact length when it is used as the time between the repeats of an action. A duration of 0
  /// then means one tick, and any other is at least shortest_interval_us.
  constexpr std::int64_t as_interval_us(TickLength tick) const {
    const std::int64_t length = in_microseconds(tick);
    return length == 0 ? tick.microseconds() : std::max(length, shortest_interval_us);
  }

  friend bool operator==(const Duration&, const Duration&) = default;
};

/// Times an action that repeats, such as an attack. Each repeat happens on the first tick at or
/// after its exact time. The next interval counts from that exact time, and not from the tick, so
/// the rate is the same with any length of tick.
struct RepeatTimer {
  Tick due = 0;                   ///< The tick of the next repeat.
  std::int64_t remainder_us = 0;  ///< How long before that tick the repeat's exact time is.

  constexpr bool is_due(Tick tick) const { return due <= tick; }

  /// Schedules the next repeat, and returns how many repeats happen at `tick`. That is more than
  /// one only if `interval` is shorter than a tick. Call it only when is_due(tick).
  constexpr int advance(Tick tick, Duration interval, TickLength length) {
    if (due < tick) remainder_us = 0;  // Repeats that were missed during a pause are not made up.
    const std::int64_t interval_us = interval.as_interval_us(length);
    const std::int64_t repeats = remainder_us / interval_us + 1;
    const Duration wait{.microseconds = repeats * interval_us - remainder_us};
    const Tick ticks = wait.in_ticks(length);
    due = tick + ticks;
    remainder_us = ticks * length.microseconds() - wait.microseconds;
    return static_cast<int>(repeats);
  }
};

/// A room's random number generator. It gives the same numbers on every platform. It is ChaCha20
/// applied to a counter, so a client that sees some of the numbers cannot predict the next.
///
/// A room gets its generator from Origin::random(), and saves only `state`. A generator that is
/// made from a number alone, as in `Random{seed}`, has no key, so its secret is only 64 bits long.
struct Random {
  using Key = std::array<std::uint8_t, 32>;

  std::uint64_t state = 0;  ///< The only part that changes. Never show it to a client.
  Key key{};

  /// Makes a new key from the system's randomness. A room's rules must never call this.
  static Key secret_key();

  /// Returns 64 random bits.
  std::uint64_t next();

  /// Returns a number from 0 to bound - 1.
  std::uint32_t below(std::uint32_t bound) {
    return static_cast<std::uint32_t>((next() >> 32) * bound >> 32);
  }
};

}  // namespace troupe
