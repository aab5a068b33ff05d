#include "content/load.hpp"

#include "content/folder_reader.hpp"
#include "content/inspect.hpp"

namespace troupe::content {
namespace {

Bundle read_folder(const std::filesystem::path& folder, Source& source,
                   const std::vector<std::string>& kinds, Inspection* inspection) {
  FolderReader reader(source, inspection);
  Bundle bundle = reader.read_bundle(kinds);
  if (!reader.found_tables()) fail({folder}, "", "has no tables, such as skills.csv or rooms.csv");
  return bundle;
}

SharedBundle sealed(Bundle bundle, ByteSpan archive) {
  bundle.hash = hash_of(archive);
  return std::make_shared<const Bundle>(std::move(bundle));
}

}  // namespace

Loaded load_folder(const std::filesystem::path& folder, const std::vector<std::string>& kinds) {
  Source source(folder);
  Bundle bundle = read_folder(folder, source, kinds, nullptr);
  Bytes archive = source.archive();
  SharedBundle shared = sealed(std::move(bundle), archive);
  return {std::move(shared), std::move(archive)};
}

SharedBundle load_archive(ByteSpan archive) {
  Source source(archive);
  return sealed(FolderReader(source).read_bundle({}), archive);
}

grid::Map load_map_file(const std::filesystem::path& file) {
  return *inspect_map(file, std::nullopt).walls;
}

Inspection inspect_folder(const std::filesystem::path& folder,
                          const std::vector<std::string>& kinds, bool with_tables) {
  Source source(folder);
  Inspection inspection;
  if (with_tables) inspection.tables = nlohmann::ordered_json::object();
  inspection.bundle = read_folder(folder, source, kinds, &inspection);
  inspection.files = source.names_read();
  return inspection;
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
  } catch (const Mistake& mistake) {
    throw Invalid({mistake.what()});
  }
}

}  // namespace troupe::content
