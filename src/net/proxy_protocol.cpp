#include "net/proxy_protocol.hpp"

#include <algorithm>
#include <boost/endian/conversion.hpp>
#include <sstream>

namespace troupe::net {
namespace {

namespace ip = boost::asio::ip;

constexpr std::string_view text_signature = "PROXY ";
constexpr std::string_view binary_signature{"\r\n\r\n\0\r\nQUIT\n", 12};
constexpr std::size_t max_text_header_bytes = 107;
constexpr std::size_t binary_head_bytes = 16;
constexpr std::size_t max_binary_header_bytes = 4096;

std::optional<ProxyHeader> read_text_header(std::string_view text) {
  const std::size_t end = text.substr(0, max_text_header_bytes).find("\r\n");
  if (end == std::string_view::npos) {
    return text.size() < max_text_header_bytes ? std::optional(ProxyHeader{}) : std::nullopt;
  }
  std::string signature;
  std::string family;
  std::string source;
  std::istringstream(std::string(text.substr(0, end))) >> signature >> family >> source;
  if (family == "UNKNOWN") return ProxyHeader{end + 2};
  boost::system::error_code error;
  const ip::address client = ip::make_address(source, error);
  return error ? std::nullopt : std::optional(ProxyHeader{end + 2, client});
}

template <class Address>
Address address_at(ByteSpan bytes) {
  typename Address::bytes_type raw;
  std::copy_n(bytes.begin(), raw.size(), raw.begin());
  return Address(raw);
}

std::optional<ProxyHeader> read_binary_header(ByteSpan bytes) {
  if (bytes.size() < binary_head_bytes) return ProxyHeader{};
  const std::size_t length = boost::endian::load_big_u16(&bytes[14]);
  ProxyHeader header{binary_head_bytes + length};
  if (bytes[12] >> 4 != 2 || header.size > max_binary_header_bytes) return std::nullopt;
  if (bytes.size() < header.size) return ProxyHeader{};

  // Only the command PROXY (1) carries addresses. The family is 1 for IPv4 and 2 for IPv6.
  const int family = (bytes[12] & 0xf) == 1 ? bytes[13] >> 4 : 0;
  const ByteSpan addresses = bytes.subspan(binary_head_bytes);
  if (family == 1 && length >= 12) header.client = address_at<ip::address_v4>(addresses);
  if (family == 2 && length >= 36) header.client = address_at<ip::address_v6>(addresses);
  return header;
}

class ProxyLayer final : public ProtocolLayer {
 public:
  using ProtocolLayer::ProtocolLayer;

 private:
  void on_address(const ip::address& balancer) override { balancer_ = balancer; }
  bool is_handshaking() const override {
    return !is_past_header_ || ProtocolLayer::is_handshaking();
  }

  void receive(ByteSpan bytes) override {
    if (is_past_header_) return pass_up(bytes);
    append(first_bytes_, bytes);
    const auto header = read_proxy_header(first_bytes_);
    if (!header) return report_closed();
    if (header->size == 0) return;
    is_past_header_ = true;
    ProtocolLayer::on_address(header->client.value_or(balancer_));
    const Bytes start = std::move(first_bytes_);
    pass_up(ByteSpan(start).subspan(header->size));
  }

  ip::address balancer_;
  Bytes first_bytes_;
  bool is_past_header_ = false;
};

}  // namespace

std::optional<ProxyHeader> read_proxy_header(ByteSpan bytes) {
  const std::string_view text = text_of(bytes);
  const auto begins_like = [&](std::string_view signature) {
    return signature.starts_with(text.substr(0, signature.size()));
  };
  if (begins_like(text_signature)) return read_text_header(text);
  return begins_like(binary_signature) ? read_binary_header(bytes) : std::nullopt;
}

std::shared_ptr<Transport> behind_proxy(std::shared_ptr<Transport> below) {
  return std::make_shared<ProxyLayer>(std::move(below));
}

}  // namespace troupe::net
