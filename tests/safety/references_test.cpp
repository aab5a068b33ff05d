// The OpenAPI file, the monitoring files and the manual must agree with the server.
#include <regex>
#include <set>

#include "admin/endpoint.hpp"
#include "safety/scripted_site.hpp"

namespace troupe::harness {
namespace {

using Names = std::set<std::string>;

std::string project_file(const std::string& name) {
  return TROUPE_SOURCE_DIR "/" + name;
}

Names matches_in(const std::string& text, const char* pattern) {
  const std::regex expression(pattern);
  return {std::sregex_token_iterator(text.begin(), text.end(), expression, 1), {}};
}

Json read_yaml(const std::string& name) {
  return Json::parse(
      run_tool({"/usr/bin/python3", "-c",
                "import json, sys, yaml; json.dump(yaml.safe_load(open(sys.argv[1])), sys.stdout)",
                project_file(name)}));
}

/// Each endpoint as its method and its path, with * for a parameter.
std::set<std::pair<std::string, std::string>> served_endpoints() {
  std::set<std::pair<std::string, std::string>> served;
  const auto add = [&](const char* root, const std::vector<admin::Endpoint>& endpoints) {
    for (const admin::Endpoint& each : endpoints) {
      served.emplace(each.method, fmt::format("/{}/{}", root, fmt::join(each.path, "/")));
    }
  };
  add("api", admin::operator_endpoints());
  add("backend", admin::backend_endpoints());
  return served;
}

TEST(OpenApi, ListsExactlyTheServersEndpoints) {
  const Json file = read_yaml("docs/reference/openapi.yaml");
  std::set<std::pair<std::string, std::string>> listed;
  for (const auto& [path, item] : file.at("paths").items()) {
    for (const auto& [key, operation] : item.items()) {
      if (key == "parameters") continue;
      std::string method = key;
      std::ranges::transform(method, method.begin(), toupper);
      listed.emplace(method, std::regex_replace(path, std::regex(R"(\{\w+\})"), "*"));
    }
  }
  EXPECT_EQ(listed, served_endpoints());
  for (const std::string& reference : matches_in(file.dump(), R"x("\$ref":"#([^"]+)")x")) {
    EXPECT_TRUE(file.contains(Json::json_pointer(reference))) << reference;
  }
}

TEST(OpenApi, NamesExactlyTheKeysOfWhatIsAnswered) {
  const Json schemas = read_yaml("docs/reference/openapi.yaml")["components"]["schemas"];
  Site site;
  Player ann(site.gateway(), "ann");
  ann.join("yard");
  site.transfer("ann", "k", {"gold:1"});
  site.admin_json({"mute", "ann"});
  ScriptedSite gateway(Store::sqlite, 1, {"--role", "gateway"});
  gateway.mail("guild", "donate", 1);
  const std::map<std::string, Json> samples{
      {"Service", gateway.api("GET", "services").body["services"][0]},
      {"Inbox", gateway.api("GET", "mail").body["inboxes"][0]},
      {"Player", site.backend("GET", "players/ann").body},
      {"LedgerEntry", site.backend("GET", "ledger").body["entries"][0]},
      {"PlayerSummary", site.api("GET", "players").body["players"][0]},
      {"Node", site.status()[0]},
      {"Room", site.rooms()[0]},
      {"LogEntry", site.api("GET", "log").body["entries"][0]},
      {"Action", site.api("GET", "log").body["actions"][0]}};
  const auto keys_of = [](const Json& object) {
    Names keys;
    for (const auto& item : object.items()) keys.insert(item.key());
    return keys;
  };
  for (const auto& [name, sample] : samples) {
    EXPECT_EQ(keys_of(schemas.at(name).at("properties")), keys_of(sample)) << name;
  }
}

TEST(AdminPort, EachEndpointNeedsItsOwnToken) {
  Site site;
  const std::string operators = site.secret("admin.token");
  const std::string backends = site.secret("backend.token");
  for (const auto& [method, path] : served_endpoints()) {
    const bool is_backends = path.starts_with("/backend/");
    const std::string own = is_backends ? backends : operators;
    for (const std::string& token :
         {std::string(), own.substr(1), own + "0", is_backends ? operators : backends}) {
      EXPECT_EQ(fetch(site.node(0), {method, path, token}).status, 401) << method << ' ' << path;
    }
  }
  for (const char* path :
       {"/backend/../api/status", "/backend/%2e%2e/api/status", "/%61pi/status"}) {
    EXPECT_EQ(fetch(site.node(0), {"GET", path, backends}).status, 404) << path;
  }
  EXPECT_EQ(site.count("log WHERE request <> '' AND status <> 401"), 0);
}

/// Returns the metrics after the node has refused an input and has ended a connection.
std::string metrics_after_play(Site& site) {
  Player ann(site.gateway(), "ann");
  ann.join("yard");
  ann.refusal_of(ann.cast(gift));
  login_outcome({{site.gateway()}, ""});
  return fetch(site.node(0), {"GET", "/metrics"}).body;
}

TEST(Monitoring, PromtoolAcceptsTheMetricsAndTheyCountTheGame) {
  Site site;
  write_file(site.file("metrics"), metrics_after_play(site));
  run_tool({"sh", "-c", "promtool check metrics < \"$0\"", site.file("metrics")});
  for (const char* series :
       {"rooms", "store_up", "ticks_total", "inputs_total", "frames_total", "sent_bytes_total",
        "received_bytes_total", "tick_seconds_count", "tick_lateness_seconds_count",
        "store_commit_seconds_count", R"(refusals_total{reason="unknownSkill"})",
        R"(goodbyes_total{reason="badName"})"}) {
    EXPECT_TRUE(eventually([&] { return metric(site.node(0), series) > 0; })) << series;
  }
}

TEST(Monitoring, AlertsFireWhenTheyShouldAndEachSaysWhatToDo) {
  run_tool({"promtool", "test", "rules", project_file("tests/safety/alerts_test.yaml")});
  const Json alerts = read_yaml("conf/monitoring/alerts.yaml")["groups"][0]["rules"];
  ASSERT_FALSE(alerts.empty());
  for (const Json& alert : alerts) EXPECT_TRUE(alert.at("annotations").contains("action")) << alert;
}

TEST(Monitoring, TheDashboardsQueriesAreValid) {
  const TempFolder folder;
  Json rules = Json::array();
  for (const Json dashboard =
           Json::parse(read_file(project_file("conf/monitoring/dashboard.json")));
       const Json& panel : dashboard.at("panels")) {
    for (const Json& target : panel.at("targets")) {
      rules.push_back({{"record", fmt::format("query{}", rules.size())},
                       {"expr", std::regex_replace(target.at("expr").get<std::string>(),
                                                   std::regex(R"(\$__rate_interval)"), "1m")}});
    }
  }
  write_file(folder / "rules",
             Json{{"groups", {{{"name", "dashboard"}, {"rules", rules}}}}}.dump());
  run_tool({"promtool", "check", "rules", folder / "rules"});
}

TEST(Monitoring, EveryMetricThatIsNamedExistsAndEveryOneIsDocumented) {
  Site site;
  const std::string metrics = metrics_after_play(site);
  constexpr const char* name = R"((troupe_\w+))";
  for (const char* file : {"conf/monitoring/alerts.yaml", "conf/monitoring/dashboard.json"}) {
    EXPECT_THAT(matches_in(read_file(project_file(file)), name),
                testing::IsSubsetOf(matches_in(metrics, name)));
  }
  EXPECT_EQ(matches_in(read_file(project_file("docs/operate/monitoring.md")), name),
            matches_in(metrics, R"(# TYPE (\w+))"));
}

TEST(SecurityPage, NamesOnlyRealOptionsAndEachLimitWithItsDefault) {
  const std::string page = read_file(project_file("docs/operate/security.md"));
  const std::string help = run_tool(troupe_with({"serve", "--help"}));
  constexpr const char* option = "(--[a-z][a-z-]+)";
  EXPECT_THAT(matches_in(page, option), testing::IsSubsetOf(matches_in(help, option)));

  const std::string limits =
      std::regex_replace(help.substr(help.find("\nLimits:")), std::regex(R"(\s+)"), " ");
  const std::regex limit(R"((--[a-z-]+) [A-Z]+ [^:]* Default: (\d+)\.)");
  int count = 0;
  for (std::sregex_iterator each(limits.begin(), limits.end(), limit), end; each != end; ++each) {
    EXPECT_THAT(page, HasSubstr(each->format("`$1` | $2 |")));
    ++count;
  }
  EXPECT_GT(count, 20);
}

}  // namespace
}  // namespace troupe::harness
