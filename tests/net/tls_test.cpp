#include "net/tls.hpp"

#include <gmock/gmock.h>
#include <malloc.h>
#include <openssl/ssl.h>

#include "content/folder.hpp"
#include "net/fake_transport.hpp"

namespace troupe::net {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

/// OpenSSL as the client of a TlsServer, with memory between them.
class TlsPair final : private Transport::Listener {
 public:
  explicit TlsPair(TlsServer& server, int version = TLS1_3_VERSION)
      : server_(server.secure(socket_)) {
    SSL_set_max_proto_version(client(), version);
    SSL_set_bio(client(), to_client_, to_server_);
    SSL_set_connect_state(client());
    server_->start(*this);
  }

  SSL* client() const { return client_.get(); }

  /// The client checks the server's signature, but not who vouches for its certificate.
  bool shake_hands(std::size_t at_a_time = 4096) {
    for (int flight = 0; flight < 4; ++flight) {
      SSL_do_handshake(client());
      deliver(at_a_time);
    }
    return SSL_is_init_finished(client()) == 1 && !is_closed;
  }

  void write(const std::string& text) const {
    SSL_write(client(), text.data(), static_cast<int>(text.size()));
  }

  /// Gives the server what the client has written, except for so many bytes at the end. Then
  /// gives the client the reply.
  void deliver(std::size_t at_a_time, std::size_t except = 0) {
    Bytes piece(at_a_time);
    while (!is_closed && BIO_ctrl_pending(to_server_) > except) {
      const int size = BIO_read(to_server_, piece.data(), static_cast<int>(piece.size()));
      socket_->listener->on_bytes(ByteSpan(piece).first(size));
    }
    const Bytes reply = std::exchange(socket_->sent, {});
    BIO_write(to_client_, reply.data(), static_cast<int>(reply.size()));
  }

  std::string received;
  bool is_closed = false;

 private:
  void on_address(const boost::asio::ip::address& /*client*/) override {}
  void on_bytes(ByteSpan bytes) override { received += text_of(bytes); }
  void on_closed() override { is_closed = true; }

  std::shared_ptr<SSL_CTX> context_{SSL_CTX_new(TLS_client_method()), SSL_CTX_free};
  std::shared_ptr<SSL> client_{SSL_new(context_.get()), SSL_free};
  BIO* to_client_ = BIO_new(BIO_s_mem());
  BIO* to_server_ = BIO_new(BIO_s_mem());
  std::shared_ptr<FakeTransport> socket_ = std::make_shared<FakeTransport>();
  std::shared_ptr<Transport> server_;
};

struct TlsFiles : testing::Test {
  TlsFiles() { make("ec", "ec -pkeyopt group:P-256"); }

  void shell(const std::string& commands) const {
    const std::string line =
        "cd " + folder.path().string() + " && (set -e; " + commands + ") 2>log";
    if (std::system(line.c_str()) != 0) throw std::runtime_error(read_file(folder / "log"));
  }

  /// Writes NAME.crt and NAME.key. `key` follows `-newkey`.
  void make(const std::string& name, const std::string& key) const {
    shell("openssl req -x509 -noenc -subj /CN=a -out " + name + ".crt -keyout " + name +
          ".key -newkey " + key);
  }

  /// From copies of ec.crt and ec.key, which the commands may replace.
  TlsServer server_after(const std::string& commands) const {
    shell("cp ec.crt crt; cp ec.key key; " + commands);
    return {folder / "crt", folder / "key"};
  }

