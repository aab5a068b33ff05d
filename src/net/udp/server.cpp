#include "net/udp/server.hpp"

#include <fmt/format.h>
#include <sodium.h>

#include <boost/endian/conversion.hpp>

#include "net/rate_limit.hpp"
#include "net/udp/stream.hpp"

namespace troupe::net::udp {
namespace {

// From its lowest bit up, a connection id has 16 bits for the socket's index, 24 for the slot, and
// 24 random bits.
constexpr int slot_shift = 16;
constexpr int random_shift = 40;
constexpr std::uint32_t slot_mask = (1 << (random_shift - slot_shift)) - 1;

constexpr std::chrono::milliseconds timer_resolution{4};

// A datagram is surplus if it brings no new bytes and is not the acknowledgement of a segment. A
// client that sends more of them than this is ignored for a moment.
constexpr Rate surplus_rate{200, 400};
constexpr std::chrono::milliseconds pause_after_surplus{100};
constexpr std::uint16_t max_expected_acks = 256;

Time time_now() {
  return std::chrono::steady_clock::now();
}

}  // namespace

class Server::Connection final : public Transport {
 public:
  Connection(Server& server, Slot slot, const Offer& offer, std::function<void()> on_validated)
      : server_(server),
        slot_(slot),
        cipher_(offer.connection, offer.node_key, offer.client_key),
        on_validated_(std::move(on_validated)) {}

  void start(Listener& listener) override {
    listener_ = &listener;
    flush_later();
  }

  void send(ByteSpan bytes) override {
    stream_.write(bytes);
    flush_later();
    if (server_.to_flush_.size() >= Socket::batch_size) server_.flush();
  }

  std::size_t backlog() const override { return stream_.backlog(); }

  void close(std::chrono::seconds timeout) override {
    listener_ = nullptr;
    on_validated_ = nullptr;
    close_by_ = time_now() + timeout;
    flush_later();
  }

  void on_datagram(const Socket::Received& received, Time now) {
    if (now < ignored_until_) return;
    const auto opened = cipher_.open(received.datagram);
    if (!opened) return;
    const Offset received_before = stream_.received();
    if (std::holds_alternative<Close>(opened->body)) {
      has_client_closed_ = path_.has_value();
    } else if (received.path != path_) {
      check_address(*opened, received);
    }
    const auto* data = std::get_if<Data>(&opened->body);
    if (data != nullptr && path_ && unread_.size() < max_window_bytes)
      receive_data(*data, opened->arrival, now);
    if (stream_.received() == received_before) count_datagram_without_data(now);
    if (has_client_closed_ || !unread_.empty()) notify_listener();
    flush_later();
  }

  void on_timer() {
    notify_listener();
    flush_later();
  }

  void flush(Time now) {
    needs_flush_ = false;
    // If the client has sent `close` before the transport was started, sending goes on until it is.
    const bool can_send = path_ && (!has_client_closed_ || (listener_ == nullptr && !is_closing()));
    if (can_send) send_all_due(now);
    if (is_closing() && (!can_send || stream_.is_all_acknowledged() || now >= close_by_)) {
      if (can_send) transmit(Close{}, *path_);
      needs_flush_ = true;  // This keeps the freed slot out of `to_flush_`.
      return server_.release(slot_);
    }
    const bool must_notify = listener_ != nullptr && (has_client_closed_ || !unread_.empty());
    const Time next = std::min(close_by_, can_send ? stream_.deadline() : Time::max());
    server_.set_timer(slot_, must_notify ? now : next);
  }

 private:
  /// An address that was sent a challenge and has not answered it yet.
  struct Candidate {
    Path path;
    ChallengeToken token{};
  };

  bool is_closing() const { return close_by_ != Time::max(); }

  void count_datagram_without_data(Time now) {
    if (expected_acks_ > 0) {
      --expected_acks_;
    } else if (!surplus_.allow(surplus_rate, now)) {
      ignored_until_ = now + pause_after_surplus;
    }
  }

  void send_all_due(Time now) {
    while (const auto data = stream_.next(now)) {
      transmit(*data, *path_);
      if (!data->segment.empty() && expected_acks_ < max_expected_acks) ++expected_acks_;
    }
  }

  void check_address(const Cipher::Decrypted& opened, const Socket::Received& received) {
    const bool is_candidate = candidate_ && candidate_->path == received.path;
    const auto* response = std::get_if<Response>(&opened.body);
    if (is_candidate && response != nullptr && response->token == candidate_->token) {
      if (path_) stream_.on_new_path();
      path_ = received.path;
      candidate_.reset();
      if (on_validated_) std::exchange(on_validated_, nullptr)();
    } else if (opened.arrival != Arrival::late) {
      if (!is_candidate) {
        candidate_ = Candidate{received.path};
        randombytes_buf(candidate_->token.data(), sizeof(ChallengeToken));
      }
      transmit(Challenge{candidate_->token, received.datagram.size()}, received.path);
    }
  }

  void receive_data(const Data& data, Arrival arrival, Time now) {
    const bool is_held = !is_closing() && (listener_ == nullptr || !unread_.empty());
    Bytes& in_order = is_held ? unread_ : server_.in_order_;
    server_.in_order_.clear();
    stream_.receive(data, arrival, now, in_order);
    if (!is_held && listener_ != nullptr && !in_order.empty()) listener_->on_bytes(in_order);
  }

