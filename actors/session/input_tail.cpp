#include "actors/session/input_tail.hpp"

#include <algorithm>
#include <cstring>

namespace troupe::actors {
namespace {

constexpr std::size_t bytes_in_word = sizeof(std::uint64_t);

std::uint32_t wrapped_ms(InputTail::Clock::time_point time) {
  return std::chrono::duration_cast<std::chrono::milliseconds>(time.time_since_epoch()).count();
}

/// A game input is mostly zeros. So each word is stored as one byte that says which of its bytes
/// are not zero, followed by those bytes.
void pack_game_input(const room::Payload& words, Bytes& out) {
  for (std::uint64_t word : words) {
    const std::size_t mask = out.size();
    out.push_back(0);
    for (unsigned bit = 1; word != 0; word >>= 8, bit <<= 1) {
      if ((word & 0xff) == 0) continue;
      out[mask] |= bit;
      out.push_back(word & 0xff);
    }
  }
}

room::Payload unpack_game_input(ByteSpan packed) {
  room::Payload words;
  for (auto next = packed.begin(); next != packed.end();) {
    const unsigned mask = *next++;
    std::uint64_t word = 0;
    for (unsigned i = 0; i < bytes_in_word; ++i) {
      if ((mask >> i & 1) != 0) word |= std::uint64_t{*next++} << 8 * i;
    }
    words.push_back(word);
  }
  return words;
}

}  // namespace

void InputTail::add(const PlayerInput& input, Clock::time_point now) {
  const auto* game_input = std::get_if<room::GameInput>(&input);
  const auto* chat = std::get_if<room::ChatInput>(&input);
  const std::size_t max_size =
      sizeof(Header) +
      (game_input != nullptr ? game_input->body.size() * (bytes_in_word + 1) : chat->text.size());
  if (bytes_.size() + max_size > bytes_.capacity()) trim(max_size);

  const std::size_t start = bytes_.size();
  bytes_.resize(start + sizeof(Header));
  game_input != nullptr ? pack_game_input(game_input->body, bytes_)
                        : append(bytes_, bytes_of(chat->text));
  last_added_ = number_of(input);
  const auto size = static_cast<std::uint32_t>(bytes_.size() - start - sizeof(Header));
  const Header header{last_added_, wrapped_ms(now), size, chat != nullptr,
                      game_input != nullptr && game_input->is_message};
  std::memcpy(&bytes_[start], &header, sizeof header);
  ++unacknowledged_;
}

void InputTail::acknowledge(std::uint32_t number) {
  if (number >= last_added_) {
    if (number > last_added_) last_missed_ = number;
    last_added_ = number;
    unacknowledged_ = 0;
    first_unacknowledged_ = bytes_.size();
  }
  while (unacknowledged_ > 0 && header_at(first_unacknowledged_).number <= number) {
    first_unacknowledged_ = offset_after(first_unacknowledged_);
    --unacknowledged_;
  }
  if (first_unacknowledged_ > 2 * max_acknowledged_bytes) trim(0);
}

std::vector<PlayerInput> InputTail::resend_after(std::uint32_t last_in_room,
                                                 Clock::time_point now) {
  // An empty tail has nothing to send. The inputs that the client sends again must then count as
  // new, so that they reach the room.
  if (bytes_.empty()) last_added_ = std::min(last_added_, std::max(last_in_room, last_void_));
  acknowledge(last_in_room);

  std::vector<PlayerInput> inputs;
  for (std::size_t offset = 0; offset < bytes_.size(); offset = offset_after(offset)) {
    Header header = header_at(offset);
    if (header.number <= last_in_room) continue;
    const ByteSpan body(bytes_.data() + offset + sizeof header, header.size);
    if (header.number <= last_void_ || (header.is_chat && offset < first_unacknowledged_)) {
      inputs.emplace_back(room::ChatInput{.number = header.number});
    } else if (header.is_chat) {
      inputs.emplace_back(
          room::ChatInput{.number = header.number, .text = std::string(text_of(body))});
    } else {
      inputs.emplace_back(room::GameInput{.number = header.number,
                                          .body = unpack_game_input(body),
                                          .is_message = header.is_message != 0});
    }
    // Another takeover could undo this input again, so its time in the tail starts anew.
    header.sent_ms = wrapped_ms(now);
    std::memcpy(&bytes_[offset], &header, sizeof header);
  }
  mark_sent();
  return inputs;
}

void InputTail::clear() {
  bytes_ = Bytes();
  first_unacknowledged_ = unacknowledged_ = 0;
  last_void_ = last_sent_ = last_added_;
  last_missed_ = 0;
}

InputTail::Header InputTail::header_at(std::size_t offset) const {
  Header header{};
  std::memcpy(&header, &bytes_[offset], sizeof header);
  return header;
}

std::size_t InputTail::offset_after(std::size_t offset) const {
  return offset + sizeof(Header) + header_at(offset).size;
}

void InputTail::trim(std::size_t spare) {
  std::uint32_t newest_ms = 0;
  for (std::size_t offset = 0; offset < first_unacknowledged_; offset = offset_after(offset)) {
    newest_ms = header_at(offset).sent_ms;
  }
  std::size_t start = 0;
  while (start < first_unacknowledged_ && (first_unacknowledged_ - start > max_acknowledged_bytes ||
                                           newest_ms - header_at(start).sent_ms > window_ms_)) {
    start = offset_after(start);
  }

  // The buffer gets a third more than it needs, so that many inputs share the cost of this copy.
  const ByteSpan kept = ByteSpan(bytes_).subspan(start);
  Bytes trimmed;
  trimmed.reserve(kept.size() + kept.size() / 3 + spare + 64);
  append(trimmed, kept);
  bytes_ = std::move(trimmed);
  first_unacknowledged_ -= start;
}

}  // namespace troupe::actors
