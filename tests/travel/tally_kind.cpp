#include "travel/tally_kind.hpp"

#include <cstring>

#include "room/encoding.hpp"
#include "troupe/reason.hpp"

namespace troupe::simulation {
namespace {

void write_tally(const Tally& tally, wire::Avatar::Builder avatar) {
  auto list = avatar.initCooldowns(tally.size());
  for (unsigned i = 0; const InputId id : tally) list[i++].setSkill(id);
}

Tally read_tally(wire::Avatar::Reader avatar) {
  Tally tally;
  for (const auto entry : avatar.getCooldowns()) tally.insert(entry.getSkill());
  return tally;
}

std::string misleading_reason(std::size_t number) {
  const std::vector<std::string> reasons{reason::room_full, reason::room_locked, reason::asked,
                                         reason::portal, reason::summoned};
  return reasons[number % reasons.size()];
}

room::OpenRoom opening_of(InputId id) {
  room::OpenRoom opening;
  opening.blueprint = opened_room;
  for (unsigned player = 0; player < 5; ++player) {
    if ((id >> player & 1) != 0) opening.party.push_back("player" + std::to_string(player));
  }
  return opening;
}

class TallyRoom final : public room::Simulation {
 public:
  explicit TallyRoom(const room::Origin& origin)
      : name_(origin.blueprint->name), seed_(origin.seed) {}

  bool enter(const room::Entrant& entrant) override {
    Tally tally = entrant.avatar ? read_tally(*entrant.avatar) : Tally();
    const bool is_refused = (name_ == "club" || name_ == opened_room) && tally.size() % 3 == 1;
    refusal_ = is_refused ? misleading_reason(tally.size()) : "";
    if (is_refused || (name_ == public_rooms.back() && !players.empty())) return false;
    players[entrant.player] = std::move(tally);
    return true;
  }

  std::string entry_refusal() const override { return refusal_; }

  bool leave(ObjectId player, wire::Avatar::Builder avatar) override {
    write_tally(players.extract(player).mapped(), avatar);
    return true;
  }

  void play(ObjectId player, room::InputNumber number, capnp::AnyPointer::Reader input,
            room::Effects& effects) override {
    std::uint64_t word = 0;
    std::memcpy(&word, input.getAs<capnp::AnyStruct>().getDataSection().begin(), sizeof word);
    const auto id = static_cast<InputId>(word);
    if (!players.at(player).insert(id).second)
      throw std::logic_error(item_of(id) + " counts twice");

    const auto action = static_cast<Action>(word >> 32);
    if (action == Action::earn) effects.rewards.push_back({player, {{item_of(id), 1}}});
    if (action == Action::misstep) effects.refusals.push_back({player, number, "misstep"});
    if (action == Action::portal) {
      effects.portals.push_back({player, public_rooms[id % public_rooms.size()]});
    }
    if (action == Action::summon) effects.requests.emplace_back(opening_of(id));
    if (action == Action::kick) effects.kicks.push_back({player, misleading_reason(id)});
    if (action == Action::win && name_ == private_room) {
      effects.settlement = {.rewards = {{"medal " + std::to_string(seed_), 1}}};
    }
  }

  // The state is a list of avatars, each with its player's id as its hp.
  void save(capnp::AnyPointer::Builder state) const override {
    auto list = state.initAs<capnp::List<wire::Avatar>>(players.size());
    for (unsigned i = 0; const auto& [player, tally] : players) {
      list[i].setHp(bits_of(player));
      write_tally(tally, list[i++]);
    }
  }

  void restore(capnp::AnyPointer::Reader state) {
    for (const auto avatar : state.getAs<capnp::List<wire::Avatar>>()) {
      players[static_cast<ObjectId>(avatar.getHp())] = read_tally(avatar);
    }
  }

  // Some players are in combat for up to 7 s, which is longer than a plain reservation.
  bool may_leave(ObjectId player) const override {
    return players.at(player).size() % 8 != 1 || tick_ % 70 == 0;
  }

  // A cave is locked for one second in three.
  void begin_tick(Tick tick, room::Effects& effects) override {
    tick_ = tick;
    if (name_ == "cave") effects.locked = tick % 30 >= 20;
  }

  // Nothing else happens by itself, and there is nothing to see.
  void end_tick(room::Effects&) override {}
  bool switch_content(const content::SharedBundle&, const content::Blueprint&) override {
    return false;
  }
  void write_scene(capnp::AnyPointer::Builder) const override {}
  void write_snapshot(ObjectId, capnp::AnyPointer::Builder) override {}
  room::Sight sight_of(ObjectId) const override { return {}; }
  bool write_frame(std::uint32_t, capnp::AnyPointer::Builder) override { return false; }
  void write_own_frame(ObjectId, capnp::AnyPointer::Builder) override {}
  void report_events(nlohmann::ordered_json&) const override {}

  std::map<ObjectId, Tally> players;

 private:
  std::string name_;
  std::string refusal_;
  std::uint64_t seed_;
  Tick tick_ = 0;
};

}  // namespace

room::Kind tally_kind() {
  return {.name = "tally",
          .create = [](const room::Origin& origin) { return std::make_unique<TallyRoom>(origin); },
          .restore =
              [](const room::Origin& origin, Tick, capnp::AnyPointer::Reader state) {
                auto room = std::make_unique<TallyRoom>(origin);
                room->restore(state);
                return room;
              }};
}

content::SharedBundle tally_content() {
  content::Bundle content{.hash = "tally"};
  for (const std::string& name : public_rooms) {
    content.blueprints[name] = {name, "tally", 100, name == "cave" ? 2 : 3};
  }
  content.blueprints[private_room] = {private_room, "tally", 100, 1, true};
  content.blueprints[opened_room] = {opened_room, "tally", 100, 2};
  return std::make_shared<const content::Bundle>(std::move(content));
}

room::Payload encode_input(InputId id, Action action) {
  constexpr std::uint64_t pointer_to_one_word = 1ULL << 32;
  return {pointer_to_one_word, id | static_cast<std::uint64_t>(action) << 32};
}

std::string item_of(InputId id) {
  return "input " + std::to_string(id);
}

const Tally& tally_of(room::Machine& machine, ObjectId player) {
  return dynamic_cast<TallyRoom&>(machine.simulation()).players.at(player);
}

Tally tally_of(const Bytes& avatar) {
  return avatar.empty() ? Tally() : read_tally(room::PackedReader(avatar).root<wire::Avatar>());
}

}  // namespace troupe::simulation
