#include <array>

#include "content/load.hpp"
#include "content/maps/map_file.hpp"
#include "core/files.hpp"
#include "fuzz/rooms.hpp"
#include "fuzz/targets.hpp"

namespace troupe::fuzz {
namespace {

using Files = std::map<std::string, std::string>;

constexpr std::array table_names{"battles.csv",  "buffs.csv",     "enemies.csv", "levels.csv",
                                 "monsters.csv", "operators.csv", "portals.csv", "rooms.csv",
                                 "settings.csv", "skills.csv",    "spawns.csv",  "waves.csv"};
constexpr std::array map_names{"map.txt", "map.map", "map.tmx", "map.tmj"};

Files files_of(const std::string& folder) {
  const Bytes archive = content::load_folder(TROUPE_SOURCE_DIR "/" + folder, {}).archive;
  content::Source source{ByteSpan(archive)};
  Files files;
  for (const std::string& name : source.list()) files[name] = source.read(name);
  return files;
}

// The input replaces one table of the tests' content. The rules must be able to run any content
// that loads.
void run_table(ByteSpan input) {
  static const Files base = files_of("tests/fixtures/content");
  if (input.empty()) return;
  Files files = base;
  files[table_names[input[0] % table_names.size()]] = text_of(input.subspan(1));
  content::SharedBundle bundle;
  try {
    bundle = content::load_archive(content::Source(std::move(files)).archive());
  } catch (const content::InvalidContent&) {
    return;
  }
  for (const char* name : {"yard", "skirmish"}) {
    const auto row = bundle->blueprints.find(name);
    if (row == bundle->blueprints.end() || room_kinds().find(row->second.kind) == nullptr) continue;
    room::Machine machine = open_room(bundle, row->second);
    play_out(machine);
  }
}

std::vector<Bytes> table_seeds() {
  std::vector<Bytes> seeds;
  for (const char* folder : {"conf/content", "tests/fixtures/content"}) {
    Files files = files_of(folder);
    files.emplace("settings.csv", "setting,value\nencoding,windows-1252\nwall_words,rock\n");
    for (std::size_t i = 0; i < table_names.size(); ++i) {
      seeds.push_back(seed_of(i, bytes_of(files[table_names[i]])));
    }
  }
  return seeds;
}

// What follows a form feed is any tileset or template that the map refers to.
void run_map(ByteSpan input) {
  if (input.empty()) return;
  const std::string_view text = text_of(input.subspan(1));
  const std::size_t split = std::min(text.find('\f'), text.size());
  const std::string name = map_names[input[0] % map_names.size()];
  Files files{{name, std::string(text.substr(0, split))}};
  for (const char* other : {"terrain.tsx", "terrain.tsj", "rock.tx", "rock.tj"}) {
    files[other] = text.substr(std::min(split + 1, text.size()));
  }
  content::Source source(std::move(files));
  try {
    content::read_map(source, name, {});
  } catch (const content::InvalidContent&) {
    return;
  } catch (const content::ParseError&) {
    return;
  }
}

std::vector<Bytes> map_seeds() {
  Files sample = files_of("conf/content");
  const auto own = [](const std::string& name) {
    return read_file(TROUPE_SOURCE_DIR "/tests/fuzz/maps/" + name);
  };
  const std::string tileset = '\f' + sample["maps/terrain.tsx"];
  return {seed_of(0, bytes_of(sample["maps/waves.txt"])),
          seed_of(1, bytes_of("type octile\nheight 2\nwidth 3\nmap\n.@T\nG.W\n")),
          seed_of(2, bytes_of(sample["maps/town.tmx"] + tileset)),
          seed_of(2, bytes_of(sample["maps/field.tmx"] + tileset)),
          seed_of(2, bytes_of(own("shapes.tmx") + "\f<template><object gid=\"1\"/></template>")),
          seed_of(3, bytes_of(own("chunks.tmj") + "\f{\"tiles\":[{\"id\":1,\"type\":\"wall\"}]}"))};
}

}  // namespace

Target tables_target() {
  return {"tables", table_seeds, run_table};
}

Target maps_target() {
  return {"maps", map_seeds, run_map};
}

}  // namespace troupe::fuzz
