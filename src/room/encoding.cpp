#include "room/encoding.hpp"

#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <boost/endian/conversion.hpp>

#include "room/packing.hpp"
#include "troupe/wire.hpp"

namespace troupe::room {
namespace {

// One packed byte unpacks to at most 128 words. Limiting the reader in proportion keeps a damaged
// length from claiming a gigabyte.
capnp::ReaderOptions limits_for(ByteSpan packed) {
  return {.traversalLimitInWords = std::min<std::uint64_t>(1U << 27, packed.size() * 1024)};
}

class AppendingStream final : public kj::OutputStream {
 public:
  explicit AppendingStream(Bytes& out) : out_(out) {}

  void write(const void* bytes, std::size_t size) override {
    append(out_, {static_cast<const std::uint8_t*>(bytes), size});
  }

 private:
  Bytes& out_;
};

/// Packing needs a buffer several times as large as its usual result, so each thread keeps one. The
/// result is valid until the thread's next call.
ByteSpan pack_in_workspace(capnp::MessageBuilder& message) {
  const auto segments = message.getSegmentsForOutput();
  boost::container::small_vector<std::uint64_t, 4> segment_table(segments.size() / 2 + 1);
  auto* const entries = reinterpret_cast<std::uint8_t*>(segment_table.data());
  boost::endian::store_little_u32(entries, segments.size() - 1);
  std::size_t max_bytes = max_packed_bytes(segment_table.size());
  for (std::size_t i = 0; i < segments.size(); ++i) {
    boost::endian::store_little_u32(entries + (i + 1) * sizeof(std::uint32_t), segments[i].size());
    max_bytes += max_packed_bytes(segments[i].size());
  }

  thread_local Bytes workspace;
  if (workspace.size() < max_bytes) workspace.resize(max_bytes);
  std::uint8_t* end = pack_words(
      {reinterpret_cast<const capnp::word*>(entries), segment_table.size()}, workspace.data());
  for (const auto segment : segments) end = pack_words(segment, end);
  return {workspace.data(), end};
}

}  // namespace

void write_texts(std::span<const std::string> texts, capnp::List<capnp::Text>::Builder list) {
  for (unsigned i = 0; i < texts.size(); ++i) list.set(i, texts[i]);
}

std::vector<std::string> read_texts(capnp::List<capnp::Text>::Reader list) {
  std::vector<std::string> texts;
  for (const auto text : list) texts.push_back(as_string(text));
  return texts;
}

void write_amounts(const Amounts& amounts, capnp::List<wire::Amount>::Builder list) {
  write_each(list, amounts, [](const Amount& item, auto out) {
    out.setName(item.name);
    out.setAmount(item.amount);
  });
}

Amounts read_amounts(capnp::List<wire::Amount>::Reader list) {
  Amounts amounts;
  for (const auto item : list) amounts.push_back({as_string(item.getName()), item.getAmount()});
  return amounts;
}

void append_packed(Bytes& out, capnp::MessageBuilder& message) {
  const ByteSpan packed = pack_in_workspace(message);
  out.insert(out.end(), packed.data(), packed.data() + packed.size());
}

Bytes pack(capnp::MessageBuilder& message) {
  Bytes packed;
  append_packed(packed, message);
  return packed;
}

void append_framed(Bytes& out, capnp::MessageBuilder& message) {
  const std::size_t start = out.size();
  out.resize(start + sizeof(std::uint32_t));
  append_packed(out, message);
  boost::endian::store_little_u32(&out[start], out.size() - start - sizeof(std::uint32_t));
}

void append_plain(Bytes& out, capnp::MessageBuilder& message) {
  const std::size_t size = capnp::computeSerializedSizeInWords(message) * sizeof(capnp::word);
  const std::size_t start = out.size();
  out.reserve(start + sizeof(std::uint32_t) + size);
  out.resize(start + sizeof(std::uint32_t));
  boost::endian::store_little_u32(&out[start], size);
  AppendingStream stream(out);
  capnp::writeMessage(stream, message);
}

void read_plain(ByteSpan message, const std::function<void(capnp::AnyPointer::Reader)>& use) {
  capnp::word scratch[512];
  kj::ArrayInputStream stream(as_data(message));
  capnp::InputStreamMessageReader reader(stream, limits_for(message), scratch);
  use(reader.getRoot<capnp::AnyPointer>());
}

PackedReader::PackedReader(ByteSpan packed)
    : stream_(as_data(packed)), reader_(stream_, limits_for(packed)) {
  // Read all segments now. Otherwise the reader's destructor would skip them, and throw if they are
  // damaged.
  for (unsigned id = 0; reader_.getSegment(id).begin() != nullptr;) ++id;
}

}  // namespace troupe::room
