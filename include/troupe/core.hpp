#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace troupe {

using Bytes = std::vector<std::uint8_t>;
using ByteSpan = std::span<const std::uint8_t>;

inline ByteSpan bytes_of(std::string_view text) {
  return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

inline std::string_view text_of(ByteSpan bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

inline Bytes copy_of(ByteSpan bytes) {
  return {bytes.begin(), bytes.end()};
}

inline void append(Bytes& to, ByteSpan more) {
  to.insert(to.end(), more.begin(), more.end());
}

std::string hex_of(ByteSpan bytes);

/// SHA-256, in hexadecimal.
std::string hash_of(ByteSpan bytes);

/// Bytes that nobody can predict. Rules never use these.
Bytes secure_random_bytes(std::size_t count);

enum class ObjectType : std::uint8_t { none, player, monster, projectile, battle_operator };

/// 32 bits: [unused 1][type 7][serial 24].
enum class ObjectId : std::uint32_t { none };

inline constexpr int serial_bits = 24;
inline constexpr std::uint32_t max_serial = (1U << serial_bits) - 1;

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

/// Hands out the serials 1 to max_serial in turn, then wraps.
struct IdAllocator {
  std::uint32_t last_serial = 0;

  /// The next id for which `is_live(id)` is false. Throws if there is none.
  template <class IsLive>
  ObjectId allocate(ObjectType type, IsLive is_live) {
    for (std::uint32_t tried = 0; tried < max_serial; ++tried) {
      last_serial = last_serial % max_serial + 1;
      if (const ObjectId id = make_id(type, last_serial); !is_live(id)) return id;
    }
    throw std::length_error("every object id is in use");
  }
};

/// So much of a currency or an item, written `gold:500`.
struct Amount {
  std::string name;
  std::int64_t amount = 0;

  friend bool operator==(const Amount&, const Amount&) = default;
};

using Amounts = std::vector<Amount>;

/// The balance that decides a player's level.
inline constexpr const char* exp_balance_name = "exp";

/// A room's own time. Tick 0 is the state at creation.
using Tick = std::int64_t;

inline constexpr Tick never = std::numeric_limits<Tick>::max();

/// How long a room's tick is: whole milliseconds, or one of so many in a second.
struct TickLength {
  int ms = 0;  ///< Rounded, if `hz` is set.
  int hz = 0;

  // NOLINTNEXTLINE(google-explicit-constructor): a game's code passes milliseconds.
  constexpr TickLength(int whole_ms = 0, int per_second = 0) : ms(whole_ms), hz(per_second) {}

  /// A rate that gives whole milliseconds is the same as those milliseconds.
  static constexpr TickLength of_hz(int hz) {
    return {(1000 + hz / 2) / hz, 1000 % hz == 0 ? 0 : hz};
  }

  /// Rounded up, so that a second is exactly `hz` ticks.
  constexpr std::int64_t microseconds() const {
    return hz == 0 ? std::int64_t{ms} * 1000 : (1'000'000 + hz - 1) / hz;
  }

  constexpr double seconds() const { return hz == 0 ? ms / 1000.0 : 1.0 / hz; }

  /// The whole milliseconds that have passed at `tick`, and the first tick at which `time_ms` have.
  constexpr std::int64_t ms_at(Tick tick) const { return hz == 0 ? tick * ms : tick * 1000 / hz; }
  constexpr Tick tick_at(std::int64_t time_ms) const {
    return hz == 0 ? (time_ms + ms - 1) / ms : (time_ms * hz + 999) / 1000;
  }

  friend bool operator==(const TickLength&, const TickLength&) = default;
};

/// Nothing repeats faster than this, which bounds the work of a tick.
inline constexpr std::int64_t shortest_interval_us = 1000;

/// A length of time as content states it: in ticks, or in time that each room rounds to its own.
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

  /// Its exact length in a room with this tick.
  constexpr std::int64_t in_microseconds(TickLength tick) const {
    return ticks * tick.microseconds() + microseconds;
  }

  /// Its exact length as the time between repeats: one tick if it is 0, and at least 1 ms.
  constexpr std::int64_t as_interval_us(TickLength tick) const {
    const std::int64_t length = in_microseconds(tick);
    return length == 0 ? tick.microseconds() : std::max(length, shortest_interval_us);
  }

  friend bool operator==(const Duration&, const Duration&) = default;
};

/// When an action that repeats is next due. Each repeat happens on the first tick at or after its
/// exact time, and the next counts from that exact time, so the rate does not depend on the tick.
struct RepeatTimer {
  Tick due = 0;
  std::int64_t remainder_us = 0;  ///< How long before the tick `due` the exact time is.

  constexpr bool is_due(Tick tick) const { return due <= tick; }

  /// Takes the repeats that are due at `tick`, and returns how many they are. That is more than
  /// one only if `interval` is shorter than a tick. Call it only when is_due(tick).
  constexpr int advance(Tick tick, Duration interval, TickLength length) {
    if (due < tick) remainder_us = 0;  // A pause saves nothing up.
    const std::int64_t interval_us = interval.as_interval_us(length);
    const std::int64_t repeats = remainder_us / interval_us + 1;
    const Duration wait{.microseconds = repeats * interval_us - remainder_us};
    const Tick ticks = wait.in_ticks(length);
    due = tick + ticks;
    remainder_us = ticks * length.microseconds() - wait.microseconds;
    return static_cast<int>(repeats);
  }
};

/// A cryptographic generator: ChaCha20 of a counter. It gives the same numbers on every platform,
/// and those that it has given tell nothing about the next.
///
/// A room gets its generator from Origin::random(), and saves only `state`. One that is made from a
/// number alone, as in `Random{seed}`, has no key, so its secret is just those 64 bits.
struct Random {
  using Key = std::array<std::uint8_t, 32>;

  std::uint64_t state = 0;  ///< All that changes. Never show it to a client.
  Key key{};

  /// A key that nobody can predict. Rules never call this.
  static Key secret_key();

  std::uint64_t next();

  /// A number from 0 to bound - 1.
  std::uint32_t below(std::uint32_t bound) {
    return static_cast<std::uint32_t>((next() >> 32) * bound >> 32);
  }
};

}  // namespace troupe
