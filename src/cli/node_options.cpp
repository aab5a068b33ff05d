#include "cli/node_options.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <boost/asio/ip/address_v6.hpp>
#include <boost/url/authority_view.hpp>
#include <boost/url/parse.hpp>
#include <boost/url/url.hpp>

#include "cli/cores.hpp"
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

/// The option's HOST or HOST:PORT, with what it leaves out taken from `otherwise`. An IPv6
/// host needs brackets only before a port.
store::Address read_address(const Call& call, const char* option, store::Address otherwise) {
  if (!call.has(option)) return otherwise;
  const auto& text = call.get<std::string>(option);
  boost::system::error_code is_not_ipv6;
  boost::asio::ip::make_address_v6(text, is_not_ipv6);
  if (!is_not_ipv6) return {text, otherwise.port};
  const auto address = boost::urls::parse_authority(text);
  if (!address || address->host_address().empty() ||
      (address->has_port() && address->port_number() == 0)) {
    throw WrongCall(fmt::format("--{} must be HOST or HOST:PORT, not '{}'", option, text));
  }
  return {address->host_address(), address->has_port() ? address->port_number() : otherwise.port};
}

void read_addresses(const Call& call, Settings& settings) {
  const auto port = static_cast<std::uint16_t>(call.number("port", 1, 65535 - cluster_port_offset));
  settings.listen = {call.get<std::string>("bind"), port};
  settings.cluster_listen = {
      call.get<std::string>(call.has("cluster-bind") ? "cluster-bind" : "bind"),
      static_cast<std::uint16_t>(port + cluster_port_offset)};
  const auto reachable = [](store::Address address) {
    if (is_wildcard(address.host)) address.host = own_host_name();
    return address;
  };
  settings.advertised = read_address(call, "advertise", reachable(settings.listen));
  settings.offers_udp = !call.get<bool>("no-udp");
  settings.udp_advertised = read_address(call, "udp-advertise", {"", settings.advertised.port});
  store::Address for_peers = settings.cluster_listen;
  if (is_wildcard(for_peers.host)) for_peers.host = settings.advertised.host;
  settings.cluster_advertised = read_address(call, "cluster-advertise", for_peers);
}

std::string read_console_url(const Call& call, const Settings& settings) {
  if (call.has("console-url")) {
    const auto& text = call.get<std::string>("console-url");
    const auto url = boost::urls::parse_absolute_uri(text);
    if (url && url->has_authority() && (url->scheme() == "http" || url->scheme() == "https"))
      return text;
    throw WrongCall(
        fmt::format("--console-url must be an http:// or https:// URL, not '{}'", text));
  }
  const auto& host = call.get<std::string>("admin-bind");
  boost::urls::url url("http:///");
  url.set_host_address(is_wildcard(host) ? settings.cluster_advertised.host : host)
      .set_port_number(settings.listen.port + admin_port_offset);
  return url.buffer();
}

// Anyone can fetch every file of this folder, so it must not hold the secrets or the rules.
std::filesystem::path read_page_folder(const Call& call) {
  if (!call.has("page")) return pages_folder() / "game";
  const std::filesystem::path page = call.get<std::string>("page");
  if (!exists(page / "index.html")) {
    throw WrongCall(
        fmt::format("--page must be a folder with an index.html, not {}", page.string()));
  }
  for (const char* option : {"data", "content"}) {
    const auto folder = weakly_canonical(std::filesystem::absolute(call.get<std::string>(option)));
    if (*folder.lexically_relative(canonical(page)).begin() == "..") continue;
    throw WrongCall(fmt::format("--{} is inside --page, whose files anyone can fetch", option));
  }
  return page;
}

void read_client_ports(const Call& call, Settings& settings) {
  settings.pages = read_page_folder(call);
  settings.sdk_pages = pages_folder() / "sdk";
  settings.is_behind_proxy = call.get<bool>("proxy-protocol");
  if (call.has("allow-origin"))
    settings.origins = call.get<std::vector<std::string>>("allow-origin");
  if (call.has("tls-cert")) {
    settings.tls_chain = call.get<std::string>("tls-cert");
    settings.tls_key = call.get<std::string>(call.has("tls-key") ? "tls-key" : "tls-cert");
  } else if (call.has("tls-key")) {
    throw WrongCall("--tls-key needs --tls-cert");
  }
}

std::string read_node_name(const Call& call, const Settings& settings) {
  if (!call.has("name")) {
    const std::string& host = settings.cluster_advertised.host;
    return fmt::format("{}-{}", host == loopback ? "node" : host, settings.listen.port);
  }
  const auto& name = call.get<std::string>("name");
  if (!is_plain_line(name, max_name_bytes)) {
    throw WrongCall(fmt::format("--name must be 1 to {} bytes of text", max_name_bytes));
  }
  return name;
}

