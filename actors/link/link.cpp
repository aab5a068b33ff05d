#include <caf/io/middleman_actor.hpp>
#include <caf/openssl/manager.hpp>

#include "actors/link/switchboard.hpp"
#include "actors/runtime/loop_actor.hpp"
#include "actors/spawn.hpp"
#include "net/probe.hpp"

namespace troupe::actors {
namespace {

constexpr std::chrono::milliseconds redial_interval{100};
constexpr std::chrono::seconds keepalive_interval{1};
constexpr std::chrono::seconds longest_silence{5};
constexpr int failed_dials_to_complain = 10;
constexpr std::uint64_t acknowledge_every_bytes = 1 << 20;

/// Carries all messages between this node and one peer, in batches. CAF's queues have no bound,
/// so the link counts what the peer has not taken, and gives up the conversation past a limit.
class Link final : public LoopActor<Link, LinkActor> {
 public:
  Link(caf::actor_config& config, Loop& loop, const Context& node, NodeId self,
       const store::Node& peer)
      : LoopActor(config, loop, node),
        self_(self),
        peer_(peer),
        switchboard_(node, self, peer.id),
        alarm_(loop) {}

  void start() {
    set_down_handler([this](const caf::down_msg& down) {
      if (down.source == far_link_.address()) end_conversation("the connection is lost");
    });
    on(Alarm{});
  }

  void on(Submit& message) { queue_if(switchboard_.is_ours(message.ticket), message); }
  void on(Resync& message) { queue_if(switchboard_.is_ours(message.ticket), message); }
  void on(Route& message) { queue_if(switchboard_.note(message, is_talking_), message); }
  void on(Seated& message) { queue_if(switchboard_.note(message), message); }
  void on(Unseated& message) { queue_if(switchboard_.note(message), message); }
  void on(AtPortal& message) { queue_if(true, message); }
  void on(Relay& message) { queue_if(true, message); }

  void on(Flush) {
    if (!outbox_.empty()) send_items();
  }

  void on(const PeerBatch& batch) {
    auto [header, items] = decode_batch(batch);
    if (header.to != self_ || header.from != peer_.id) return;
    const bool is_current = header.conversation == conversation_;
    switch (header.kind) {
      case peer::Batch::ITEMS:
        if (is_current && is_talking_) take_items(header, items, batch.size());
        return;
      case peer::Batch::HELLO:
        return answer_hello(header.conversation);
      case peer::Batch::WELCOME:
        if (is_current && !is_talking_) begin_conversation();
        return;
      case peer::Batch::RESET:
        if (is_current) end_conversation("it has started over");
        return;
      case peer::Batch::FAREWELL:
        return tell(node().shard, Fenced{self_});
    }
  }

  void on(Unlink order) {
    if (order.peer_is_dead) say(far_link_, peer::Batch::FAREWELL);
    end_conversation(order.peer_is_dead ? "it has left the cluster" : "this node has");
    switchboard_.disconnect_all();
    alarm_.cancel();
    quit();
  }

  void on(Alarm) {
    if (is_talking_ && Clock::now() - last_heard_ > longest_silence)
      end_conversation("it is silent");
    if (is_talking_) send_items();
    if (!is_talking_ && is_dialler()) dial();
    const bool is_dialling = !is_talking_ && is_dialler();
    alarm_.ring_by(Clock::now() + (is_dialling ? redial_interval : keepalive_interval), handle());
  }

 private:
  // If both dialled at once, CAF would close both connections as duplicates.
  bool is_dialler() const { return self_ > peer_.id; }

  // The middleman dials one address at a time and blocks meanwhile, so it gets only open ones.
  void dial() {
    if (std::exchange(is_probing_, true)) return;
    const store::Address& address = peer_.cluster_address;
    net::probe(loop().io(), address.host, address.port, [this, alive = handle()](bool is_open) {
      is_probing_ = is_open && !getf(is_terminated_flag);
      if (is_probing_) connect();
    });
  }

