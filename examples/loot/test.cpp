#include <troupe/rehearsal.hpp>

#include "loot.capnp.h"
#include "loot.hpp"

using namespace troupe;

static void fight_and_plunder(rehearsal::Turn turn) {
  const auto seen = turn.snapshot.getAs<wire::world::Snapshot>();
  const auto drops = seen.getExtension().getAs<loot::wire::Snapshot>().getDrops();
  const auto any_of = [&](auto list) { return list[turn.random.below(list.size())].getId(); };
  auto input = turn.input.initAs<wire::world::Input>();
  const auto choice = turn.random.below(3);
  if (choice == 0) {
    input.initCast().setSkill(1 + turn.random.below(2));
    input.getCast().setTarget(any_of(seen.getCreatures()));
  } else if (choice == 1 && drops.size() > 0) {
    input.initExtension().initAs<loot::wire::Input>().setPickUp(any_of(drops));
  } else {
    input.setMove(static_cast<wire::Direction>(turn.random.below(4)));
  }
}

// Takes the content folder. A fault in determinism or in saving is an exception that names it.
int main(int /*argc*/, char** argv) {
  const auto content = content::load_folder(argv[1], {"world"}).bundle;
  const auto review = rehearsal::rehearse({loot::world(), content, "cave", fight_and_plunder});
  return review.effects.rewards.empty() ? 1 : 0;
}
