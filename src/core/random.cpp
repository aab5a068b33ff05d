#include "troupe/core.hpp"

#include <sodium.h>

#include <algorithm>
#include <boost/endian/conversion.hpp>
#include <stdexcept>

#include "core/crypto.hpp"

namespace troupe {

static_assert(sizeof(Random::Key) == crypto_stream_chacha20_KEYBYTES);

Random::Key Random::secret_key() {
  Key secret;
  std::ranges::copy(secure_random_bytes(secret.size()), secret.begin());
  return secret;
}

std::uint64_t Random::next() {
  static const bool is_ready = sodium_init() >= 0;
  if (!is_ready) throw std::runtime_error("libsodium cannot start");

  // The step is large and odd. With a step of 1, the seeds 7 and 8 would give the same sequence,
  // one draw apart.
  state += 0x9e3779b97f4a7c15;
  std::array<std::uint8_t, crypto_stream_chacha20_NONCEBYTES> nonce{};
  boost::endian::store_little_u64(nonce.data(), state);
  std::array<std::uint8_t, sizeof state> drawn{};
  crypto_stream_chacha20(drawn.data(), drawn.size(), nonce.data(), key.data());
  return boost::endian::load_little_u64(drawn.data());
}

}  // namespace troupe
