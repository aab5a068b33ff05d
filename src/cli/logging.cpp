#include "cli/logging.hpp"

#include <fmt/chrono.h>
#include <spdlog/async.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <nlohmann/json.hpp>

#include "cli/terminal_text.hpp"

namespace troupe::cli {
namespace {

// A room's text arrives in quotes, with its line breaks and tabs escaped. This restores them.
std::string unescape_line_breaks(std::string_view text) {
  std::string lines;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const std::string_view next = text.substr(i, 2);
    if (next == R"(\n)" || next == R"(\t)") {
      lines += text[++i] == 'n' ? "\n" : "  ";
    } else {
      lines += text[i];
      if (next == R"(\\)") lines += text[++i];
    }
  }
  return lines;
}

class NodeFormatter final : public spdlog::formatter {
 public:
  NodeFormatter(std::string node, LogStyle style) : node_(std::move(node)), style_(style) {}

  void format(const spdlog::details::log_msg& entry, spdlog::memory_buf_t& out) override {
    const auto milliseconds = entry.time.time_since_epoch() / std::chrono::milliseconds(1) % 1000;
    const std::string time = fmt::format(
        "{:%FT%T}.{:03}Z", fmt::gmtime(spdlog::log_clock::to_time_t(entry.time)), milliseconds);
    const char* level = spdlog::level::to_string_view(entry.level).data();
    std::string message(entry.payload.begin(), entry.payload.end());
    if (style_ == LogStyle::json) {
      const nlohmann::ordered_json line{
          {"time", time}, {"node", node_}, {"level", level}, {"message", message}};
      out.append(json_for_terminal(line) + '\n');
    } else {
      const auto is_unsafe = [&](unsigned char byte) {
        return std::iscntrl(byte) != 0 && (byte != '\n' || style_ == LogStyle::one_line);
      };
      std::ranges::replace_if(message, is_unsafe, ' ');
      if (style_ == LogStyle::indented) {
        message = boost::replace_all_copy(unescape_line_breaks(message), "\n", "\n    ");
      }
      out.append(fmt::format("{} {} {}: {}\n", time, node_, level, escape_for_terminal(message)));
    }
  }

  std::unique_ptr<spdlog::formatter> clone() const override {
    return std::make_unique<NodeFormatter>(node_, style_);
  }

 private:
  std::string node_;
  LogStyle style_;
};

}  // namespace

void start_node_log(const std::string& node, LogStyle style) {
  constexpr std::size_t queued_lines = 1024;
  spdlog::init_thread_pool(queued_lines, 1);
  const auto logger = spdlog::create_async_nb<spdlog::sinks::stderr_sink_mt>("node");
  logger->set_formatter(std::make_unique<NodeFormatter>(node, style));
  spdlog::set_default_logger(logger);
}

void finish_node_log() {
  // The flush is queued last, so an empty queue means that every line is out.
  spdlog::default_logger()->flush();
  for (int wait = 0; wait < 100 && spdlog::thread_pool()->queue_size() > 0; ++wait) {
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

}  // namespace troupe::cli