  content::Folder folder;
};

TEST_F(TlsFiles, EachKindOfKeySignsInBothVersions) {
  for (const char* key :
       {"ec -pkeyopt group:P-384", "ec -pkeyopt group:P-521", "ed25519",
        "rsa-pss -pkeyopt rsa_keygen_bits:2048", "rsa:2048 -addext keyUsage=keyEncipherment"}) {
    make("other", key);
    TlsServer server(folder / "other.crt", folder / "other.key");
    for (const int version : {TLS1_2_VERSION, TLS1_3_VERSION}) {
      EXPECT_TRUE(TlsPair(server, version).shake_hands()) << key << ' ' << version;
    }
  }

  // Older clients know only PKCS #1 signatures.
  TlsServer rsa(folder / "other.crt", folder / "other.key");
  for (const char* scheme : {"RSA+SHA256", "RSA+SHA512", "RSA-PSS+SHA384"}) {
    TlsPair pair(rsa, TLS1_2_VERSION);
    ASSERT_EQ(SSL_set1_sigalgs_list(pair.client(), scheme), 1);
    EXPECT_TRUE(pair.shake_hands()) << scheme;
  }
}

TEST_F(TlsFiles, AreReadAsToolsAndEditorsSaveThem) {
  for (const char* commands :
       {"(openssl ecparam -name P-256; openssl ec -in ec.key) >key",
        "openssl ec -in ec.key -no_public | openssl pkcs8 -topk8 -nocrypt >key",
        "openssl ec -in ec.key -conv_form compressed -param_enc explicit >key",
        R"(sed -i '1s/^/\xef\xbb\xbf/; s/$/\r/' crt key)", "truncate -s -1 crt key",
        "openssl x509 -in ec.crt -text -trustout >crt", "cat ec.key ec.crt | tee crt >key",
        "(openssl req -new -key ec.key -subj /CN=a; cat ec.crt) >crt"}) {
    TlsServer server = server_after(commands);
    EXPECT_TRUE(TlsPair(server).shake_hands()) << commands;
  }
}

TEST_F(TlsFiles, EveryCertificateOfTheChainIsSent) {
  make("other", "ed25519");
  TlsServer server = server_after("cat other.crt ec.crt >>crt");
  TlsPair pair(server);
  ASSERT_TRUE(pair.shake_hands());
  EXPECT_EQ(sk_X509_num(SSL_get_peer_cert_chain(pair.client())), 3);
}

TEST_F(TlsFiles, ThatCannotServeAreRefusedWithTheCause) {
  make("other", "ed448");
  make("weak", "rsa:1024");
  make("rare", "ec -pkeyopt group:secp256k1");
  const std::vector<std::pair<std::string, std::string>> cases{
      {"cp ec.key crt; cp ec.crt key", "no certificate in PEM"},
      {"openssl x509 -in ec.crt -outform DER >crt", "no certificate in PEM"},
      {"head -n 3 other.crt >>crt", "cut short"},
      {": >key", "no whole private key"},
      {"openssl pkey -in ec.key -aes128 -passout pass:word >key", "has a passphrase"},
      {"cp other.key key", "do not match"},
      {"cat other.crt ec.crt >crt", "do not match"},
      {"cp weak.crt crt; cp weak.key key", "too small"},
      {"cp other.crt crt; cp other.key key", "P-256"},
      {"cp rare.crt crt; cp rare.key key", "P-256"}};
  for (const auto& one : cases) {
    EXPECT_THAT([&] { server_after(one.first); },
                ThrowsMessage<std::runtime_error>(HasSubstr(one.second)));
  }
}

using TlsRecords = TlsFiles;

TEST_F(TlsRecords, ReadTheSameHoweverTheyAreCut) {
  TlsServer server(folder / "ec.crt", folder / "ec.key");
  for (const int version : {TLS1_2_VERSION, TLS1_3_VERSION}) {
    for (const std::size_t step : {1, 3, 5, 27, 1460, 1 << 20}) {
      TlsPair pair(server, version);
      ASSERT_TRUE(pair.shake_hands(step)) << step;
      std::string sent;
      for (const int size : {1, 40, 20'000, 7}) {
        const std::string text(size, static_cast<char>(size));
        pair.write(text);
        sent += text;
      }
      pair.deliver(step);
      EXPECT_EQ(pair.received, sent) << step;
    }
  }
}

TEST_F(TlsRecords, ThatComeAByteAtATimeTakeLittleMemory) {
  TlsServer server(folder / "ec.crt", folder / "ec.key");
  TlsPair pair(server);
  ASSERT_TRUE(pair.shake_hands());
  pair.write(std::string(16'000, 'x'));
  const std::size_t before = mallinfo2().uordblks;
  pair.deliver(1, 1);
  EXPECT_LT(mallinfo2().uordblks, before + (64 << 10));
  pair.deliver(1);
  EXPECT_EQ(pair.received.size(), 16'000U);
}

TEST_F(TlsRecords, ThatAskToRenegotiateEndTheConnection) {
  TlsServer server(folder / "ec.crt", folder / "ec.key");
  TlsPair pair(server, TLS1_2_VERSION);
  ASSERT_TRUE(pair.shake_hands());
  ASSERT_EQ(SSL_renegotiate(pair.client()), 1);
  pair.shake_hands();
  EXPECT_TRUE(pair.is_closed);
}

/// A node's end of a link, in memory. It greets its peer without waiting for the handshake.
class LinkEnd final : private Transport::Listener {
 public:
  LinkEnd(const ClusterCertificates& files, TlsSide side)
      : tls_(ClusterTls(files).secure(socket_, side)) {
    tls_->start(*this);
    tls_->send(bytes_of(std::string_view("hello")));
  }

  void deliver_to(const LinkEnd& peer) const {
    const Bytes bytes = std::exchange(socket_->sent, {});
    peer.socket_->listener->on_bytes(bytes);
  }

  std::string received;

 private:
  void on_address(const boost::asio::ip::address& /*peer*/) override {}
  void on_bytes(ByteSpan bytes) override { received += text_of(bytes); }
  void on_closed() override {}

  std::shared_ptr<FakeTransport> socket_ = std::make_shared<FakeTransport>();
  std::shared_ptr<Transport> tls_;
};

TEST(ClusterTlsLink, CarriesNothingToOrFromAStrangerWhoeverDials) {
  const content::Folder ours;
  const content::Folder theirs;
  const ClusterCertificates member = ensure_cluster_certificates(ours.path());
  // It trusts our authority, so only the member can refuse the link.
  const ClusterCertificates stranger{member.authority,
                                     ensure_cluster_certificates(theirs.path()).node};
  const auto heard_between = [](const ClusterCertificates& from, const ClusterCertificates& to) {
    LinkEnd caller(from, TlsSide::client);
    LinkEnd called(to, TlsSide::server);
    for (int flight = 0; flight < 4; ++flight) {
      caller.deliver_to(called);
      called.deliver_to(caller);
    }
    return caller.received + called.received;
  };
  EXPECT_EQ(heard_between(member, member), "hellohello");
  EXPECT_EQ(heard_between(member, stranger), "");
  EXPECT_EQ(heard_between(stranger, member), "");
}

}  // namespace
}  // namespace troupe::net
