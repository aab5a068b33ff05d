#pragma once

#include <prometheus/counter.h>
#include <prometheus/family.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>

#include <chrono>
#include <string>

namespace troupe {

/// A node's Prometheus metrics. Any thread may use them. No label names a room or a player, so the
/// number of series is bounded.
class Metrics {
  using Counter = prometheus::Counter;
  using Gauge = prometheus::Gauge;
  using Histogram = prometheus::Histogram;

  prometheus::Registry registry_;

 public:
  /// Returns all metrics in the Prometheus text format.
  std::string text() const;

  void count_refusal(std::string_view reason);
  void count_goodbye(std::string_view reason);

  Gauge& connections = gauge("connections", "Open client connections.");
  Gauge& players = gauge("players", "Connections that have logged in.");
  Gauge& udp_players = gauge("udp_players", "Players whose connection uses UDP.");
  Gauge& rooms = gauge("rooms", "Rooms that run on this node.");
  Gauge& services = gauge("services", "Services that are awake on this node.");
  Gauge& actors = gauge("actors", "Actors that run on this node.");
  Gauge& links = gauge("links", "Other nodes that this one can talk to.");
  Gauge& peers = gauge("peers", "Other nodes in the cluster.");
  Gauge& is_store_up = gauge("store_up", "1 if the last commit succeeded.");
  Gauge& is_draining = gauge("draining", "1 while the node drains or stops.");
  Gauge& is_busy = gauge("busy", "1 while the node refuses new work.");
  Gauge& loop_utilization =
      gauge("loop_utilization", "The share of time that the busiest loop is working.");

  Gauge& store_queue = gauge("store_queue_bytes", "Journals and checkpoints not yet stored.");
  Gauge& store_requests = gauge("store_queue_requests", "Logins and joins in the last commit.");
  Gauge& mail_waiting = gauge("mail_waiting", "Items in the inboxes of all the cluster's rooms.");
  Gauge& calls_waiting = gauge("calls_waiting", "Calls of this node's clients without an answer.");
  Gauge& link_queue = gauge("link_queue_bytes", "Waiting to be sent to other nodes.");
  Gauge& clients_behind = gauge("clients_behind", "Clients whose send queue is over its limit.");

  Counter& ticks = counter("ticks_total", "Room ticks.");
  Counter& inputs = counter("inputs_total", "Inputs that rooms have taken.");
  Counter& mail = counter("mail_total", "Mail that rooms have taken.");
  Counter& undelivered_mail = counter("undelivered_mail_total", "Mail that came back to rooms.");
  Counter& calls = counter("calls_total", "Calls that services have taken.");
  Counter& transfers = counter("transfers_total", "Answers to transfers that rooms have taken.");
  Counter& frames = counter("frames_total", "Writes that carried a tick to a client.");
  Counter& bytes_sent = counter("sent_bytes_total", "Bytes to clients.");
  Counter& bytes_received = counter("received_bytes_total", "Bytes from clients.");
  Counter& moves = counter("room_moves_total", "Rooms handed to another node.");
  Counter& takeovers = counter("room_takeovers_total", "Rooms restored after their node died.");
  Counter& room_failures = counter("room_failures_total", "Rooms closed because their code threw.");
  Counter& room_errors = counter("room_errors_total",
                                 "Errors in rooms' scripts and rules that did not close the room.");
  Counter& key_set_failures =
      counter("key_set_failures_total", "Failed attempts to fetch an issuer's key set.");

  Histogram& tick_time = seconds("tick_seconds", "The time that one room's tick takes.");
  Histogram& tick_lateness = seconds("tick_lateness_seconds", "How late a phase of ticks starts.");
  Histogram& commit_time = seconds("store_commit_seconds", "The time that a commit takes.");

 private:
  Gauge& gauge(const std::string& name, const std::string& help);
  Counter& counter(const std::string& name, const std::string& help);
  prometheus::Family<Counter>& counters(const std::string& name, const std::string& help);
  Histogram& seconds(const std::string& name, const std::string& help);

  prometheus::Family<Counter>& refusals_ =
      counters("refusals_total", "Refused requests and inputs.");
  prometheus::Family<Counter>& goodbyes_ =
      counters("goodbyes_total", "Connections that the node ended.");
};

inline double in_seconds(std::chrono::duration<double> time) {
  return time.count();
}

}  // namespace troupe
