#include <boost/asio/ssl/context.hpp>
#include <jwt/jwt.hpp>

#include "net/login_token.hpp"
#include "net/secrets.hpp"
#include "room/encoding.hpp"
#include "safety/site.hpp"
#include "schema/peer.capnp.h"

namespace troupe::harness {
namespace {

namespace fs = std::filesystem;

std::string token_outcome(const Node& node, const std::string& token) {
  return login_outcome({.gateways = {node.gateway()}, .token = token});
}

std::string token_with(const char* algorithm, const std::string& key, const Json& claims) {
  jwt::jwt_object token{jwt::params::algorithm(algorithm), jwt::params::secret(key)};
  for (const auto& [name, value] : claims.items()) token.add_claim(name, value);
  return token.signature();
}

std::string troupe_token(const Words& arguments) {
  const std::string line = run_tool(troupe_with(Words{"token"} + arguments));
  return line.substr(0, line.find('\n'));
}

const Json anns_claims{{"sub", "ann"}, {"exp", 4'000'000'000}};

TEST(Tokens, OnlyASignedAndUnexpiredOneLogsIn) {
  Cluster cluster({.options = {}});
  const Node& node = cluster.node(0);
  const std::string key = net::read_secret(cluster.data() + "/login.key");
  Player ann(
      {.gateways = {node.gateway()}, .token = troupe_token({"--data", cluster.data(), "ann"})});
  ann.wait_until_online();
  EXPECT_EQ(ann.client().account(), "ann");

  const std::string good = token_with("HS256", key, anns_claims);
  const std::vector<std::string> bad{
      "not a token",
      "..",
      good.substr(0, good.rfind('.') + 1),
      good.substr(0, good.size() - 4),
      net::make_login_token("ann", -65s, key),
      token_with("none", "", anns_claims),
      token_with("HS512", key, anns_claims),
      token_with("HS256", std::string(32, 'k'), anns_claims),
      token_with("HS256", key, {{"sub", "ann"}}),
      token_with("HS256", key, {{"sub", "ann"}, {"exp", -1}}),
      token_with("HS256", key, {{"sub", "ann"}, {"exp", "never"}}),
      token_with("HS256", key, {{"sub", "ann"}, {"exp", 0}}),
      token_with("HS256", key, {{"sub", "ann"}, {"exp", 1e19}}),
      token_with("HS256", key, {{"sub", "ann"}, {"exp", 4'000'000'000}, {"nbf", 3'999'999'999}}),
      token_with("HS256", key, {{"sub", 7}, {"exp", 4'000'000'000}}),
      token_with("HS256", key, {{"exp", 4'000'000'000}})};
  for (const std::string& token : bad) EXPECT_EQ(token_outcome(node, token), "badToken") << token;
  EXPECT_TRUE(ann.client().online());
  EXPECT_EQ(token_outcome(node, good), "welcome");
}

TEST(Tokens, TheLogSaysWhyOneIsRefusedAndQuotesTheClientAsText) {
  Cluster cluster({.options = {}});
  Node& node = cluster.node(0);
  const std::string key = net::read_secret(cluster.data() + "/login.key");
  EXPECT_EQ(token_outcome(node, net::make_login_token("ann", -65s, key)), "badToken");
  const Json claims{{"sub", "ann"}, {"exp", 4'000'000'000}, {"iss", "x\" forged"}};
  EXPECT_EQ(token_outcome(node, token_with("HS256", std::string(32, 'k'), claims)), "badToken");

  const std::string log = node.process().terminate().err;
  EXPECT_THAT(log, testing::ContainsRegex("badToken: \"[^\n]*expired"));
  EXPECT_THAT(log, HasSubstr(R"(badToken: "the token's issuer 'x\" forged' is unknown)"));
}

TEST(Tokens, ASecretAndAPublicKeyAreValidAtOnce) {
  const TempFolder keys;
  write_file(keys / "old", std::string(40, 'o'));
  for (const char* name : {"new", "other"}) {
    run_tool(
        {"openssl", "genpkey", "-algorithm", "EC", "-pkeyopt", "group:P-256", "-out", keys / name});
  }
  run_tool({"openssl", "pkey", "-pubout", "-in", keys / "new", "-out", keys / "new.pub"});
  Cluster cluster({.options = {"--login-key", keys / "old", "--login-key", keys / "new.pub"}});
  const Node& node = cluster.node(0);

  EXPECT_EQ(token_outcome(node, troupe_token({"--key", keys / "old", "ann"})), "welcome");
  EXPECT_EQ(token_outcome(node, troupe_token({"--key", keys / "new", "ann"})), "welcome");
  EXPECT_EQ(token_outcome(node, troupe_token({"--key", keys / "other", "ann"})), "badToken");
  EXPECT_EQ(
      token_outcome(node, token_with("HS256", net::read_secret(keys / "new.pub"), anns_claims)),
      "badToken");
}

TEST(Tokens, AShortSecretStopsTheNodeFromStarting) {
  const TempFolder folder;
  write_file(folder / "key", "secret");
  const Ports ports;
  const Finished node = run_troupe({"serve", "--data", folder / "data", "--login-key",
                                    folder / "key", "--port", std::to_string(ports.first())});
  EXPECT_EQ(node.exit_code, 1);
  EXPECT_THAT(node.err, HasSubstr("at least 32 characters"));
}

TEST(Tokens, AGuestCannotTakeTheNameOfAnAccountThatHasUsedOne) {
  Site site;
  EXPECT_EQ(login_outcome(site.login_of("ann")), "welcome");
  EXPECT_EQ(login_outcome({{site.gateway()}, "ann"}), "nameTaken");
}

TEST(Secrets, DifferBetweenClustersAndAreNeitherReadableByOthersNorLogged) {
  Site site;
  const bots::ClientOptions login = site.login_of("ann");
  EXPECT_EQ(login_outcome(login), "welcome");
  EXPECT_EQ(token_outcome(site.node(0), login.token + "x"), "badToken");
  site.transfer("ann", "k", {"gold:1"});
  site.admin_json({"kick", "ann"});
  const std::string actions = site.admin_json({"log"}).dump();
  const Finished node = site.node(0).process().terminate();
  const std::string said = node.out + node.err + actions;

  const Site other;
  EXPECT_THAT(said, Not(HasSubstr(login.token)));
  EXPECT_EQ(fs::status(site.data()).permissions(), fs::perms::owner_all);
  for (const char* name :
       {"admin.token", "backend.token", "login.key", "cluster-ca.pem", "cluster-node.pem"}) {
    EXPECT_EQ(fs::status(site.data() + '/' + name).permissions(),
              fs::perms::owner_read | fs::perms::owner_write)
        << name;
    EXPECT_THAT(said, Not(HasSubstr(site.secret(name)))) << name;
    EXPECT_NE(site.secret(name), other.secret(name)) << name;
  }
}

bots::Gateway cluster_port_of(const Node& node, const std::string& certificate) {
  namespace ssl = boost::asio::ssl;
  bots::Gateway gateway = on_loopback(node.port() + 3);
  gateway.tls = std::make_shared<ssl::context>(ssl::context::tls_client);
  if (certificate.empty()) return gateway;
  gateway.tls->use_certificate_chain_file(certificate);
  gateway.tls->use_private_key_file(certificate, ssl::context::pem);
  return gateway;
}

std::string hello_between(std::int64_t from, std::int64_t to) {
  room::StackBuilder<8> builder;
  auto hello = builder.init<peer::Batch>().initHello();
  hello.setFrom(from);
  hello.setTo(to);
  Bytes bytes;
  room::append_plain(bytes, builder.message());
  return std::string(text_of(bytes));
}

TEST(ClusterPort, SpeaksOnlyToACertificateOfItsOwnAuthority) {
  Site site({}, 2);
  Node& node = site.node(0);
  const std::int64_t n0 = site.number("SELECT id FROM nodes WHERE name = 'n0'");
  const std::int64_t n1 = site.number("SELECT id FROM nodes WHERE name = 'n1'");
  const auto answer_over = [&](const bots::Gateway& address) {
    Wire wire(address);
    wire.send(hello_between(n1, n0));
    return wire.wait_until_closed();
  };
  run_tool(troupe_with({"certs", "--data", site.file("foreign"), site.file("stranger")}));
  EXPECT_EQ(answer_over(cluster_port_of(node, "")), "");
  EXPECT_EQ(answer_over(cluster_port_of(node, site.file("stranger/cluster-node.pem"))), "");
  EXPECT_THAT(answer_over(on_loopback(node.port() + 3)), Not(HasSubstr(hello_between(n0, n1))));
  EXPECT_THAT(node.process().err(), Not(HasSubstr("is down")));

  EXPECT_THAT(answer_over(cluster_port_of(node, site.data() + "/cluster-node.pem")),
              StartsWith(hello_between(n0, n1)));
  EXPECT_EQ(login_outcome({{node.gateway()}, "ann"}), "welcome");
}

TEST(ClusterPort, ClosesOnAPeerThatIsSilentOrUnreadable) {
  Site site;
  Wire silent(on_loopback(site.node(0).port() + 3));
  Wire garbled(cluster_port_of(site.node(0), site.data() + "/cluster-node.pem"));
  garbled.send(text_of(framed(Bytes(16, 0xff))));
  EXPECT_EQ(garbled.wait_until_closed(), "");
  EXPECT_FALSE(silent.is_closed());
  EXPECT_EQ(silent.wait_until_closed(), "");
  EXPECT_EQ(login_outcome({{site.gateway()}, "ann"}), "welcome");
}

TEST(Certs, MakeAFolderWithWhichANodeElsewhereJoinsTheCluster) {
  Site site;
  const std::string folder = site.file("elsewhere");
  run_tool(troupe_with({"certs", "--data", site.data(), folder}));
  EXPECT_FALSE(fs::exists(folder + "/cluster-ca.pem"));
  EXPECT_EQ(run_troupe({"certs", "--data", site.data(), folder}).exit_code, 1);

  const Node far("far",
                 {"--data", folder, "--store", site.data() + "/troupe.db", "--role", "gateway"});
  Player ann({.gateways = {far.gateway()}, .token = site.login_of("ann").token});
  ann.wait_until_online();
  EXPECT_EQ(ann.join("yard").getNode(), "n0");
  EXPECT_EQ(fetch(far, {"GET", "/api/status", site.secret("admin.token")}).status, 200);
}

}  // namespace
}  // namespace troupe::harness
