#include <deque>

#include "actors/spawn.hpp"
#include "actors/store/database_actor.hpp"
#include "store/sql/contents.hpp"
#include "store/sql/load.hpp"
#include "store/sql/orders.hpp"
#include "store/sql/rooms.hpp"

namespace troupe::actors {
namespace {

constexpr std::size_t reads_at_once = 500;
constexpr std::size_t pages_at_once = 50;
constexpr std::int64_t rooms_per_page = 200;
constexpr std::chrono::milliseconds owner_poll{20};
constexpr std::chrono::seconds owner_patience{1};

template <class Request>
std::vector<Request> take_oldest(std::deque<Request>& queue, std::size_t most) {
  const auto end = queue.begin() + static_cast<std::ptrdiff_t>(std::min(queue.size(), most));
  std::vector<Request> taken(std::make_move_iterator(queue.begin()), std::make_move_iterator(end));
  queue.erase(queue.begin(), end);
  return taken;
}

/// Answers each kind of question for all who ask it at once. A session has at most one question of
/// a kind waiting, and the shard one for each room, which bounds the queues.
class Reader final : public DatabaseActor<Reader, ReaderActor> {
 public:
  using DatabaseActor::DatabaseActor;

  void on(Locate& request) { enter(locates_, request); }
  void on(ListRooms& request) { enter(listings_, request); }
  void on(OpenRoom& request) { enter(openings_, request); }

  void on(FindRoom& request) {
    const auto [search, is_new] = searches_.try_emplace(request.room);
    search->second.sessions.push_back(std::move(request.session));
    if (is_new) work_soon();
  }

  void on(Nudge) {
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
  struct Search {
    std::vector<SessionActor> sessions;
    Clock::time_point since = Clock::now();
  };

  template <class Request>
  void enter(std::deque<Request>& queue, Request& request) {
    queue.push_back(std::move(request));
    work_soon();
  }

  /// After one failure, the rest of the turn's questions do not wait for another.
  bool read(const std::function<void(store::Database&)>& queries) {
    if (has_failed_) return false;
    const store::Outcome outcome = attempt(queries);
    has_failed_ = outcome == store::Outcome::away;
    if (outcome == store::Outcome::rejected)
      spdlog::error("a read has failed: {}", connection().failure());
    return outcome == store::Outcome::done;
  }

  void open_rooms() {
    const auto requests = take_oldest(openings_, reads_at_once);
    std::set<RoomId> ids;
    for (const OpenRoom& request : requests) ids.insert(request.room);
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
        tell(node().loader, Restore{std::move(room->second), view()->content, std::move(archive)});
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
      RoomFound answer{.room = room, .has_ended = has_read && !owners.contains(room)};
      if (std::ranges::count(view()->nodes, owners[room], &store::Node::id) > 0)
        answer.owner = owners[room];
      const bool is_over =
          answer.owner != 0 || answer.has_ended || !has_read || now - search.since > owner_patience;
      if (!is_over) return false;
      for (const SessionActor& session : search.sessions) tell(session, answer);
      return true;
    });
  }

  void locate_players() {
    const auto requests = take_oldest(locates_, reads_at_once);
    store::Needs needs;
    for (const Locate& request : requests) need_traveller(needs, request.identity.account);
    std::vector<std::optional<store::Whereabouts>> answers(requests.size());
    read([&](store::Database& db) {
      store::Rows rows = read_rows(db, needs);
      for (std::size_t i = 0; i < requests.size(); ++i)
        answers[i] = locate(rows, requests[i].identity);
    });
    for (std::size_t i = 0; i < requests.size(); ++i) {
      tell(requests[i].session, Located{std::move(answers[i]), view()});
    }
  }

  void list_rooms() {
    const auto requests = take_oldest(listings_, pages_at_once);
    std::map<RoomId, std::vector<store::Room>> pages;
    for (const ListRooms& request : requests) pages.try_emplace(request.after);
    const bool has_read = read([&](store::Database& db) {
      for (auto& [after, rooms] : pages) select_rooms(db, {after, rooms_per_page + 1, true}, rooms);
      db.sync();
    });
    for (const ListRooms& request : requests) {
      RoomPage page{.view = view()};
      if (has_read) page.rooms = pages[request.after];
      page.has_more = has_read && std::ssize(*page.rooms) > rooms_per_page;
      if (page.has_more) page.rooms->pop_back();
      tell(request.session, std::move(page));
    }
  }

  // An order is read again and again until it has taken effect. It is passed on once for each epoch
  // of its room, except a move, which a failed commit calls off.
  void read_inbox() {
    store::Inbox inbox;
    const bool has_read = read([&](store::Database& db) {
      items_.select(db, view()->self.id);
      inbox = store::read_inbox(db, view()->self.id);
    });
    if (!has_read) return;
    auto [items, has_more] = items_.take();
    is_inbox_due_ = has_more;
    InboxRead for_rooms{view()->self.id, std::move(inbox.rooms_to_open), {}, std::move(items)};
    const auto passed_on_before = std::exchange(passed_on_, {});
    if (!inbox.has_all_orders && !inbox.orders.empty()) {
      // Orders that were committed late may have pushed these out of this read.
      passed_on_.insert(passed_on_before.lower_bound({inbox.orders.back().id, 0}),
                        passed_on_before.end());
    }
    for (store::Order& order : inbox.orders) {
      passed_on_.insert({order.id, order.epoch});
      if (order.kind != store::Order::Kind::move_room &&
          passed_on_before.contains({order.id, order.epoch})) {
        continue;
      }
      order.room != 0 ? for_rooms.orders.push_back(std::move(order)) : pass_on(std::move(order));
    }
    if (for_rooms.orders.empty() && for_rooms.rooms_to_open.empty() && for_rooms.items.empty())
      return;
    tell(node().shard, std::move(for_rooms));
  }

  void pass_on(store::Order order) const {
    using Kind = store::Order::Kind;
    const bool ends_a_call = order.kind == Kind::answer_call || order.kind == Kind::refuse_call;
    ends_a_call ? tell(node().calls, Obey{std::move(order)})
                : tell(node().logins, Obey{std::move(order)});
  }

  void fetch_content() {
    const std::string& hash = view()->current_content;
    if (hash == fetched_content_) return;
    read([&](store::Database& db) {
      tell(node().loader, LoadContent{read_content(db, hash).value()});
      fetched_content_ = hash;
    });
  }

  std::deque<OpenRoom> openings_;
  std::map<RoomId, Search> searches_;
  std::deque<Locate> locates_;
  std::deque<ListRooms> listings_;
  std::set<std::pair<store::OrderId, room::Epoch>> passed_on_;
  store::InboxReader items_;
  std::string fetched_content_ = view()->content->hash;
  bool is_inbox_due_ = false;
  bool has_failed_ = false;
};

}  // namespace

ReaderActor spawn_reader(Loop& loop, const Context& node, SharedConnection connection, View view) {
  return spawn_on<Reader>(loop, node, std::move(connection), std::move(view));
}

}  // namespace troupe::actors
