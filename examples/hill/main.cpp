#include <troupe/server.hpp>

#include "hill.hpp"

int main(int argc, char** argv) {
  auto kinds = troupe::cli::built_in_kinds();
  kinds.add(hill::kind());
  return troupe::cli::run(argc, argv, kinds);
}
