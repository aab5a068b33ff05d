#include "content/load.hpp"

#include <algorithm>
#include <set>

#include "content/folder_reader.hpp"
#include "content/inspect.hpp"
#include "core/crypto.hpp"
#include "lua/library.hpp"

namespace troupe::content {
namespace {

Bundle read_folder(const std::filesystem::path& folder, Source& source,
                   const std::vector<std::string>& kinds, Inspection* inspection) {
  FolderReader reader(source, inspection);
  Bundle bundle = reader.read_bundle(kinds);
  if (!reader.found_tables()) fail({folder}, "", "has no tables, such as skills.csv or rooms.csv");
  return bundle;
}

SharedBundle with_hash(Bundle bundle, ByteSpan archive) {
  bundle.hash = hash_of(archive);
  return std::make_shared<const Bundle>(std::move(bundle));
}

Bundle read_stored(ByteSpan archive) {
  Source source(archive);
  return FolderReader(source).read_stored_bundle();
}

bool gives_same_walls(ByteSpan archive, const Bundle& bundle) {
  Bundle other;
  if (!Problems().attempt([&] { other = read_stored(archive); })) return false;
  std::set<const grid::Map*> compared{nullptr};
  return std::ranges::all_of(bundle.blueprints, [&](const auto& entry) {
    const grid::Map* map = entry.second.map.get();
    return !compared.insert(map).second || *map == *other.blueprints.at(entry.first).map;
  });
}

// Uses format 1 if the content has no scripts and that format gives the same walls. Such content
// then keeps its hash, and older nodes can load it.
Bytes archive_of(const Source& source, const Bundle& bundle) {
  if (!bundle.scripts->empty()) return source.archive();
  Bytes archive = source.archive(1);
  const bool has_tiled_maps = std::ranges::any_of(source.names_read(), is_tiled_map);
  return !has_tiled_maps || gives_same_walls(archive, bundle) ? std::move(archive)
                                                              : source.archive();
}

}  // namespace

LoadedContent load_folder(const std::filesystem::path& folder,
                          const std::vector<std::string>& kinds) {
  Source source(folder);
  Bundle bundle = read_folder(folder, source, kinds, nullptr);
  Bytes archive = archive_of(source, bundle);
  SharedBundle shared = with_hash(std::move(bundle), archive);
  return {std::move(shared), std::move(archive)};
}

SharedBundle load_archive(ByteSpan archive) {
  return with_hash(read_stored(archive), archive);
}

SharedBundle load_new_archive(ByteSpan archive) {
  Source source(archive);
  return with_hash(FolderReader(source).read_bundle({}), archive);
}

grid::Map load_map_file(const std::filesystem::path& file) {
  return *inspect_map(file, std::nullopt).walls;
}

void inspect_folder(const std::filesystem::path& folder, const std::vector<std::string>& kinds,
                    Inspection& inspection) {
  Source source(folder);
  inspection.bundle = read_folder(folder, source, kinds, &inspection);
  inspection.files = source.names_read();
}

MapFile inspect_map(const std::filesystem::path& file,
                    const std::optional<std::filesystem::path>& folder) {
  WallNames walls;
  if (folder) {
    Source content(*folder);
    walls = FolderReader(content).read_settings().walls;
  }
  try {
    Source here{std::filesystem::path()};
    return read_map(here, file, walls);
  } catch (const ParseError& error) {
    throw InvalidContent({error.what()});
  }
}

}  // namespace troupe::content
