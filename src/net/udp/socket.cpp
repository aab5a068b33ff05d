#include "net/udp/socket.hpp"

#include <linux/filter.h>
#include <netinet/in.h>
#include <sys/socket.h>

#include <cstring>
#include <utility>

namespace troupe::net::udp {
namespace {

// The kernel lowers this to net.core.rmem_max and wmem_max.
constexpr int kernel_buffer_bytes = 4 << 20;

// Reading one byte more than is allowed shows whether a datagram is too long.
constexpr std::size_t read_bytes = max_datagram_bytes + 1;

void set_option(boost::asio::ip::udp::socket& socket, int level, int name, const auto& value) {
  if (setsockopt(socket.native_handle(), level, name, &value, sizeof value) != 0)
    throw boost::system::system_error(errno, boost::system::system_category());
}

void steer_by_first_two_bytes(boost::asio::ip::udp::socket& socket) {
  std::array<sock_filter, 2> program{
      {BPF_STMT(BPF_LD | BPF_H | BPF_ABS, 0), BPF_STMT(BPF_RET | BPF_A, 0)}};
  set_option(socket, SOL_SOCKET, SO_ATTACH_REUSEPORT_CBPF,
             sock_fprog{program.size(), program.data()});
}

}  // namespace

/// The control message that says which of the host's addresses a datagram uses.
struct LocalAddress {
  cmsghdr& header() { return *reinterpret_cast<cmsghdr*>(bytes.data()); }

  std::span<std::uint8_t> address(bool is_ipv6) {
    std::uint8_t* const info = CMSG_DATA(&header());
    if (is_ipv6) return {info + offsetof(in6_pktinfo, ipi6_addr), sizeof(in6_addr)};
    return {info + offsetof(in_pktinfo, ipi_spec_dst), sizeof(in_addr)};
  }

  /// Returns the length of the control message.
  std::size_t write(bool is_ipv6, const Path& path) {
    bytes = {};
    header().cmsg_level = is_ipv6 ? int{IPPROTO_IPV6} : int{IPPROTO_IP};
    header().cmsg_type = is_ipv6 ? IPV6_PKTINFO : IP_PKTINFO;
    header().cmsg_len = CMSG_LEN(is_ipv6 ? sizeof(in6_pktinfo) : sizeof(in_pktinfo));
    std::copy_n(path.local.begin(), address(is_ipv6).size(), address(is_ipv6).begin());
    return header().cmsg_len;
  }

  alignas(cmsghdr) std::array<std::uint8_t, CMSG_SPACE(sizeof(in6_pktinfo))> bytes{};
};

struct Socket::Batch {
  explicit Batch(bool has_local_addresses) {
    for (std::size_t i = 0; i < batch_size; ++i) {
      buffers[i] = {&bytes[i * read_bytes], read_bytes};
      msghdr& header = headers[i].msg_hdr;
      header.msg_name = remotes[i].data();
      header.msg_iov = &buffers[i];
      header.msg_iovlen = 1;
      if (has_local_addresses) header.msg_control = &locals[i];
    }
  }

  std::array<mmsghdr, batch_size> headers{};
  std::array<iovec, batch_size> buffers{};
  std::array<Endpoint, batch_size> remotes;
  std::array<LocalAddress, batch_size> locals;
  std::size_t count = 0;
  std::size_t used_bytes = 0;  ///< Outgoing datagrams lie end to end, to stay in the cache.
  std::array<std::uint8_t, batch_size * read_bytes> bytes;
};

void Socket::check_unused(boost::asio::io_context& io, const Endpoint& endpoint) {
  const boost::asio::ip::udp::socket exclusive(io, endpoint);
}

Socket::Socket(boost::asio::io_context& io, const Endpoint& endpoint)
    : socket_(io, endpoint.protocol()),
      is_ipv6_(endpoint.address().is_v6()),
      is_wildcard_(endpoint.address().is_unspecified()),
      incoming_(std::make_unique<Batch>(is_wildcard_)),
      outgoing_(std::make_unique<Batch>(is_wildcard_)) {
  set_option(socket_, SOL_SOCKET, SO_REUSEPORT, 1);
  set_option(socket_, SOL_SOCKET, SO_RCVBUF, kernel_buffer_bytes);
  set_option(socket_, SOL_SOCKET, SO_SNDBUF, kernel_buffer_bytes);
  // Datagrams are never fragmented, whatever a forged ICMP message says of the path.
  set_option(socket_, IPPROTO_IP, IP_MTU_DISCOVER, IP_PMTUDISC_PROBE);
  if (is_ipv6_) set_option(socket_, IPPROTO_IPV6, IPV6_V6ONLY, 0);
  if (is_wildcard_) {
    is_ipv6_ ? set_option(socket_, IPPROTO_IPV6, IPV6_RECVPKTINFO, 1)
             : set_option(socket_, IPPROTO_IP, IP_PKTINFO, 1);
  }
  socket_.bind(endpoint);
  steer_by_first_two_bytes(socket_);
  incoming_->count = batch_size;
}

Socket::~Socket() = default;

std::span<const Socket::Received> Socket::receive() {
  Batch& batch = *incoming_;
  // The previous recvmmsg() has overwritten these lengths.
  for (mmsghdr& message : std::span(batch.headers).first(batch.count)) {
    message.msg_hdr.msg_namelen = sizeof(sockaddr_in6);
    message.msg_hdr.msg_controllen = is_wildcard_ ? sizeof(LocalAddress) : 0;
  }
  batch.count = std::max(0, recvmmsg(socket_.native_handle(), batch.headers.data(), batch_size,
                                     MSG_DONTWAIT, nullptr));
  received_.clear();
  for (std::size_t i = 0; i < batch.count; ++i) {
    Path path{batch.remotes[i]};
    if (is_wildcard_) std::ranges::copy(batch.locals[i].address(is_ipv6_), path.local.begin());
    received_.push_back({{&batch.bytes[i * read_bytes], batch.headers[i].msg_len}, path});
  }
  return received_;
}

std::span<std::uint8_t, max_datagram_bytes> Socket::buffer() {
  return std::span(outgoing_->bytes).subspan(outgoing_->used_bytes).first<max_datagram_bytes>();
}

void Socket::send(std::size_t size, const Path& path) {
  Batch& batch = *outgoing_;
  const std::size_t i = batch.count++;
  batch.buffers[i] = {buffer().data(), size};
  batch.used_bytes += size;
  batch.remotes[i] = path.remote;
  msghdr& header = batch.headers[i].msg_hdr;
  header.msg_namelen = path.remote.size();
  if (is_wildcard_) header.msg_controllen = batch.locals[i].write(is_ipv6_, path);
  if (batch.count == batch_size) flush();
}

void Socket::flush() {
  Batch& batch = *outgoing_;
  for (std::size_t next = 0; next < batch.count;) {
    const int sent =
        sendmmsg(socket_.native_handle(), &batch.headers[next], batch.count - next, MSG_DONTWAIT);
    // One address without a route must not hold up the others.
    next += std::max(sent, 1);
  }
  batch.count = batch.used_bytes = 0;
}

void Socket::wake_when_ready() {
  if (std::exchange(will_wake_, true)) return;
  socket_.async_wait(boost::asio::socket_base::wait_read,
                     [this](boost::system::error_code cancelled) {
                       if (!cancelled) will_wake_ = false;
                     });
}

}  // namespace troupe::net::udp
