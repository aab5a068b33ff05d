#include "room/history.hpp"

#include <optional>

#include "content/load.hpp"
#include "core/crypto.hpp"
#include "room/encoding.hpp"

namespace troupe::room {
namespace {

constexpr std::string_view history_signature = "troupe history\n";

// A room that accepts new content writes a checkpoint at once. So if no checkpoint names some
// content, the room was offered it and refused it. An empty bundle is refused in the same way.
ContentSource source_of(std::map<std::string, content::SharedBundle> bundles) {
  return [bundles = std::move(bundles)](const std::string& hash) {
    const auto found = bundles.find(hash);
    return found != bundles.end() ? found->second : std::make_shared<const content::Bundle>();
  };
}

ContentSource contents_of(const History& history) {
  std::map<std::string, content::SharedBundle> bundles;
  for (const Bytes& archive : history.contents) {
    bundles[hash_of(archive)] = content::load_archive(archive);
  }
  return source_of(std::move(bundles));
}

void run_to(Tick tick, Machine& machine, const Journal& journal, const ContentSource& contents,
            const ReplayObserver& observer) {
  while (machine.tick() < tick) {
    const auto next = journal.upper_bound(machine.tick());
    machine.skip_to(next == journal.end() ? tick : std::min(tick, next->first - 1));
    if (machine.tick() == tick) return;
    const auto entry = journal.find(machine.tick() + 1);
    const auto inputs = entry == journal.end() ? std::span<const Input>() : entry->second;
    const TickOutcome& outcome = machine.step(inputs, contents);
    if (observer.stepped) observer.stepped(machine, inputs, outcome);
    if (observer.after_tick) observer.after_tick(machine);
  }
}

}  // namespace

Bytes encode_history(const History& history) {
  capnp::MallocMessageBuilder message;
  auto out = message.initRoot<stored::History>();
  out.setFormat(stored::FORMAT_VERSION);
  out.setRoom(history.room);
  out.setLastTick(history.last_tick);
  out.setJournal(as_data(history.journal));
  auto checkpoints = out.initCheckpoints(history.checkpoints.size());
  for (unsigned i = 0; i < checkpoints.size(); ++i) {
    checkpoints[i].setCheckpoint(as_data(history.checkpoints[i].checkpoint));
    checkpoints[i].setFollowsGap(history.checkpoints[i].follows_gap);
  }
  auto contents = out.initContents(history.contents.size());
  for (unsigned i = 0; i < contents.size(); ++i) contents.set(i, as_data(history.contents[i]));

  Bytes bytes = copy_of(bytes_of(history_signature));
  append_packed(bytes, message);
  return bytes;
}

History decode_history(ByteSpan bytes) {
  if (!text_of(bytes).starts_with(history_signature)) {
    throw std::runtime_error("this is not a room's history");
  }
  try {
    PackedReader message(bytes.subspan(history_signature.size()));
    const auto in = message.root<stored::History>();
    if (in.getFormat() > stored::FORMAT_VERSION) {
      throw std::runtime_error("a newer release wrote this history");
    }
    History history{.room = in.getRoom(),
                    .last_tick = in.getLastTick(),
                    .journal = copy_of(as_bytes(in.getJournal()))};
    for (const auto checkpoint : in.getCheckpoints()) {
      history.checkpoints.push_back(
          {copy_of(as_bytes(checkpoint.getCheckpoint())), checkpoint.getFollowsGap()});
    }
    for (const auto archive : in.getContents()) {
      history.contents.push_back(copy_of(as_bytes(archive)));
    }
    return history;
  } catch (const kj::Exception&) {
    throw std::runtime_error("this history is cut short or damaged");
  }
}

Machine recover(ByteSpan checkpoint, ByteSpan journal, Tick tick, const Registry& kinds,
                const content::SharedBundle& content, const Random::Key& fallback_key) {
  const ContentSource contents = source_of({{content->hash, content}});
  Machine machine = Machine::restore(checkpoint, kinds, contents, fallback_key);
  if (machine.has_same_rules()) run_to(tick, machine, decode_journal(journal), contents, {});
  return machine;
}

Machine replay(const History& history, const Registry& kinds, const ReplayObserver& observer) {
  const ContentSource contents = contents_of(history);
  const Journal journal = decode_journal(history.journal);

  std::optional<Machine> machine;
  for (const History::Entry& entry : history.checkpoints) {
    Machine stored = Machine::restore(entry.checkpoint, kinds, contents);
    if (!stored.has_same_rules() && observer.under_other_rules) {
      observer.under_other_rules(stored, hash_of(entry.checkpoint));
    }
    if (!machine || entry.follows_gap || !machine->has_same_rules() || !stored.has_same_rules()) {
      machine = std::move(stored);
      continue;
    }
    run_to(stored.tick(), *machine, journal, contents, observer);
    if (observer.compared) {
      observer.compared({stored.tick(), hash_of(entry.checkpoint), hash_of(machine->save())});
    }
  }
  if (!machine) throw std::runtime_error("this history has no checkpoint");
  if (machine->has_same_rules()) {
    run_to(history.last_tick, *machine, journal, contents, observer);
  }
  return std::move(*machine);
}

}  // namespace troupe::room
