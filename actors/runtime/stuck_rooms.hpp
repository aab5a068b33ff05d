#pragma once

#include <atomic>
#include <chrono>
#include <map>
#include <utility>

#include "room/input.hpp"

namespace troupe::actors {

class Loop;

/// Finds a room whose code does not return. Each loop notes which room it is running, and another
/// thread checks those notes.
class StuckRooms {
 public:
  /// What one thread is running.
  struct alignas(64) Thread {
    std::atomic<room::RoomId> room = 0;
    std::atomic<std::uint64_t> calls = 0;

    // Only the thread that calls check() uses these.
    std::chrono::milliseconds limit{};
    std::chrono::milliseconds stuck_for{};
    std::uint64_t calls_seen = 0;
  };

  /// Keep one of these for as long as a room's code runs.
  class Running {
   public:
    Running(Thread& thread, room::RoomId room) : thread_(thread) {
      thread.calls.store(thread.calls.load(std::memory_order_relaxed) + 1,
                         std::memory_order_relaxed);
      thread.room.store(room, std::memory_order_release);
    }
    Running(const Running&) = delete;
    ~Running() { thread_.room.store(0, std::memory_order_release); }

   private:
    Thread& thread_;
  };

  /// Call it for each loop that runs rooms' code, before any loop starts.
  void watch(const Loop& loop, std::chrono::milliseconds limit) { threads_[&loop].limit = limit; }

  Thread& of(const Loop& loop) { return threads_.at(&loop); }

  /// Returns a room that has passed its thread's limit, or 0. Call it from one thread, once each
  /// `interval`. It counts its own calls and reads no clock, so a pause of the whole process does
  /// not make a room look stuck.
  room::RoomId check(std::chrono::milliseconds interval) {
    for (auto& [loop, thread] : threads_) {
      const room::RoomId room = thread.room.load(std::memory_order_acquire);
      const std::uint64_t calls = thread.calls.load(std::memory_order_relaxed);
      const bool is_same_call = std::exchange(thread.calls_seen, calls) == calls && room != 0;
      thread.stuck_for = is_same_call ? thread.stuck_for + interval : interval.zero();
      if (thread.stuck_for >= thread.limit) return room;
    }
    return 0;
  }

 private:
  std::map<const Loop*, Thread> threads_;
};

}  // namespace troupe::actors
