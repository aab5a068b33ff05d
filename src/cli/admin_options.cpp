#include "cli/admin_options.hpp"

#include <boost/algorithm/string/trim.hpp>

#include "cli/node_options.hpp"
#include "core/text.hpp"
#include "net/secrets.hpp"

namespace troupe::cli {

OptionGroup connection_options() {
  return {
      "Finding the cluster",
      {data_option(
           "The data folder of a running node. It has the node's address and the admin token."),
       option("url", "URL", "A node's admin port, such as http://127.0.0.1:7702.",
              "that of a running node of --data"),
       option("token", "TOKEN", "The admin token, for use with --url.", "admin.token in --data")}};
}

admin::Client connect_as_operator(const Arguments& args) {
  const std::filesystem::path data = args.get<std::string>("data");
  if (!args.has("url")) return admin::Client::for_data_folder(data);
  const auto file = data / net::admin_token_file;
  if (!args.has("token") && !exists(file)) {
    throw UsageError("--url needs the admin token: set TROUPE_TOKEN, or give --token or --data");
  }
  const std::string token =
      args.has("token") ? boost::trim_copy(args.get<std::string>("token")) : net::read_secret(file);
  // A node closes the connection if a header is malformed or too long, which would look like an
  // outage.
  constexpr std::size_t max_token_bytes = 4096;
  if (!token.empty() && !is_plain_line(token, max_token_bytes)) {
    throw UsageError("the admin token must be the one line of admin.token");
  }
  return {args.get<std::string>("url"), token};
}

}  // namespace troupe::cli
