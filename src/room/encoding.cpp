#include "room/encoding.hpp"

#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <boost/endian/conversion.hpp>

#include "room/packing.hpp"
#include "troupe/wire.hpp"

namespace troupe::room {
namespace {

// A byte unpacks to 128 words at most, so a damaged length cannot claim a gigabyte.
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

/// Packing needs several times the room that its result takes. The result lasts until the thread's
/// next call.
ByteSpan pack_in_workspace(capnp::MessageBuilder& message) {
  const auto segments = message.getSegmentsForOutput();
  boost::container::small_vector<std::uint64_t, 4> table(segments.size() / 2 + 1);
  auto* const entries = reinterpret_cast<std::uint8_t*>(table.data());
  boost::endian::store_little_u32(entries, segments.size() - 1);
  std::size_t most = max_packed_bytes(table.size());
  for (std::size_t i = 0; i < segments.size(); ++i) {
    boost::endian::store_little_u32(entries + (i + 1) * sizeof(std::uint32_t), segments[i].size());
    most += max_packed_bytes(segments[i].size());
  }

  thread_local Bytes workspace;
  if (workspace.size() < most) workspace.resize(most);
  std::uint8_t* end =
      pack_words({reinterpret_cast<const capnp::word*>(entries), table.size()}, workspace.data());
  for (const auto segment : segments) end = pack_words(segment, end);
  return {workspace.data(), end};
}

}  // namespace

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
  // Segments left unread would be skipped by the destructor, which would throw if they are damaged.
  for (unsigned id = 0; reader_.getSegment(id).begin() != nullptr;) ++id;
}

}  // namespace troupe::room
