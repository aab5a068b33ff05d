#include "cli/reloader.hpp"

#include <fcntl.h>
#include <spdlog/spdlog.h>
#include <sys/file.h>
#include <unistd.h>

#include <set>

#include "cli/node_options.hpp"
#include "content/source.hpp"
#include "store/sql/contents.hpp"

namespace troupe::cli {
namespace {

constexpr std::chrono::milliseconds watch_interval{50};

// The folder may hold files that change all the time, such as a log.
bool may_be_content(const std::string& name) {
  static const std::set<std::string> types{".csv",  ".lua", ".txt", ".map", ".tmx", ".tmj",
                                           ".json", ".tsx", ".tsj", ".tx",  ".tj"};
  return types.contains(content::extension_of(name));
}

}  // namespace

Reloader::Reloader(actors::Node& node, const actors::Settings& settings,
                   const room::Registry& kinds, const std::filesystem::path& content)
    : node_(node),
      kinds_(kinds),
      content_(content),
      content_watch_(content, may_be_content),
      page_watch_(settings.pages, [](const std::string&) { return true; }),
      connection_(node.database(), "dev"),
      lock_file_(open((settings.data / "dev.lock").c_str(), O_CREAT | O_RDWR | O_CLOEXEC, 0600)) {
  if (lock_file_ < 0) {
    throw std::system_error(errno, std::generic_category(), "cannot make dev.lock in --data");
  }
  thread_ = std::jthread([this](const std::stop_token& stop) {
    for (; !stop.stop_requested(); std::this_thread::sleep_for(watch_interval)) watch();
  });
}

Reloader::~Reloader() {
  thread_ = {};
  close(lock_file_);
}

void Reloader::watch() {
  try {
    if (page_watch_.has_settled_change()) node_.read_pages_again();
  } catch (const std::exception& error) {
    spdlog::error("the page stays as it was: {}", error.what());
  }
  if (flock(lock_file_, LOCK_EX | LOCK_NB) != 0 || !content_watch_.has_settled_change()) return;
  try {
    reload_content();
  } catch (const std::exception& error) {
    has_failed_ = true;
    spdlog::error("not reloaded, so the game goes on as it was:\n{}", error.what());
  }
}

void Reloader::reload_content() {
  const content::LoadedContent loaded = load_game(content_, kinds_);
  content_watch_.also_watch(content::Source(loaded.archive).names_read());
  bool is_new = false;
  connection_.use([&](store::Database& db) {
    is_new = current_content(db) != loaded.bundle->hash && publish_content(db, loaded.archive);
  });
  if (std::exchange(has_failed_, false) || is_new) spdlog::info("reloaded {}", content_.string());
}

}  // namespace troupe::cli
