// Cap'n Proto's library packs one byte at a time. A processor that can shuffle bytes packs a whole
// word with one instruction, which is about four times as fast.
//
// A packed word is a tag, with one bit for each of its bytes that is not zero, followed by those
// bytes.
#include "room/packing.hpp"

#include <capnp/serialize-packed.h>

#include <algorithm>
#include <array>
#include <bit>

#ifdef __x86_64__
#include <tmmintrin.h>
#endif

namespace troupe::room {
namespace {

using Words = kj::ArrayPtr<const capnp::word>;

std::uint8_t* pack_by_library(Words words, std::uint8_t* out) {
  kj::ArrayOutputStream stream(kj::arrayPtr(out, max_packed_bytes(words.size())));
  capnp::_::PackedOutputStream(stream).write(words.begin(), words.asBytes().size());
  return stream.getArray().end();
}

#ifdef __x86_64__

/// For each tag, the shuffle that moves the word's nonzero bytes to the front.
constexpr auto shuffles_by_tag = [] {
  std::array<std::uint64_t, 256> table{};
  for (unsigned tag = 0; tag < table.size(); ++tag) {
    for (int bit = 7; bit >= 0; --bit) {
      if ((tag >> bit & 1) != 0) table[tag] = table[tag] << 8 | bit;
    }
  }
  return table;
}();

__m128i load_word(const void* word) {
  return _mm_loadl_epi64(static_cast<const __m128i*>(word));
}

/// Has one bit for each byte of the word that is not zero.
unsigned tag_of_word(const capnp::word* word) {
  return ~_mm_movemask_epi8(_mm_cmpeq_epi8(load_word(word), _mm_setzero_si128())) & 0xff;
}

[[gnu::target("ssse3,popcnt")]] std::uint8_t* pack_by_shuffling(Words words, std::uint8_t* out) {
  constexpr std::ptrdiff_t max_run = 255;
  for (const capnp::word* in = words.begin(); in != words.end();) {
    const unsigned tag = tag_of_word(in);
    *out++ = tag;
    _mm_storel_epi64(reinterpret_cast<__m128i*>(out),
                     _mm_shuffle_epi8(load_word(in++), load_word(&shuffles_by_tag[tag])));
    out += std::popcount(tag);
    if (tag != 0 && tag != 0xff) continue;

    // These two tags are followed by a count. After 0, it counts further words of zeros. After
    // 0xff, it counts further words that packing would not shorten, which are then copied as they
    // are.
    const capnp::word* const run = in;
    const capnp::word* const limit = in + std::min(words.end() - in, max_run);
    while (in != limit && (tag == 0 ? tag_of_word(in) == 0 : std::popcount(tag_of_word(in)) >= 7)) {
      ++in;
    }
    *out++ = in - run;
    if (tag == 0) continue;
    const auto bytes = Words(run, in).asBytes();
    out = std::copy_n(bytes.begin(), bytes.size(), out);
  }
  return out;
}

#endif

}  // namespace

std::uint8_t* pack_words(Words words, std::uint8_t* out) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("ssse3") && __builtin_cpu_supports("popcnt")) {
    return pack_by_shuffling(words, out);
  }
#endif
  return pack_by_library(words, out);
}

}  // namespace troupe::room
