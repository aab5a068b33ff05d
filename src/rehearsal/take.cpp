#include "rehearsal/take.hpp"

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
  constexpr std::size_t longest = 1000;
  const std::string text = json.dump(-1, ' ', true, Json::error_handler_t::replace);
  return text.size() > longest ? text.substr(0, longest) + "..." : text;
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
    list.push_back({"passage", bits_of(player), destination, cell});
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
  for (const auto& [text, is_error] : effects.log) list.push_back({"log", text, is_error});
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

std::string describe_cue(const Cue& cue) {
  const std::string name = name_of(cue.player);
  switch (cue.kind) {
    case Cue::Kind::enter:
      return name + " joins";
    case Cue::Kind::leave:
      return name + " leaves";
    case Cue::Kind::play:
      return name + " plays";
    case Cue::Kind::send:
      return fmt::format("{} sends {}", name, short_text(json_of(cue.message)));
    case Cue::Kind::disconnect:
      return name + " disconnects";
    case Cue::Kind::resume:
      return name + " resumes";
    case Cue::Kind::receive:
      return describe_item(cue.item);
  }
  return {};
}

}  // namespace

std::string name_of(ObjectId player) {
  return fmt::format("player{}", serial_of(player));
}

std::string describe(const std::vector<Cue>& cues) {
  std::string text;
  for (const Cue& cue : cues) text += "\n  in that tick, " + describe_cue(cue);
  return text;
}

void Take::step(Tick tick, const std::vector<Cue>& cues) {
  skip();
  room->begin_tick(tick, effects);
  for (const Cue& cue : cues) apply(tick, cue);
  room->end_tick(effects);
  room->report_events(events_);
  is_locked_ = effects.locked.value_or(is_locked_);
  keep_data();
}

void Take::skip() {
  effects = {};
  events_.clear();
  entered_.clear();
}

void Take::apply(Tick tick, const Cue& cue) {
  switch (cue.kind) {
    case Cue::Kind::enter:
      return enter(cue.player);
    case Cue::Kind::leave:
      return leave(cue.player);
    case Cue::Kind::play:
      return room->play(cue.player, tick, room::PackedReader(cue.input).root<Pointer>(), effects);
    case Cue::Kind::send:
      room->handle_message(cue.player, tick, cue.message, effects);
      return;
    case Cue::Kind::disconnect:
      disconnected.insert(cue.player);
      return room->set_connected(cue.player, false);
    case Cue::Kind::resume:
      disconnected.erase(cue.player);
      return room->set_connected(cue.player, true);
    case Cue::Kind::receive:
      room->handle_inbox(cue.item, effects);
      return;
  }
}

void Take::enter(ObjectId player) {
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

void Take::leave(ObjectId player) {
  capnp::MallocMessageBuilder avatar;
  room->before_leave(player, reason::asked);
  if (room->leave(player, avatar.initRoot<wire::Avatar>())) avatars_[player] = room::pack(avatar);
  seated.erase(player);
  disconnected.erase(player);
}

void Take::keep_data() {
  for (const room::Request& request : effects.requests) {
    if (const auto* save = std::get_if<room::SaveData>(&request)) data_[save->player] = save->data;
  }
}

void Take::show() const {
  capnp::MallocMessageBuilder message;
  const auto blank = [&] { return message.initRoot<Pointer>(); };
  room->write_scene(blank());
  for (const ObjectId player : seated) {
    if (entered_.contains(player)) continue;
    const room::Sight sight = room->sight_of(player);
    room->write_frame(sight.view, blank());
    if (sight.has_own_frame) room->write_own_frame(player, blank());
  }
  room->write_snapshot(ObjectId::none, blank());
}

Bytes Take::saved() const {
  capnp::MallocMessageBuilder state;
  room->save(state.getRoot<Pointer>());
  return room::pack(state);
}

std::string Take::difference_from(const Take& other) const {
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
