#include <troupe/rehearsal.hpp>

#include "hill.capnp.h"
#include "hill.hpp"

// Takes the content folder. A fault in determinism or in saving is an exception that names it.
int main(int /*argc*/, char** argv) {
  using namespace troupe;
  const auto wander = [](rehearsal::Turn turn) {
    if (turn.random.below(20) != 0) return;
    turn.input.initAs<hill::wire::Input>().setStep(
        static_cast<wire::Direction>(turn.random.below(4)));
  };
  const auto review =
      rehearsal::rehearse({.kind = hill::kind(),
                           .content = content::load_folder(argv[1], {"hill"}).bundle,
                           .blueprint = "hill",
                           .play = wander,
                           .players = 8,
                           .ticks = 50'000});
  return review.effects.settlement ? 0 : 1;
}
