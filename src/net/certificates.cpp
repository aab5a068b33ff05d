#include "net/certificates.hpp"

#include <fmt/format.h>
#include <openssl/pem.h>
#include <openssl/x509v3.h>

#include <boost/endian/conversion.hpp>
#include <memory>

#include "core/crypto.hpp"
#include "core/files.hpp"
#include "net/secrets.hpp"
#include "troupe/core.hpp"

namespace troupe::net {
namespace {

struct KeyPair {
  std::shared_ptr<X509> certificate;
  std::shared_ptr<EVP_PKEY> key;
};

constexpr long day_seconds = 24 * 60 * 60;

/// Makes a key and its certificate, signed by `authority`. If that is null, the result is a new,
/// self-signed authority.
KeyPair issue(const std::string& name, const KeyPair* authority) {
  KeyPair pair{{X509_new(), X509_free}, {EVP_EC_gen("P-256"), EVP_PKEY_free}};
  X509* certificate = pair.certificate.get();
  const KeyPair& signer = authority != nullptr ? *authority : pair;
  X509_set_version(certificate, X509_VERSION_3);
  ASN1_INTEGER_set_uint64(X509_get_serialNumber(certificate),
                          boost::endian::load_little_u64(secure_random_bytes(8).data()));
  X509_gmtime_adj(X509_getm_notBefore(certificate), -day_seconds);
  X509_gmtime_adj(X509_getm_notAfter(certificate), 20 * 365 * day_seconds);
  X509_NAME_add_entry_by_txt(X509_get_subject_name(certificate), "CN", MBSTRING_ASC,
                             bytes_of(name).data(), -1, -1, 0);
  X509_set_issuer_name(certificate, X509_get_subject_name(signer.certificate.get()));
  X509_set_pubkey(certificate, pair.key.get());
  const std::shared_ptr<X509_EXTENSION> constraints(
      X509V3_EXT_conf_nid(nullptr, nullptr, NID_basic_constraints,
                          authority != nullptr ? "critical,CA:FALSE" : "critical,CA:TRUE"),
      X509_EXTENSION_free);
  X509_add_ext(certificate, constraints.get(), -1);
  if (X509_sign(certificate, signer.key.get(), EVP_sha256()) == 0) {
    throw std::runtime_error("cannot sign a cluster certificate");
  }
  return pair;
}

std::string to_pem(const KeyPair& pair) {
  const std::shared_ptr<BIO> out(BIO_new(BIO_s_mem()), BIO_free);
  PEM_write_bio_X509(out.get(), pair.certificate.get());
  if (pair.key) {
    PEM_write_bio_PrivateKey(out.get(), pair.key.get(), nullptr, nullptr, 0, nullptr, nullptr);
  }
  char* text = nullptr;
  const auto size = static_cast<std::size_t>(BIO_get_mem_data(out.get(), &text));
  return {text, size};
}

KeyPair read_pem(const std::filesystem::path& file, bool needs_key) {
  const std::string text = read_file(file);
  const auto open = [&] {
    return std::shared_ptr<BIO>(BIO_new_mem_buf(text.c_str(), -1), BIO_free);
  };
  KeyPair pair{{PEM_read_bio_X509(open().get(), nullptr, nullptr, nullptr), X509_free}};
  if (!pair.certificate) throw std::runtime_error(file.string() + " holds no certificate");
  if (!needs_key) return pair;
  pair.key = {PEM_read_bio_PrivateKey(open().get(), nullptr, nullptr, nullptr), EVP_PKEY_free};
  if (!pair.key || X509_check_private_key(pair.certificate.get(), pair.key.get()) != 1) {
    throw std::runtime_error(file.string() + " lacks its certificate's key");
  }
  return pair;
}

}  // namespace

ClusterCertificates ensure_cluster_certificates(const std::filesystem::path& data) {
  return issue_cluster_certificates(data, data);
}

ClusterCertificates issue_cluster_certificates(const std::filesystem::path& data,
                                               const std::filesystem::path& folder) {
  constexpr const char* authority_certificate = "cluster-ca.crt";
  ClusterCertificates files{folder / authority_certificate, folder / "cluster-node.pem"};
  const auto authority = [&] {
    const auto file = data / "cluster-ca.pem";
    if (exists(data / authority_certificate) && !exists(file)) {
      throw std::runtime_error(data.string() +
                               " lacks cluster-ca.pem, the key that signs certificates");
    }
    ensure_secret_file(file, [] { return to_pem(issue("Troupe cluster authority", nullptr)); });
    return read_pem(file, true);
  };
  ensure_secret_file(files.authority, [&] { return to_pem({authority().certificate}); });
  ensure_secret_file(files.node, [&] {
    const KeyPair signer = authority();
    return to_pem(issue("Troupe node", &signer));
  });

  const KeyPair trusted = read_pem(files.authority, false);
  if (X509_verify(read_pem(files.node, true).certificate.get(),
                  X509_get0_pubkey(trusted.certificate.get())) != 1) {
    throw std::runtime_error(
        fmt::format("{} was not signed by {}", files.node.string(), files.authority.string()));
  }
  return files;
}

}  // namespace troupe::net
