#include "troupe/server.hpp"

int main(int argc, char** argv) {
  return troupe::cli::run(argc, argv, troupe::cli::built_in_kinds());
}
