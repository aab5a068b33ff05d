#include "cli/sign_in_options.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string.hpp>
#include <map>
#include <set>
#include <sstream>

#include "cli/option_values.hpp"
#include "core/files.hpp"
#include "net/sign_in/claims.hpp"
#include "net/sign_in/key_source.hpp"

namespace troupe::cli {
namespace {

/// The lines of one issuer, without its label.
using IssuerLines = std::vector<po::option>;

std::map<std::string, IssuerLines> read_issuer_sections(const std::filesystem::path& file) {
  std::istringstream text = read_ini_file(file);
  const po::options_description none;
  std::map<std::string, IssuerLines> sections;
  for (po::option& line : po::parse_config_file(text, none, true).options) {
    const std::size_t dot = line.string_key.rfind('.');
    if (dot == std::string::npos) {
      throw po::error(fmt::format("'{}' must follow a label, such as [firebase]", line.string_key));
    }
    if (line.value.at(0).find_first_of("\"'") == 0) {
      throw po::error(fmt::format("the value of '{}' must not be in quotes", line.string_key));
    }
    if (line.value.at(0).find("\u00a0") != std::string::npos) {
      throw po::error(fmt::format("the value of '{}' has a no-break space", line.string_key));
    }
    const std::string label = line.string_key.substr(0, dot);
    line.string_key.erase(0, dot + 1);
    line.unregistered = false;
    sections[label].push_back(std::move(line));
  }
  if (sections.empty()) throw po::error("it names no issuer");
  return sections;
}

net::Issuer parse_issuer(const IssuerLines& lines) {
  net::Issuer issuer;
  auto refresh = issuer.refresh.count();
  po::options_description known;
  auto add = known.add_options();
  add("issuer", po::value(&issuer.iss));
  add("issuer-alias", po::value(&issuer.aliases));
  add("tenant", po::value(&issuer.tenant));
  add("audience", po::value(&issuer.audiences));
  add("keys", po::value(&issuer.keys));
  add("ca-file", po::value(&issuer.ca_file));
  add("name-claim", po::value(&issuer.name_claim));
  add("refresh-seconds", po::value(&refresh));
  po::parsed_options parsed(&known);
  parsed.options = lines;
  po::variables_map values;
  po::store(parsed, values);
  po::notify(values);
  issuer.refresh = std::chrono::seconds(refresh);
  return issuer;
}

void check_issuer(const net::Issuer& issuer) {
  if (issuer.label.empty() || issuer.label.size() > net::max_label_bytes ||
      !boost::all(issuer.label, boost::is_lower() || boost::is_digit() || boost::is_any_of("-"))) {
    throw po::error(fmt::format("a label is 1 to {} lower-case letters, digits and dashes",
                                net::max_label_bytes));
  }
  if (issuer.keys.empty()) throw po::error("'keys' must be the URL or the file of a key set");
  if (net::is_url(issuer.keys) && !net::is_safe_url(issuer.keys)) {
    throw po::error(fmt::format("'keys' must be an https:// URL or a file, not {}", issuer.keys));
  }
  const bool has_audience =
      !issuer.audiences.empty() && std::ranges::count(issuer.audiences, "") == 0;
  if (issuer.iss.empty() || !has_audience) {
    throw po::error(fmt::format("'{}' is missing, so another game's tokens could log in",
                                issuer.iss.empty() ? "issuer" : "audience"));
  }
  if (std::ranges::count(issuer.aliases, "") > 0) throw po::error("an 'issuer-alias' is empty");
  if (issuer.refresh < std::chrono::seconds(1) || issuer.refresh > std::chrono::hours(1)) {
    throw po::error("'refresh-seconds' must be from 1 to 3600");
  }
}

// Files are checked here, but a URL is not, because a node must be able to start while an issuer is
// down.
net::Issuer read_issuer(const std::string& label, const IssuerLines& lines,
                        const std::filesystem::path& folder) {
  net::Issuer issuer = parse_issuer(lines);
  issuer.label = label;
  check_issuer(issuer);
  if (!issuer.ca_file.empty()) {
    issuer.ca_file = folder / issuer.ca_file;
    read_file(issuer.ca_file);
  }
  if (net::is_url(issuer.keys)) return issuer;
  issuer.keys = folder / issuer.keys;
  if (net::fetch_key_set(issuer).empty()) {
    throw po::error(issuer.keys + " has no key for RS256 or ES256");
  }
  return issuer;
}

std::vector<net::Issuer> read_issuers(const std::filesystem::path& file) {
  std::vector<net::Issuer> issuers;
  std::set<std::pair<std::string, std::string>> seen;
  const auto check_unique = [&](const std::string& iss, const std::string& tenant) {
    if (seen.emplace(iss, tenant).second) return;
    throw po::error(fmt::format(
        "the issuer '{}' is named twice; give it one label, with several 'audience' lines", iss));
  };
  std::string place = file;
  try {
    for (const auto& [label, lines] : read_issuer_sections(file)) {
      place = fmt::format("{}, [{}]", file.string(), label);
      net::Issuer issuer = read_issuer(label, lines, file.parent_path());
      check_unique(issuer.iss, issuer.tenant);
      for (const std::string& alias : issuer.aliases) check_unique(alias, issuer.tenant);
      issuers.push_back(std::move(issuer));
    }
  } catch (const std::exception& error) {
    throw UsageError(fmt::format("{}: {}", place, error.what()));
  }
  return issuers;
}

}  // namespace

OptionGroup sign_in_options() {
  return {
      "Logging in",
      {flag("guests", "Let anyone log in with just a name, and no token."),
       option<std::vector<std::string>>("login-key", "FILE",
                                        "A secret or a public key that verifies login tokens. "
                                        "Repeat the option for several keys.",
                                        "login.key in --data"),
       option("login-name-claim", "CLAIM", "The claim of those tokens that holds a display name."),
       option("issuers", "FILE",
              "A list of sign-in services, such as Firebase, whose tokens log players in.")}};
}

net::SignInSettings read_sign_in_settings(const Arguments& args) {
  net::SignInSettings settings;
  if (args.has("login-name-claim")) settings.name_claim = args.get<std::string>("login-name-claim");
  if (args.has("issuers")) settings.issuers = read_issuers(args.get<std::string>("issuers"));
  return settings;
}

}  // namespace troupe::cli
