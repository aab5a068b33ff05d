// Plays a workload against the Colyseus rooms, as `troupe bench` plays it against Troupe, and
// prints the same report. It decodes no patches: the rooms choose targets and count events.

#include <fmt/format.h>

#include <boost/asio/ip/tcp.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http.hpp>
#include <boost/beast/websocket/stream.hpp>
#include <deque>
#include <iostream>
#include <nlohmann/json.hpp>
#include <thread>

#include "bots/processes.hpp"
#include "bots/report.hpp"
#include "troupe/core.hpp"

namespace troupe::bench {
namespace {

using namespace std::chrono_literals;
namespace asio = boost::asio;
namespace beast = boost::beast;
using asio::ip::tcp;
using bots::Clock;
using bots::Time;
using Json = nlohmann::ordered_json;
using Socket = asio::basic_stream_socket<tcp, asio::io_context::executor_type>;

// Colyseus's protocol, and then the rooms' messages.
enum Code : std::uint8_t { join_room = 10, room_data = 13 };
enum Message : std::uint8_t { move = 1, cast = 2, start = 3, probe = 4 };

// Colyseus acknowledges nothing, and an answer costs it a send, so few moves ask for one.
constexpr std::uint32_t moves_per_probe = 100;
constexpr int move_period_ms = 200;
constexpr int cast_period_ms = 1000;
constexpr int max_handlers_per_ms = 2000;
// Node compiles the hot code in this time.
constexpr bots::TimeSpan warm_up = 7s;

class Player {
 public:
  Player(Socket socket, const std::string& path, bots::Traffic& traffic)
      : stream_(std::move(socket)), traffic_(traffic) {
    stream_.binary(true);
    stream_.secure_prng(false);
    stream_.handshake("127.0.0.1", path);
    stream_.read(received_);
    if (code() != join_room) throw std::runtime_error("a player could not join");
    stream_.write(asio::buffer(std::array<std::uint8_t, 1>{join_room}));
    read();
  }

  void send(Message message, std::uint8_t argument, Time due) {
    if (message == probe) probes_.push_back(due);
    stream_.write(asio::buffer(std::array<std::uint8_t, 3>{room_data, message, argument}));
    ++traffic_.inputs;
  }

 private:
  std::uint8_t code() const { return *static_cast<const std::uint8_t*>(received_.data().data()); }

  void read() {
    received_.clear();
    stream_.async_read(received_, [this](beast::error_code error, std::size_t size) {
      if (error) throw beast::system_error(error, "a player lost its connection");
      traffic_.bytes += size;
      if (code() == room_data) {
        traffic_.latency.record(Clock::now() - probes_.at(0));
        probes_.pop_front();
      } else {
        ++traffic_.frames;
      }
      read();
    });
  }

  beast::websocket::stream<Socket, false> stream_;
  beast::flat_buffer received_;
  bots::Traffic& traffic_;
  std::deque<Time> probes_;
};

class Load {
 public:
  Load(std::string workload, std::uint16_t port, int server_pid)
      : workload_(std::move(workload)), port_(port), server_pid_(server_pid) {}

  bots::Report run(int count, bots::TimeSpan length) {
    bots::Report report{.workload = workload_};
    const bots::ProcessUsage before = bots::process_usage({server_pid_});
    const Time join_start = Clock::now();
    for (Socket matchmaker = connect(); std::ssize(players_) < count;) join(matchmaker);
    started_at_ = Clock::now();
    report.join_seconds = bots::to_seconds(started_at_ - join_start);
    report.outcomes.sessions = report.outcomes.logins = count;

    play_for(warm_up);
    const Json seen_before = seen();
    play_for(500ms);  // Catches up with what waited for that answer.
    traffic_ = {};
    const Time start = Clock::now();
    const bots::ProcessUsage at_start = bots::process_usage({server_pid_});
    play_for(length);
    const bots::ProcessUsage at_end = bots::process_usage({server_pid_});

    report.seconds = bots::to_seconds(Clock::now() - start);
    report.session_seconds = report.seconds * count;
    report.traffic = traffic_;
    report.server = {at_end.cpu_seconds - at_start.cpu_seconds,
                     at_end.resident_kib - before.resident_kib};
    count_events(seen_before, report);
    return report;
  }

 private:
  struct Caster {
    Player* player;
    std::uint32_t first_skill;
  };

  Socket connect() {
    Socket socket(loop_.get_executor());
    socket.connect({asio::ip::address_v4::loopback(), port_});
    socket.set_option(tcp::no_delay(true));
    return socket;
  }

