#include "cli/node_options.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <boost/asio/ip/address_v6.hpp>
#include <boost/url/authority_view.hpp>
#include <boost/url/parse.hpp>
#include <boost/url/url.hpp>

#include "cli/cores.hpp"
#include "cli/folders.hpp"
#include "cli/limit_options.hpp"
#include "cli/sign_in_options.hpp"
#include "core/text.hpp"

namespace troupe::cli {
namespace {

using actors::Settings;
using namespace std::chrono_literals;

constexpr const char* loopback = "127.0.0.1";

bool is_wildcard(const std::string& host) {
  return host == "0.0.0.0" || host == "::";
}

std::string own_host_name() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

/// Reads an option of the form HOST or HOST:PORT. What it leaves out is taken from `fallback`. An
/// IPv6 host needs brackets only before a port.
store::Address read_address(const Arguments& args, const char* option, store::Address fallback) {
  if (!args.has(option)) return fallback;
  const auto& text = args.get<std::string>(option);
  boost::system::error_code is_not_ipv6;
  boost::asio::ip::make_address_v6(text, is_not_ipv6);
  if (!is_not_ipv6) return {text, fallback.port};
  const auto address = boost::urls::parse_authority(text);
  if (!address || address->host_address().empty() ||
      (address->has_port() && address->port_number() == 0)) {
    throw UsageError(fmt::format("--{} must be HOST or HOST:PORT, not '{}'", option, text));
  }
  return {address->host_address(), address->has_port() ? address->port_number() : fallback.port};
}

void read_addresses(const Arguments& args, Settings& settings) {
  const auto port = static_cast<std::uint16_t>(args.number("port", 1, 65535 - cluster_port_offset));
  settings.listen = {args.get<std::string>("bind"), port};
  settings.cluster_listen = {
      args.get<std::string>(args.has("cluster-bind") ? "cluster-bind" : "bind"),
      static_cast<std::uint16_t>(port + cluster_port_offset)};
  const auto reachable = [](store::Address address) {
    if (is_wildcard(address.host)) address.host = own_host_name();
    return address;
  };
  settings.advertised = read_address(args, "advertise", reachable(settings.listen));
  settings.offers_udp = !args.get<bool>("no-udp");
  settings.udp_advertised = read_address(args, "udp-advertise", {"", settings.advertised.port});
  store::Address for_peers = settings.cluster_listen;
  if (is_wildcard(for_peers.host)) for_peers.host = settings.advertised.host;
  settings.cluster_advertised = read_address(args, "cluster-advertise", for_peers);
}

std::string read_console_url(const Arguments& args, const Settings& settings) {
  if (args.has("console-url")) {
    const auto& text = args.get<std::string>("console-url");
    const auto url = boost::urls::parse_absolute_uri(text);
    if (url && url->has_authority() && (url->scheme() == "http" || url->scheme() == "https"))
      return text;
    throw UsageError(
        fmt::format("--console-url must be an http:// or https:// URL, not '{}'", text));
  }
  const auto& host = args.get<std::string>("admin-bind");
  boost::urls::url url("http:///");
  url.set_host_address(is_wildcard(host) ? settings.cluster_advertised.host : host)
      .set_port_number(settings.listen.port + admin_port_offset);
  return url.buffer();
}

// Anyone can fetch every file of this folder, so it must not contain the secrets or the content.
std::filesystem::path read_page_folder(const Arguments& args) {
  if (!args.has("page")) return pages_folder() / "game";
  const std::filesystem::path page = args.get<std::string>("page");
  if (!exists(page / "index.html")) {
    throw UsageError(
        fmt::format("--page must be a folder with an index.html, not {}", page.string()));
  }
  for (const char* option : {"data", "content"}) {
    const auto folder = weakly_canonical(std::filesystem::absolute(args.get<std::string>(option)));
    if (*folder.lexically_relative(canonical(page)).begin() == "..") continue;
    throw UsageError(fmt::format("--{} is inside --page, whose files anyone can fetch", option));
  }
  return page;
}

void read_client_ports(const Arguments& args, Settings& settings) {
  settings.pages = read_page_folder(args);
  settings.sdk_pages = pages_folder() / "sdk";
  settings.is_behind_proxy = args.get<bool>("proxy-protocol");
  if (args.has("allow-origin"))
    settings.origins = args.get<std::vector<std::string>>("allow-origin");
  if (args.has("tls-cert")) {
    settings.tls_chain = args.get<std::string>("tls-cert");
    settings.tls_key = args.get<std::string>(args.has("tls-key") ? "tls-key" : "tls-cert");
  } else if (args.has("tls-key")) {
    throw UsageError("--tls-key needs --tls-cert");
  }
}

std::string read_node_name(const Arguments& args, const Settings& settings) {
  if (!args.has("name")) {
    const std::string& host = settings.cluster_advertised.host;
    return fmt::format("{}-{}", host == loopback ? "node" : host, settings.listen.port);
  }
  const auto& name = args.get<std::string>("name");
  if (!is_plain_line(name, max_name_bytes)) {
    throw UsageError(fmt::format("--name must be 1 to {} bytes of text", max_name_bytes));
  }
  return name;
}

std::string read_store_location(const Arguments& args, const Settings& settings) {
  if (!args.has("store")) return settings.data / "troupe.db";
  const auto& location = args.get<std::string>("store");
  const auto scheme = location.substr(0, location.find("://"));
  if (scheme != location && scheme != "postgresql" && scheme != "postgres") {
    throw UsageError(
        fmt::format("--store must be a file or a postgresql:// URL, not {}://", scheme));
  }
  return location;
}

OptionGroup file_options() {
  return {"Files",
          {data_option("The folder for the SQLite database and the generated secrets."),
           option("store", "LOCATION", "The database: a SQLite file or a postgresql:// URL.",
                  "troupe.db in --data"),
           option_with_default<std::string>("content", "DIR", "The game's content folder.",
                                            conf_folder() / "content", "the sample game"),
           option("page", "DIR", "A folder with the game's index.html, which browsers can load.",
                  "the sample game's page"),
           flag("dev", "Reload the content and the page whenever a file is saved.")}};
}

OptionGroup address_options() {
  return {
      "Addresses",
      {option_with_default<int>("port", "PORT",
                                "The port for TCP and UDP clients. The next three ports are for "
                                "browsers, operators and other nodes.",
                                Settings().listen.port),
       option_with_default<std::string>("bind", "HOST",
                                        "The address on which to listen for clients.", loopback),
       option("advertise", "HOST[:PORT]", "Where clients reach the node when they resume.",
              "--bind, or the host's name if that is a wildcard"),
       option("udp-advertise", "HOST[:PORT]", "Where clients reach the node by UDP.",
              "the address that the client is connected to"),
       flag("no-udp", "Keep all clients on TCP, and open no UDP port."),
       option("cluster-bind", "HOST", "The address on which to listen for other nodes.", "--bind"),
       option("cluster-advertise", "HOST[:PORT]", "Where other nodes reach the node.",
              "--cluster-bind, or the host of --advertise if that is a wildcard"),
       option_with_default<std::string>(
           "admin-bind", "HOST",
           "The address on which to listen for operators and the game's backend.", loopback),
       option("console-url", "URL", "The link to this node's console that the other consoles show.",
              "made from --admin-bind")}};
}

OptionGroup client_port_options() {
  return {"Client connections",
          {option("tls-cert", "FILE",
                  "A certificate chain in PEM form. Both client ports then use TLS."),
           option("tls-key", "FILE", "The certificate's private key in PEM form.",
                  "the file of --tls-cert"),
           option<std::vector<std::string>>(
               "allow-origin", "ORIGIN",
               "Another site whose pages may connect, such as https://game.example. Repeat the "
               "option for several sites."),
           flag("proxy-protocol",
                "Require a load balancer's PROXY header on each client connection.")}};
}

OptionGroup operation_options() {
  return {
      "The node",
      {option("name", "NAME", "The node's name, which no other live node may have.",
              "made from its address"),
       option_with_default<std::string>(
           "role", "ROLE",
           "What the node takes: `gateway` for clients, `rooms` for rooms, or `both`.", "both"),
       option_with_default("loops", "COUNT", "How many game loops run, each on its own thread.",
                           usable_cores(), "one for each usable core"),
       flag("no-rebalance", "Never move rooms to even out the load."),
       option_with_default("lease-seconds", "SECONDS",
                           "How long a node may be silent before the others take over its rooms.",
                           static_cast<int>(Settings().timing.lease / 1s)),
       option_with_default("stop-seconds", "SECONDS",
                           "How long the node may take to drain after SIGTERM.", 20),
       flag("log-json", "Write each log entry as a line of JSON.")}};
}

}  // namespace

Option data_option(const char* help) {
  return option_with_default("data", "DIR", help, default_data_folder());
}

OptionGroups node_options() {
  return {file_options(),    address_options(),   client_port_options(),
          sign_in_options(), operation_options(), limit_options()};
}

std::string page_url(const Settings& settings) {
  return fmt::format("{}://{}:{}/", settings.tls_chain.empty() ? "http" : "https",
                     settings.advertised.host, settings.listen.port + 1);
}

content::LoadedContent load_game(const std::filesystem::path& folder, const room::Registry& kinds) {
  content::LoadedContent loaded = content::load_folder(folder, kinds.names());
  kinds.check(*loaded.bundle);
  if (loaded.bundle->blueprints.empty()) {
    throw std::runtime_error(folder.string() + " lists no rooms in rooms.csv");
  }
  return loaded;
}

Settings read_node_settings(const Arguments& args) {
  const auto& role = args.get<std::string>("role");
  if (role != "both" && role != "gateway" && role != "rooms") {
    throw UsageError(fmt::format("--role must be gateway, rooms or both, not '{}'", role));
  }
  Settings settings{.release = TROUPE_VERSION,
                    .is_gateway = role != "rooms",
                    .hosts_rooms = role != "gateway",
                    .loops = args.number("loops", 1, 1024),
                    .data = args.get<std::string>("data"),
                    .allows_guests = args.get<bool>("guests"),
                    .rebalances = !args.get<bool>("no-rebalance")};
  read_addresses(args, settings);
  settings.console_url = read_console_url(args, settings);
  read_client_ports(args, settings);
  settings.sign_in = read_sign_in_settings(args);
  settings.name = read_node_name(args, settings);
  settings.store = read_store_location(args, settings);
  settings.timing.lease = std::chrono::seconds(args.number("lease-seconds", 2, 60));
  read_limits(args, settings);
  return settings;
}

}  // namespace troupe::cli
