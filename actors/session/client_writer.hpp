#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <utility>

#include "actors/runtime/loop.hpp"
#include "actors/session/travel.hpp"
#include "actors/settings.hpp"
#include "net/transport.hpp"
#include "room/kept_scenes.hpp"

namespace troupe::actors {

/// Encodes a session's messages and writes them to its client. schema/protocol.capnp defines them.
/// A `request` is the client's number for the request that a message answers, or 0.
class ClientWriter {
 public:
  /// How long the last messages of a connection get to arrive.
  static constexpr std::chrono::seconds time_to_close{2};

  ClientWriter(std::shared_ptr<net::Transport> transport, Loop& loop, Metrics& metrics)
      : transport_(std::move(transport)),
        scratch_(loop.scratch()),
        traffic_(loop.traffic()),
        metrics_(metrics) {}

  net::Transport& transport() { return *transport_; }

  /// For a client that cannot read Cap'n Proto's packed encoding.
  void disable_packing() { is_plain_ = true; }

  /// From now on, a large scene that the client has kept is sent only as its id. `kept` lists the
  /// scenes that it has already, oldest first.
  void enable_kept_scenes(std::span<const room::SceneId> kept);

  /// Ends the messages on this transport with `movedToUdp`, and writes to `udp` from now on.
  /// Returns the old transport, which is still open.
  std::shared_ptr<net::Transport> switch_to_udp(std::shared_ptr<net::Transport> udp);

  /// Also releases the transport. That must happen on its loop, and an actor may be destroyed on
  /// any thread.
  void close() { std::exchange(transport_, nullptr)->close(time_to_close); }

  /// The bytes that wait to be sent, without the last scene and snapshot. Those can be of any size,
  /// and a client that is still reading them does not count as behind.
  std::size_t backlog() const;

  /// Sends all that the client gets of one tick, in a single write.
  void send_tick(const room::Frames& frames, const room::Delivery& delivery);

  void send_welcome(std::uint32_t request, const LoginReply& reply, const Bytes& secret,
                    const Settings& settings, const net::udp::Server::Offer* udp);
  void send_joined(const Travel::SendJoined& joined);
  void send_settlement(const Travel::SendSettlement& settled);
  void send_left(const Travel::SendLeft& left);
  void send_rooms(std::uint32_t request, const ListRoomsReply& reply, const room::Registry& kinds);
  void send_answer(std::uint32_t request, const room::Result& result);
  /// `input` is the sequence number of the input that is refused, if it is one.
  void send_refusal(std::uint32_t request, std::string_view reason, std::uint32_t input = 0);
  /// For a refusal whose reason is the game's own text.
  void send_game_refusal(std::uint32_t request, std::string_view reason);
  void send_pong(std::uint32_t request);
  /// For messages that are packed and framed already.
  void send_encoded(ByteSpan messages);
  void send_goodbye(const Disconnect& message);

 private:
  template <class Fill>
  void send(std::uint32_t request, Fill fill);
  /// Writes what `scratch_` holds, and returns its size.
  std::size_t flush();
  void add_scene(const room::RoomTick& when, const room::EncodedScene& scene);

  std::shared_ptr<net::Transport> transport_;
  Bytes& scratch_;  ///< It is the loop's, so that a session needs no buffer of its own.
  Loop::Traffic& traffic_;
  Metrics& metrics_;
  std::size_t last_snapshot_bytes_ = 0;
  bool is_plain_ = false;
  std::optional<room::KeptScenes<>> kept_scenes_;  ///< Set if the client keeps scenes.
};

}  // namespace troupe::actors
