#include <array>

#include "battle/encoding.hpp"
#include "room/scenario.hpp"

namespace troupe::battle {
namespace {

nlohmann::ordered_json keys_of(const BattleImpl& battle, const Event& event) {
  const nlohmann::ordered_json at = {event.cell.x, event.cell.y};
  switch (event.kind) {
    case Event::Kind::deploy:
    case Event::Kind::retreat:
      return {{"at", at}, {"cost", event.left}};
    case Event::Kind::fall:
      return {{"at", at}};
    case Event::Kind::kill:
      return {{"enemy", event.id}};
    case Event::Kind::leak:
      return {{"enemy", event.id}, {"base_hp", event.left}};
    case Event::Kind::refused:
      return {{"reason", event.reason}};
    case Event::Kind::settle:
      break;
  }
  const Outcome outcome = outcome_of(battle);
  return {{"result", outcome.result},
          {"score", outcome.score},
          {"seconds", outcome.seconds},
          {"rewards", room::texts_of(outcome.rewards)}};
}

}  // namespace

void report_events(const BattleImpl& battle, nlohmann::ordered_json& events) {
  constexpr std::array names{"deploy", "retreat", "fall", "kill", "leak", "refused", "settle"};
  for (const Event& event : battle.events) {
    events.push_back(room::event_report(battle.tick, names[static_cast<int>(event.kind)]));
    events.back().update(keys_of(battle, event));
  }
}

}  // namespace troupe::battle