std::string read_store_location(const Call& call, const Settings& settings) {
  if (!call.has("store")) return settings.data / "troupe.db";
  const auto& location = call.get<std::string>("store");
  const auto scheme = location.substr(0, location.find("://"));
  if (scheme != location && scheme != "postgresql" && scheme != "postgres") {
    throw WrongCall(
        fmt::format("--store must be a file or a postgresql:// URL, not {}://", scheme));
  }
  return location;
}

}  // namespace

void describe_data_option(po::options_description_easy_init add) {
  add("data", po::value<std::string>()->default_value(default_data_folder()),
      "the folder of the embedded store and the generated secrets");
}

void describe_node_options(po::options_description_easy_init add) {
  const Settings defaults;
  describe_data_option(add);
  add("content", po::value<std::string>()->default_value(conf_folder() / "content", "the sample"),
      "the game's content folder");
  add("page", po::value<std::string>(),
      "a folder with the game's own index.html, for browsers (default: the sample's page)");
  add("dev", po::bool_switch(), "reload the content and the page whenever a file is saved");
  add("store", po::value<std::string>(), "a postgresql:// URL (default: SQLite in --data)");
  add("port", po::value<int>()->default_value(defaults.listen.port),
      "TCP and UDP clients connect here, browsers 1 above, operators 2 and other nodes 3");
  add("guests", po::bool_switch(), "let anyone log in by a name, without a token");
  describe_sign_in_options(add);
  add("role", po::value<std::string>()->default_value("both"), "gateway, rooms or both");
  add("name", po::value<std::string>(), "the node's name (default: from its address)");
  add("bind", po::value<std::string>()->default_value(loopback), "the address to listen on");
  add("advertise", po::value<std::string>(), "HOST[:PORT] at which clients reach this node");
  add("udp-advertise", po::value<std::string>(),
      "HOST[:PORT] for this node's UDP (default: the address that the client is connected to)");
  add("no-udp", po::bool_switch(), "keep all clients on TCP, and open no UDP port");
  add("cluster-bind", po::value<std::string>(), "the address for other nodes (default: --bind)");
  add("cluster-advertise", po::value<std::string>(), "HOST[:PORT] at which other nodes reach it");
  add("admin-bind", po::value<std::string>()->default_value(loopback), "the address for operators");
  add("console-url", po::value<std::string>(),
      "where other consoles link to this node's (default: from --admin-bind)");
  add("tls-cert", po::value<std::string>(),
      "a PEM certificate chain; both client ports then speak TLS");
  add("tls-key", po::value<std::string>(), "its private key (default: in the same file)");
  add("allow-origin", po::value<std::vector<std::string>>(),
      "a site whose pages may connect, such as https://game.example; may be repeated");
  add("proxy-protocol", po::bool_switch(), "client connections begin with a PROXY header");
  add("log-json", po::bool_switch(), "write each log line as JSON");
  add("loops", po::value<int>()->default_value(usable_cores(), "cores"),
      "threads for sessions and rooms");
  add("no-rebalance", po::bool_switch(), "never move rooms to even out the load");
  add("lease-seconds",
      po::value<int>()->default_value(static_cast<int>(defaults.timing.lease / 1s)),
      "how long a node may be silent before the others take its rooms");
  add("stop-seconds", po::value<int>()->default_value(20), "time to drain after SIGTERM");
  describe_limit_options(add);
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

Settings read_node_settings(const Call& call) {
  const auto& role = call.get<std::string>("role");
  if (role != "both" && role != "gateway" && role != "rooms") {
    throw WrongCall(fmt::format("--role must be gateway, rooms or both, not '{}'", role));
  }
  Settings settings{.release = TROUPE_VERSION,
                    .is_gateway = role != "rooms",
                    .hosts_rooms = role != "gateway",
                    .loops = call.number("loops", 1, 1024),
                    .data = call.get<std::string>("data"),
                    .allows_guests = call.get<bool>("guests"),
                    .rebalances = !call.get<bool>("no-rebalance")};
  read_addresses(call, settings);
  settings.console_url = read_console_url(call, settings);
  read_client_ports(call, settings);
  settings.sign_in = read_sign_in_settings(call);
  settings.name = read_node_name(call, settings);
  settings.store = read_store_location(call, settings);
  settings.timing.lease = std::chrono::seconds(call.number("lease-seconds", 2, 60));
  read_limits(call, settings);
  return settings;
}

}  // namespace troupe::cli