  void notify_listener() {
    if (listener_ != nullptr && !unread_.empty()) listener_->on_bytes(std::exchange(unread_, {}));
    if (listener_ != nullptr && has_client_closed_) std::exchange(listener_, nullptr)->on_closed();
  }

  void transmit(const Body& body, const Path& path) {
    Socket& socket = *server_.socket_;
    if (const std::size_t size = cipher_.seal(body, socket.buffer())) socket.send(size, path);
  }

  void flush_later() {
    if (!std::exchange(needs_flush_, true)) server_.to_flush_.push_back(slot_);
  }

  Server& server_;
  Listener* listener_ = nullptr;
  Slot slot_;
  bool needs_flush_ = false;
  bool has_client_closed_ = false;
  std::uint16_t expected_acks_ = 0;
  Time ignored_until_;
  RateLimit surplus_;
  Time close_by_ = Time::max();
  std::optional<Path> path_;  ///< The last path that the client has validated.
  Cipher cipher_;
  Stream stream_;
  Bytes unread_;  ///< Bytes that arrived before the transport was started.
  std::optional<Candidate> candidate_;
  std::function<void()> on_validated_;
};

void Server::bind_all(const std::vector<Server*>& servers, const Endpoint& endpoint) {
  try {
    Socket::check_unused(servers.front()->io_, endpoint);
    for (std::uint16_t index = 0; Server * server : servers) {
      server->socket_.emplace(server->io_, endpoint);
      server->socket_index_ = index++;
    }
  } catch (const boost::system::system_error& error) {
    throw std::runtime_error(fmt::format("cannot listen for UDP on {}:{}: {}",
                                         endpoint.address().to_string(), endpoint.port(),
                                         error.code().message()));
  }
}

Server::Offer Server::offer(std::function<void()> on_validated) {
  if (free_slots_.empty()) {
    free_slots_.push_back(connections_.size());
    connections_.emplace_back();
    timers_.push_back(Time::max());
  }
  const Slot slot = free_slots_.back();
  free_slots_.pop_back();

  Offer offer;
  offer.connection = ConnectionId{randombytes_random()} << random_shift |
                     ConnectionId{slot} << slot_shift |
                     boost::endian::endian_reverse(socket_index_);
  crypto_aead_chacha20poly1305_ietf_keygen(offer.client_key.data());
  crypto_aead_chacha20poly1305_ietf_keygen(offer.node_key.data());
  connections_[slot] = std::make_shared<Connection>(*this, slot, offer, std::move(on_validated));
  offer.transport = connections_[slot];
  return offer;
}

void Server::release(Slot slot) {
  timers_[slot] = Time::max();
  free_slots_.push_back(slot);
  connections_[slot].reset();
}

std::size_t Server::poll() {
  if (size() == 0 && !has_unread_) return 0;
  const Time now = time_now();
  // The limit keeps a flood from taking more of the loop's time than the real players could.
  const std::size_t count = read(now, 4 * (Socket::batch_size + size()));
  if (now >= next_timer_) run_timers(now);
  return count;
}

void Server::read_remaining(Time deadline) {
  for (Time now = time_now(); has_unread_ && now < deadline; now = time_now()) {
    read(now, Socket::batch_size);
  }
}

std::size_t Server::read(Time now, std::size_t limit) {
  std::size_t count = 0;
  do {
    const auto batch = socket_->receive();
    for (const Socket::Received& received : batch) {
      const Slot slot = connection_of(received.datagram) >> slot_shift & slot_mask;
      if (slot >= connections_.size()) continue;
      // The copy of the pointer keeps the connection alive, because its listener may close and
      // flush it.
      if (const auto connection = connections_[slot]) connection->on_datagram(received, now);
    }
    count += batch.size();
    has_unread_ = batch.size() == Socket::batch_size;
  } while (has_unread_ && count < limit);
  return count;
}

void Server::run_timers(Time now) {
  next_timer_ = Time::max();
  Time earliest = Time::max();
  for (Slot slot = 0; slot < timers_.size(); ++slot) {
    if (timers_[slot] > now) {
      earliest = std::min(earliest, timers_[slot]);
    } else {
      const auto connection = connections_[slot];
      connection->on_timer();
    }
  }
  next_timer_ = std::max(std::min(next_timer_, earliest), now + timer_resolution);
}

void Server::set_timer(Slot slot, Time time) {
  timers_[slot] = time;
  next_timer_ = std::min(next_timer_, time);
}

void Server::flush() {
  if (to_flush_.empty()) return;
  const Time now = time_now();
  for (const Slot slot : to_flush_) {
    const auto connection = connections_[slot];
    connection->flush(now);
  }
  to_flush_.clear();
  socket_->flush();
}

void Server::wake_when_ready() {
  if (size() == 0) return;
  socket_->wake_when_ready();
  if (next_timer_ == Time::max() || next_timer_ == timer_.expiry()) return;
  timer_.expires_at(next_timer_);
  timer_.async_wait([](boost::system::error_code) {});
}

}  // namespace troupe::net::udp
