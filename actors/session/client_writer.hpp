#pragma once

#include <memory>
#include <utility>

#include "actors/runtime/loop.hpp"
#include "actors/session/travel.hpp"
#include "actors/settings.hpp"
#include "net/transport.hpp"
#include "room/kept_scenes.hpp"

namespace troupe::actors {

/// Writes a session's messages to its client.
class ClientWriter {
 public:
  /// How long the last messages of a connection get to arrive.
  static constexpr std::chrono::seconds time_to_close{2};

  ClientWriter(std::shared_ptr<net::Transport> transport, Loop& loop, Metrics& metrics)
      : transport_(std::move(transport)),
        scratch_(loop.scratch()),
        traffic_(loop.traffic()),
        metrics_(metrics) {}

  void unpack_from_now_on() { is_plain_ = true; }
  /// `kept` is what the client has already, oldest first.
  void keep_scenes_from_now_on(std::span<const room::SceneId> kept);
  net::Transport& transport() { return *transport_; }

  /// Lets go of the transport here, on its loop: an actor may be destroyed on any thread.
  void close() { std::exchange(transport_, nullptr)->close(time_to_close); }

  /// What waits to be sent, apart from the last scene and snapshot. Those can be of any size, and
  /// a client that is still reading them is not behind.
  std::size_t arrears() const;

  /// In one write.
  void tick(const room::Frames& frames, const room::Delivery& delivery);

  void welcome(std::uint32_t request, const LoginReply& admitted, const Bytes& secret,
               const Settings& settings, const net::udp::Server::Offer* udp);
  /// Ends this transport's messages with `movedToUdp`, and writes to `udp` from now on. Returns
  /// the old one, still open.
  std::shared_ptr<net::Transport> move_to(std::shared_ptr<net::Transport> udp);
  void joined(const Travel::SendJoined& joined);
  void settlement(const Travel::SendSettlement& settled);
  void left(std::uint32_t request, RoomId room, const std::string& reason);
  void rooms(std::uint32_t request, const ListRoomsReply& page, const room::Registry& kinds);
  void answer(std::uint32_t request, const room::Result& result);
  void refusal(std::uint32_t request, std::string_view reason, std::uint32_t input = 0);
  /// With a reason that is the game's own text.
  void refusal_by_rules(std::uint32_t request, std::string_view reason);
  void pong(std::uint32_t request);
  void pass_on(ByteSpan messages);
  void goodbye(const Disconnect& dismissal);

 private:
  template <class Fill>
  void send(std::uint32_t request, Fill fill);
  std::size_t flush();
  void add_scene(const room::RoomTick& when, const room::EncodedScene& scene);

  std::shared_ptr<net::Transport> transport_;
  Bytes& scratch_;  ///< The loop's, so that an idle session holds no buffer.
  Loop::Traffic& traffic_;
  Metrics& metrics_;
  std::size_t allowance_ = 0;
  bool is_plain_ = false;
  std::optional<room::KeptScenes<>> kept_scenes_;  ///< If the client keeps any.
};

}  // namespace troupe::actors
