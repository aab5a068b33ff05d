#include "content/maps/tile_data.hpp"

#include <fmt/format.h>
#include <openssl/evp.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <algorithm>
#include <boost/endian/conversion.hpp>
#include <charconv>

#include "content/text.hpp"

namespace troupe::content {
namespace {

using Tiles = std::vector<std::uint32_t>;
using Space = std::span<std::uint8_t>;

bool is_blank(char c) {
  return c == ' ' || c == '\n' || c == '\r' || c == '\t';
}

// Stops one tile past `count`.
void decode_csv(std::string_view text, std::size_t count, Tiles& tiles) {
  tiles.clear();
  tiles.reserve(std::min(count, text.size()) + 1);
  for (const char* at = text.begin(); at != text.end() && tiles.size() <= count;) {
    if (*at == ',' || is_blank(*at)) {
      ++at;
      continue;
    }
    const auto [end, error] = std::from_chars(at, text.end(), tiles.emplace_back());
    if (error != std::errc{}) {
      throw ParseError(in_quotes({at, std::find(at, text.end(), ',')}) + " is not a tile id");
    }
    at = end;
  }
}

Bytes decode_base64(std::string_view text) {
  Bytes letters = copy_of(bytes_of(text));
  std::erase_if(letters, is_blank);
  Bytes bytes(letters.size() / 4 * 3 + 3);
  int size = EVP_DecodeBlock(bytes.data(), letters.data(), static_cast<int>(letters.size()));
  if (size < 0) throw ParseError("the data is not base64");
  for (; size > 0 && letters.back() == '='; letters.pop_back()) --size;
  bytes.resize(size);
  return bytes;
}

std::size_t inflate_zlib_or_gzip(Bytes& packed, Space space) {
  constexpr int either_header = 32;
  z_stream stream{.next_in = packed.data(),
                  .avail_in = static_cast<uInt>(packed.size()),
                  .next_out = space.data(),
                  .avail_out = static_cast<uInt>(space.size())};
  if (inflateInit2(&stream, MAX_WBITS + either_header) != Z_OK) throw std::bad_alloc();
  const int result = inflate(&stream, Z_FINISH);
  inflateEnd(&stream);
  if (result != Z_STREAM_END && stream.avail_out > 0)
    throw ParseError("the compressed data is damaged");
  return space.size() - stream.avail_out;
}

std::size_t inflate_zstd(const Bytes& packed, Space space) {
  const std::size_t size =
      ZSTD_decompress(space.data(), space.size(), packed.data(), packed.size());
  if (ZSTD_getErrorCode(size) == ZSTD_error_dstSize_tooSmall) return space.size();
  if (ZSTD_isError(size) != 0) throw ParseError("the compressed data is damaged");
  return size;
}

// Returns the number of bytes written. Data that does not fit into `space` is cut off.
std::size_t unpack(Bytes packed, std::string_view compression, Space space) {
  if (compression == "zlib" || compression == "gzip") return inflate_zlib_or_gzip(packed, space);
  if (compression == "zstd") return inflate_zstd(packed, space);
  if (!compression.empty()) throw ParseError(in_quotes(compression) + " is not gzip, zlib or zstd");
  const std::size_t size = std::min(packed.size(), space.size());
  std::copy_n(packed.begin(), size, space.begin());
  return size;
}

// Stops one tile past `count`.
void decode_binary(std::string_view text, std::string_view compression, std::size_t count,
                   Tiles& tiles) {
  constexpr std::size_t tile_bytes = sizeof(std::uint32_t);
  tiles.resize(count + 1);
  const Space space(reinterpret_cast<std::uint8_t*>(tiles.data()), tiles.size() * tile_bytes);
  const std::size_t size = unpack(decode_base64(text), compression, space);
  if (size % tile_bytes != 0) throw ParseError("the data ends within a tile");
  tiles.resize(size / tile_bytes);
  for (std::uint32_t& tile : tiles) boost::endian::little_to_native_inplace(tile);
}

const Tiles& decoded_tiles(const Element& layer, const Element& block, std::size_t count,
                           Tiles& buffer) {
  if (!block.has("data")) return block.tiles;
  const std::string_view encoding = layer.text("encoding");
  if (encoding == "csv") {
    decode_csv(block.text("data"), count, buffer);
  } else if (encoding == "base64") {
    decode_binary(block.text("data"), layer.text("compression"), count, buffer);
  } else {
    throw ParseError(fmt::format("the encoding {} is not csv or base64", in_quotes(encoding)));
  }
  return buffer;
}

}  // namespace

std::span<const std::uint32_t> tiles_of(const Element& layer, const Element& block,
                                        std::size_t count, std::vector<std::uint32_t>& buffer) {
  try {
    const Tiles& tiles = decoded_tiles(layer, block, count, buffer);
    if (tiles.size() == count) return tiles;
    throw ParseError(tiles.size() > count
                         ? fmt::format("the data has more tiles than its {} cells", count)
                         : fmt::format("the data has {} tiles for {} cells", tiles.size(), count));
  } catch (const ParseError& error) {
    fail(block.location, "layer " + in_quotes(layer.text("name")), error.what());
  }
}

}  // namespace troupe::content
