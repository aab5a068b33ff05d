#include "fuzz/rooms.hpp"
#include "fuzz/targets.hpp"

namespace troupe::fuzz {
namespace {

enum class Stored : std::uint8_t { checkpoint, history, world_journal, battle_journal };

void play_journal(ByteSpan checkpoint, ByteSpan journal) {
  const room::Journal ticks = room::decode_journal(journal);
  room::Machine machine = restore_room(checkpoint);
  for (const auto& [tick, inputs] : ticks) step_and_show(machine, inputs);
  play_out(machine);
}

void play_stored(Stored what, ByteSpan bytes) {
  if (what == Stored::checkpoint) return play_journal(bytes, {});
  if (what == Stored::history) {
    const room::History history = room::decode_history(bytes);
    return play_journal(history.checkpoints.at(0).checkpoint, history.journal);
  }
  play_journal(sample_histories()[what == Stored::world_journal ? 0 : 1].checkpoints[0].checkpoint,
               bytes);
}

// An exception closes one room. Anything worse would take the node with it.
void run_stored(ByteSpan input) {
  if (input.empty()) return;
  try {
    play_stored(static_cast<Stored>(input[0] % 4), input.subspan(1));
  } catch (const std::exception&) {
    return;
  }
}

Bytes comings_and_goings(room::Machine machine) {
  const room::Input leave{first_player, room::Remove{"portal", 2, {true, grid::Cell{3, 3}}}};
  const auto avatar = std::get<room::Departure>(
                          machine.step(std::span(&leave, 1), sample_content).consequences.at(0))
                          .avatar;
  room::StackBuilder<16> loadout;
  loadout.init<wire::Loadout>().setSkills({1, 2});
  const room::AccountState account_state{room::pack(loadout.message()), {{"exp", 500}}};
  const std::vector<room::Input> inputs{
      leave,
      {first_player,
       room::Attach{"p1", 2, 2, 2, false, account_state, avatar, 40, {true, {{3, 3}}}}},
      {first_player, room::ChatInput{2, 1, "hello"}},
      {first_player, account_state},
      {first_player, room::Detach{2, 100}},
      {{}, room::Restart{100}},
      {{}, room::SwitchContent{"again"}}};
  return room::encode_tick(2, inputs);
}

std::vector<Bytes> stored_seeds() {
  std::vector<Bytes> seeds;
  const auto add = [&](Stored what, ByteSpan bytes) {
    seeds.push_back(seed_of(static_cast<std::size_t>(what), bytes));
  };
  for (const bool is_world : {true, false}) {
    room::History history = sample_histories()[is_world ? 0 : 1];
    for (const auto& mark : history.checkpoints) add(Stored::checkpoint, mark.checkpoint);
    const Stored journal = is_world ? Stored::world_journal : Stored::battle_journal;
    add(journal, history.journal);
    history.journal = comings_and_goings(restore_room(history.checkpoints.back().checkpoint));
    add(journal, history.journal);
    history.checkpoints.resize(1);
    add(Stored::history, room::encode_history(history));
  }
  return seeds;
}

}  // namespace

Target stored_target() {
  return {"stored", stored_seeds, run_stored};
}

}  // namespace troupe::fuzz
