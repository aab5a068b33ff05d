#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/read.hpp>
#include <boost/asio/read_until.hpp>
#include <boost/asio/ssl/stream.hpp>
#include <boost/asio/write.hpp>

#include "cluster/support/certificate.hpp"
#include "safety/site.hpp"

namespace troupe::harness {
namespace {

using namespace std::string_literals;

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
    gateway.tls = bots::load_trust_store(folder / (name + ".crt"));
    return gateway;
  }

  TempFolder folder;
};

TEST_F(Tls, CarriesAGameOverTcpAndWebSocketAndOnToAnotherNode) {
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

TEST_F(Tls, AClientRefusesAnUnknownAuthorityOrAnotherNameAndTheNodeRefusesPlainText) {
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

TEST_F(Tls, EachVersionCipherAndKindOfKeyServesAndWeakOnesDoNot) {
  make_certificate(folder / "rsa", {"rsa:2048"});
  for (const auto& [name, signer] : {std::pair("first", "ECDSA"), std::pair("rsa", "RSA")}) {
    install(name);
    Site site(options());
    const auto admits = [&, name = name](int version, const std::string& cipher) {
      const bots::Gateway gateway = trusting(name, site.gateway());
      SSL_CTX* const context = gateway.tls->native_handle();
      SSL_CTX_set_security_level(context, 0);
      SSL_CTX_set_min_proto_version(context, version);
      SSL_CTX_set_max_proto_version(context, version);
      const auto choose =
          version == TLS1_3_VERSION ? SSL_CTX_set_ciphersuites : SSL_CTX_set_cipher_list;
      EXPECT_EQ(choose(context, cipher.c_str()), 1) << cipher;
      return login_outcome({{gateway}, "ann"}) == "welcome";
    };
    for (const char* cipher :
         {"TLS_AES_128_GCM_SHA256", "TLS_AES_256_GCM_SHA384", "TLS_CHACHA20_POLY1305_SHA256"}) {
      EXPECT_TRUE(admits(TLS1_3_VERSION, cipher)) << cipher;
    }
    const std::string ecdhe = "ECDHE-"s + signer + '-';
    for (const char* cipher :
         {"AES128-GCM-SHA256", "AES256-GCM-SHA384", "CHACHA20-POLY1305", "AES128-SHA"}) {
      EXPECT_TRUE(admits(TLS1_2_VERSION, ecdhe + cipher)) << ecdhe << cipher;
    }
    EXPECT_FALSE(admits(TLS1_1_VERSION, ecdhe + "AES128-SHA"));
    EXPECT_FALSE(admits(TLS1_2_VERSION, "AES128-GCM-SHA256:DHE-RSA-AES128-GCM-SHA256"));
  }
}

TEST_F(Tls, AChainIsSentWhole) {
  const auto signed_by = [&](const std::string& name, const std::string& signer) {
    make_certificate(folder / name, {"rsa:2048", "-CA", folder / (signer + ".crt"), "-CAkey",
                                     folder / (signer + ".key")});
  };
  signed_by("intermediate", "first");
  signed_by("leaf", "intermediate");
  install("leaf");
  write_file(folder / "live.crt",
             read_file(folder / "leaf.crt") + read_file(folder / "intermediate.crt"));
  Site site(options());
  EXPECT_EQ(login_outcome({{trusting("first", site.gateway())}, "ann"}), "welcome");
}

TEST_F(Tls, AServerNameWithAnUnderscoreIsRefusedAndTheLogSaysWhy) {
  Site site(options());
  Process client({"/usr/bin/openssl", "s_client", "-servername", "eu_1.example", "-connect",
                  "127.0.0.1:" + std::to_string(site.node(0).port())});
  EXPECT_THAT(client.wait().err, HasSubstr("alert"));
  wait_for_log(site.node(0), "such as one with an underscore");
}

TEST_F(Tls, ANodeDoesNotStartWithAnotherCertificatesKey) {
  const Ports ports;
  Process node(
      troupe_with({"serve", "--data", folder / "data", "--port", std::to_string(ports.first()),
                   "--tls-cert", folder / "first.crt", "--tls-key", folder / "second.key"}));
  EXPECT_THAT(node.wait().err,
              testing::AllOf(HasSubstr(folder / "second.key"), HasSubstr("do not match")));
}

TEST_F(Tls, APageOfManyRecordsArrivesWholeBeforeTheClose) {
  const TempFolder pages;
  std::string text;
  for (int line = 0; line < 200'000; ++line) text += std::to_string(line) + '\n';
  write_file(pages / "index.html", text);
  Site site(options() + Words{"--page", pages.path()});
  Wire wire(trusting("first", on_loopback(site.node(0).port() + 1)));
  wire.send("GET / HTTP/1.1\r\nHost: localhost\r\n\r\n");
  EXPECT_TRUE(wire.wait_until_closed().ends_with("\r\n\r\n" + text));
}

/// A blocking client, for what the asynchronous one never does.
struct BlockingTls {
  BlockingTls(const bots::Gateway& gateway, const std::string& guest) : stream(io, *gateway.tls) {
    stream.next_layer().connect({boost::asio::ip::address_v4::loopback(), gateway.port});
    stream.handshake(boost::asio::ssl::stream_base::client);
    send(guest_login(guest, true));
    std::string welcome;
    boost::asio::read_until(stream, boost::asio::dynamic_buffer(welcome), guest);
  }

  void send(const Bytes& bytes) { boost::asio::write(stream, boost::asio::buffer(bytes)); }

  boost::asio::io_context io;
  boost::asio::ssl::stream<boost::asio::ip::tcp::socket> stream;
};

TEST_F(Tls, AfterNewKeysAClientGetsItsGoodbyeAndThenTheCloseOfTls) {
  Site site(options());
  BlockingTls ann(trusting("first", site.gateway()), "ann");
  ASSERT_EQ(SSL_key_update(ann.stream.native_handle(), SSL_KEY_UPDATE_REQUESTED), 1);
  // The node closes with most of this unread.
  ann.send(Bytes(100'000, 0x7f));
  std::string received;
  boost::system::error_code end;
  boost::asio::read(ann.stream, boost::asio::dynamic_buffer(received), end);
  EXPECT_THAT(received, HasSubstr("tooLarge"));
  EXPECT_EQ(end, boost::asio::error::eof) << end.message();
}

TEST_F(Tls, EachWayOfHangingUpIsNoticedAndTheLastMessageIsRead) {
  Site site(options() + Words{"--heartbeat-seconds", "600"});
  const bots::Gateway gateway = trusting("first", site.gateway());
  const std::vector<std::function<void(BlockingTls&)>> ways{
      [](BlockingTls& client) { client.stream.next_layer().close(); },
      [](BlockingTls& client) {
        boost::system::error_code ignored;
        std::ignore = client.stream.shutdown(ignored);
      },
      [](BlockingTls& client) {
        boost::asio::write(client.stream.next_layer(), boost::asio::buffer("not a TLS record"));
      }};
  std::size_t sent = 0;
  for (const auto& hang_up : ways) {
    BlockingTls client(gateway, "ann");
    const Bytes unfinished{100, 0, 0, 0, 1, 2, 3};
    client.send(unfinished);
    sent += guest_login("ann", true).size() + unfinished.size();
    hang_up(client);
    EXPECT_TRUE(eventually([&] {
      return metric(site.node(0), "connections") == 0 &&
             metric(site.node(0), "received_bytes_total") == static_cast<double>(sent);
    }));
  }
}

}  // namespace
}  // namespace troupe::harness
