#include <fmt/format.h>

#include <iostream>

#include "cli/node_options.hpp"
#include "core/text.hpp"
#include "net/login_token.hpp"
#include "net/secrets.hpp"

namespace troupe::cli {
namespace {

int print_tokens(const Call& call) {
  const std::chrono::minutes life(call.number("minutes", 1, 366 * 24 * 60));
  const std::filesystem::path data = call.get<std::string>("data");
  const std::string key = net::read_secret(call.has("key") ? call.get<std::string>("key")
                                                           : (data / net::login_key_file).string());
  const int count = call.has("count") ? call.number("count", 1, 1'000'000) : 1;
  for (int i = 1; i <= count; ++i) {
    const std::string account =
        call.operands.front() + (call.has("count") ? std::to_string(i) : "");
    if (!is_plain_line(account, max_name_bytes)) {
      throw WrongCall(fmt::format("an account's name is 1 to {} bytes of text", max_name_bytes));
    }
    std::cout << net::make_login_token(account, life, key) << '\n';
  }
  return EXIT_SUCCESS;
}

void describe_token_options(po::options_description_easy_init add) {
  describe_data_option(add);
  add("key", po::value<std::string>(),
      "a secret, or a private P-256 key in PEM form (default: login.key in --data)");
  add("minutes", po::value<int>()->default_value(60), "how long the token is valid");
  add("count", po::value<int>(), "make so many, for ACCOUNT1, ACCOUNT2 and so on");
}

}  // namespace

Command token_command() {
  return {.name = "token",
          .operands = "ACCOUNT",
          .summary = "Make a login token",
          .min_operands = 1,
          .max_operands = 1,
          .describe_options = describe_token_options,
          .run = print_tokens};
}

}  // namespace troupe::cli
