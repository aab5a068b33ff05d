// Inputs that are valid, and far larger than they need be.
#include "safety/site.hpp"
#include "troupe/core.hpp"

namespace troupe::harness {
namespace {

using Pad = std::function<void(capnp::AnyPointer::Builder input)>;

constexpr unsigned padding_words = 480;

// The database compresses what repeats. The first words stay 0, which is a valid input.
void fill_with_noise(kj::ArrayPtr<kj::byte> bytes) {
  static Random random{1};
  for (kj::byte& byte : bytes.slice(32, bytes.size())) byte = random.below(256);
}

const std::map<std::string, Pad> paddings{
    {"UnknownFields",
     [](capnp::AnyPointer::Builder input) {
       fill_with_noise(input.initAsAnyStruct(padding_words, 1).getDataSection());
     }},
    {"AnUnknownPointer",
     [](capnp::AnyPointer::Builder input) {
       auto pointers = input.initAsAnyStruct(2, 2).getPointerSection();
       fill_with_noise(pointers[1].initAs<capnp::Data>(padding_words * 8));
     }},
    {"TheExtensionsField", [](capnp::AnyPointer::Builder input) {
       auto pointers = input.initAsAnyStruct(2, 1).getPointerSection();
       fill_with_noise(pointers[0].initAsAnyStruct(padding_words, 0).getDataSection());
     }}};

Bytes padded_input(std::uint64_t room, std::uint32_t number, const Pad& pad) {
  return bots::encode([&](wire::ClientMessage::Builder out) {
    out.initInput().setNumber(number);
    out.getInput().setRoom(room);
    pad(out.getInput().initPlay());
  });
}

TEST(PaddedInputs, EndTheirConnectionBeforeTheyFillTheJournalOfAnyKindOfRoom) {
  Site site;
  struct Sender {
    RawPlayer player;
    std::uint64_t room = 0;
    const Pad* pad = nullptr;
  };
  std::vector<std::unique_ptr<Sender>> senders;
  for (int round = 0; round < sized(1, 9); ++round) {
    for (const char* blueprint : {"yard", "vigil"}) {
      for (const auto& [name, pad] : paddings) {
        Sender& sender = *senders.emplace_back(new Sender{RawPlayer(site.gateway()), 0, &pad});
        sender.player.log_in(fmt::format("{}-{}-{}", name, blueprint, round));
        const auto answer = sender.player.ask([&](auto out) {
          out.initCreate().setName(fmt::format("room{}", senders.size()));
          out.getCreate().setBlueprint(blueprint);
        });
        sender.room = answer.getJoined().getRoom().getId();
      }
    }
  }

  // Ten a second is a tenth of what a client may send in small inputs.
  std::uint32_t number = 0;
  const Repeat play(100ms, [&] {
    ++number;
    for (const auto& sender : senders)
      sender->player.send_bytes(padded_input(sender->room, number, *sender->pad));
  });
  for (const auto& sender : senders) EXPECT_EQ(sender->player.wait_until_closed(), "flooding");
  EXPECT_LT(metric(site.node(0), "inputs_total"), 20 * senders.size());
}

TEST(PaddedInputs, AnOccasionalLargeInputIsTaken) {
  Site site;
  RawPlayer ann(site.gateway());
  ann.log_in("ann");
  const std::uint64_t room = ann.join("yard").getJoined().getRoom().getId();
  for (std::uint32_t number = 1; const auto& [name, pad] : paddings)
    ann.send_bytes(padded_input(room, number++, pad));
  wait_for("the last acknowledgement",
           [&] { return ann.inbox().next(Message::ACK).getAck() == 3; });
  EXPECT_FALSE(ann.is_closed());
}

}  // namespace
}  // namespace troupe::harness