  void connect() {
    request(system().openssl_manager().actor_handle(), longest_silence, caf::connect_atom::value,
            peer_.cluster_address.host, peer_.cluster_address.port)
        .then(
            [this](const caf::node_id&, const caf::strong_actor_ptr& shard,
                   const std::set<std::string>&) {
              is_probing_ = false;
              if (!is_talking_) say(caf::actor_cast<PeerPort>(shard), peer::Batch::HELLO);
            },
            [this](const caf::error& error) {
              is_probing_ = false;
              if (++failed_dials_ != failed_dials_to_complain) return;
              spdlog::warn("cannot talk to node {}; does it have this cluster's certificates? ({})",
                           peer_.name, system().render(error));
            });
  }

  void answer_hello(std::uint64_t conversation) {
    if (conversation != conversation_) end_conversation("it has started over");
    conversation_ = conversation;
    say(caf::actor_cast<PeerPort>(current_sender()), peer::Batch::WELCOME);
    if (!is_talking_) begin_conversation();
  }

  void begin_conversation() {
    far_link_ = caf::actor_cast<PeerPort>(current_sender());
    monitor(far_link_);
    is_talking_ = true;
    failed_dials_ = 0;
    sent_ = taken_by_peer_ = received_ = reported_ = 0;
    last_heard_ = Clock::now();
    node().metrics.links.Increment();
    for (Route& attach : switchboard_.take_held()) queue_if(true, attach);
  }

  void end_conversation(const char* why) {
    if (!std::exchange(is_talking_, false)) return;
    spdlog::info("the link to node {} is down: {}", peer_.name, why);
    node().metrics.links.Decrement();
    node().metrics.link_queue.Decrement(static_cast<double>(sent_ - taken_by_peer_));
    say(far_link_, peer::Batch::RESET);
    demonitor(far_link_.address());
    outbox_.clear();
    switchboard_.disconnect_all();
    if (!is_dialler()) return;
    ++conversation_;
    alarm_.ring_by(Clock::now() + redial_interval, handle());
  }

  // The flush waits behind all that the loop has to do now, and so gathers a batch.
  template <class Message>
  void queue_if(bool is_wanted, Message& message) {
    if (!is_wanted || !is_talking_) return;
    if (outbox_.empty()) tell(handle(), Flush{});
    outbox_.emplace_back(std::move(message));
  }

  void send_items() {
    if (sent_ - taken_by_peer_ > settings().peer_backlog_bytes) {
      return end_conversation("it does not keep up");
    }
    PeerBatch batch = encode_batch({self_, peer_.id, conversation_, received_}, outbox_);
    outbox_.clear();
    reported_ = received_;
    sent_ += batch.size();
    node().metrics.link_queue.Increment(static_cast<double>(batch.size()));
    send(far_link_, std::move(batch));
  }

  void take_items(const BatchHeader& header, std::vector<PeerItem>& items, std::size_t bytes) {
    last_heard_ = Clock::now();
    node().metrics.link_queue.Decrement(static_cast<double>(header.received - taken_by_peer_));
    taken_by_peer_ = header.received;
    received_ += bytes;
    const LinkActor self = handle();
    for (PeerItem& item : items) switchboard_.deliver(item, self);
    if (received_ - reported_ > acknowledge_every_bytes) send_items();
  }

  void say(const PeerPort& listener, peer::Batch::Which word) {
    if (listener) send(listener, encode_batch({self_, peer_.id, conversation_, 0, word}));
  }

  NodeId self_;
  store::Node peer_;
  Switchboard switchboard_;
  std::vector<PeerItem> outbox_;

  PeerPort far_link_;
  std::uint64_t conversation_ = 1;
  bool is_talking_ = false;
  bool is_probing_ = false;
  int failed_dials_ = 0;
  Clock::time_point last_heard_;
  AlarmClock alarm_;

  // Bytes of this conversation.
  std::uint64_t sent_ = 0;
  std::uint64_t taken_by_peer_ = 0;
  std::uint64_t received_ = 0;
  std::uint64_t reported_ = 0;
};

}  // namespace

LinkActor spawn_link(Loop& loop, const Context& node, NodeId self, const store::Node& peer) {
  return spawn_on<Link>(loop, node, self, peer);
}

}  // namespace troupe::actors
