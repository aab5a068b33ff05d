#include "actors/link/router.hpp"
#include "actors/runtime/loop_actor.hpp"
#include "actors/spawn.hpp"
#include "core/invariant.hpp"
#include "net/dial.hpp"
#include "net/message_splitter.hpp"

namespace troupe::actors {
namespace {

constexpr std::chrono::seconds dial_timeout{2};
constexpr std::chrono::seconds keepalive_interval{1};
constexpr std::size_t max_batch_bytes = 1 << 30;

/// The connection to one other node, the peer. It carries all messages between the sessions and
/// rooms of the two nodes, in one batch for each turn of the loop. It fails if the peer is silent
/// or does not keep up.
class Link final : public LoopActor<Link, LinkActor>, private net::Transport::Listener {
 public:
  Link(caf::actor_config& config, Loop& loop, const Context& node, net::Socket incoming)
      : LoopActor(config, loop, node),
        state_(State::awaiting_hello),
        transport_(secure(std::move(incoming), net::TlsSide::server)),
        alarm_(loop) {}

  Link(caf::actor_config& config, Loop& loop, const Context& node, NodeId self,
       const store::Node& peer, std::chrono::milliseconds pause)
      : LoopActor(config, loop, node),
        state_(State::dialling),
        self_(self),
        peer_(peer.id),
        dial_address_(peer.cluster_address),
        first_alarm_(Clock::now() + pause),
        alarm_(loop) {}

  void start() {
    if (transport_) transport_->start(*this);
    alarm_.ring_by(first_alarm_, handle());
  }

  // Messages for the peer. One that belongs to an attach which has ended is dropped.

  void on(SubmitInput& message) {
    queue_if(router_ && router_->has_local_session(message.attach_id), message);
  }
  void on(ResyncRequest& message) {
    queue_if(router_ && router_->has_local_session(message.attach_id), message);
  }
  void on(Attached& message) { queue_if(router_ && router_->note_outgoing(message), message); }
  void on(Detached& message) { queue_if(router_ && router_->note_outgoing(message), message); }
  void on(PortalReached& message) { queue_if(router_.has_value(), message); }
  void on(InboxChanged& message) { queue_if(router_.has_value(), message); }
  void on(RelayFrames& message) { queue_if(router_.has_value(), message); }

  void on(RouteToRoom& route) {
    if (!router_) return route.reject();
    queue_if(router_->note_outgoing(route), route);
  }

  void on(Flush) {
    if (!outbox_.empty()) send_items();
  }

  // The link's own life.

  void on(AcceptLink& accepted) {
    if (state_ == State::closed) return;
    check_invariant(state_ == State::awaiting_shard, "the shard accepts only a link that it knows");
    state_ = State::up;
    peer_name_ = std::move(accepted.peer_name);
    node().metrics.links.Increment();
    // The side that dialled has sent its hello already.
    if (!dial_address_) send_hello();
  }

  void on(CloseLink request) {
    if (request.peer_is_dead && state_ == State::up) send_batch(append_farewell);
    close(request.peer_is_dead ? "it has left the cluster" : "this node has let go of it");
    quit();
  }

  void on(Alarm) {
    if (state_ == State::closed) return;
    if (state_ == State::dialling) return dial();
    if (Clock::now() - last_heard_ > settings().timing.link_silence()) return fail("it is silent");
    // Even an empty batch shows the peer that this node is alive.
    if (state_ == State::up) send_items();
    if (state_ != State::closed) alarm_.ring_by(Clock::now() + keepalive_interval, handle());
  }

 private:
  /// A link goes through these in order, and can go to `closed` from any of them.
  enum class State : std::uint8_t {
    /// It waits for its pause to end, and then connects. A link that the peer has dialled skips
    /// this.
    dialling,
    /// It is connected, and waits for the TLS handshake and for the peer's hello.
    awaiting_hello,
    /// It has sent LinkOpened, and waits for the shard's answer. Items from the peer are delivered.
    awaiting_shard,
    /// Messages flow both ways.
    up,
    /// The connection has ended. The actor quits when the shard sends CloseLink.
    closed,
  };

  std::shared_ptr<net::Transport> secure(net::Socket socket, net::TlsSide side) const {
    return node().cluster_tls->secure(loop().peers().adopt(std::move(socket)), side);
  }

  void dial() {
    net::dial(loop().io(), dial_address_->host, dial_address_->port, dial_timeout,
              [this, alive = handle()](std::optional<net::Socket> socket) {
                if (state_ == State::closed) return;
                if (!socket) return fail("it does not answer");
                state_ = State::awaiting_hello;
                transport_ = secure(std::move(*socket), net::TlsSide::client);
                transport_->start(*this);
                send_hello();
                last_heard_ = Clock::now();
                on(Alarm{});
              });
  }

