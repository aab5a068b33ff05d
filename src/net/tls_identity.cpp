#include "net/tls_identity.hpp"

#include <gnutls/abstract.h>
#include <openssl/err.h>
#include <openssl/pem.h>

#include <memory>
#include <stdexcept>
#include <vector>

#include "net/tls_layer.hpp"

namespace troupe::net {
namespace {

// This is the strength of RSA with 2048 bits.
constexpr int min_security_bits = 112;

constexpr const char* unusual_key =
    "a certificate has an unusual form or kind of key; "
    "use RSA, Ed25519, or ECDSA on the named curve P-256, P-384 or P-521";

struct SigningKey {
  std::shared_ptr<EVP_PKEY> key;
  gnutls_pk_algorithm_t algorithm = GNUTLS_PK_UNKNOWN;
};

/// Frees the chain and the key if an error comes before the credentials take them over.
struct PendingIdentity {
  PendingIdentity() = default;
  PendingIdentity(const PendingIdentity&) = delete;
  PendingIdentity& operator=(const PendingIdentity&) = delete;

  ~PendingIdentity() {
    for (gnutls_pcert_st& certificate : chain) gnutls_pcert_deinit(&certificate);
    gnutls_privkey_deinit(key);
  }

  std::vector<gnutls_pcert_st> chain;
  gnutls_privkey_t key = nullptr;
};

[[noreturn]] void refuse_identity(const char* cause) {
  ERR_clear_error();
  throw std::runtime_error(cause);
}

std::shared_ptr<BIO> reader_of(std::string_view text) {
  return {BIO_new_mem_buf(text.data(), static_cast<int>(text.size())), BIO_free};
}

// Without this, OpenSSL would ask for a passphrase on the terminal.
int no_passphrase(char* /*out*/, int /*room*/, int /*is_writing*/, void* /*context*/) {
  return 0;
}

std::vector<std::shared_ptr<X509>> read_chain(std::string_view pem) {
  const auto reader = reader_of(pem);
  std::vector<std::shared_ptr<X509>> chain;
  while (X509* certificate = PEM_read_bio_X509_AUX(reader.get(), nullptr, no_passphrase, nullptr)) {
    chain.emplace_back(certificate, X509_free);
  }
  if (ERR_GET_REASON(ERR_peek_last_error()) != PEM_R_NO_START_LINE) {
    refuse_identity("a certificate is damaged or cut short");
  }
  if (chain.empty()) refuse_identity("the first file holds no certificate in PEM");
  ERR_clear_error();
  return chain;
}

std::shared_ptr<EVP_PKEY> read_private_key(std::string_view pem) {
  std::shared_ptr<EVP_PKEY> key(
      PEM_read_bio_PrivateKey(reader_of(pem).get(), nullptr, no_passphrase, nullptr),
      EVP_PKEY_free);
  if (!key) {
    refuse_identity(pem.find("ENCRYPTED") != std::string_view::npos
                        ? "the key has a passphrase; `openssl pkey` writes it without one"
                        : "the second file holds no whole private key in PEM");
  }
  if (EVP_PKEY_get_security_bits(key.get()) < min_security_bits) {
    refuse_identity("the key is too small; RSA needs 2048 bits");
  }
  return key;
}

gnutls_pcert_st import_certificate(const X509& certificate) {
  gnutls_datum_t der{};
  der.size = i2d_X509(&certificate, &der.data);
  gnutls_pcert_st imported{};
  const int result = gnutls_pcert_import_x509_raw(&imported, &der, GNUTLS_X509_FMT_DER, 0);
  OPENSSL_free(der.data);
  if (result < 0) refuse_identity(unusual_key);
  return imported;
}

/// Allocates a signature for GnuTLS. `sign` writes it into a buffer, sets its size, and returns
/// whether it succeeded.
int make_signature(EVP_PKEY* key, gnutls_datum_t* signature, auto sign) {
  std::size_t size = EVP_PKEY_get_size(key);
  auto* const bytes = static_cast<unsigned char*>(gnutls_malloc(size));
  if (bytes == nullptr || !sign(bytes, &size)) {
    gnutls_free(bytes);
    ERR_clear_error();
    return GNUTLS_E_PK_SIGN_FAILED;
  }
  *signature = {bytes, static_cast<unsigned>(size)};
  return 0;
}

bool use_pss_padding(EVP_PKEY_CTX* signer, gnutls_sign_algorithm_t scheme) {
  const char* const digest = gnutls_digest_get_name(gnutls_sign_get_hash_algorithm(scheme));
  return EVP_PKEY_CTX_set_rsa_padding(signer, RSA_PKCS1_PSS_PADDING) > 0 &&
         EVP_PKEY_CTX_set_signature_md(signer, EVP_get_digestbyname(digest)) > 0 &&
         EVP_PKEY_CTX_set_rsa_pss_saltlen(signer, RSA_PSS_SALTLEN_DIGEST) > 0;
}

/// GnuTLS calls this to sign with an RSA or ECDSA key.
int sign_hash(gnutls_privkey_t /*handle*/, gnutls_sign_algorithm_t scheme, void* signing_key,
              unsigned /*flags*/, const gnutls_datum_t* hash, gnutls_datum_t* signature) {
  EVP_PKEY* const key = static_cast<SigningKey*>(signing_key)->key.get();
  const std::shared_ptr<EVP_PKEY_CTX> signer(EVP_PKEY_CTX_new(key, nullptr), EVP_PKEY_CTX_free);
  const bool is_pss = gnutls_sign_get_pk_algorithm(scheme) == GNUTLS_PK_RSA_PSS;
  return make_signature(key, signature, [&](unsigned char* out, std::size_t* size) {
    return EVP_PKEY_sign_init(signer.get()) > 0 &&
           (!is_pss || use_pss_padding(signer.get(), scheme)) &&
           EVP_PKEY_sign(signer.get(), out, size, hash->data, hash->size) > 0;
  });
}

/// GnuTLS calls this to sign with an EdDSA key, which hashes the message itself.
int sign_message(gnutls_privkey_t /*handle*/, gnutls_sign_algorithm_t /*scheme*/, void* signing_key,
                 unsigned /*flags*/, const gnutls_datum_t* message, gnutls_datum_t* signature) {
  EVP_PKEY* const key = static_cast<SigningKey*>(signing_key)->key.get();
  const std::shared_ptr<EVP_MD_CTX> signer(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  return make_signature(key, signature, [&](unsigned char* out, std::size_t* size) {
    return signer && EVP_DigestSignInit(signer.get(), nullptr, nullptr, nullptr, key) > 0 &&
           EVP_DigestSign(signer.get(), out, size, message->data, message->size) > 0;
  });
}

int describe_key(gnutls_privkey_t /*handle*/, unsigned question, void* signing_key) {
  const auto& [key, algorithm] = *static_cast<SigningKey*>(signing_key);
  if ((question & GNUTLS_PRIVKEY_INFO_PK_ALGO) != 0) return algorithm;
  if ((question & GNUTLS_PRIVKEY_INFO_PK_ALGO_BITS) != 0) return EVP_PKEY_get_bits(key.get());
  if ((question & GNUTLS_PRIVKEY_INFO_HAVE_SIGN_ALGO) != 0) {
    const auto scheme = static_cast<gnutls_sign_algorithm_t>(GNUTLS_FLAGS_TO_SIGN_ALGO(question));
    return static_cast<int>(gnutls_sign_supports_pk_algorithm(scheme, algorithm));
  }
  return -1;
}

void delete_key(gnutls_privkey_t /*handle*/, void* signing_key) {
  delete static_cast<SigningKey*>(signing_key);
}

}  // namespace

void set_identity(gnutls_certificate_credentials_t credentials, std::string_view chain,
                  std::string_view key) {
  const auto certificates = read_chain(chain);
  auto private_key = read_private_key(key);
  if (X509_check_private_key(certificates.front().get(), private_key.get()) != 1) {
    refuse_identity("the key and the first certificate do not match");
  }

  PendingIdentity identity;
  for (const auto& certificate : certificates) {
    identity.chain.push_back(import_certificate(*certificate));
  }
  const auto algorithm = static_cast<gnutls_pk_algorithm_t>(
      gnutls_pubkey_get_pk_algorithm(identity.chain.front().pubkey, nullptr));
  // GnuTLS would accept these keys here, and then fail every handshake.
  if (algorithm == GNUTLS_PK_EDDSA_ED448 || algorithm == GNUTLS_PK_DSA)
    refuse_identity(unusual_key);
  check_tls(gnutls_privkey_init(&identity.key));
  check_tls(
      gnutls_privkey_import_ext4(identity.key, new SigningKey{std::move(private_key), algorithm},
                                 sign_message, sign_hash, nullptr, delete_key, describe_key, 0));
  check_tls(gnutls_certificate_set_key(credentials, nullptr, 0, identity.chain.data(),
                                       static_cast<int>(identity.chain.size()), identity.key));
  identity.chain.clear();
  identity.key = nullptr;
}

}  // namespace troupe::net
