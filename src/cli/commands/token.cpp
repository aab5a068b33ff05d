#include <fmt/format.h>

#include <iostream>

#include "cli/node_options.hpp"
#include "core/text.hpp"
#include "net/login_token.hpp"
#include "net/secrets.hpp"

namespace troupe::cli {
namespace {

int print_tokens(const Arguments& args) {
  const std::chrono::minutes lifetime(args.number("minutes", 1, 366 * 24 * 60));
  const std::filesystem::path data = args.get<std::string>("data");
  const std::string key = net::read_secret(args.has("key") ? args.get<std::string>("key")
                                                           : (data / net::login_key_file).string());
  const int count = args.has("count") ? args.number("count", 1, 1'000'000) : 1;
  for (int i = 1; i <= count; ++i) {
    const std::string account =
        args.operands.front() + (args.has("count") ? std::to_string(i) : "");
    if (!is_plain_line(account, max_name_bytes)) {
      throw UsageError(fmt::format("an account's name is 1 to {} bytes of text", max_name_bytes));
    }
    std::cout << net::make_login_token(account, lifetime, key) << '\n';
  }
  return EXIT_SUCCESS;
}

OptionGroups token_options() {
  return {
      {"Options",
       {data_option("The cluster's data folder."),
        option("key", "FILE", "The secret, or the private P-256 key in PEM form, to sign with.",
               "login.key in --data"),
        option_with_default("minutes", "MINUTES", "How long the token is valid.", 60),
        option<int>("count", "COUNT", "Make this many tokens, for ACCOUNT1, ACCOUNT2 and so on.",
                    "one token, for ACCOUNT")}}};
}

}  // namespace

Command token_command() {
  return {.name = "token",
          .operands = {"ACCOUNT"},
          .summary = "Print a login token for an account.",
          .options = token_options,
          .run = print_tokens};
}

}  // namespace troupe::cli
