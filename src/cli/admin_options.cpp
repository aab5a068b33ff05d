#include "cli/admin_options.hpp"

#include "cli/node_options.hpp"
#include "net/secrets.hpp"

namespace troupe::cli {

void describe_admin_options(po::options_description_easy_init add) {
  describe_data_option(add);
  add("url", po::value<std::string>(), "a node's admin port, such as http://127.0.0.1:7702");
  add("token", po::value<std::string>(), "the admin token (default: admin.token in --data)");
  add("json", po::bool_switch(), "print JSON");
}

admin::Client connect_as_operator(const Call& call) {
  const std::filesystem::path data = call.get<std::string>("data");
  if (!call.has("url")) return admin::Client::for_data_folder(data);
  const auto file = data / net::admin_token_file;
  if (!call.has("token") && !exists(file)) {
    throw WrongCall("--url needs the admin token: set TROUPE_TOKEN, or give --token or --data");
  }
  return {call.get<std::string>("url"),
          call.has("token") ? call.get<std::string>("token") : net::read_secret(file)};
}

}  // namespace troupe::cli
