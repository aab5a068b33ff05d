#include "safety/site.hpp"

namespace troupe::harness {
namespace {

using namespace std::string_literals;

/// Writes NAME.crt, which is its own authority, and NAME.key.
void make_certificate(const std::string& name) {
  run_tool({"openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "group:P-256", "-noenc",
            "-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1", "-out", name + ".crt",
            "-keyout", name + ".key"});
}

struct Tls : testing::Test {
  Tls() {
    make_certificate(folder / "first");
    make_certificate(folder / "second");
    install("first");
  }

  void install(const std::string& name) const {
    for (const std::string type : {".crt", ".key"}) {
      write_file(folder / ("live" + type), read_file(folder / (name + type)));
    }
  }

  Words options() const {
    return {"--tls-cert", folder / "live.crt", "--tls-key", folder / "live.key"};
  }

  bots::Gateway trusting(const std::string& name, bots::Gateway gateway) const {
    gateway.tls = bots::load_trust(folder / (name + ".crt"));
    return gateway;
  }

  TempFolder folder;
};

TEST_F(Tls, CarriesPlayOverTcpAndWebSocketAndOnToAnotherNode) {
  Site site(options(), 2);
  Player ann(trusting("first", site.gateway()), "ann");
  Player bob(trusting("first", site.node(0).websocket()), "bob");
  ann.join("swarm");
  bob.join("swarm");
  site.admin_json({"drain", "n0"});
  ann.cast(quake, ann.id());
  wait_for("the deaths", [&] { return ann.world().counts().deaths > 0; });
  for (Player* player : {&ann, &bob}) {
    wait_for("a resume", [&] { return player->welcome().getNode() == "n1"; });
    player->wait_until_in_room();
    EXPECT_TRUE(player->mirror_is_true());
  }
}

TEST_F(Tls, AClientRefusesAnUnknownAuthorityOrAnotherNameAndTheNodeRefusesTheClear) {
  Site site(options());
  bots::Gateway misnamed = trusting("first", site.gateway());
  misnamed.host = "localhost";
  const auto by_default =
      bots::parse_gateways("wss://127.0.0.1:" + std::to_string(site.node(0).port() + 1));
  for (const bots::Gateway& gateway :
       {trusting("second", site.gateway()), misnamed, by_default[0]}) {
    Player ann({.gateways = {gateway}, .guest = "ann"});
    EXPECT_THAT(ann.wait_until_ended().detail, HasSubstr("certificate verify failed"));
  }
  EXPECT_NE(login_outcome({{site.gateway()}, "ann"}), "welcome");
  EXPECT_NE(login_outcome({{site.node(0).websocket()}, "ann"}), "welcome");
  EXPECT_EQ(site.count("accounts"), 0);
}

TEST_F(Tls, ANewCertificateTakesEffectLiveAndABrokenOneDoesNot) {
  Site site(options());
  Player ann(trusting("first", site.gateway()), "ann");
  ann.join("yard");
  const auto admits = [&](const char* name) {
    return login_outcome({{trusting(name, site.node(0).websocket())}, "bob"}) == "welcome";
  };
  install("second");
  EXPECT_TRUE(eventually([&] { return admits("second"); }));
  EXPECT_FALSE(admits("first"));

  write_file(folder / "live.key", "half a key");
  wait_for("the node to notice", [&] {
    EXPECT_TRUE(admits("second"));
    return site.node(0).process().err().find("keeping the old certificate") != std::string::npos;
  });
  walk(ann, grid::Direction::right);
  EXPECT_EQ(ann.disconnects(), 0);
}

TEST_F(Tls, BenchPlaysOverItWithTokens) {
  Cluster cluster({.options = options()});
  write_file(folder / "tokens",
             run_tool(troupe_with({"token", "bot", "--count", "10", "--data", cluster.data()})));
  const int port = cluster.node(0).port();
  const Json report = Json::parse(
      run_tool(troupe_with({"bench", "--json", "--connect",
                            fmt::format("tls://127.0.0.1:{},wss://127.0.0.1:{}", port, port + 1),
                            "--ca", folder / "first.crt", "--tokens", folder / "tokens",
                            "--sessions", "10", "--seconds", "1", "--warm-up", "0", "--verify"})));
  EXPECT_EQ(report["sessions"], 10);
  EXPECT_GT(report["latency_ms"]["samples"], 0);
}

/// A WebSocket whose frames the test writes itself.
class Browser {
 public:
  explicit Browser(const Node& node, const std::string& origin = "http://localhost:8080")
      : wire(on_loopback(node.port() + 1)) {
    wire.send(
        "GET / HTTP/1.1\r\nHost: 127.0.0.1\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
        "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\nOrigin: " +
        origin + "\r\n\r\n");
    wire.wait_for_text("\r\n\r\n");
  }

