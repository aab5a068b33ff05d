#include <deque>

#include "actors/spawn.hpp"
#include "actors/store/database_actor.hpp"
#include "store/sql/commands.hpp"
#include "store/sql/contents.hpp"
#include "store/sql/load.hpp"
#include "store/sql/rooms.hpp"

namespace troupe::actors {
namespace {

constexpr std::size_t reads_at_once = 500;
constexpr std::size_t pages_at_once = 50;
constexpr std::int64_t rooms_per_page = 200;
constexpr std::chrono::milliseconds owner_poll{20};
constexpr std::chrono::seconds owner_timeout{1};

template <class Request>
std::vector<Request> take_oldest(std::deque<Request>& queue, std::size_t max) {
  const auto end = queue.begin() + static_cast<std::ptrdiff_t>(std::min(queue.size(), max));
  std::vector<Request> taken(std::make_move_iterator(queue.begin()), std::make_move_iterator(end));
  queue.erase(queue.begin(), end);
  return taken;
}

/// Makes the node's queries that need no lock, and reads the inboxes of the node and its rooms. All
/// requests of one kind that are waiting share one query. A session has at most one request of each
/// kind waiting, and the shard one for each room, which bounds the queues.
class Reader final : public DatabaseActor<Reader, ReaderActor> {
 public:
  using DatabaseActor::DatabaseActor;

  void on(LocateRequest& request) { enqueue_request(locates_, request); }
  void on(ListRoomsRequest& request) { enqueue_request(listings_, request); }
  void on(ReadRoom& request) { enqueue_request(openings_, request); }

  void on(FindRoomRequest& request) {
    const auto [search, is_new] = searches_.try_emplace(request.room);
    search->second.sessions.push_back(std::move(request.session));
    if (is_new) work_soon();
  }

  void on(InboxChanged) {
    is_inbox_due_ = true;
    work_soon();
  }

  void on(ViewChanged& change) {
    set_view(std::move(change.view));
    is_inbox_due_ = true;
    work_soon();
  }

  void on(Alarm) {
    has_failed_ = false;
    if (!openings_.empty()) open_rooms();
    if (!searches_.empty()) find_rooms();
    if (!locates_.empty()) locate_players();
    if (!listings_.empty()) list_rooms();
    if (std::exchange(is_inbox_due_, false)) {
      read_inbox();
      fetch_content();
    }
    if (!openings_.empty() || !locates_.empty() || !listings_.empty() || is_inbox_due_) work_soon();
    if (!searches_.empty()) work_at(Clock::now() + owner_poll);
  }

 private:
  /// The sessions that wait to hear who owns a room. It is asked again until it has a live owner.
  struct OwnerSearch {
    std::vector<SessionActor> sessions;
    Clock::time_point since = Clock::now();
  };

  template <class Request>
  void enqueue_request(std::deque<Request>& queue, Request& request) {
    queue.push_back(std::move(request));
    work_soon();
  }

  /// Returns whether the queries succeeded. Once the database is unavailable, the other queries of
  /// this turn fail at once and do not each wait for it.
  bool read(const std::function<void(store::Database&)>& queries) {
    if (has_failed_) return false;
    const store::AttemptResult outcome = attempt(queries);
    has_failed_ = outcome == store::AttemptResult::unavailable;
    if (outcome == store::AttemptResult::rejected)
      spdlog::error("a read has failed: {}", connection().failure());
    return outcome == store::AttemptResult::done;
  }

  void open_rooms() {
    const auto requests = take_oldest(openings_, reads_at_once);
    std::set<RoomId> ids;
    for (const ReadRoom& request : requests) ids.insert(request.room);
    std::map<RoomId, store::StoredRoom> rooms;
    std::map<std::string, std::shared_ptr<const Bytes>> archives{{view()->content->hash, nullptr}};
    const bool has_read = read([&](store::Database& db) {
      rooms = read_rooms(db, ids);
      for (const auto& [id, room] : rooms) {
        if (archives.contains(room.content)) continue;
        const auto archive = read_content(db, room.content);
        archives[room.content] = std::make_shared<const Bytes>(archive.value_or(Bytes()));
      }
    });
    for (const auto& [owner, id] : requests) {
      const auto room = rooms.find(id);
      if (has_read && room != rooms.end() && room->second.room.owner == owner) {
        auto archive = archives.at(room->second.content);
        tell(node().loader,
             RestoreRoom{std::move(room->second), view()->content, std::move(archive)});
      } else {
        tell(node().shard, RoomMissing{owner, id});
      }
    }
  }

