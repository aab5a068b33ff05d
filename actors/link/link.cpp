#include "actors/link/switchboard.hpp"
#include "actors/runtime/loop_actor.hpp"
#include "actors/spawn.hpp"
#include "net/dial.hpp"
#include "net/message_splitter.hpp"

namespace troupe::actors {
namespace {

constexpr std::chrono::seconds dial_patience{2};
constexpr std::chrono::seconds keepalive_interval{1};
constexpr std::size_t longest_batch = 1 << 30;

/// One connection to another node. It carries all messages between their sessions and rooms, in a
/// batch for each turn of the loop, and ends if the peer is silent or does not keep up.
class Link final : public LoopActor<Link, LinkActor>, private net::Transport::Listener {
 public:
  Link(caf::actor_config& config, Loop& loop, const Context& node, net::Socket call)
      : LoopActor(config, loop, node),
        transport_(secure(std::move(call), net::TlsSide::server)),
        alarm_(loop) {}

  Link(caf::actor_config& config, Loop& loop, const Context& node, NodeId self,
       const store::Node& peer, std::chrono::milliseconds pause)
      : LoopActor(config, loop, node),
        self_(self),
        peer_(peer.id),
        to_dial_(peer.cluster_address),
        first_alarm_(Clock::now() + pause),
        alarm_(loop) {}

  void start() {
    if (transport_) transport_->start(*this);
    alarm_.ring_by(first_alarm_, handle());
  }

  void on(SubmitInput& message) {
    queue_if(switchboard_ && switchboard_->is_ours(message.attach_id), message);
  }
  void on(ResyncRequest& message) {
    queue_if(switchboard_ && switchboard_->is_ours(message.attach_id), message);
  }
  void on(Attached& message) { queue_if(switchboard_ && switchboard_->note(message), message); }
  void on(Detached& message) { queue_if(switchboard_ && switchboard_->note(message), message); }
  void on(PortalReached& message) { queue_if(switchboard_.has_value(), message); }
  void on(InboxChanged& message) { queue_if(switchboard_.has_value(), message); }
  void on(RelayFrames& message) { queue_if(switchboard_.has_value(), message); }

  void on(RouteToRoom& route) {
    if (!switchboard_) return route.reject();
    queue_if(switchboard_->note(route), route);
  }

  void on(Flush) {
    if (!outbox_.empty()) send_items();
  }

  void on(AcceptLink& greeting) {
    if (!switchboard_) return;
    peer_name_ = std::move(greeting.peer_name);
    node().metrics.links.Increment();
    if (!to_dial_) say_hello();
  }

  void on(CloseLink order) {
    if (order.peer_is_dead && is_greeted()) say(append_farewell);
    end(order.peer_is_dead ? "it has left the cluster" : "this node has let go of it");
    quit();
  }

  void on(Alarm) {
    if (has_ended_) return;
    if (!transport_) return dial();
    if (Clock::now() - last_heard_ > settings().timing.link_silence()) return lose("it is silent");
    if (is_greeted()) send_items();
    if (!has_ended_) alarm_.ring_by(Clock::now() + keepalive_interval, handle());
  }

 private:
  bool is_greeted() const { return !peer_name_.empty(); }

  std::shared_ptr<net::Transport> secure(net::Socket socket, net::TlsSide side) const {
    return node().cluster_tls->secure(loop().peers().adopt(std::move(socket)), side);
  }

  void dial() {
    net::dial(loop().io(), to_dial_->host, to_dial_->port, dial_patience,
              [this, alive = handle()](std::optional<net::Socket> socket) {
                if (has_ended_) return;
                if (!socket) return lose("it does not answer");
                transport_ = secure(std::move(*socket), net::TlsSide::client);
                transport_->start(*this);
                say_hello();
                last_heard_ = Clock::now();
                on(Alarm{});
              });
  }

  void on_address(const boost::asio::ip::address& /*peer*/) override {}
  void on_closed() override { lose("the connection is lost"); }