  void on_address(const boost::asio::ip::address& /*peer*/) override {}
  void on_closed() override { fail("the connection is lost"); }

  void on_bytes(ByteSpan bytes) override {
    last_heard_ = Clock::now();
    try {
      const bool fits = splitter_.feed(bytes, max_batch_bytes, [this](ByteSpan batch) {
        room::read_plain(batch,
                         [this](auto root) { read_batch(root.template getAs<peer::Batch>()); });
        return state_ != State::closed;
      });
      if (!fits) fail("it sent too large a batch");
    } catch (const std::exception& error) {
      fail(fmt::format("it sent what this node cannot read: {}", error.what()));
    }
  }

  void read_batch(peer::Batch::Reader batch) {
    if (batch.isHello() && state_ == State::awaiting_hello) {
      if (!dial_address_) {
        peer_ = batch.getHello().getFrom();
        self_ = batch.getHello().getTo();
      }
      state_ = State::awaiting_shard;
      router_.emplace(node(), self_, peer_);
      tell(node().shard, LinkOpened{handle(), peer_, self_});
    } else if (batch.isItems() && router_) {
      const LinkActor self = handle();
      read_items(batch.getItems(), peer_, self_, received_scenes_,
                 [&](PeerItem& item) { router_->deliver(item, self); });
    } else if (batch.isFarewell()) {
      // The peer has read in the database that this node is marked dead.
      tell(node().shard, NodeFenced{self_});
    }
  }

  template <class Message>
  void queue_if(bool is_wanted, Message& message) {
    if (!is_wanted) return;
    if (outbox_.empty()) loop().flush_later(handle());
    outbox_.emplace_back(std::move(message));
  }

  void send_items() {
    const std::size_t backlog = transport_->backlog();
    if (backlog > settings().peer_backlog_bytes) return fail("it does not keep up");
    report_backlog(backlog);
    send_batch([this](Bytes& out) { append_items(out, outbox_, peer_, sent_scenes_); });
    outbox_.clear();
  }

  void send_hello() {
    send_batch([this](Bytes& out) { append_hello(out, self_, peer_); });
  }

  template <class Append>
  void send_batch(Append append_batch) {
    Bytes& bytes = loop().scratch();
    append_batch(bytes);
    transport_->send(bytes);
    bytes.clear();
  }

  /// The metric is the sum over all links, so each link reports only its change.
  void report_backlog(std::size_t bytes) {
    const auto now = static_cast<double>(bytes);
    const double change = now - std::exchange(reported_backlog_, now);
    change < 0 ? node().metrics.link_queue.Decrement(-change)
               : node().metrics.link_queue.Increment(change);
  }

  // This may run in a socket's callback. An actor can quit only in a handler, so the link waits for
  // the shard's CloseLink.
  void fail(std::string_view why) {
    tell(node().shard, LinkLost{handle(), peer_, state_ == State::awaiting_hello});
    close(why);
  }

  void close(std::string_view why) {
    const bool was_up = std::exchange(state_, State::closed) == State::up;
    alarm_.cancel();
    outbox_.clear();
    report_backlog(0);
    if (transport_) std::exchange(transport_, nullptr)->close(std::chrono::seconds(2));
    if (router_) router_->detach_all();
    router_.reset();
    if (!was_up) return;
    spdlog::info("the link to node {} is down: {}", peer_name_, why);
    node().metrics.links.Decrement();
  }

  State state_;
  NodeId self_ = 0;
  NodeId peer_ = 0;
  std::optional<store::Address> dial_address_;  ///< Set if this side dials.
  std::string peer_name_;

  std::shared_ptr<net::Transport> transport_;
  net::MessageSplitter splitter_;
  std::optional<LinkRouter> router_;  ///< Set from the peer's hello until the link closes.
  std::vector<PeerItem> outbox_;
  SentScenes sent_scenes_{peer::KEPT_SCENE_COUNT};
  ReceivedScenes received_scenes_{peer::KEPT_SCENE_COUNT};
  double reported_backlog_ = 0;

  Clock::time_point last_heard_ = Clock::now();
  Clock::time_point first_alarm_ = Clock::now();
  AlarmClock alarm_;
};

}  // namespace

LinkActor spawn_link(Loop& loop, const Context& node, net::Socket incoming) {
  return spawn_on<Link>(loop, node, std::move(incoming));
}

LinkActor spawn_link(Loop& loop, const Context& node, NodeId self, const store::Node& peer,
                     std::chrono::milliseconds pause) {
  return spawn_on<Link>(loop, node, self, peer, pause);
}

}  // namespace troupe::actors
