#include "battle/kind.hpp"
#include "cli/run.hpp"
#include "world/kind.hpp"

int main(int argc, char** argv) {
  troupe::room::Registry kinds;
  kinds.add(troupe::world::kind());
  kinds.add(troupe::battle::kind());
  return troupe::cli::run(argc, argv, kinds);
}
