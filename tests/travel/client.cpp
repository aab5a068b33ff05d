#include "travel/client.hpp"

#include "travel/cluster.hpp"

namespace troupe::simulation {

void Client::start() {
  reconnect();
  cluster_.scheduler.every(40ms + cluster_.scheduler.up_to(100ms), [this] {
    if (cluster_.scheduler.has_faults && is_online_) act();
    return cluster_.scheduler.has_faults;
  });
}

void Client::act() {
  using Kind = store::Destination::Kind;
  Scheduler& scheduler = cluster_.scheduler;
  const std::uint32_t dice = scheduler.below(room_ == 0 ? 30 : 100);
  if (dice < 5) return join({.kind = Kind::by_name, .name = scheduler.pick(public_rooms)});
  if (dice < 7) return join({.kind = Kind::by_name, .name = private_room});
  if (dice < 8) return join({.kind = Kind::by_id, .id = scheduler.pick(cluster_.clients).room_});
  if (dice < 10) return ask([](std::uint32_t request) { return Travel::LeaveRequest{request}; });
  if (dice < 11)
    return session_->from_client([to = session_] { to->step(Travel::FramesMissed{}); });
  if (dice < 12) {
    if (scheduler.one_in(3)) login_ = room_ = visit_ = last_left_ = 0;
    return reconnect();
  }
  if (dice < 20) return play(Action::portal);
  if (dice < 26) return play(Action::win);
  if (dice < 29) return play(Action::summon);
  if (dice < 30) return play(Action::kick);
  if (dice < 40) return play(Action::misstep);
  play(dice < 65 ? Action::earn : Action::none);
}

void Client::play(Action action) {
  if (!may_play_) return;
  send(inputs_.emplace_back(
      Input{++cluster_.last_input_id, action, login_, visit_, ++last_number_, epoch_}));
}

void Client::send(const Input& input) {
  cluster_.trace("{} sends {} as input {} of visit {}", account, item_of(input.id), input.number,
                 input.visit);
  room::GameInput game_input{0, input.number, encode_input(input.id, input.action)};
  session_->from_client(
      [to = session_, room = room_, game_input] { to->take_input(room, game_input); });
}

void Client::ask(const std::function<Travel::Event(std::uint32_t)>& make) {
  open_requests_.insert(++last_request_);
  session_->from_client([to = session_, event = make(last_request_)] { to->step(event); });
}

void Client::join(store::Destination destination) {
  ask([&](std::uint32_t request) { return Travel::JoinRequest{request, destination}; });
}

// The node may not hear of it for long.
void Client::hang_up() {
  if (session_ != nullptr) session_->from_client([to = session_] { to->end(); });
  session_ = nullptr;
  is_online_ = may_play_ = awaits_first_ack_ = false;
  open_requests_.clear();
  if (keeps_tail_) return;
  // Only the session had the acknowledged inputs. If a crash undoes them now, they are lost.
  for (Input& input : inputs_) {
    input.is_excused |= input.login == login_ && input.number <= acknowledged_;
  }
}

void Client::quit() {
  has_quit_ = true;
  hang_up();
}

void Client::reconnect() {
  hang_up();
  Scheduler& scheduler = cluster_.scheduler;
  const bool stays_away = scheduler.has_faults && scheduler.one_in(10);
  scheduler.after(scheduler.up_to(stays_away ? 5s : 100ms), [this] {
    if (has_quit_) return;
    Node& node = cluster_.any_node();
    if (!node.is_running) return reconnect();
    using Kind = store::Credentials::Kind;
    const store::Credentials credentials{login_ == 0 ? Kind::guest : Kind::resume, account,
                                         "secret", last_left_};
    session_ = &node.accept(*this);
    session_->from_client([=, to = session_, room = room_] { to->log_in(credentials, room); });
  });
}

void Client::on_welcome(std::int64_t login) {
  is_online_ = true;
  if (std::exchange(login_, login) != login) last_number_ = acknowledged_ = 0;
}

void Client::on(const Travel::SendJoined& joined) {
  on_answer(joined.request);
  require(room_ == 0 || room_ == joined.room.id, "{} is in room {} and joins room {}", account,
          room_, joined.room.id);
  require(joined.visit >= visit_, "{} goes back to visit {}", account, joined.visit);
  room_ = joined.room.id;
  visit_ = joined.visit;
  epoch_ = joined.attached.epoch;
  rewound_epoch_ = joined.attached.rewound_epoch;
  awaits_first_ack_ = true;
  may_play_ = false;
}

void Client::on(const Travel::SendLeft& left) {
  on_answer(left.request);
  require(room_ == 0 || room_ == left.room, "{} is in room {} and leaves room {}", account, room_,
          left.room);
  last_left_ = left.room;
  room_ = 0;
  may_play_ = awaits_first_ack_ = false;
}

void Client::on_ack(room::InputNumber ack) {
  acknowledged_ = std::max(acknowledged_, ack);
  if (!std::exchange(awaits_first_ack_, false)) return;
  may_play_ = true;
  for (const Input& input : inputs_) {
    const bool is_missing = input.number > (keeps_tail_ ? ack : acknowledged_);
    if (is_current(input) && is_missing && input.epoch >= rewound_epoch_) send(input);
  }
}

void Client::on_answer(std::uint32_t request) {
  require(request == 0 || open_requests_.erase(request) > 0,
          "{} gets a second answer to request {}", account, request);
}

void Client::check_counted(const room::Seat& seat, const Tally& tally,
                           room::Epoch rewound_epoch) const {
  for (const Input& input : inputs_) {
    const bool is_due =
        input.login == seat.login && input.visit == seat.visit && input.number <= seat.last_input;
    if (!is_due || input.is_excused || input.epoch < rewound_epoch) continue;
    require(tally.contains(input.id), "{}, which is input {} of {}, is lost", item_of(input.id),
            input.number, account);
  }
}

const char* Client::why_not_at_rest() {
  if (!is_online_) return "is offline";
  if (!open_requests_.empty()) return "has a request without an answer";
  const Travel& travel = *session_->travel;
  if (travel.phase() != Travel::Phase::none) return "is still on its way";
  if (travel.state() != (room_ == 0 ? Travel::State::lobby : Travel::State::playing)) {
    return "is neither seated nor in the lobby";
  }
  const store::Account& row = cluster_.database.rows.accounts.at(account);
  if (row.room != room_ || row.next_room != 0 || row.previous_room != 0)
    return "holds a seat that it does not know of";
  if (room_ == 0) return nullptr;
  if (!row.has_entered || row.visit != visit_) return "has not entered";

  Node* owner = cluster_.find_node(cluster_.database.rows.rooms.at(room_).owner);
  Room* room = owner == nullptr ? nullptr : owner->find_room(room_);
  const room::Seat* seat = room == nullptr ? nullptr : room->machine().seat_of(row.player);
  if (seat == nullptr || seat->expires != room::never || room->epoch != epoch_) {
    return "is not attached to its room";
  }
  for (const Input& input : inputs_) {
    if (!is_current(input) || input.is_excused || input.epoch < rewound_epoch_) continue;
    if (!tally_of(room->machine(), row.player).contains(input.id)) return "has an input to count";
    const bool is_paid = cluster_.database.rows.balances[account][item_of(input.id)] == 1;
    if (input.action == Action::earn && !is_paid) return "has a reward to get";
    if (input.number > acknowledged_) return "has an input without an acknowledgement";
  }
  return nullptr;
}

}  // namespace troupe::simulation
