#include "travel/session.hpp"

#include "core/overloaded.hpp"
#include "net/message_splitter.hpp"
#include "room/encoding.hpp"
#include "travel/cluster.hpp"
#include "troupe/reason.hpp"

namespace troupe::simulation {
namespace {

const actors::SharedClusterView empty_view = std::make_shared<const actors::ClusterView>();

}  // namespace

void Session::from_client(Scheduler::Task task) {
  cluster_.scheduler.send(from_client_, [this, task = std::move(task)] {
    if (!has_ended_) task();
  });
}

void Session::to_client(Scheduler::Task task) {
  cluster_.scheduler.send(to_client_, [this, task = std::move(task)] {
    if (client_.is_on(*this)) task();
  });
}

void Session::log_in(const store::Credentials& credentials, RoomId client_room) {
  // A login that its client has given up on is withdrawn.
  if (!node_.reaches_database() || !client_.is_on(*this)) return end();
  const store::LoginResult login = cluster_.database.log_in(node_.id, credentials);
  require(login.refusal.empty(), "{} cannot log in: {}", credentials.account, login.refusal);
  cluster_.trace("{} is player {} on node {}, in login {} and connection {}", credentials.account,
                 serial_of(login.identity.player), node_.id, login.identity.login,
                 login.identity.connection);
  travel.emplace(login.identity, first_, cluster_.timing, Cluster::grace_ms);
  to_client([=, this] { client_.on_welcome(login.identity.login); });
  const RoomId missed_or_held = login.left_unseen != 0 ? login.left_unseen : login.room;
  const RoomId last_known = client_room != 0 ? client_room : missed_or_held;
  if (last_known != 0) step(Travel::Resume{last_known});
}

void Session::take_input(RoomId room, room::GameInput input) {
  if (room != travel->client_room() || !travel->inputs().is_new(input.number)) return;
  if (auto submit = travel->submit(std::move(input), cluster_.scheduler.now())) {
    node_.submit(owner_, room_, epoch_, std::move(*submit));
  }
}

void Session::step(Travel::Event event) {
  if (!travel || travel->state() == Travel::State::closed) return;
  Scheduler& scheduler = cluster_.scheduler;
  const std::size_t kind = event.index();
  Travel::Actions actions = travel->step(std::move(event), scheduler.now());
  const int state = static_cast<int>(travel->state());
  const int phase = static_cast<int>(travel->phase());
  cluster_.trace("{}/{} has event {}, and is in state {} and phase {}", client_.account,
                 travel->identity().connection, kind, state, phase);
  cluster_.count(fmt::format("state {}", state));
  cluster_.count(fmt::format("phase {}", phase));
  for (Travel::Action& action : actions) perform(action);

  if (const auto deadline = travel->deadline(); deadline && deadline != alarm_) {
    alarm_ = deadline;
    scheduler.after(std::chrono::ceil<Span>(*deadline - scheduler.now()),
                    [this] { step(Travel::Timeout{}); });
  }
  if (!actions.empty() && scheduler.one_in(3)) cluster_.after_step(node_);
}

void Session::receive(const Travel::Event& event) {
  step(event);
  Scheduler& scheduler = cluster_.scheduler;
  if (!scheduler.has_faults || !scheduler.one_in(10)) return;
  scheduler.after(scheduler.up_to(500ms), [=, this] { step(event); });
}

void Session::deliver(const room::Frames& frames, const room::Delivery& delivery) {
  if (!travel->accept(delivery)) return;
  net::MessageSplitter().feed(frames[delivery.own], delivery.own.size, [&](ByteSpan packed) {
    room::PackedReader unpacked(packed);
    const auto message = unpacked.root<wire::ServerMessage>();
    if (!message.isRefusal()) return true;
    const room::InputNumber number = message.getRefusal().getInput();
    require(refused_.insert(number).second, "input {} of {} is refused twice", number,
            client_.account);
    return true;
  });
  if (delivery.has_ack) to_client([this, ack = delivery.ack] { client_.on_ack(ack); });
}

void Session::end() {
  if (std::exchange(has_ended_, true)) return;
  step(Travel::ConnectionClosed{});
  to_client([this] { client_.reconnect(); });
  if (!travel) return;
  node_.later([this] {
    if (node_.reaches_database()) cluster_.database.log_out(node_.id, travel->identity());
  });
}

void Session::perform(Travel::Action& action) {
  const Overloaded handlers{
      [this](actors::RouteToRoom& route) { node_.route(std::move(route)); },
      [this](actors::SubmitInput& submit) {
        const auto* input = std::get_if<room::GameInput>(&submit.input.what);
        if (input != nullptr) cluster_.count("input sent again");
        node_.submit(owner_, room_, epoch_, std::move(submit));
      },
      [this](const actors::ReserveRequest& request) { reserve(request); },
      [this](const actors::LocateRequest& request) { locate(request); },
      [this](const actors::FindRoomRequest& request) {
        find_room(request.room, cluster_.scheduler.now());
      },
      [this](const Travel::SendJoined& joined) {
        owner_ = std::stoll(joined.attached.node);
        room_ = joined.room.id;
        epoch_ = joined.attached.epoch;
        require(!joined.room.name.empty(), "{} joins a room without a name", client_.account);
        to_client([=, this] { client_.on(joined); });
      },
      [this](const Travel::SendSettlement&) { cluster_.count("settlement"); },
      [this](const Travel::SendLeft& left) {
        cluster_.count("left: " + left.reason);
        to_client([=, this] { client_.on(left); });
      },
      [this](const Travel::SendRefusal& refusal) {
        cluster_.count((refusal.is_reason_from_game ? "refusal by the rules: " : "refusal: ") +
                       refusal.reason);
        to_client([=, this] { client_.on_answer(refusal.request); });
      },
      [this](const actors::Disconnect& message) {
        cluster_.count("goodbye: " + message.reason);
        end();
      }};
  std::visit(handlers, action);
}

void Session::reply(Travel::Event event) {
  node_.later([this, event = std::move(event)] { step(event); });
}

void Session::reserve(const actors::ReserveRequest& request) {
  node_.later([=, this] {
    store::ReservationResult reservation{reason::store_unavailable};
    if (node_.reaches_database()) {
      reservation = cluster_.database.reserve(request.identity, request.destination);
      cluster_.trace("{} reserves in room {} {}", client_.account, reservation.room,
                     reservation.refusal);
    }
    const bool is_in_doubt = cluster_.scheduler.has_faults && cluster_.scheduler.one_in(20);
    if (is_in_doubt) reservation = {reason::store_unavailable};
    reply(actors::ReserveReply{std::move(reservation), empty_view});
  });
}

void Session::locate(const actors::LocateRequest& request) {
  node_.later([=, this] {
    actors::LocateReply located{.view = empty_view};
    if (node_.reaches_database()) {
      located.location = store::locate(cluster_.database.rows, request.identity);
    }
    reply(std::move(located));
  });
}

void Session::find_room(RoomId room, Time asked_at) {
  node_.later([=, this] {
    if (!node_.reaches_database()) return reply(actors::FindRoomReply{room});
    const store::Room* row = cluster_.database.rows.find_room(room);
    if (row == nullptr) return reply(actors::FindRoomReply{room, 0, true});
    if (cluster_.database.is_alive(row->owner))
      return reply(actors::FindRoomReply{room, row->owner});
    if (cluster_.scheduler.now() - asked_at >= 1s) return reply(actors::FindRoomReply{room});
    cluster_.scheduler.after(50ms, [=, this] { find_room(room, asked_at); });
  });
}

}  // namespace troupe::simulation
