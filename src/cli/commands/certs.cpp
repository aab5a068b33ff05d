#include <fmt/format.h>

#include <iostream>

#include "cli/node_options.hpp"
#include "net/certificates.hpp"
#include "net/secrets.hpp"

namespace troupe::cli {
namespace {

int make_host_folders(const Arguments& args) {
  const std::filesystem::path data = args.get<std::string>("data");
  net::prepare_data_folder(data);
  for (const std::filesystem::path folder : args.operands) {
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

OptionGroups certs_options() {
  return {{"Options",
           {data_option("The folder with the cluster's authority, tokens and login key. What it "
                        "lacks is created.")}}};
}

}  // namespace

Command certs_command() {
  return {.name = "certs",
          .operands = {"DIR..."},
          .summary = "Make data folders for nodes on other hosts.",
          .details =
              "Each DIR gets a certificate of its own, and a copy of the cluster's tokens and "
              "login key. The authority's private key stays in --data.",
          .options = certs_options,
          .run = make_host_folders};
}

}  // namespace troupe::cli
