#include "room/journal.hpp"

#include <cstring>

#include "core/overloaded.hpp"
#include "room/checked.hpp"
#include "room/encoding.hpp"
#include "room/inbox_encoding.hpp"

namespace troupe::room {
namespace {

void write_account_state(const AccountState& state, stored::AccountState::Builder out) {
  if (!state.loadout.empty()) out.setLoadout(PackedReader(state.loadout).root<wire::Loadout>());
  write_amounts(state.balances, out.initBalances(state.balances.size()));
}

AccountState read_account_state(stored::AccountState::Reader in) {
  AccountState state{.balances = read_amounts(in.getBalances())};
  if (in.hasLoadout()) {
    StackBuilder<32> builder;
    builder.message().setRoot(in.getLoadout());
    state.loadout = pack(builder.message());
  }
  return state;
}

void write_attach(const Attach& attach, stored::Attach::Builder out) {
  out.setAccount(attach.account);
  out.setVisit(attach.visit);
  out.setLogin(attach.login);
  out.setEntered(attach.entered);
  write_account_state(attach.account_state, out.initAccountState());
  out.setAvatar(as_data(attach.avatar));
  out.setAwayMs(attach.away_ms);
  write_entry_context(attach.entry, out.initEntry());
  out.setData(as_data(attach.data.bytes));
  if (!attach.display_name.empty()) out.setDisplayName(attach.display_name);
}

Attach read_attach(stored::Attach::Reader in, std::int64_t connection) {
  Attach attach{.account = as_string(in.getAccount()),
                .visit = in.getVisit(),
                .login = in.getLogin(),
                .connection = connection,
                .entered = in.getEntered()};
  attach.account_state = read_account_state(in.getAccountState());
  attach.avatar = copy_of(as_bytes(in.getAvatar()));
  attach.away_ms = in.getAwayMs();
  attach.entry = read_entry_context(in.getEntry());
  attach.data = as_value(in.getData());
  attach.display_name = as_string(in.getDisplayName());
  return attach;
}

Payload read_payload(capnp::Data::Reader data) {
  Payload words(data.size() / sizeof(std::uint64_t));
  if (!words.empty()) std::memcpy(words.data(), data.begin(), words.size() * sizeof words[0]);
  return words;
}

}  // namespace

void write_entry_context(const EntryContext& entry, stored::EntryContext::Builder out) {
  out.setByPortal(entry.by_portal);
  out.setIsReturn(entry.is_return);
  out.setIsNewInstance(entry.is_new_instance);
  if (!entry.arrival) return;
  out.setHasArrival(true);
  out.setX(entry.arrival->x);
  out.setY(entry.arrival->y);
}

EntryContext read_entry_context(stored::EntryContext::Reader in) {
  EntryContext entry{.by_portal = in.getByPortal(),
                     .is_return = in.getIsReturn(),
                     .is_new_instance = in.getIsNewInstance()};
  if (in.getHasArrival()) entry.arrival = checked::cell(in.getX(), in.getY());
  return entry;
}

void write_remove(const Remove& remove, stored::Remove::Builder out) {
  out.setReason(remove.reason);
  out.setDestination(remove.destination);
  write_entry_context(remove.entry, out.initEntry());
}

Remove read_remove(stored::Remove::Reader in) {
  return {as_string(in.getReason()), in.getDestination(), read_entry_context(in.getEntry())};
}

void write_input(const Input& input, stored::Input::Builder out) {
  out.setPlayer(bits_of(input.player));
  const Overloaded write{
      [&](const GameInput& game_input) {
        out.setSerial(game_input.login);
        out.setNumber(game_input.number);
        out.setPlay(kj::arrayPtr(game_input.body.data(), game_input.body.size()).asBytes());
        out.setIsLate(game_input.is_late);
        out.setIsMessage(game_input.is_message);
      },
      [&](const ChatInput& chat) {
        out.setSerial(chat.login);
        out.setNumber(chat.number);
        out.setChat(chat.text);
      },
      [&](const Attach& attach) {
        out.setSerial(attach.connection);
        write_attach(attach, out.initAttach());
      },
      [&](const Detach& detach) {
        out.setSerial(detach.connection);
        out.setDetach(detach.grace_ms);
      },
      [&](const Remove& remove) { write_remove(remove, out.initRemove()); },
      [&](const AccountState& account_state) {
        write_account_state(account_state, out.initAccountState());
      },
      [&](const Restart& restart) { out.setRestart(restart.grace_ms); },
      [&](const InboxItem& item) { write_inbox_item(item, out.initInbox()); },
      [&](const SwitchContent& content) { out.setSwitchContent(content.hash); }};
  std::visit(write, input.what);
}

Input read_input(stored::Input::Reader in) {
  const ObjectId player{in.getPlayer()};
  switch (in.which()) {
    case stored::Input::PLAY:
      return {player, GameInput{in.getSerial(), in.getNumber(), read_payload(in.getPlay()),
                                in.getIsLate(), in.getIsMessage()}};
    case stored::Input::CHAT:
      return {player, ChatInput{in.getSerial(), in.getNumber(), as_string(in.getChat())}};
    case stored::Input::ATTACH:
      return {player, read_attach(in.getAttach(), in.getSerial())};
    case stored::Input::DETACH:
      return {player, Detach{in.getSerial(), in.getDetach()}};
    case stored::Input::REMOVE:
      return {player, read_remove(in.getRemove())};
    case stored::Input::ACCOUNT_STATE:
      return {player, read_account_state(in.getAccountState())};
    case stored::Input::RESTART:
      return {player, Restart{in.getRestart()}};
    case stored::Input::INBOX:
      return {player, read_inbox_item(in.getInbox())};
    case stored::Input::SWITCH_CONTENT:
      return {player, SwitchContent{as_string(in.getSwitchContent())}};
  }
  throw std::runtime_error("a room input is of a kind that this release does not know");
}

Bytes encode_tick(Tick tick, std::span<const Input> inputs) {
  StackBuilder<256> builder;
  auto entry = builder.init<stored::TickInputs>();
  entry.setTick(tick);
  auto list = entry.initInputs(inputs.size());
  for (unsigned i = 0; i < inputs.size(); ++i) write_input(inputs[i], list[i]);
  return pack(builder.message());
}

Journal decode_journal(ByteSpan bytes) {
  Journal journal;
  std::size_t input_count = 0;
  kj::ArrayInputStream stream(as_data(bytes));
  while (stream.tryGetReadBuffer().size() > 0) {
    capnp::PackedMessageReader message(stream);
    const auto entry = message.getRoot<stored::TickInputs>();
    // A damaged list can claim to have any number of empty inputs. Each real one takes a byte or
    // more.
    input_count += entry.getInputs().size();
    checked::require(input_count <= bytes.size());
    auto& inputs = journal[entry.getTick()];
    for (const auto input : entry.getInputs()) inputs.push_back(read_input(input));
  }
  return journal;
}

}  // namespace troupe::room
