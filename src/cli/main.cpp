#include "cli/run.hpp"

int main(int argc, char** argv) {
  troupe::room::Registry kinds;
  return troupe::cli::run(argc, argv, kinds);
}
