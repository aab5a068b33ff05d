#pragma once

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "lua/library.hpp"
#include "room/inputs.hpp"
#include "room/machine.hpp"

namespace troupe::test {

/// The content with a script for one of its rooms. The source needs no first and last line.
inline content::Bundle with_script(content::Bundle content, const std::string& room,
                                   const std::string& source) {
  content.scripts = lua::with_chunk(
      *content.scripts, room,
      lua::compile("scripts/" + room + ".lua",
                   "local game = { on = {}, timer = {}, mail = {}, effect = {}, behaviour = {} } " +
                       source + " return game"));
  content.blueprints.at(room).script = room;
  content.hash = room + source;
  return content;
}

/// A room in its machine. A twin that is restored from a checkpoint runs each tick too, and must
/// come to the same state.
class ScriptedRoom {
 public:
  ScriptedRoom(const room::Kind& kind, const content::Bundle& content, const std::string& name) {
    kinds_.add(kind);
    const content::SharedBundle shared = add(content);
    machine.emplace(*kinds_.find(kind.name),
                    make_origin(kind, shared, shared->blueprints.at(name)));
  }

  room::TickOutcome& step(const std::vector<room::Input>& inputs = {}) {
    const room::ContentSource source = [&](const std::string& hash) { return contents_.at(hash); };
    room::Machine twin = room::Machine::restore(machine->save(), kinds_, source);
    room::TickOutcome& outcome = machine->step(inputs, source);
    twin.step(inputs, source);
    EXPECT_TRUE(twin.save() == machine->save()) << "a restored room differs at " << twin.tick();
    for (const auto& line : outcome.effects.log) {
      (line.is_error ? errors : printed).push_back(line.text);
    }
    return outcome;
  }

  void wait(int ticks) {
    for (int i = 0; i < ticks; ++i) step();
  }

  room::TickOutcome& reload(const content::Bundle& content) {
    return step({{{}, room::SwitchContent{add(content)->hash}}});
  }

  room::Input message(ObjectId player, const std::string& name, const nlohmann::json& value = {}) {
    capnp::MallocMessageBuilder builder;
    auto out = builder.initRoot<wire::Message>();
    out.setName(name);
    out.setValue(room::as_data(value::from_json(value).bytes));
    const auto segment = builder.getSegmentsForOutput()[0];
    const auto* words = reinterpret_cast<const std::uint64_t*>(segment.begin());
    return {player, room::GameInput{1, ++last_input, {words, words + segment.size()}, false, true}};
  }

  /// Takes a tick. Gives the answer, or the reason for a refusal.
  nlohmann::json ask(ObjectId player, const std::string& name, const nlohmann::json& value = {}) {
    const auto& answers = step({message(player, name, value)}).effects.answers;
    if (answers.empty()) return nullptr;
    const room::Result& result = answers.front().result;
    if (!result.refusal.empty()) return result.refusal;
    return value::to_client_json(result.value.bytes);
  }

  std::optional<room::Machine> machine;
  room::InputNumber last_input = 0;
  std::vector<std::string> printed;
  std::vector<std::string> errors;

 private:
  content::SharedBundle add(const content::Bundle& content) {
    return contents_[content.hash] = std::make_shared<const content::Bundle>(content);
  }

  room::Registry kinds_;
  std::map<std::string, content::SharedBundle> contents_;
};

/// The consequences of one sort, in their order.
template <class Sort>
std::vector<Sort> all_of(const room::TickOutcome& outcome) {
  std::vector<Sort> found;
  for (const room::Consequence& consequence : outcome.consequences) {
    if (const auto* one = std::get_if<Sort>(&consequence)) found.push_back(*one);
  }
  return found;
}

}  // namespace troupe::test
