#pragma once

#include <thread>

#include "actors/node.hpp"
#include "cli/folder_watch.hpp"

namespace troupe::cli {

/// What `--dev` does: it makes each saved version of the content folder the cluster's, and has the
/// node read its page again. Of the nodes that share a data folder, one at a time does the first.
class Reloader {
 public:
  /// Starts a thread. The arguments must outlive it.
  Reloader(actors::Node& node, const actors::Settings& settings, const room::Registry& kinds,
           const std::filesystem::path& content);
  Reloader(const Reloader&) = delete;
  Reloader& operator=(const Reloader&) = delete;
  ~Reloader();

 private:
  void watch();
  void reload_content();

  actors::Node& node_;
  const room::Registry& kinds_;
  std::filesystem::path content_;
  FolderWatch content_watch_;
  FolderWatch page_watch_;
  store::Connection connection_;
  int lock_file_;
  bool has_failed_ = false;
  std::jthread thread_;
};

}  // namespace troupe::cli