  static Json call(Socket& socket, beast::http::verb verb, const std::string& path) {
    beast::http::request<beast::http::string_body> request(verb, path, 11);
    request.set("Host", "127.0.0.1");
    request.set("Content-Type", "application/json");
    if (verb == beast::http::verb::post) request.body() = "{}";
    request.prepare_payload();
    beast::http::write(socket, request);
    beast::flat_buffer buffer;
    beast::http::response<beast::http::string_body> response;
    beast::http::read(socket, buffer, response);
    if (response.result_int() != 200) throw std::runtime_error(path + ": " + response.body());
    return Json::parse(response.body());
  }

  Json seen() {
    Socket socket = connect();
    Json counts = call(socket, beast::http::verb::get, "/seen");
    counts["second"] = bots::to_seconds(Clock::now() - started_at_);
    return counts;
  }

  /// The two readings span a little more than the measured time, so the counts are scaled to it.
  void count_events(const Json& before, bots::Report& report) {
    const Json after = seen();
    const auto rise = [&](const char* key) {
      return after.at(key).get<double>() - before.at(key).get<double>();
    };
    for (const auto& [name, member] : bots::event_counters) {
      report.traffic.*member = std::llround(rise(name) / rise("second") * report.seconds);
    }
  }

  void join(Socket& matchmaker) {
    const Json seat =
        call(matchmaker, beast::http::verb::post,
             workload_ == "solo" ? "/matchmake/create/game" : "/matchmake/joinOrCreate/game");
    const auto text = [&](const char* key) { return seat.at(key).get<std::string>(); };
    const std::string path =
        fmt::format("/{}/{}?sessionId={}", text("processId"), text("roomId"), text("sessionId"));
    Player& player = players_.emplace_back(connect(), path, traffic_);
    movers_[random_.below(move_period_ms)].push_back(&player);
    casters_[random_.below(cast_period_ms)].push_back({&player, random_.below(2)});
  }

  // It sleeps on the clock and never on the sockets, or the server would pay for waking it.
  void play_for(bots::TimeSpan length) {
    for (const Time end = Clock::now() + length; Clock::now() < end;) {
      std::this_thread::sleep_until(next_ms());
      for (; next_ms() <= Clock::now(); ++elapsed_ms_) send_inputs(next_ms());
      for (int handled = 0; handled < max_handlers_per_ms && loop_.poll_one() > 0;) ++handled;
    }
  }

  Time next_ms() const { return started_at_ + elapsed_ms_ * 1ms; }

  void send_inputs(Time due) {
    traffic_.lag.record(Clock::now() - due);
    const std::vector<Caster>& casters = casters_[elapsed_ms_ % cast_period_ms];
    if (workload_ == "solo") {
      if (elapsed_ms_ >= cast_period_ms) return;
      for (const Caster& caster : casters) caster.player->send(start, 0, due);
      return;
    }
    for (Player* player : movers_[elapsed_ms_ % move_period_ms]) {
      player->send(random_.below(moves_per_probe) == 0 ? probe : move, random_.below(4), due);
    }
    for (const Caster& caster : casters) {
      caster.player->send(cast, (caster.first_skill + elapsed_ms_ / cast_period_ms) % 2, due);
    }
  }

  std::string workload_;
  std::uint16_t port_;
  int server_pid_;
  asio::io_context loop_{1};
  bots::Traffic traffic_;
  Random random_;
  std::deque<Player> players_;
  // By the millisecond of its period in which each acts.
  std::array<std::vector<Player*>, move_period_ms> movers_;
  std::array<std::vector<Caster>, cast_period_ms> casters_;
  Time started_at_;
  std::int64_t elapsed_ms_ = 0;
};

}  // namespace
}  // namespace troupe::bench

int main(int argc, char** argv) try {
  if (argc != 6) {
    std::cerr << "usage: colyseus_load rooms|crowd|solo PORT PLAYERS SECONDS SERVER_PID\n";
    return 2;
  }
  const int players = std::stoi(argv[3]);
  troupe::bots::raise_socket_limit(players);
  troupe::bench::Load load(argv[1], std::stoi(argv[2]), std::stoi(argv[5]));
  std::cout << nlohmann::ordered_json(
                   load.run(players, troupe::bots::from_seconds(std::stod(argv[4]))))
            << '\n';
} catch (const std::exception& error) {
  std::cerr << "colyseus_load: " << error.what() << '\n';
  return 1;
}
