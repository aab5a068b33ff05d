#pragma once

#include <thread>

#include "actors/node.hpp"
#include "cli/folder_watch.hpp"

namespace troupe::cli {

/// Implements `--dev`. When the content folder changes, it makes the new version the cluster's
/// content. When the page's folder changes, it has the node read the page again. Among nodes that
/// share a data folder, only the one that holds dev.lock publishes content.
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
