#include "script/scenario/offline_room.hpp"

#include <fmt/format.h>

#include <cstring>

#include "core/overloaded.hpp"
#include "room/encoding.hpp"
#include "room/inbox.hpp"
#include "room/scenario.hpp"
#include "schema/script.capnp.h"
#include "script/events.hpp"
#include "script/room_context.hpp"
#include "troupe/reason.hpp"

namespace troupe::script {
namespace {

constexpr std::uint32_t scenario_grace_ms = 30'000;

// A script may start a new transfer at each result, without end.
constexpr int max_follow_up_ticks = 100;

room::Payload payload_of(const room::Message& message) {
  // The first segment is larger than the message needs, so that it is the only one.
  capnp::MallocMessageBuilder builder((message.name.size() + message.value.bytes.size()) / 8 + 16);
  auto out = builder.initRoot<wire::Message>();
  out.setName(message.name);
  out.setValue(room::as_data(message.value.bytes));
  const auto words = builder.getSegmentsForOutput()[0];
  room::Payload payload(words.size());
  std::memcpy(payload.data(), words.begin(), words.asBytes().size());
  return payload;
}

value::Mirror::Update update_in(capnp::MessageBuilder& message) {
  const auto in = message.getRoot<wire::script::Update>().asReader();
  value::Mirror::Update update{room::as_bytes(in.getState()), room::as_bytes(in.getView())};
  update.names = room::read_texts(in.getNames());
  return update;
}

}  // namespace

OfflineRoom::OfflineRoom(const room::Kind& kind, const room::Origin& origin, Report report)
    : machine_(kind, origin), report_(std::move(report)), last_room_(origin.room) {}

void OfflineRoom::join(const std::string& name) {
  if (machine_.kind().is_service) throw WrongAction("nobody can join a service");
  if (machine_.seat_of(accounts_[name].player) != nullptr) {
    throw WrongAction(name + " is in the room already");
  }
  if (std::ssize(machine_.seats()) >= machine_.origin().blueprint->capacity) {
    nlohmann::ordered_json refusal = room::event_report(machine_.tick(), "refusal");
    refusal.update({{"who", name}, {"reason", reason::room_full}});
    return report_(refusal);
  }
  ++accounts_[name].visit;
  attach(name, false);
}

void OfflineRoom::leave(const std::string& name) {
  submit({seated_account(name).player, room::Remove{reason::asked}});
}

void OfflineRoom::disconnect(const std::string& name) {
  const Accounts::Account& account = seated_account(name);
  submit({account.player, room::Detach{account.connection, scenario_grace_ms}});
}

void OfflineRoom::resume(const std::string& name) {
  mirrors_.erase(seated_account(name).player);
  attach(name, true);
}

void OfflineRoom::send(const std::string& name, const room::Message& message, bool is_muted) {
  if (machine_.kind().is_service) {
    accounts_[name];
    return receive(room::Call{++last_call_, name, is_muted, message});
  }
  Accounts::Account& account = seated_account(name);
  if (machine_.seat_of(account.player)->is_disconnected) {
    throw WrongAction(name + " is disconnected");
  }
  room::GameInput input{.login = 1, .number = ++account.last_input, .is_message = true};
  input.body = payload_of(message);
  submit({account.player, std::move(input)});
}

void OfflineRoom::receive(room::InboxItem item) {
  submit({ObjectId::none, std::move(item)});
}

void OfflineRoom::reload() {
  // The `reload` handler runs only if the scripts have changed. So this adds a script that nothing
  // loads.
  const auto next = std::make_shared<content::Bundle>(*machine_.origin().content);
  next->scripts = lua::with_chunk(*next->scripts, fmt::format("/{}", machine_.tick()), {});
  next_content_ = next;
  submit({ObjectId::none, room::SwitchContent{next->hash}});
}

void OfflineRoom::wait(Tick ticks) {
  for (const Tick last = machine_.tick() + ticks; !is_over_ && machine_.tick() < last;) {
    if (inputs_.empty()) machine_.skip_to(last - 1);
    step();
  }
  run_follow_up_ticks();
}

void OfflineRoom::hold_transfers(bool are_held) {
  holds_transfers_ = are_held;
  answer_transfers();
  run_follow_up_ticks();
}

nlohmann::json OfflineRoom::describe() {
  nlohmann::json room = nlohmann::json::object();
  if (!has_failed_) {
    nlohmann::json tables = value::to_client_json(machine_.simulation().inspect().bytes);
    room["secret"] = tables["secret"];
    room["state"] = tables["state"];
    if (mirrors_.empty()) room["views"] = tables["views"];
  }
  if (mirrors_.contains(ObjectId::none)) room["state"] = mirrors_[ObjectId::none].state();
  room["locked"] = machine_.is_locked();
  room["players"] = nlohmann::json::array();
  for (const auto& [name, account] : accounts_.all()) {
    if (machine_.seat_of(account.player) != nullptr) room["players"].push_back(name);
    if (mirrors_.contains(account.player)) room["views"][name] = mirrors_[account.player].view();
    room["data"][name] = value::to_client_json(account.data.bytes);
    room["balances"][name] = account.balances;
  }
  return room;
}

void OfflineRoom::expect_running() const {
  if (is_over_) throw WrongAction(has_failed_ ? "the room has failed" : "the room has finished");
}

Accounts::Account& OfflineRoom::seated_account(const std::string& name) {
  expect_running();
  Accounts::Account& account = accounts_[name];
  if (machine_.seat_of(account.player) == nullptr) {
    throw WrongAction(name + " is not in the room");
  }
  return account;
}

void OfflineRoom::attach(const std::string& name, bool has_entered) {
  Accounts::Account& account = accounts_[name];
  room::Attach request;
  request.account = name;
  request.visit = account.visit;
  request.login = 1;
  request.connection = ++account.connection;
  request.entered = has_entered;
  request.account_state.balances = account.amounts();
  request.data = account.data;
  submit({account.player, std::move(request)});
}

void OfflineRoom::submit(room::Input input) {
  expect_running();
  inputs_.push_back(std::move(input));
  needs_tick_ = true;
  run_follow_up_ticks();
}

void OfflineRoom::run_follow_up_ticks() {
  for (int i = 0; needs_tick_ && !is_over_ && i < max_follow_up_ticks; ++i) step();
}

void OfflineRoom::step() {
  const std::vector<room::Input> inputs = std::exchange(inputs_, {});
  try {
    room::TickOutcome& outcome =
        machine_.step(inputs, [&](const std::string&) { return next_content_; });
    inputs_ = room::postponed_inputs(inputs, outcome.effects);
    needs_tick_ = !outcome.effects.kicks.empty() || !inputs_.empty();
    if (machine_.kind().name == script_kind_name) update_mirrors(outcome.content_switched);
    handle_outcome(inputs, outcome);
    if (!outcome.effects.settlement || machine_.kind().is_service) return;
    is_over_ = true;
    outcome.consequences = machine_.remove_all_players(machine_.origin().room, reason::finished);
    handle_outcome({}, outcome);
  } catch (const std::runtime_error& fault) {
    is_over_ = has_failed_ = true;
    nlohmann::ordered_json error = room::event_report(machine_.tick(), "error");
    error["text"] = fmt::format("the room has failed: {}", fault.what());
    report_(error);
  }
}

void OfflineRoom::handle_outcome(std::span<const room::Input> inputs,
                                 const room::TickOutcome& outcome) {
  for (const auto& event : events_of(machine_, inputs, outcome, disconnected_)) report_(event);
  for (const room::Consequence& consequence : outcome.consequences) carry_out(consequence);
}

void OfflineRoom::carry_out(const room::Consequence& consequence) {
  const Overloaded handle{
      [&](const room::RewardGrant& grant) {
        accounts_.pay(grant.who.account, grant.items);
        send_balances(grant.who.account);
      },
      [&](const room::DataChange& change) { accounts_[change.who.account].data = change.data; },
      [&](const room::Transfer& transfer) {
        transfers_.push_back(transfer);
        answer_transfers();
      },
      [&](const room::OpenRoom& request) { open_room(request); }, [](const auto&) {}};
  std::visit(handle, consequence);
}

void OfflineRoom::open_room(const room::OpenRoom& request) {
  room::OpenResult result;
  result.room = ++last_room_;
  result.context = request.context;
  for (const std::string& name : request.party) {
    if (std::ranges::count(missing_, name) > 0) {
      result.missing.push_back(name);
    } else {
      inputs_.push_back({accounts_[name].player, room::Remove{reason::summoned, result.room}});
    }
  }
  inputs_.emplace_back(ObjectId::none, room::InboxItem(std::move(result)));
  needs_tick_ = true;
}

void OfflineRoom::answer_transfers() {
  if (holds_transfers_) return;
  for (const room::Transfer& transfer : std::exchange(transfers_, {})) {
    room::TransferResult result{transfer.id, accounts_.apply(transfer)};
    result.context = transfer.context;
    if (result.refusal.empty()) {
      for (const auto& change : transfer.changes) send_balances(change.account);
    }
    inputs_.emplace_back(ObjectId::none, room::InboxItem(std::move(result)));
    needs_tick_ = true;
  }
}

void OfflineRoom::send_balances(const std::string& name) {
  const Accounts::Account& account = accounts_[name];
  inputs_.push_back({account.player, room::AccountState{.balances = account.amounts()}});
}

void OfflineRoom::update_mirrors(bool needs_snapshots) {
  room::Simulation& simulation = machine_.simulation();
  if (needs_snapshots) mirrors_.clear();
  std::erase_if(mirrors_, [&](const auto& entry) {
    return entry.first != ObjectId::none && machine_.seat_of(entry.first) == nullptr;
  });
  capnp::MallocMessageBuilder shared;
  const bool has_news =
      !mirrors_.empty() && simulation.write_frame(0, shared.getRoot<capnp::AnyPointer>());
  for (auto& [player, mirror] : mirrors_) {
    if (has_news) mirror.apply_frame(update_in(shared));
    if (player == ObjectId::none || !simulation.sight_of(player).has_own_frame) continue;
    capnp::MallocMessageBuilder own;
    simulation.write_own_frame(player, own.getRoot<capnp::AnyPointer>());
    mirror.apply_frame(update_in(own));
  }
  const auto start_mirror = [&](ObjectId player) {
    if (mirrors_.contains(player)) return;
    capnp::MallocMessageBuilder snapshot;
    simulation.write_snapshot(player, snapshot.getRoot<capnp::AnyPointer>());
    mirrors_[player].apply_snapshot(update_in(snapshot));
  };
  start_mirror(ObjectId::none);
  for (const auto& [player, seat] : machine_.seats()) start_mirror(player);
}

}  // namespace troupe::script