  /// Masked with zeros, and shorter than 126 bytes.
  void send_frame(int first_byte, std::string_view payload) {
    wire.send(std::string{static_cast<char>(first_byte), static_cast<char>(0x80 + payload.size()),
                          0, 0, 0, 0});
    wire.send(payload);
  }

  Wire wire;
};

TEST(WebSocket, TakesFragmentsAnswersPingsAndClosesInOrder) {
  Site site;
  Browser browser(site.node(0));
  const Bytes login = guest_login("fragmented", true);
  browser.send_frame(0x02, text_of(login).substr(0, 2));
  browser.send_frame(0x89, "are you there?");
  browser.send_frame(0x00, "");
  browser.send_frame(0x80, text_of(login).substr(2));
  browser.wire.wait_for_text("\x8a\x0e"s + "are you there?");
  browser.wire.wait_for_text("fragmented");

  browser.send_frame(0x88, "\x03\xe8");
  EXPECT_THAT(browser.wire.wait_until_closed(), testing::EndsWith("\x88\x02\x03\xe8"));
  EXPECT_TRUE(eventually([&] { return metric(site.node(0), "connections") == 0; }));
}

TEST(WebSocket, ABadMessageGetsItsGoodbyeAndThenAClose) {
  Site site;
  Browser browser(site.node(0));
  browser.send_frame(0x82, text_of(guest_login("ann", true)));
  browser.send_frame(0x82, "\xff\xff\xff\x7f");
  EXPECT_THAT(browser.wire.wait_until_closed(),
              testing::AllOf(HasSubstr("tooLarge"), testing::EndsWith("\x88\x02\x03\xe8")));
}

TEST(WebSocket, AnUnmaskedFrameOrAFloodOfPingsEndsTheConnection) {
  Site site({"--login-seconds", "100"});
  Browser unmasked(site.node(0));
  unmasked.wire.send("\x82\x01x");
  unmasked.wire.wait_until_closed();

  Browser flooder(site.node(0));
  for (int i = 0; i < 2000; ++i) flooder.send_frame(0x89, "");
  EXPECT_LT(std::ranges::count(flooder.wire.wait_until_closed(), '\x8a'), 200);
}

TEST(WebSocket, OnlyListedOriginsAndTheNodesOwnHostConnect) {
  Site site({"--allow-origin", "https://game.example"});
  for (const char* origin : {"https://game.example", "http://localhost:5173"}) {
    Browser(site.node(0), origin).wire.wait_for_text("HTTP/1.1 101");
  }
  for (const char* origin : {"https://evil.example", "http://game.example", "null"}) {
    EXPECT_THAT(Browser(site.node(0), origin).wire.wait_until_closed(),
                testing::AllOf(StartsWith("HTTP/1.1 403"), HasSubstr("--allow-origin")));
  }
}

TEST(WebSocket, ItsPortServesNoFileOutsideThePagesAndNoApi) {
  Site site;
  for (const std::string path : {"/../console/index.html", "/api/status", "/metrics"}) {
    Wire wire(on_loopback(site.node(0).port() + 1));
    wire.send("GET " + path + " HTTP/1.1\r\nHost: localhost\r\n\r\n");
    EXPECT_THAT(wire.wait_until_closed(), StartsWith("HTTP/1.1 404")) << path;
  }
}

}  // namespace
}  // namespace troupe::harness
