#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "schema/script.capnp.h"
#include "schema/script_state.capnp.h"
#include "script/binding.hpp"
#include "troupe/kind.hpp"

namespace troupe::script {

class Program;
struct RoomContext;

/// Runs one room's script. The kinds `script` and `service` are built on it, and so is the script
/// of any other kind.
///
/// A function with the name of one in room::Simulation has the same contract. Any function that
/// runs a handler may throw lua::Fault, which ends the room.
class Host {
 public:
  using Push = std::function<int(lua_State*)>;
  using Read = std::function<void(lua_State*)>;

  /// Makes the host of a new room, whose first tick runs `open`. `binding` may be null, and must
  /// otherwise outlive the host.
  Host(const room::Origin& origin, Binding* binding);

  /// Continues from what save() wrote after `tick`.
  Host(const room::Origin& origin, Binding* binding, Tick tick,
       stored::script::State::Reader saved);
  ~Host();
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;

  /// Runs `open` if it has not run, and the timers that are due. Until end_tick(), the handlers'
  /// requests go to `effects`.
  void begin_tick(Tick tick, room::Effects& effects);

  /// The three steps of begin_tick(), for a kind that runs them separately. run_due_timer() returns
  /// false if no more timers are to run in this tick.
  void start_tick(Tick tick, room::Effects& effects);
  void open();
  bool run_due_timer();

  /// Gives the next handlers a full budget of work. Each tick starts with one anyway.
  void reset_work_budget();
  std::int64_t work_left();

  /// Runs the `tick` handler. A kind with rules of its own can still run hooks after it.
  void run_tick_handler();

  /// Checks that the tables can be saved, and finds the changes that clients must be sent. Returns
  /// the size of the tables that it had to read.
  std::size_t end_tick();

  /// Entering has two steps, so that a kind can run a hook or place the player between them. After
  /// add_player(), call either join() or drop_player().
  void add_player(const room::Entrant& entrant);
  void drop_player(ObjectId player);

  /// Runs `join`. If the script refuses the player, this drops it and returns the reason.
  std::optional<std::string> join(ObjectId player);

  /// Runs `leave`, and asks for the player's data to be saved.
  void leave(ObjectId player, std::string_view reason);

  bool handle_message(ObjectId player, room::InputNumber number, const room::Message& message);
  bool handle_inbox(const room::InboxItem& item);
  void set_connected(ObjectId player, bool is_connected);
  void set_balances(ObjectId player, const Amounts& balances);

  /// Makes a host that continues from this one with other content, and runs its `reload` handler.
  /// This host is not changed. Throws lua::Error or lua::Fault if the scripts do not load or
  /// `reload` fails.
  std::unique_ptr<Host> reloaded(const content::SharedBundle& content,
                                 const content::Blueprint& blueprint);

  // A hook is a handler that a kind adds to those of every script. These two run hooks.

  bool has(Handler handler);

  /// Calls the handler with `room`, and with the values that `push` pushes. `push` returns their
  /// number. `read` then finds `results` values on top of the stack, and may throw lua::Error or
  /// BadValue if they are wrong.
  ///
  /// Returns false if there is no such handler, or if it failed. A failure is logged. What a hook
  /// did before it failed stays, including its requests. It may be called while another handler is
  /// running.
  bool run(Handler handler, const Push& push = {}, int results = 0, const Read& read = {});

  /// Pushes the script's object for this player, or nil if the player is not in the room.
  void push_player(ObjectId player);

  /// These are for the binding's methods. player_at() throws lua::Error if the value is no player.
  static Host& of(lua_State* state);
  static ObjectId player_at(lua_State* state, int index);
  Binding* binding() const { return binding_; }
  room::Effects& effects();

  // The following are called between ticks.

  void save(stored::script::State::Builder out);
  void write_snapshot(ObjectId player, wire::script::Update::Builder out);

  /// For ObjectId::none, these two give the last tick's changes to `room.state`. For a player, they
  /// give the changes to its view. A client must get the state's changes before its view's.
  bool has_news_for(ObjectId player) const;
  void write_frame(ObjectId player, wire::script::Update::Builder out) const;

  Tick next_due() const;
  void release_memory();
  Value data_of(ObjectId player);
  Value inspect();
  bool is_blank();

  /// The state that the script's calls read and change.
  RoomContext& room() { return *room_; }

 private:
  void load();

  /// Loads the script and restores its tables, if release_memory() has freed them.
  Program& program();
  const Bytes& image();

  /// Call this before anything changes the tables.
  void begin_change();

  /// The work that the tick's handlers have taken, including the checks of players' data.
  std::int64_t work_so_far();

  /// Like run(), but the handler must exist, and its failure is thrown as a lua::Error.
  void call(Handler handler, const Push& push, int results, const Read& read);

  /// Runs the handler `on.NAME` for a player's message or for a call.
  room::Result answer(const room::Message& message,
                      const std::function<void(lua_State*)>& push_sender);
  void unlist_player(ObjectId player);
  ByteSpan patch_for(ObjectId player) const;

  Binding* binding_;
  std::unique_ptr<RoomContext> room_;
  std::unique_ptr<Program> program_;  ///< Null while the room is idle.
  Bytes image_;                       ///< The saved tables, or empty if they have changed since.
  bool has_tick_handler_ = false;
};

/// Lists what is wrong with the scripts of this kind's rooms, each as `file:line: problem`.
std::vector<std::string> check_scripts(const content::Bundle& content, std::string_view kind);

/// Whether the blueprint's script has this handler. Throws if it does not load.
bool has_handler(const content::Bundle& content, const content::Blueprint& blueprint,
                 Handler handler);

/// The names in a group of the script's handlers, such as "on". Throws if it does not load.
std::vector<std::string> handler_names(const content::Bundle& content,
                                       const content::Blueprint& blueprint, std::string_view group);

}  // namespace troupe::script