  void find_rooms() {
    std::set<RoomId> ids;
    for (const auto& [room, search] : searches_) ids.insert(room);
    std::map<RoomId, NodeId> owners;
    const bool has_read = read([&](store::Database& db) { owners = find_owners(db, ids); });
    const auto now = Clock::now();
    std::erase_if(searches_, [&](const auto& entry) {
      const auto& [room, search] = entry;
      FindRoomReply answer{.room = room, .has_ended = has_read && !owners.contains(room)};
      if (std::ranges::count(view()->nodes, owners[room], &store::Node::id) > 0)
        answer.owner = owners[room];
      const bool is_over =
          answer.owner != 0 || answer.has_ended || !has_read || now - search.since > owner_timeout;
      if (!is_over) return false;
      for (const SessionActor& session : search.sessions) tell(session, answer);
      return true;
    });
  }

  void locate_players() {
    const auto requests = take_oldest(locates_, reads_at_once);
    store::NeededRows needs;
    for (const LocateRequest& request : requests)
      need_account_with_rooms(needs, request.identity.account);
    std::vector<std::optional<store::AccountLocation>> answers(requests.size());
    read([&](store::Database& db) {
      store::Rows rows = read_rows(db, needs);
      for (std::size_t i = 0; i < requests.size(); ++i)
        answers[i] = locate(rows, requests[i].identity);
    });
    for (std::size_t i = 0; i < requests.size(); ++i) {
      tell(requests[i].session, LocateReply{std::move(answers[i]), view()});
    }
  }

  void list_rooms() {
    const auto requests = take_oldest(listings_, pages_at_once);
    std::map<RoomId, std::vector<store::Room>> pages;
    for (const ListRoomsRequest& request : requests) pages.try_emplace(request.after);
    const bool has_read = read([&](store::Database& db) {
      for (auto& [after, rooms] : pages) select_rooms(db, {after, rooms_per_page + 1, true}, rooms);
      db.sync();
    });
    for (const ListRoomsRequest& request : requests) {
      ListRoomsReply page{.view = view()};
      if (has_read) page.rooms = pages[request.after];
      page.has_more = has_read && std::ssize(*page.rooms) > rooms_per_page;
      if (page.has_more) page.rooms->pop_back();
      tell(request.session, std::move(page));
    }
  }

  // A command is read again and again until it has taken effect. It is passed on once for each
  // epoch of its room. A move is passed on each time, because a failed commit cancels it.
  void read_inbox() {
    store::NodeInbox inbox;
    const bool has_read = read([&](store::Database& db) {
      inbox_reader_.select(db, view()->self.id);
      inbox = store::read_inbox(db, view()->self.id);
    });
    if (!has_read) return;
    auto [items, has_more] = inbox_reader_.take();
    is_inbox_due_ = has_more;
    InboxRead for_rooms{view()->self.id, std::move(inbox.rooms_to_open), {}, std::move(items)};
    const auto passed_on_before = std::exchange(passed_on_, {});
    if (!inbox.has_all_commands && !inbox.commands.empty()) {
      // Commands that were committed late may have pushed these past the end of this read.
      passed_on_.insert(passed_on_before.lower_bound({inbox.commands.back().id, 0}),
                        passed_on_before.end());
    }
    for (store::Command& command : inbox.commands) {
      passed_on_.insert({command.id, command.epoch});
      if (command.kind != store::Command::Kind::move_room &&
          passed_on_before.contains({command.id, command.epoch})) {
        continue;
      }
      command.room != 0 ? for_rooms.commands.push_back(std::move(command))
                        : pass_on(std::move(command));
    }
    if (for_rooms.commands.empty() && for_rooms.rooms_to_open.empty() && for_rooms.items.empty())
      return;
    tell(node().shard, std::move(for_rooms));
  }

  void pass_on(store::Command command) const {
    using Kind = store::Command::Kind;
    const bool ends_a_call = command.kind == Kind::answer_call || command.kind == Kind::refuse_call;
    ends_a_call ? tell(node().calls, RunCommand{std::move(command)})
                : tell(node().logins, RunCommand{std::move(command)});
  }

  void fetch_content() {
    const std::string& hash = view()->current_content;
    if (hash == fetched_content_) return;
    read([&](store::Database& db) {
      tell(node().loader, LoadContent{read_content(db, hash).value()});
      fetched_content_ = hash;
    });
  }

  std::deque<ReadRoom> openings_;
  std::map<RoomId, OwnerSearch> searches_;
  std::deque<LocateRequest> locates_;
  std::deque<ListRoomsRequest> listings_;
  std::set<std::pair<store::CommandId, room::Epoch>> passed_on_;
  store::InboxReader inbox_reader_;
  std::string fetched_content_ = view()->content->hash;
  bool is_inbox_due_ = false;
  bool has_failed_ = false;
};

}  // namespace

ReaderActor spawn_reader(Loop& loop, const Context& node, SharedConnection connection,
                         SharedClusterView view) {
  return spawn_on<Reader>(loop, node, std::move(connection), std::move(view));
}

}  // namespace troupe::actors
