// The output of AttachedSessions on a real node: actor messages to sessions and links.
#include <algorithm>
#include <boost/container/small_vector.hpp>

#include "actors/room/attached_sessions.hpp"
#include "actors/runtime/loop_actor.hpp"

namespace troupe::actors {
namespace {

class ActorOutput final : public AttachedSessions::Output {
  using Sender = AttachedSessions::Sender;

  void send(const Sender& to, AttachedSessions::Notice notice) override {
    std::visit([](const auto& handle, auto& message) { tell(handle, std::move(message)); }, to,
               notice);
  }

  // All receivers share one copy of the frames. A link gets it once, however many sessions it
  // serves.
  void send(room::Frames frames, std::span<const Sender* const> to) override {
    const auto shared = std::make_shared<const room::Frames>(std::move(frames));
    boost::container::small_vector<LinkActor, 8> links;
    for (std::size_t i = 0; i < to.size(); ++i) {
      if (const auto* session = std::get_if<SessionActor>(to[i])) {
        tell(*session, DeliverFrame{shared, i});
      } else if (const auto& link = std::get<LinkActor>(*to[i]);
                 std::find(links.begin(), links.end(), link) == links.end()) {
        links.push_back(link);
        tell(link, RelayFrames{shared});
      }
    }
  }
};

}  // namespace

AttachedSessions::Output& AttachedSessions::to_actors() {
  static ActorOutput output;
  return output;
}

}  // namespace troupe::actors
