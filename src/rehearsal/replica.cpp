#include "rehearsal/replica.hpp"

#include <fmt/format.h>

#include "core/overloaded.hpp"
#include "room/encoding.hpp"
#include "room/scenario.hpp"
#include "troupe/reason.hpp"
#include "troupe/rehearsal.hpp"

namespace troupe::rehearsal {
namespace {

using Json = nlohmann::ordered_json;
using Pointer = capnp::AnyPointer;

std::string short_text(const Json& json) {
  constexpr std::size_t max_length = 1000;
  const std::string text = json.dump(-1, ' ', true, Json::error_handler_t::replace);
  return text.size() > max_length ? text.substr(0, max_length) + "..." : text;
}

Json json_of(const Value& value) {
  return value::to_json(value);
}

Json json_of(const room::Message& message) {
  return Json::array({message.name, json_of(message.value)});
}

Json json_of(const room::Result& result) {
  return Json::array({json_of(result.value), result.refusal});
}

Json json_of(const room::Request& request) {
  const Overloaded write{
      [](const room::Reward& reward) {
        return Json{"reward", bits_of(reward.player), room::texts_of(reward.items)};
      },
      [](const room::SaveData& save) {
        return Json{"data", bits_of(save.player), json_of(save.data)};
      },
      [](const room::Transfer& transfer) {
        Json all{"transfer", json_of(transfer.context)};
        for (const auto& change : transfer.changes) {
          all.push_back(Json::array({change.account, room::texts_of(change.items)}));
        }
        return all;
      },
      [](const room::Mail& mail) { return Json{"mail", mail.address, json_of(mail.message)}; },
      [](const room::Tell& tell) { return Json{"tell", tell.account, json_of(tell.message)}; },
      [](const room::OpenRoom& open) {
        return Json{"open", open.blueprint, json_of(open.params), open.party,
                    json_of(open.context)};
      },
      [](const room::Reply& reply) { return Json{"reply", reply.call, json_of(reply.result)}; }};
  return std::visit(write, request);
}

Json json_of(const room::Effects& effects) {
  Json list = Json::array();
  for (const auto& [player, input, reason] : effects.refusals) {
    list.push_back({"refusal", bits_of(player), input, reason});
  }
  for (const room::Reward& reward : effects.rewards) list.push_back(json_of(room::Request(reward)));
  for (const auto& [player, destination, arrival] : effects.portals) {
    const Json cell = arrival ? Json{arrival->x, arrival->y} : Json();
    list.push_back({"portal", bits_of(player), destination, cell});
  }
  if (effects.locked) list.push_back({"locked", *effects.locked});
  if (const auto& end = effects.settlement) {
    list.push_back({"settlement", end->result, end->score, end->seconds});
    list.push_back(room::texts_of(end->rewards));
  }
  for (const room::Request& request : effects.requests) list.push_back(json_of(request));
  for (const auto& [player, message] : effects.sends) {
    list.push_back({"send", bits_of(player), json_of(message)});
  }
  for (const auto& [player, input, result] : effects.answers) {
    list.push_back({"answer", bits_of(player), input, json_of(result)});
  }
  for (const auto& [player, why] : effects.kicks) list.push_back({"kick", bits_of(player), why});
  for (const auto& line : effects.log) list.push_back({"log", line.text, line.is_error});
  return list;
}

std::string describe_item(const room::InboxItem& item) {
  if (const auto* call = std::get_if<room::Call>(&item)) {
    return fmt::format("{} calls {}", call->caller, short_text(json_of(call->message)));
  }
  if (const auto* mail = std::get_if<room::ReceivedMail>(&item)) {
    return "mail brings " + short_text(json_of(mail->message));
  }
  return "a request is answered";
}

std::string describe_action(const Action& action) {
  const std::string name = name_of(action.player);
  switch (action.kind) {
    case Action::Kind::enter:
      return name + " joins";
    case Action::Kind::leave:
      return name + " leaves";
    case Action::Kind::play:
      return name + " plays";
    case Action::Kind::send:
      return fmt::format("{} sends {}", name, short_text(json_of(action.message)));
    case Action::Kind::disconnect:
      return name + " disconnects";
    case Action::Kind::resume:
      return name + " resumes";
    case Action::Kind::receive:
      return describe_item(action.item);
  }
  return {};
}

}  // namespace

std::string name_of(ObjectId player) {
  return fmt::format("player{}", serial_of(player));
}

std::string describe(const std::vector<Action>& actions) {
  std::string text;
  for (const Action& action : actions) text += "\n  in that tick, " + describe_action(action);
  return text;
}

void Replica::step(Tick tick, const std::vector<Action>& actions) {
  skip();
  room->begin_tick(tick, effects);
  for (const Action& action : actions) apply(tick, action);
  room->end_tick(effects);
  room->report_events(events_);
  is_locked_ = effects.locked.value_or(is_locked_);
  store_data();
}

void Replica::skip() {
  effects = {};
  events_.clear();
  entered_.clear();
}

void Replica::apply(Tick tick, const Action& action) {
  switch (action.kind) {
    case Action::Kind::enter:
      return enter(action.player);
    case Action::Kind::leave:
      return leave(action.player);
    case Action::Kind::play:
      return room->play(action.player, tick, room::PackedReader(action.input).root<Pointer>(),
                        effects);
    case Action::Kind::send:
      room->handle_message(action.player, tick, action.message, effects);
      return;
    case Action::Kind::disconnect:
      disconnected.insert(action.player);
      return room->set_connected(action.player, false);
    case Action::Kind::resume:
      disconnected.erase(action.player);
      return room->set_connected(action.player, true);
    case Action::Kind::receive:
      room->handle_inbox(action.item, effects);
      return;
  }
}

void Replica::enter(ObjectId player) {
  const std::string name = name_of(player);
  room::Entrant entrant{.player = player, .name = name};
  entrant.data = data_[player];
  std::optional<room::PackedReader> avatar;
  if (avatars_.contains(player)) {
    entrant.avatar = avatar.emplace(avatars_[player]).root<wire::Avatar>();
  }
  if (effects.locked.value_or(is_locked_) || !room->enter(entrant)) return;
  seated.insert(player);
  entered_.insert(player);
}

void Replica::leave(ObjectId player) {
  capnp::MallocMessageBuilder avatar;
  room->before_leave(player, reason::asked);
  if (room->leave(player, avatar.initRoot<wire::Avatar>())) avatars_[player] = room::pack(avatar);
  seated.erase(player);
  disconnected.erase(player);
}

void Replica::store_data() {
  for (const room::Request& request : effects.requests) {
    if (const auto* save = std::get_if<room::SaveData>(&request)) data_[save->player] = save->data;
  }
}

void Replica::write_frames() const {
  capnp::MallocMessageBuilder message;
  const auto empty_root = [&] { return message.initRoot<Pointer>(); };
  room->write_scene(empty_root());
  for (const ObjectId player : seated) {
    if (entered_.contains(player)) continue;
    const room::Sight sight = room->sight_of(player);
    room->write_frame(sight.view, empty_root());
    if (sight.has_own_frame) room->write_own_frame(player, empty_root());
  }
  room->write_snapshot(ObjectId::none, empty_root());
}

Bytes Replica::saved() const {
  capnp::MallocMessageBuilder state;
  room->save(state.getRoot<Pointer>());
  return room::pack(state);
}

std::string Replica::difference_from(const Replica& other) const {
  const Json own{{"effects", json_of(effects)}, {"events", events_}};
  const Json others{{"effects", json_of(other.effects)}, {"events", other.events_}};
  // The bytes are compared too, because a NaN is not equal to itself.
  if (own != others && Json::to_msgpack(own) != Json::to_msgpack(others)) {
    return fmt::format("{} instead of {}", short_text(own), short_text(others));
  }
  if (avatars_ != other.avatars_) return "another avatar";
  if (saved() == other.saved() && seated == other.seated) return "";
  const Json changes = Json::diff(json_of(other.room->inspect()), json_of(room->inspect()));
  return changes.empty() ? "another state" : "another state: " + short_text(changes);
}

}  // namespace troupe::rehearsal
