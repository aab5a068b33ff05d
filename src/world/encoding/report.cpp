#include "world/encoding/report.hpp"

#include <nlohmann/json.hpp>

#include "room/scenario.hpp"

namespace troupe::world {
namespace {

using Json = nlohmann::ordered_json;

// Returns null for an event that is not reported.
Json report_of(const WorldImpl& world, const NameLookup& name_of, const Event& event) {
  using Kind = Event::Kind;
  const auto about = [&](const char* name, const Json& keys = Json::object()) {
    Json report = room::event_report(world.tick, name);
    if (event.kind != Kind::fly) report["who"] = name_of(world.creatures[event.who].id);
    report.update(keys);
    return report;
  };
  const Json at = {event.cell.x, event.cell.y};
  switch (event.kind) {
    case Kind::enter:
      return about("enter", {{"at", at}});
    case Kind::leave:
      return about("leave");
    case Kind::step:
    case Kind::placed:
      return about("move", {{"at", at}});
    case Kind::refused:
      return about("refused", {{"reason", event.reason}});
    case Kind::cast:
      return about("cast", {{"skill", event.row}, {"land", event.amount}});
    case Kind::miss:
      return about("miss", {{"skill", event.row}});
    case Kind::damage:
    case Kind::buff_damage:
      return about("damage",
                   {{"by", name_of(event.other)}, {"amount", event.amount}, {"hp", event.hp}});
    case Kind::absorb:
      return about("absorb", {{"amount", event.amount}});
    case Kind::heal:
      return about("heal", {{"amount", event.amount}, {"hp", event.hp}});
    case Kind::buff:
      return about("buff", {{"buff", event.row}, {"stacks", event.amount}});
    case Kind::buff_end:
      return about("buffEnd", {{"buff", event.row}});
    case Kind::fly:
      return about("fly", {{"by", name_of(event.other)}, {"at", at}});
    case Kind::die:
      return about("die", {{"by", name_of(event.other)}});
    case Kind::respawn:
      return about("respawn", {{"at", at}, {"hp", event.hp}});
    case Kind::level:
      return about("level", {{"level", event.amount}});
    case Kind::reward:
      return about("reward", {{"rewards", room::texts_of(world.payouts[event.amount])}});
    case Kind::portal:
      return about("portal", {{"to", world.layout().portals[event.amount].destination}});
    case Kind::aim_cell:
      return about("aim", {{"skill", event.row}, {"at", at}});
    case Kind::evade:
      return about("evade", {{"by", name_of(event.other)}});
    case Kind::reset:
      return about("reset");
    case Kind::protect:
      return about("protect");
    case Kind::unprotect:
      return about("unprotect");
    default:
      return nullptr;
  }
}

}  // namespace

void report_events(const WorldImpl& world, const NameLookup& name_of, Json& events) {
  for (const Event& event : world.events) {
    if (Json report = report_of(world, name_of, event); !report.is_null()) {
      events.push_back(std::move(report));
    }
  }
}

}  // namespace troupe::world
