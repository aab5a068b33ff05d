#include "troupe/rehearsal.hpp"

#include <gmock/gmock.h>

#include "content/folder.hpp"
#include "script/script_simulation.hpp"

namespace troupe::script {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

struct Oversleeping : ScriptSimulation {
  using ScriptSimulation::ScriptSimulation;
  Tick next_due() const override { return never; }
};

// What it adds to a tick's effects depends on something that it does not save.
template <bool IsLostOnRelease, auto Add>
struct Forgetful : ScriptSimulation {
  using ScriptSimulation::ScriptSimulation;
  void release_memory() override { is_marked = is_marked || IsLostOnRelease; }
  void end_tick(room::Effects& effects) override {
    ScriptSimulation::end_tick(effects);
    if (is_marked) Add(effects);
    is_marked = is_marked || !IsLostOnRelease;
  }
  bool is_marked = false;
};

template <class SimulationType>
rehearsal::Review rehearse_as() {
  const content::Folder folder(
      {{"rooms.csv", "name,kind,script\nrace,script,race.lua\n"}, {"scripts/race.lua", R"(return {
      tick = function(room) room.state.time = room.time end,
      on = { echo = function(_, _, message) return message end } })"}});
  rehearsal::Options options{make_script_kind<SimulationType>("script"),
                             content::load_folder(folder.path(), {}).bundle, "race"};
  options.ticks = 50;
  options.play = [](rehearsal::Turn turn) {
    if (turn.random.below(5) == 0) turn.message = {"echo", {{7}}};
  };
  return rehearsal::rehearse(options);
}

template <class SimulationType>
void expect_difference(const char* report) {
  EXPECT_THAT(rehearse_as<SimulationType>, ThrowsMessage<std::runtime_error>(HasSubstr(report)));
}

void add_send(room::Effects& effects) {
  effects.sends.emplace_back();
}
void add_answer(room::Effects& effects) {
  effects.answers.emplace_back();
}
void add_kick(room::Effects& effects) {
  effects.kicks.emplace_back();
}
void add_line(room::Effects& effects) {
  effects.log.emplace_back();
}
void add_mail(room::Effects& effects) {
  effects.requests.emplace_back(room::Mail{"2", {"hi"}});
}

TEST(Rehearsal, PlaysMessages) {
  const rehearsal::Review review = rehearse_as<ScriptSimulation>();
  EXPECT_GT(review.inputs, 10);
  EXPECT_EQ(review.effects.answers.size(), review.inputs);
}

TEST(Rehearsal, FindsWorkInTicksThatANodeLeavesOut) {
  expect_difference<Oversleeping>("leaves out idle ticks");
  expect_difference<Oversleeping>(R"("path":"/state")");
}

TEST(Rehearsal, FindsWhatReleasingMemoryChanges) {
  expect_difference<Forgetful<true, add_send>>("releases its memory gave");
}

TEST(Rehearsal, ComparesEveryEffect) {
  expect_difference<Forgetful<false, add_send>>(R"(["send")");
  expect_difference<Forgetful<false, add_answer>>(R"(["answer")");
  expect_difference<Forgetful<false, add_kick>>(R"(["kick")");
  expect_difference<Forgetful<false, add_line>>(R"(["log")");
  expect_difference<Forgetful<false, add_mail>>(R"(["mail")");
}

}  // namespace
}  // namespace troupe::script
