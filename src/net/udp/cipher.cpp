#include "net/udp/cipher.hpp"

#include <sodium.h>

#include <boost/endian/conversion.hpp>
#include <limits>
#include <stdexcept>

namespace troupe::net::udp {
namespace {

constexpr std::uint32_t replay_window = 64;

auto nonce_of(std::uint32_t number) {
  std::array<std::uint8_t, crypto_aead_chacha20poly1305_ietf_NPUBBYTES> nonce{};
  boost::endian::store_little_u32(nonce.data(), number);
  return nonce;
}

}  // namespace

ConnectionId connection_of(ByteSpan datagram) {
  return datagram.size() < header_bytes ? 0 : boost::endian::load_little_u64(datagram.data());
}

Cipher::Cipher(ConnectionId connection, const Key& sending, const Key& receiving)
    : connection_(connection), sending_(sending), receiving_(receiving) {
  // Until this has run, libsodium uses its slowest code.
  static const bool is_ready = sodium_init() >= 0;
  if (!is_ready) throw std::runtime_error("libsodium cannot start");
}

std::size_t Cipher::seal(const Body& body, std::span<std::uint8_t, max_datagram_bytes> out) {
  if (last_sent_ == std::numeric_limits<std::uint32_t>::max()) return 0;
  boost::endian::store_little_u64(out.data(), connection_);
  boost::endian::store_little_u32(out.data() + sizeof connection_, ++last_sent_);
  const auto text = out.subspan<header_bytes, max_body_bytes>();
  const std::size_t size = write_body(body, text);
  crypto_aead_chacha20poly1305_ietf_encrypt(text.data(), nullptr, text.data(), size, out.data(),
                                            header_bytes, nullptr, nonce_of(last_sent_).data(),
                                            sending_.data());
  return header_bytes + size + tag_bytes;
}

std::optional<Cipher::Decrypted> Cipher::open(std::span<std::uint8_t> datagram) {
  if (datagram.size() <= header_bytes + tag_bytes || datagram.size() > max_datagram_bytes ||
      connection_of(datagram) != connection_) {
    return std::nullopt;
  }
  const std::uint32_t number = boost::endian::load_little_u32(&datagram[sizeof connection_]);
  const auto text = datagram.subspan(header_bytes);
  if (!is_fresh(number) ||
      crypto_aead_chacha20poly1305_ietf_decrypt(text.data(), nullptr, nullptr, text.data(),
                                                text.size(), datagram.data(), header_bytes,
                                                nonce_of(number).data(), receiving_.data()) != 0) {
    return std::nullopt;
  }
  const auto body = read_body(text.first(text.size() - tag_bytes));
  if (!body) return std::nullopt;
  return Decrypted{*body, accept(number)};
}

bool Cipher::is_fresh(std::uint32_t number) const {
  if (number > newest_) return true;
  const std::uint32_t age = newest_ - number;
  return age < replay_window && (accepted_ >> age & 1) == 0;
}

Arrival Cipher::accept(std::uint32_t number) {
  if (number < newest_) {
    accepted_ |= std::uint64_t{1} << (newest_ - number);
    return Arrival::late;
  }
  const std::uint32_t step = number - newest_;
  accepted_ = (step < replay_window ? accepted_ << step : 0) | 1;
  newest_ = number;
  return step == 1 ? Arrival::in_order : Arrival::after_gap;
}

}  // namespace troupe::net::udp
