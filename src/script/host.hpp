#pragma once

#include <functional>
#include <memory>

#include "schema/script.capnp.h"
#include "schema/script_state.capnp.h"
#include "script/binding.hpp"
#include "troupe/kind.hpp"

namespace troupe::script {

class Program;
struct RoomContext;

/// Runs one room's script, for the kinds `script` and `service` and for worlds and battles. Its
/// calls are those of a room::Simulation, and have the same contracts. Any that runs a handler may
/// throw lua::Fault, which ends the room.
class Host {
 public:
  using Push = std::function<int(lua_State*)>;
  using Read = std::function<void(lua_State*)>;

  /// `binding` may be null, and must outlive the host. The first tick runs `open`.
  Host(const room::Origin& origin, Binding* binding);
  Host(const room::Origin& origin, Binding* binding, Tick tick,
       stored::script::State::Reader saved);
  ~Host();
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;

  /// Runs the timers that are due. Until end_tick(), what handlers ask for goes to `effects`.
  void begin_tick(Tick tick, room::Effects& effects);

  /// The parts of begin_tick(), for a service. run_due_timer() returns false if none is due.
  void start_tick(Tick tick, room::Effects& effects);
  void open();
  bool run_due_timer();

  /// Gives the next handlers a new allowance of work. A tick has one anyway.
  void refill();
  std::int64_t work_left();

  /// Runs `tick`. A kind with rules of its own can run hooks after it, until end_tick().
  void run_tick_handler();

  /// Checks that all can be saved, and finds what clients must be told. Returns the size of the
  /// tables that it had to read.
  std::size_t end_tick();

  /// Entering has two steps, so that a kind can run a hook or place the player between them. After
  /// add_player(), call either join() or drop_player(). A refusal drops the player too.
  void add_player(const room::Entrant& entrant);
  void drop_player(ObjectId player);

  /// Runs `join`. Returns the reason if the script refuses the player.
  std::optional<std::string> join(ObjectId player);

  /// Runs `leave`, and asks for the player's data to be saved.
  void leave(ObjectId player, std::string_view reason);

  bool handle_message(ObjectId player, room::InputNumber number, const room::Message& message);
  bool handle_inbox(const room::InboxItem& item);
  void set_connected(ObjectId player, bool is_connected);
  void set_balances(ObjectId player, const Amounts& balances);

  /// A host that goes on from this one with other content, after its `reload`. This one is left as
  /// it is. Throws lua::Error or lua::Fault if the scripts do not load or `reload` fails.
  std::unique_ptr<Host> reloaded(const content::SharedBundle& content,
                                 const content::Blueprint& blueprint);

  // For a kind's own hooks.

  bool has(Handler handler);

  /// Calls the handler with `room` and with what `push` pushes, whose count it returns. `read` then
  /// finds `results` values on top of the stack, and may throw lua::Error or BadValue at wrong
  /// ones. Returns false if there is no such handler or it failed. A failure is logged, and its
  /// requests are dropped. A method of the binding may lead to this call too.
  bool run(Handler handler, const Push& push = {}, int results = 0, const Read& read = {});

  /// Pushes the `player` of a handler, or nil if no such player is here.
  void push_player(ObjectId player);

  /// These are for the binding's methods. player_at() throws lua::Error for any other value.
  static Host& of(lua_State* state);
  static ObjectId player_at(lua_State* state, int index);
  Binding* binding() const { return binding_; }
  room::Effects& effects();

  // Between ticks.

  void save(stored::script::State::Builder out);
  void write_snapshot(ObjectId player, wire::script::Update::Builder out);

  /// For ObjectId::none, these give the last tick's change of `room.state`, and else of that
  /// player's view. A player must get the first before the second.
  bool has_news_for(ObjectId player) const;
  void write_frame(ObjectId player, wire::script::Update::Builder out) const;

  Tick next_due() const;
  void release_memory();
  Value data_of(ObjectId player);
  Value inspect();
  bool is_blank();

  /// What the calls of a script work on.
  RoomContext& room() { return *room_; }

 private:
  void load();
  Program& program();
  const Bytes& image();

  /// Call it before anything changes the tables.
  void begin_change();

  std::int64_t work_so_far();

  /// As run(), but the handler must exist, and its failure is thrown as a lua::Error.
  void call(Handler handler, const Push& push, int results, const Read& read);
  room::Result answer(const room::Message& message,
                      const std::function<void(lua_State*)>& push_sender);
  void unlist_player(ObjectId player);
  ByteSpan patch_for(ObjectId player) const;

  Binding* binding_;
  std::unique_ptr<RoomContext> room_;
  std::unique_ptr<Program> program_;  ///< Null while the room is idle.
  Bytes image_;                       ///< Of the tables as they are now, or empty.
  bool has_tick_handler_ = false;
};

/// What is wrong with the scripts of the content's rooms of this kind, each as `file:line:
/// problem`.
std::vector<std::string> check_scripts(const content::Bundle& content, std::string_view kind);

/// Whether the blueprint's script has this handler. Throws if it does not load.
bool has_handler(const content::Bundle& content, const content::Blueprint& blueprint,
                 Handler handler);

/// The names in a group of the script's handlers, such as "on". Throws if it does not load.
std::vector<std::string> handler_names(const content::Bundle& content,
                                       const content::Blueprint& blueprint, std::string_view group);

}  // namespace troupe::script
