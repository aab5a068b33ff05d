#pragma once

#include <chrono>
#include <list>
#include <optional>
#include <unordered_map>

namespace troupe::actors {

/// The logins that wait for their turn at the database. Resumes go ahead of new logins, because
/// their avatars stand unprotected in a room. Each of the two kinds keeps its order of arrival.
template <class Session, class Login>
class LoginQueue {
 public:
  using Time = std::chrono::steady_clock::time_point;

  /// The limit for each of the two kinds.
  static constexpr std::size_t capacity = 10'000;

  /// Once a login has waited this long, further ones of its kind are refused. They would expire
  /// before their turn.
  static constexpr std::chrono::seconds full_after{1};

  /// A client gives up after 5 s, and the database needs part of that time.
  static constexpr std::chrono::seconds max_wait{2};

  /// Anyone can claim to resume, so a new login gets a turn after this many resumes.
  static constexpr int resumes_in_a_row = 9;

  /// Returns false if the queue is full. A session may have only one login in the queue.
  bool add(const Session& session, Login login, bool is_resume, Time now) {
    Queue& queue = is_resume ? resumes_ : new_logins_;
    if (queue.size() >= capacity || has_waited(queue, full_after, now)) return false;
    positions_[session] = {&queue, queue.insert(queue.end(), {session, std::move(login), now})};
    return true;
  }

  void remove(const Session& session) {
    if (const auto found = positions_.extract(session))
      found.mapped().queue->erase(found.mapped().at);
  }

  /// `admits_new` is called just before a new login would be taken. If it returns false, that login
  /// stays in the queue.
  std::optional<Login> take_next(auto admits_new) {
    const bool is_turn_of_new = resumes_.empty() || resumes_taken_ == resumes_in_a_row;
    if (is_turn_of_new) {
      resumes_taken_ = 0;
      if (!new_logins_.empty() && admits_new()) return take_first(new_logins_);
    }
    if (resumes_.empty()) return std::nullopt;
    ++resumes_taken_;
    return take_first(resumes_);
  }

  /// Takes out a login that has waited too long, if there is one.
  std::optional<Login> take_expired(Time now) {
    for (Queue* queue : {&resumes_, &new_logins_}) {
      if (has_waited(*queue, max_wait, now)) return take_first(*queue);
    }
    return std::nullopt;
  }

  bool empty() const { return positions_.empty(); }

 private:
  struct Entry {
    Session session;
    Login login;
    Time since;
  };

  using Queue = std::list<Entry>;

  struct Position {
    Queue* queue = nullptr;
    typename Queue::iterator at;
  };

  static bool has_waited(const Queue& queue, std::chrono::seconds time, Time now) {
    return !queue.empty() && now - queue.front().since >= time;
  }

  Login take_first(Queue& queue) {
    Login login = std::move(queue.front().login);
    positions_.erase(queue.front().session);
    queue.pop_front();
    return login;
  }

  Queue resumes_;
  Queue new_logins_;
  std::unordered_map<Session, Position> positions_;
  int resumes_taken_ = 0;
};

}  // namespace troupe::actors
