#include "actors/session/attachment.hpp"

#include "actors/runtime/loop_actor.hpp"

namespace troupe::actors {

using request::number_of;

// An actor's id is unique on its node, and leaves room for 16 million attempts.
Attachment::Attachment(const Context& node, SessionActor session, NodeId gateway,
                       const store::Identity& identity)
    : node_(node),
      session_(std::move(session)),
      identity_(identity),
      ticket_{gateway, session_.id() << 24} {}

void Attachment::attach(NodeId owner, RoomId room, room::Attach attach) {
  detach();
  room_ = room;
  stay_ = attach.stay;
  entry_ = attach.entered ? nullptr : std::make_unique<room::Attach>(std::move(attach));
  attach_again(owner);
}

void Attachment::attach_again(NodeId owner) {
  detach();
  if (owner != 0) owner_ = owner;
  ++ticket_.serial;
  is_open_ = true;
  const auto& [account, player, login, connection] = identity_;
  route({player, entry_ ? *entry_ : room::Attach{account, stay_, login, connection, true}});
}

void Attachment::detach() {
  port_ = nullptr;
  if (!std::exchange(is_open_, false)) return;
  route({identity_.player, room::Detach{identity_.connection, node_.settings.grace_ms()}});
}

void Attachment::on_seated(RoomPort room) {
  port_ = std::move(room);
  entry_.reset();
  for (const request::Deed& deed : kept_) send(deed);
}

void Attachment::forget() {
  detach();
  stay_ = 0;
  entry_.reset();
  kept_.clear();
  last_number_ = 0;
}

void Attachment::submit(request::Deed deed) {
  if (number_of(deed) <= last_number_) return;
  last_number_ = number_of(deed);
  send(deed);
  kept_.push_back(std::move(deed));
}

void Attachment::acknowledge(room::InputNumber number) {
  last_number_ = std::max(last_number_, number);
  const auto is_newer = [&](const request::Deed& deed) { return number_of(deed) > number; };
  kept_.erase(kept_.begin(), std::find_if(kept_.begin(), kept_.end(), is_newer));
}

void Attachment::remove(const room::Remove& remove) const {
  tell(port_, Submit{ticket_, {identity_.player, remove}});
}

void Attachment::resync() const {
  tell(port_, Resync{ticket_, identity_.player});
}

void Attachment::send(const request::Deed& deed) const {
  std::visit([this](const auto& what) { tell(port_, Submit{ticket_, {identity_.player, what}}); },
             deed);
}

void Attachment::route(room::Input input) const {
  tell(node_.shard, Route{owner_, room_, ticket_, std::move(input), session_});
}

}  // namespace troupe::actors
