#include <fmt/format.h>

#include <iostream>

#include "cli/node_options.hpp"
#include "net/certificates.hpp"
#include "net/secrets.hpp"

namespace troupe::cli {
namespace {

int make_host_folders(const Call& call) {
  const std::filesystem::path data = call.get<std::string>("data");
  net::prepare_data_folder(data);
  for (const std::filesystem::path folder : call.operands) {
    if (exists(folder) && !is_empty(folder)) {
      throw std::runtime_error(fmt::format("{} is not empty", folder.string()));
    }
    net::prepare_data_folder(folder);
    net::issue_cluster_certificates(data, folder);
    for (const char* name : {net::admin_token_file, net::backend_token_file, net::login_key_file}) {
      net::ensure_secret_file(folder / name,
                              [&] { return net::ensure_secret(data / name) + '\n'; });
    }
    std::cout << folder.string() << '\n';
  }
  return EXIT_SUCCESS;
}

}  // namespace

Command certs_command() {
  return {
      .name = "certs",
      .operands = "FOLDER...",
      .summary = "Make data folders for nodes on other hosts",
      .min_operands = 1,
      .max_operands = SIZE_MAX,
      .describe_options = describe_data_option,
      .run = make_host_folders,
      .details =
          "Each gets a certificate of its own from the authority in --data, which is made if need\n"
          "be, and that cluster's tokens and login key. The authority's key stays where it is.\n"};
}

}  // namespace troupe::cli
