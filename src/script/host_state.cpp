#include <algorithm>

#include "core/crypto.hpp"
#include "lua/library.hpp"
#include "room/checked.hpp"
#include "room/encoding.hpp"
#include "script/host.hpp"
#include "script/player_data.hpp"
#include "script/tables.hpp"
#include "troupe/wire.hpp"

// Saving, restoring and reloading a host, and what it shows to clients and operators.
namespace troupe::script {
namespace {

void write_names(std::span<const std::string> names, wire::script::Update::Builder out) {
  if (!names.empty()) room::write_texts(names, out.initNames(names.size()));
}

bool have_same_scripts(const content::Bundle& one, const content::Bundle& other) {
  return std::ranges::equal(*one.scripts, *other.scripts, [](const auto& left, const auto& right) {
    return left.first == right.first && left.second.bytecode == right.second.bytecode;
  });
}

}  // namespace

Host::Host(const room::Origin& origin, Binding* binding)
    : binding_(binding), room_(std::make_unique<RoomContext>(origin)) {
  load();
  create_tables(*program_, origin.params);
  room_->origin.params = {};
}

Host::Host(const room::Origin& origin, Binding* binding, Tick tick,
           stored::script::State::Reader saved)
    : binding_(binding),
      room_(std::make_unique<RoomContext>(origin)),
      image_(copy_of(room::as_bytes(saved.getImage()))) {
  RoomContext& room = *room_;
  room.tick = tick;
  room.random.state = saved.getRandom();
  room.is_open = saved.getIsOpen();
  room.is_finished = saved.getIsFinished();
  room.blank_hash = room::as_string(saved.getOpenedHash());
  room.timers.restore(saved);
  for (const auto in : saved.getPlayers()) {
    const ObjectId id{in.getId()};
    room::checked::require(!room.players.contains(id));
    room.join_order.push_back(id);
    Player& player = room.players[id];
    player.name = room::as_string(in.getName());
    player.display_name = room::as_string(in.getDisplayName());
    player.balances = room::read_amounts(in.getBalances());
    player.data_hash = room::as_string(in.getDataHash());
    player.is_connected = in.getIsConnected();
  }
  program();
}

Host::~Host() = default;

void Host::load() {
  program_ = std::make_unique<Program>(*room_->origin.content, *room_->origin.blueprint, this);
  has_tick_handler_ = program_->has({"", "tick"}) && !room_->is_service();
}

Program& Host::program() {
  if (!program_) {
    load();
    restore_tables(*program_, *room_, image_);
  }
  return *program_;
}

const Bytes& Host::image() {
  if (image_.empty()) image_ = save_tables(*program_, *room_);
  return image_;
}

void Host::release_memory() {
  if (!program_) return;
  image();
  image_.shrink_to_fit();
  program_.reset();
  room_->state_tracker.reset();
  for (auto& [id, player] : room_->players) player.view_tracker.reset();
}

void Host::save(stored::script::State::Builder out) {
  const RoomContext& room = *room_;
  out.setImage(room::as_data(image()));
  out.setRandom(room.random.state);
  out.setIsOpen(room.is_open);
  out.setIsFinished(room.is_finished);
  out.setOpenedHash(room.blank_hash);
  room.timers.save(out);
  room::write_each(out.initPlayers(room.join_order.size()), room.join_order,
                   [&](ObjectId id, stored::script::Player::Builder saved) {
                     const Player& player = room.players.at(id);
                     saved.setId(bits_of(id));
                     saved.setName(player.name);
                     if (!player.display_name.empty()) saved.setDisplayName(player.display_name);
                     room::write_amounts(player.balances,
                                         saved.initBalances(player.balances.size()));
                     saved.setDataHash(player.data_hash);
                     saved.setIsConnected(player.is_connected);
                   });
}

std::unique_ptr<Host> Host::reloaded(const content::SharedBundle& content,
                                     const content::Blueprint& blueprint) {
  capnp::MallocMessageBuilder message;
  auto saved = message.initRoot<stored::script::State>();
  save(saved);
  room::Origin origin = room_->origin;
  origin.content = content;
  origin.blueprint = &blueprint;
  // The new host takes over in the tick that is about to begin.
  auto next = std::make_unique<Host>(origin, binding_, room_->tick + 1, saved);

  const bool has_new_scripts = blueprint.script != room_->origin.blueprint->script ||
                               !have_same_scripts(*content, *room_->origin.content);
  if (has_new_scripts && room_->is_open && next->has({"", "reload"})) {
    next->room_->reload_effects = std::make_unique<room::Effects>();
    next->room_->effects = next->room_->reload_effects.get();
    next->call({"", "reload"}, {}, 0, {});
    next->end_tick();
  }
  return next;
}

void Host::write_snapshot(ObjectId player, wire::script::Update::Builder out) {
  program();
  const auto snapshot_of = [&](const std::optional<lua::ChangeTracker>& tracker) {
    Bytes bytes;
    if (tracker) tracker->write_snapshot(room_->short_names, bytes);
    return bytes;
  };
  out.setState(room::as_data(snapshot_of(room_->state_tracker)));
  if (const auto found = room_->players.find(player); found != room_->players.end()) {
    out.setView(room::as_data(snapshot_of(found->second.view_tracker)));
  }
  write_names(room_->short_names.all(), out);
}

ByteSpan Host::patch_for(ObjectId player) const {
  if (!room_->has_patches) return {};
  const auto& tracker =
      player == ObjectId::none ? room_->state_tracker : room_->players.at(player).view_tracker;
  return tracker ? tracker->patch() : ByteSpan();
}

bool Host::has_news_for(ObjectId player) const {
  return !patch_for(player).empty() ||
         (player == ObjectId::none && room_->short_names.all().size() > room_->short_names_sent);
}

void Host::write_frame(ObjectId player, wire::script::Update::Builder out) const {
  if (player != ObjectId::none) return out.setView(room::as_data(patch_for(player)));
  out.setState(room::as_data(patch_for(player)));
  write_names(std::span(room_->short_names.all()).subspan(room_->short_names_sent), out);
}

Value Host::data_of(ObjectId player) {
  return script::data_of(program(), *room_, player);
}

Value Host::inspect() {
  return inspect_tables(program(), *room_);
}

bool Host::is_blank() {
  if (!room_->is_open) return true;
  return room_->timers.are_all_from_open() && hash_of(image()) == room_->blank_hash;
}

}  // namespace troupe::script
