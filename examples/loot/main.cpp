#include <troupe/server.hpp>

#include "loot.hpp"

int main(int argc, char** argv) {
  auto kinds = troupe::cli::built_in_kinds();
  kinds.add(loot::world());
  return troupe::cli::run(argc, argv, kinds);
}
