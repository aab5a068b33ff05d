#pragma once

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "core/crypto.hpp"
#include "lua/library.hpp"
#include "room/encoding.hpp"
#include "room/machine.hpp"
#include "schema/script.capnp.h"
#include "script/kind.hpp"
#include "value/mirror.hpp"

namespace troupe::script::testing {

using Json = nlohmann::json;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

inline Json json(const char* text) {
  return Json::parse(text);
}

/// Content with one room, "game", whose handlers are `body`.
inline content::SharedBundle content_of(const std::string& body, const std::string& kind = "script",
                                        TickLength tick = {50}) {
  auto bundle = std::make_shared<content::Bundle>();
  const std::string source =
      "local game = { on = {}, timer = {}, mail = {} } " + body + " return game";
  bundle->hash = hash_of(bytes_of(source));
  bundle->scripts = lua::with_chunk({}, "game", lua::compile("scripts/game.lua", source));
  auto map = std::make_shared<grid::Map>(grid::Area{{0, 0}, {4, 2}});
  map->set_wall({2, 0});
  map->set_wall({2, 1});
  bundle->blueprints["game"] = {.name = "game",
                                .kind = kind,
                                .tick_ms = tick.ms,
                                .tick_hz = tick.hz,
                                .script = "game",
                                .map = map};
  bundle->tables["items"].rows.push_back(
      {value::from_json("sword"), value::from_json(json(R"({"price": 9})"))});
  return bundle;
}

/// Runs a scripted room together with two twins. One is saved and restored before every tick, and
/// the other releases its memory. Each tick checks that the three agree, and updates each player's
/// mirror.
class Stage {
 public:
  explicit Stage(const content::SharedBundle& content, const std::string& address = {},
                 const Json& params = {}) {
    kinds_.add(kind());
    kinds_.add(service_kind());
    contents_[content->hash] = content;
    const content::Blueprint& blueprint = content->blueprints.at("game");
    const room::Kind& made = *kinds_.find(blueprint.kind);
    room::Origin origin = room::make_origin(made, content, blueprint);
    origin.room = 7;
    origin.address = address;
    origin.params = value::from_json(params);
    for (int i = 0; i < 3; ++i) machines_.emplace_back(made, origin);
  }
  explicit Stage(const std::string& body) : Stage(content_of(body)) {}

  room::Machine& machine() { return machines_.front(); }

  ObjectId id_of(const std::string& name) {
    return ids_.try_emplace(name, make_id(ObjectType::player, ids_.size() + 1)).first->second;
  }

  room::Input attach(const std::string& name, const Json& data = {}, const Amounts& balances = {}) {
    room::Attach attach{.account = name, .visit = 1, .login = 1, .connection = 1};
    attach.account_state.balances = balances;
    attach.data = value::from_json(data);
    mirrors_.erase(id_of(name));
    return {id_of(name), attach};
  }

  room::Input message(const std::string& player, const std::string& name, const Json& value = {}) {
    capnp::MallocMessageBuilder builder(1024);
    auto out = builder.initRoot<wire::Message>();
    out.setName(name);
    out.setValue(room::as_data(value::from_json(value).bytes));
    const auto words = builder.getSegmentsForOutput()[0];
    const auto* first = reinterpret_cast<const std::uint64_t*>(words.begin());
    return {id_of(player),
            room::GameInput{1, ++number_, {first, first + words.size()}, false, true}};
  }

  room::Input reload(const content::SharedBundle& content) {
    contents_[content->hash] = content;
    return {{}, room::SwitchContent{content->hash}};
  }

  const room::TickOutcome& step(const std::vector<room::Input>& inputs = {}) {
    const room::ContentSource contents = [this](const std::string& hash) {
      return contents_.at(hash);
    };
    machines_[1] = room::Machine::restore(machines_[1].save(), kinds_, contents);
    machines_[2].simulation().release_memory();
    const room::TickOutcome& outcome = machine().step(inputs, contents);
    for (room::Machine& twin : std::span(machines_).subspan(1)) {
      EXPECT_EQ(twin.step(inputs, contents).consequences.size(), outcome.consequences.size());
      EXPECT_EQ(twin.save(), machine().save()) << "at tick " << twin.tick();
    }
    if (outcome.content_switched) mirrors_.clear();
    for (const auto& [player, seat] : machine().seats()) show(player);
    for (const auto& line : outcome.effects.log) log += line.text + "\n";
    return *(last_ = &outcome);
  }

  /// The answer, or the refusal as {"refused": reason}.
  Json send(const std::string& player, const std::string& name, const Json& value = {}) {
    const auto& answers = step({message(player, name, value)}).effects.answers;
    return answers.empty() ? Json() : json_of(answers.front().result);
  }

  Json call(const std::string& name, const Json& value = {}) {
    step({{{}, room::Call{1, "ann", false, {name, value::from_json(value)}}}});
    return json_of(consequences_of<room::Reply>().at(0).result);
  }

  static Json json_of(const room::Result& result) {
    return result.refusal.empty() ? value::to_json(result.value) : refused(result.refusal);
  }
  static Json refused(const std::string& reason) { return {{"refused", reason}}; }

  /// The last tick's consequences of one type.
  template <class Consequence>
  std::vector<Consequence> consequences_of() const {
    std::vector<Consequence> found;
    for (const auto& consequence : last_->consequences) {
      if (const auto* one = std::get_if<Consequence>(&consequence)) found.push_back(*one);
    }
    return found;
  }

  const value::Mirror& mirror(const std::string& name) { return mirrors_.at(id_of(name)); }
  Json inspect() { return value::to_json(machine().simulation().inspect()); }

  /// Runs a tick, and returns the fault with which it ends the room.
  std::string fault_of(const std::vector<room::Input>& inputs) {
    try {
      step(inputs);
    } catch (const lua::Fault& fault) {
      return fault.what();
    }
    return "no fault";
  }

  std::string log;

 private:
  // The mirrors follow the twin that releases its memory, because it has to rebuild its trackers.
  void show(ObjectId player) {
    room::Simulation& simulation = machines_[2].simulation();
    const bool is_new = !mirrors_.contains(player);
    value::Mirror& mirror = mirrors_[player];
    const auto apply = [&](auto write) {
      capnp::MallocMessageBuilder builder;
      write(builder.initRoot<capnp::AnyPointer>());
      const auto in = builder.getRoot<wire::script::Update>().asReader();
      value::Mirror::Update update{room::as_bytes(in.getState()), room::as_bytes(in.getView())};
      for (const auto name : in.getNames()) update.names.push_back(room::as_string(name));
      is_new ? mirror.apply_snapshot(update) : mirror.apply_frame(update);
    };
    if (is_new) return apply([&](auto out) { simulation.write_snapshot(player, out); });
    apply([&](auto out) { simulation.write_frame(0, out); });
    if (simulation.sight_of(player).has_own_frame) {
      apply([&](auto out) { simulation.write_own_frame(player, out); });
    }
  }

  room::Registry kinds_;
  std::map<std::string, content::SharedBundle> contents_;
  std::vector<room::Machine> machines_;
  std::map<std::string, ObjectId> ids_;
  std::map<ObjectId, value::Mirror> mirrors_;
  room::InputNumber number_ = 0;
  const room::TickOutcome* last_ = nullptr;
};

}  // namespace troupe::script::testing