  void on_bytes(ByteSpan bytes) override {
    last_heard_ = Clock::now();
    try {
      const bool fits = splitter_.feed(bytes, longest_batch, [this](ByteSpan batch) {
        room::read_plain(batch, [this](auto root) { take(root.template getAs<peer::Batch>()); });
        return !has_ended_;
      });
      if (!fits) lose("it sent too large a batch");
    } catch (const std::exception& error) {
      lose(fmt::format("it sent what this node cannot read: {}", error.what()));
    }
  }

  void take(peer::Batch::Reader batch) {
    if (batch.isHello() && !switchboard_) {
      peer_ = to_dial_ ? peer_ : batch.getHello().getFrom();
      self_ = to_dial_ ? self_ : batch.getHello().getTo();
      switchboard_.emplace(node(), self_, peer_);
      tell(node().shard, LinkOpened{handle(), peer_, self_});
    } else if (batch.isItems() && switchboard_) {
      const LinkActor self = handle();
      read_items(batch.getItems(), peer_, self_, received_scenes_,
                 [&](PeerItem& item) { switchboard_->deliver(item, self); });
    } else if (batch.isFarewell()) {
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
    if (backlog > settings().peer_backlog_bytes) return lose("it does not keep up");
    report_backlog(backlog);
    say([this](Bytes& out) { append_items(out, outbox_, peer_, sent_scenes_); });
    outbox_.clear();
  }

  void say_hello() {
    say([this](Bytes& out) { append_hello(out, self_, peer_); });
  }

  template <class Append>
  void say(Append append_batch) {
    Bytes& bytes = loop().scratch();
    append_batch(bytes);
    transport_->send(bytes);
    bytes.clear();
  }

  void report_backlog(std::size_t bytes) {
    const auto now = static_cast<double>(bytes);
    const double change = now - std::exchange(reported_backlog_, now);
    change < 0 ? node().metrics.link_queue.Decrement(-change)
               : node().metrics.link_queue.Increment(change);
  }

  // This may run in a socket's callback, where an actor cannot quit. The shard's answer does that.
  void lose(std::string_view why) {
    tell(node().shard, LinkLost{handle(), peer_, transport_ && !switchboard_});
    end(why);
  }

  void end(std::string_view why) {
    has_ended_ = true;
    alarm_.cancel();
    outbox_.clear();
    report_backlog(0);
    if (transport_) std::exchange(transport_, nullptr)->close(std::chrono::seconds(2));
    if (switchboard_) switchboard_->disconnect_all();
    switchboard_.reset();
    if (!is_greeted()) return;
    spdlog::info("the link to node {} is down: {}", std::exchange(peer_name_, ""), why);
    node().metrics.links.Decrement();
  }

  NodeId self_ = 0;
  NodeId peer_ = 0;
  std::optional<store::Address> to_dial_;
  std::string peer_name_;  ///< From the shard's greeting until the end.

  std::shared_ptr<net::Transport> transport_;
  net::MessageSplitter splitter_;
  std::optional<Switchboard> switchboard_;  ///< From the peer's hello until the end.
  std::vector<PeerItem> outbox_;
  SentScenes sent_scenes_{peer::KEPT_SCENE_COUNT};
  ReceivedScenes received_scenes_{peer::KEPT_SCENE_COUNT};
  double reported_backlog_ = 0;
  bool has_ended_ = false;

  Clock::time_point last_heard_ = Clock::now();
  Clock::time_point first_alarm_ = Clock::now();
  AlarmClock alarm_;
};

}  // namespace

LinkActor spawn_link(Loop& loop, const Context& node, net::Socket call) {
  return spawn_on<Link>(loop, node, std::move(call));
}

LinkActor spawn_link(Loop& loop, const Context& node, NodeId self, const store::Node& peer,
                     std::chrono::milliseconds pause) {
  return spawn_on<Link>(loop, node, self, peer, pause);
}

}  // namespace troupe::actors
