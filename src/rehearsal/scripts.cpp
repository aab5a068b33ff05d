#include "rehearsal/scripts.hpp"

#include <fmt/format.h>

#include <set>

#include "core/files.hpp"
#include "lua/library.hpp"
#include "rehearsal/made_up_values.hpp"
#include "script/host.hpp"
#include "troupe/rehearsal.hpp"

namespace troupe::rehearsal {
namespace {

constexpr Tick quiet_ticks = 60;
constexpr Tick busy_ticks = 100;
constexpr std::uint64_t busy_rounds = 3;
constexpr int most_players = 4;

// A service outlives a fault, and only logs it.
void fail_at_undone_handler(const room::Effects& effects) {
  for (const auto& line : effects.log) {
    if (line.is_error && line.text.starts_with("a handler is undone")) {
      throw std::runtime_error(line.text);
    }
  }
}

class ScriptedRoom {
 public:
  ScriptedRoom(const content::SharedBundle& content, const content::Blueprint& blueprint,
               const room::Kind& kind, std::string_view source)
      : messages_(script::handler_names(*content, blueprint, "on")),
        mail_(script::handler_names(*content, blueprint, "mail")),
        values_(source, *content, most_players) {
    quiet_.kind = kind;
    quiet_.content = content;
    quiet_.blueprint = blueprint.name;
    quiet_.players = kind.is_service ? 0 : std::min(blueprint.capacity, most_players);
    quiet_.ticks = quiet_ticks;
    quiet_.drops_connections = true;
    quiet_.watch = fail_at_undone_handler;
  }

  /// Players only come and go, so each error is the script's own. Returns their first lines.
  std::set<std::string> rehearse_quietly() const {
    std::set<std::string> errors;
    for (const auto& [text, is_error] : rehearse(quiet_).effects.log) {
      if (is_error) errors.insert(text.substr(0, text.find('\n')));
    }
    return errors;
  }

  void rehearse_with_messages(std::uint64_t seed) const {
    Script busy = quiet_;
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
    if (!quiet_.kind.is_service || messages_.empty() || random.below(4) == 0) return std::nullopt;
    room::Call call{1, name_of(make_id(ObjectType::player, 1 + random.below(most_players)))};
    call.message = draw(messages_, random);
    return call;
  }

  std::vector<std::string> messages_;
  std::vector<std::string> mail_;
  MadeUpValues values_;
  Script quiet_;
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
      const ScriptedRoom room(content, blueprint, *kind, read_file(folder / file));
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
