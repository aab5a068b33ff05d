#include <fmt/format.h>

#include <iostream>

#include "cli/node_options.hpp"
#include "core/text.hpp"
#include "net/login_token.hpp"
#include "net/secrets.hpp"

namespace troupe::cli {
namespace {

int print_token(const Call& call) {
  const std::string& account = call.operands.front();
  if (!is_plain_line(account, max_name_bytes)) {
    throw WrongCall(fmt::format("an account's name is 1 to {} bytes of text", max_name_bytes));
  }
  const std::chrono::minutes life(call.number("minutes", 1, 366 * 24 * 60));
  const std::filesystem::path data = call.get<std::string>("data");
  std::cout << net::make_login_token(account, life, net::read_secret(data / net::login_key_file))
            << '\n';
  return EXIT_SUCCESS;
}

void describe_token_options(po::options_description_easy_init add) {
  describe_data_option(add);
  add("minutes", po::value<int>()->default_value(60), "how long the token is valid");
}

}  // namespace

Command token_command() {
  return {.name = "token",
          .operands = "ACCOUNT",
          .summary = "Make a login token",
          .min_operands = 1,
          .max_operands = 1,
          .describe_options = describe_token_options,
          .run = print_token};
}

}  // namespace troupe::cli
