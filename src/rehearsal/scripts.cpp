#include "rehearsal/scripts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/files.hpp"
#include "lua/library.hpp"
#include "rehearsal/random_values.hpp"
#include "script/host.hpp"
#include "script/program.hpp"
#include "script/room_context.hpp"
#include "troupe/rehearsal.hpp"

namespace troupe::rehearsal {
namespace {

constexpr Tick quiet_ticks = 60;
constexpr Tick busy_ticks = 100;
constexpr std::uint64_t busy_rounds = 3;
constexpr int max_players = 4;

// A service survives a fault and only logs it, but a rehearsal must report it.
void fail_at_fault(const room::Effects& effects) {
  for (const auto& line : effects.log) {
    if (line.is_fault) throw std::runtime_error(line.text);
  }
}

/// Counts the `.name` and `:name` in the source, which define or call a function of a table.
int count_mentions(std::string_view source, const std::string& name) {
  constexpr std::string_view name_letters =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
  int count = 0;
  for (std::size_t end = 0; (end = source.find_first_of(".:", end)) != std::string_view::npos;) {
    const std::size_t start = end + 1;
    end = std::min(source.find_first_not_of(name_letters, start), source.size());
    if (source.substr(start, end - start) == name) ++count;
  }
  return count;
}

/// Adds a note for each function in the script's table that looks like a misspelled handler. A
/// helper function may be there too, but the script then calls it.
void note_unused_functions(const content::Bundle& content, const content::Blueprint& blueprint,
                           std::string_view source, std::vector<std::string>& notes) {
  // Other kinds add hooks, whose names only they know.
  if (blueprint.kind != script::script_kind_name && blueprint.kind != script::service_kind_name)
    return;
  for (const std::string& name : script::handler_names(content, blueprint, "")) {
    if (!script::Program::is_hook({"", name}) || count_mentions(source, name) > 1) continue;
    const std::string note = fmt::format(
        "{}: no handler is called '{}', so that function never runs. Is its name misspelled?",
        content.scripts->at(blueprint.script).file, name);
    if (std::ranges::count(notes, note) == 0) notes.push_back(note);
  }
}

/// Rehearses one scripted room of the content.
class ScriptRehearsal {
 public:
  ScriptRehearsal(const content::SharedBundle& content, const content::Blueprint& blueprint,
                  const room::Kind& kind, std::string_view source)
      : messages_(script::handler_names(*content, blueprint, "on")),
        mail_(script::handler_names(*content, blueprint, "mail")),
        values_(source, *content, max_players) {
    quiet_options_.kind = kind;
    quiet_options_.content = content;
    quiet_options_.blueprint = blueprint.name;
    quiet_options_.players = kind.is_service ? 0 : std::min(blueprint.capacity, max_players);
    quiet_options_.ticks = quiet_ticks;
    quiet_options_.drops_connections = true;
    quiet_options_.watch = fail_at_fault;
  }

  /// Players only enter and leave, so no error can be blamed on a random message. Returns the first
  /// line of each error.
  std::set<std::string> rehearse_quietly() const {
    std::set<std::string> errors;
    for (const auto& line : rehearse(quiet_options_).effects.log) {
      if (line.is_error) errors.insert(line.text.substr(0, line.text.find('\n')));
    }
    return errors;
  }

  void rehearse_with_messages(std::uint64_t seed) const {
    Options busy = quiet_options_;
    busy.seed = seed;
    busy.ticks = busy_ticks;
    if (seed % 2 == 0) busy.address = busy.blueprint + "/1";
    busy.play = [this](Turn turn) {
      if (!messages_.empty() && turn.random.below(2) == 0)
        turn.message = draw(messages_, turn.random);
    };
    busy.receive = [this](Random& random) { return draw_item(random); };
    rehearse(busy);
  }

 private:
  room::Message draw(const std::vector<std::string>& names, Random& random) const {
    room::Message message;
    message.name = names[random.below(names.size())];
    message.value = values_.draw(random);
    return message;
  }

  std::optional<room::InboxItem> draw_item(Random& random) const {
    if (!mail_.empty() && random.below(5) == 0) {
      room::ReceivedMail mail{random.below(2) == 0 ? "" : "2"};
      mail.message = draw(mail_, random);
      return mail;
    }
    if (!quiet_options_.kind.is_service || messages_.empty() || random.below(4) == 0)
      return std::nullopt;
    room::Call call{1, name_of(make_id(ObjectType::player, 1 + random.below(max_players)))};
    call.message = draw(messages_, random);
    return call;
  }

  std::vector<std::string> messages_;
  std::vector<std::string> mail_;
  RandomValues values_;
  Options quiet_options_;
};

}  // namespace

Findings rehearse_scripts(const content::SharedBundle& content, const room::Registry& kinds,
                          const std::filesystem::path& folder) {
  Findings findings;
  for (const auto& [name, blueprint] : content->blueprints) {
    const room::Kind* kind = kinds.find(blueprint.kind);
    if (blueprint.script.empty() || kind == nullptr) continue;
    const std::string& file = content->scripts->at(blueprint.script).file;
    const std::string where = fmt::format("{}: in a rehearsal of the room {}", file, name);
    try {
      const std::string source = read_file(folder / file);
      note_unused_functions(*content, blueprint, source, findings.notes);
      const ScriptRehearsal room(content, blueprint, *kind, source);
      for (const std::string& error : room.rehearse_quietly()) {
        // A room that only the game opens may need parameters, and a rehearsal has none.
        if (!blueprint.needs_portal) findings.notes.push_back(fmt::format("{}, {}", where, error));
      }
      for (std::uint64_t seed = 1; seed <= busy_rounds; ++seed) room.rehearse_with_messages(seed);
    } catch (const std::runtime_error& fault) {
      findings.problems.push_back(fmt::format("{}, {}", where, fault.what()));
    }
  }
  return findings;
}

}  // namespace troupe::rehearsal
