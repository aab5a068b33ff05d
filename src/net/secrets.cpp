#include "net/secrets.hpp"

#include <fcntl.h>
#include <openssl/crypto.h>
#include <unistd.h>

#include <boost/algorithm/string/trim.hpp>
#include <system_error>

#include "core/crypto.hpp"
#include "core/files.hpp"
#include "troupe/core.hpp"

namespace troupe::net {

namespace fs = std::filesystem;

void prepare_data_folder(const fs::path& data) {
  std::error_code error;
  if (fs::create_directories(data, error)) fs::permissions(data, fs::perms::owner_all);
  if (error) throw std::system_error(error, "cannot make the data folder " + data.string());
}

void ensure_secret_file(const fs::path& file, const std::function<std::string()>& make) {
  if (fs::exists(file)) return;
  const std::string secret = make();
  // The text is written to a temporary file first. Unlike rename(), link() fails if another process
  // has made the file meanwhile.
  std::string draft = file.string() + ".XXXXXX";
  const int descriptor = mkostemp(draft.data(), O_CLOEXEC);
  const bool written =
      descriptor >= 0 && write(descriptor, secret.data(), secret.size()) == std::ssize(secret) &&
      fsync(descriptor) == 0 && (link(draft.c_str(), file.c_str()) == 0 || errno == EEXIST);
  const int cause = errno;
  close(descriptor);
  unlink(draft.c_str());
  if (!written) {
    throw std::system_error(cause, std::generic_category(), "cannot write " + file.string());
  }
}

std::string read_secret(const fs::path& file) {
  std::string secret = boost::trim_copy(read_file(file));
  if (secret.size() < 32) {
    throw std::runtime_error(file.string() + " must hold a secret of at least 32 characters");
  }
  return secret;
}

std::string ensure_secret(const fs::path& file) {
  ensure_secret_file(file, [] { return hex_of(secure_random_bytes(32)) + '\n'; });
  return read_secret(file);
}

bool is_same_secret(std::string_view offered, std::string_view secret) {
  return offered.size() == secret.size() &&
         CRYPTO_memcmp(offered.data(), secret.data(), secret.size()) == 0;
}

}  // namespace troupe::net
