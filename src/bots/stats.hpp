#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <set>
#include <string>

#include "bots/histogram.hpp"

namespace troupe::bots {

using CountsByName = std::map<std::string, std::uint64_t>;

/// Formats counts, as in "3 roomFull, 1 busy", or "none".
std::string list_of(const CountsByName& counts);

/// A counter and its name in a report.
template <class Owner>
struct Counter {
  const char* name;
  std::uint64_t Owner::* member;
};

/// The traffic during the measured part of a run.
struct Traffic {
  std::uint64_t frames = 0;  ///< Ticks that brought a player any frame.
  std::uint64_t bytes = 0;
  std::uint64_t inputs = 0;
  std::uint64_t casts = 0;
  std::uint64_t damage = 0;
  std::uint64_t deaths = 0;
  std::uint64_t respawns = 0;
  std::uint64_t stalls = 0;  ///< Frames that came over 100 ms late, judged by the frame before.
  TimeSpan longest_gap{};  ///< The longest time that a player in a room had no frame and no `ack`.
  Histogram latency;       ///< From when an input was due until its acknowledgement.
  Histogram call_latency;  ///< From when a call was due until its answer.
  Histogram lag;           ///< How late the generator itself was.

  Traffic& operator+=(const Traffic& other);
};

/// A report gives these as rates, and keeps their sums for merging.
inline constexpr std::array<Counter<Traffic>, 3> flow_counters{
    {{"frames", &Traffic::frames}, {"bytes", &Traffic::bytes}, {"inputs", &Traffic::inputs}}};

inline constexpr std::array<Counter<Traffic>, 4> event_counters{{{"casts", &Traffic::casts},
                                                                 {"damage", &Traffic::damage},
                                                                 {"deaths", &Traffic::deaths},
                                                                 {"respawns", &Traffic::respawns}}};

/// The results of one action of a workload.
struct ActionCounts {
  std::uint64_t sent = 0;
  std::uint64_t accepted = 0;  ///< Answered, or acknowledged, without a refusal.
  CountsByName refusals;
  std::string why_not_sent;  ///< Why a player could not send it, if one could not.
};

/// The counts for the whole of a run, including joining and leaving.
struct Outcomes {
  std::uint64_t sessions = 0;     ///< Bots that got into a room.
  std::uint64_t turned_away = 0;  ///< Bots that a busy server still kept out at the end.
  std::uint64_t udp_players = 0;  ///< Bots that moved to UDP at least once.
  std::uint64_t logins = 0;
  std::uint64_t settlements = 0;
  std::uint64_t disconnects = 0;
  std::uint64_t resumes = 0;
  std::uint64_t lost_inputs = 0;
  std::uint64_t recovered_inputs = 0;  ///< Inputs that a crash undid, and that were sent again.
  std::uint64_t repeated_inputs = 0;
  std::uint64_t unsent_inputs = 0;  ///< Inputs that were due while the client's outbox was full.
  std::uint64_t comparisons = 0;
  std::uint64_t mismatches = 0;
  CountsByName refusals;
  CountsByName errors;
  std::map<std::string, ActionCounts> actions;  ///< By their labels.

  std::uint64_t error_count() const;
  Outcomes& operator+=(const Outcomes& other);
};

inline constexpr std::array<Counter<Outcomes>, 13> outcome_counters{
    {{"sessions", &Outcomes::sessions},
     {"turned_away", &Outcomes::turned_away},
     {"udp_players", &Outcomes::udp_players},
     {"logins", &Outcomes::logins},
     {"settlements", &Outcomes::settlements},
     {"disconnects", &Outcomes::disconnects},
     {"resumes", &Outcomes::resumes},
     {"lost_inputs", &Outcomes::lost_inputs},
     {"recovered_inputs", &Outcomes::recovered_inputs},
     {"repeated_inputs", &Outcomes::repeated_inputs},
     {"unsent_inputs", &Outcomes::unsent_inputs},
     {"comparisons", &Outcomes::comparisons},
     {"mismatches", &Outcomes::mismatches}}};

/// The stats that all the bots of a run add to.
struct RunStats {
  Traffic traffic;
  Outcomes outcomes;
  std::uint64_t players_without_udp = 0;       ///< Bots that should have used UDP, and never could.
  Time last_first_join;                        ///< When a bot last got into its first room.
  std::set<std::string> kinds_without_mirror;  ///< Room kinds that bots could not verify.
  /// The sum of the announced rewards, by account and then by item.
  std::map<std::string, std::map<std::string, std::int64_t>> rewards;
};

}  // namespace troupe::bots
