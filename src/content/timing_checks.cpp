#include "content/timing_checks.hpp"

#include "content/rooms/room_list.hpp"
#include "content/text.hpp"
#include "troupe/combat.hpp"

namespace troupe::content {
namespace {

std::string duration_text(Duration duration) {
  if (duration.ticks > 0) return fmt::format("{} ticks", duration.ticks);
  return fmt::format("{} ms", static_cast<double>(duration.microseconds) / 1000);
}

std::string period_too_long(const combat::Buff& buff) {
  return fmt::format("{} is longer than the duration of {}", duration_text(buff.period),
                     duration_text(buff.duration));
}

std::string never_pays(const combat::Buff& buff) {
  return fmt::format("so the buff would never pay its {}", buff.dot > 0 ? "dot" : "hot");
}

}  // namespace

void check_interval(const Draft& draft, Row& row, std::string_view column, Duration interval) {
  const std::int64_t length = interval.microseconds;
  if (draft.is_stored || length == 0 || length >= shortest_interval_us) return;
  row.report(column, fmt::format("{} is below the limit of {}", duration_text(interval),
                                 duration_text({.microseconds = shortest_interval_us})));
}

void check_buff_timing(Draft& draft, Row& row, const combat::Buff& buff) {
  check_interval(draft, row, "period", buff.period);
  if (draft.is_stored || !row.is_valid() || (buff.dot == 0 && buff.hot == 0)) return;
  // One of the duration and the period may be in ticks and the other in time. It is then enough to
  // try the shortest and the longest tick.
  const bool pays_at_short_ticks = combat::count_periods(buff, 1) > 0;
  const bool pays_at_long_ticks = combat::count_periods(buff, 1000) > 0;
  if (buff.duration == Duration{}) {
    row.report("duration", "is 0 or missing, " + never_pays(buff));
  } else if (!pays_at_short_ticks && !pays_at_long_ticks) {
    row.report("period", fmt::format("{}, {}", period_too_long(buff), never_pays(buff)));
  } else if (pays_at_short_ticks != pays_at_long_ticks) {
    draft.tick_dependent_buffs.emplace(buff.id, row.location());
  }
}

void check_buffs_in_worlds(Draft& draft) {
  std::map<int, std::string> world_by_tick;
  for (const auto& [name, room] : draft.bundle.blueprints) {
    if (room.kind != battle_kind) world_by_tick.emplace(room.tick_ms, name);
  }
  for (const auto& [id, location] : draft.tick_dependent_buffs) {
    const combat::Buff& buff = draft.bundle.buffs.at(id);
    std::vector<std::string> unpaid;
    for (const auto& [tick_ms, name] : world_by_tick) {
      if (combat::count_periods(buff, tick_ms) > 0) continue;
      unpaid.push_back(fmt::format("{} ms, as in {}", tick_ms, in_quotes(name)));
    }
    if (unpaid.empty()) continue;
    const std::string what = fmt::format("{} where a tick is {}, {} there", period_too_long(buff),
                                         fmt::join(unpaid, ", or "), never_pays(buff));
    if (unpaid.size() == world_by_tick.size()) {
      draft.problems.add(location, "period", what);
    } else {
      draft.notes.add(location, "period", what);
    }
  }
}

}  // namespace troupe::content
