#include "content/maps/tiled_map.hpp"

#include <algorithm>

#include "content/maps/tile_data.hpp"
#include "content/maps/wall_painter.hpp"
#include "content/text.hpp"

namespace troupe::content {
namespace {

// A whole layer of tiles, or one chunk of it.
struct TileBlock {
  TiledLayer layer;
  const Element* element = nullptr;
  grid::Area area;
};

grid::Area cells_at(int column, int row, int width, int height) {
  return {{column, 1 - row - height}, {column + width - 1, -row}};
}

class TiledReader {
 public:
  TiledReader(Source& source, const std::string& name, const WallNames& walls)
      : root_(parse_tiled(name, source.read(name))),
        names_(walls),
        format_(source.format()),
        library_(source) {}

  MapFile read() {
    check_root();
    tilesets_ = library_.tilesets_of(root_, problems_);
    const PaintContext context{names_, tilesets_, library_, cell_size_, budget_, file_.notes};
    painter_ = format_ == 1 ? make_format_1_wall_painter(context) : make_wall_painter(context);
    collect({&root_});
    map_ = std::make_shared<grid::Map>(bounds());
    for (const TileBlock& block : blocks_) {
      if (!budget_.is_spent()) problems_.attempt([&] { paint_tiles(block); });
    }
    for (const auto& object : objects_) {
      if (!budget_.is_spent())
        problems_.attempt([&] { place_object(object.first, *object.second); });
    }
    problems_.throw_if_any();
    file_.walls = map_;
    return std::move(file_);
  }

 private:
  void check_root() {
    if (!root_.has("orientation")) fail(root_.location, "", "this is not a Tiled map");
    if (const std::string_view kind = root_.text("orientation"); kind != "orthogonal") {
      fail(root_.location, "orientation", in_quotes(kind) + " is not supported, only orthogonal");
    }
    cell_size_ = {root_.number("tilewidth"), root_.number("tileheight")};
    if (cell_size_.x < 1 || cell_size_.y < 1) {
      fail(root_.location, "", "tilewidth and tileheight must be at least 1");
    }
    if (!is_infinite()) check_bounds(root_.location, stated_bounds());
  }

  bool is_infinite() const { return is_true(root_.text("infinite")); }

  grid::Area stated_bounds() const {
    return cells_at(0, 0, root_.integer("width"), root_.integer("height"));
  }

  void collect(const TiledLayer& layer) {
    const Element& element = *layer.element;
    const bool has_tiles = element.has("data") || !element.tiles.empty();
    if (has_tiles && &element != &root_) add_block(layer, element);
    for (const Element& child : element.children) {
      if (child.tag == "chunk") add_block(layer, child);
      if (child.tag == "object") objects_.emplace_back(layer, &child);
      if (child.tag == "imagelayer" ||
          (child.tag == "layer" && child.text("type") == "imagelayer")) {
        note_image_layer(child, layer.is_wall);
      }
      if (child.tag != "layer") continue;
      collect({&child,
               {layer.offset.x + child.number("offsetx"), layer.offset.y + child.number("offsety")},
               painter_->is_wall_layer(child, layer.is_wall)});
    }
  }

  void note_image_layer(const Element& layer, bool is_in_wall_group) {
    if (!painter_->is_wall_layer(layer, is_in_wall_group)) return;
    file_.notes.add(layer.location, "",
                    TiledLayer{&layer}.label() + " is an image, so it blocks nothing");
  }

  void add_block(const TiledLayer& layer, const Element& element) {
    const Element& sized = element.has("width") ? element : root_;
    const grid::Area area = cells_at(element.integer("x"), element.integer("y"),
                                     sized.integer("width"), sized.integer("height"));
    check_bounds(element.location, area);
    budget_.spend(element.location, area.size());
    blocks_.push_back({layer, &element, area});
  }

  grid::Area bounds() const {
    grid::Area all = is_infinite() && !blocks_.empty() ? blocks_.front().area : stated_bounds();
    for (const TileBlock& block : blocks_) {
      if (!is_infinite()) break;
      all.min = {std::min(all.min.x, block.area.min.x), std::min(all.min.y, block.area.min.y)};
      all.max = {std::max(all.max.x, block.area.max.x), std::max(all.max.y, block.area.max.y)};
    }
    check_bounds(root_.location, all);
    return all;
  }

  void paint_tiles(const TileBlock& block) {
    const auto& [layer, element, area] = block;
    const auto tiles = tiles_of(*layer.element, *element, area.size(), buffer_);
    const std::size_t built = painter_->paint_tiles(*map_, layer, area, tiles);
    count_walls(layer.is_wall ? "every tile of " : "colliding tiles in ", layer, built);
  }

  void place_object(const TiledLayer& layer, const Element& element) {
    TiledObject object = read_object(element, tilesets_, library_, layer.offset, cell_size_);
    const grid::Area box = object.shape.box();
    count_walls("objects in ", layer, painter_->paint_object(*map_, layer, object));

    const auto mark = [&](Marker::Kind kind) {
      file_.markers.push_back({kind, box, std::move(object.properties), element.location});
    };
    if (object.class_name == "spawn") mark(Marker::Kind::spawn);
    if (object.class_name == "monster") mark(Marker::Kind::monster);
    if (object.class_name == "portal") mark(Marker::Kind::portal);
    if (object.class_name == "arrival") add_arrival(element.location, object.name, box);
  }

  void add_arrival(const FileLocation& location, const std::string& name, grid::Area box) {
    const grid::Cell middle{box.min.x + box.width() / 2, box.min.y + box.height() / 2};
    if (!name.empty() && !file_.arrivals.emplace(name, middle).second) {
      fail(location, "name", in_quotes(name) + " is the name of another arrival");
    }
  }

  void count_walls(const char* rule, const TiledLayer& layer, std::size_t walls) {
    if (walls > 0) file_.wall_rules[rule + layer.label()] += walls;
  }

  Element root_;
  const WallNames& names_;
  int format_;
  TiledLibrary library_;
  Problems problems_;
  Point cell_size_;
  Tilesets tilesets_;
  std::vector<TileBlock> blocks_;
  std::vector<std::pair<TiledLayer, const Element*>> objects_;
  PaintBudget budget_;
  std::vector<std::uint32_t> buffer_;
  std::shared_ptr<grid::Map> map_;
  MapFile file_;
  std::unique_ptr<WallPainter> painter_;
};

}  // namespace

MapFile read_tiled(Source& source, const std::string& name, const WallNames& walls) {
  return TiledReader(source, name, walls).read();
}

}  // namespace troupe::content
