using System;
using System.Threading;
using System.Threading.Tasks;

namespace Troupe
{
    /// <summary>
    /// One player's login to a cluster. It stays valid when a connection breaks, a gateway fails or a room moves. Use
    /// it and its rooms from one thread, and call <see cref="Poll"/> on that thread in every frame.
    /// </summary>
    /// <remarks>
    /// Its tasks fail with a <see cref="Refusal"/>. A request that is cancelled while it is still queued is not sent. A
    /// request that has been sent is still carried out, and cancelling only ends the wait for it.
    /// </remarks>
    public sealed partial class Client : IDisposable
    {
        private readonly Context context;
        private readonly Connection connection;
        private readonly Requests requests;
        private readonly Calls calls;
        private readonly CurrentRoom current;
        private readonly ValueWriter values = new ValueWriter();
        private readonly Outcome loggedIn = new Outcome();
        private CancellationToken loginCancellation;

        /// <exception cref="ArgumentException">The options have no address or no account, or an invalid one.</exception>
        public Client(ClientOptions options)
        {
            if (options == null) throw new ArgumentNullException(nameof(options));
            context = new Context(options.Clock);
            connection = new Connection(context, options.Copy(), this);
            var rateLimiter = new RateLimiter();
            requests = new Requests(context, connection);
            calls = new Calls(context, connection, rateLimiter);
            current = new CurrentRoom(context, this, connection, requests, rateLimiter);
        }

        /// <summary>The account's name. It is empty until the client has logged in.</summary>
        public string Account { get; private set; } = "";

        /// <summary>
        /// The name that other players see. It is <see cref="Account"/> unless the login token gave another.
        /// </summary>
        public string DisplayName { get; private set; } = "";

        /// <summary>The player's object id.</summary>
        public uint Player { get; private set; }

        /// <summary>The account's level, balances and loadout. It is null until the client has logged in.</summary>
        public Profile Profile { get; private set; }

        /// <summary>The node that the client is connected to.</summary>
        public string Gateway { get; private set; } = "";

        /// <summary>The longest chat line that the gateway accepts, in bytes of UTF-8.</summary>
        public int MaxChatBytes { get; private set; } = DefaultMaxChatBytes;

        /// <summary>The room that the player is in, or null. It does not change while the client resumes.</summary>
        public Room Room => current.Ready;

        public ClientState State => connection.State;

        /// <summary>The round trip to the gateway, measured every second. It includes the wait for a poll.</summary>
        public double LatencyMs => connection.LatencyMs;

        /// <summary>Whether a <c>udp://</c> connection has moved from TLS to UDP.</summary>
        public bool IsOnUdp => connection.IsOnUdp;

        /// <summary>
        /// Reads what has arrived, raises events, completes tasks and sends what is due. It never blocks. If
        /// a listener throws, it finishes all that first, and then throws the first such exception.
        /// </summary>
        public void Poll()
        {
            if (connection.IsPolling) throw new InvalidOperationException("Poll was called during a Poll");
            connection.IsPolling = true;
            try
            {
                if (!loggedIn.IsDone && loginCancellation.IsCancellationRequested) Close();
                connection.Update();
                context.Waiters.CompleteDue();
                current.Update();
                context.Waiters.CompleteDue();
                requests.SendDue();
                calls.SendDue();
                connection.Flush();
            }
            finally
            {
                connection.IsPolling = context.IsMuted = false;
            }
            context.ThrowListenerError();
        }

        /// <summary>For a program without a game loop: polls until <paramref name="play"/> has finished.</summary>
        public void Run(Func<Task> play) => PollLoop.Run(Poll, play);

        /// <summary>Logs in. Cancelling it closes the client.</summary>
        public Task ConnectAsync(CancellationToken cancellation = default(CancellationToken))
        {
            if (State != ClientState.Idle) throw new InvalidOperationException("a client connects only once");
            loginCancellation = cancellation;
            if (!cancellation.IsCancellationRequested) connection.Start();

            // The token may also be cancelled in the poll that reads the welcome.
            return context.Waiters.For(loggedIn, done => done.Result, cancellation, onCancel: Close);
        }

        /// <summary>
        /// Returns a page of the public rooms with ids above <paramref name="after"/>, and the blueprints.
        /// </summary>
        public Task<RoomList> ListRoomsAsync(ulong after = 0, CancellationToken cancellation = default(CancellationToken)) =>
            Ask<RoomList>(message => message.InitListRooms().SetAfter(after), cancellation);

        /// <summary>
        /// Enters a public room of this name, which is opened if necessary. The task ends when the mirror is ready.
        /// </summary>
        /// <param name="name">The room's name.</param>
        /// <param name="blueprint">The row of the content's room list to use. By default, the one with the room's name.</param>
        /// <param name="ticket">A ticket from the game's backend, for a room that requires one.</param>
        /// <param name="cancellation">Ends the wait.</param>
        public Task<Room> JoinAsync(
            string name, string blueprint = null, string ticket = null,
            CancellationToken cancellation = default(CancellationToken)) =>
            Ask<Room>(to => to.SetTicket(ticket).InitJoinByName().SetName(name).SetBlueprint(blueprint), cancellation);

        /// <summary>Enters the room with this id.</summary>
        public Task<Room> JoinAsync(
            ulong id, string ticket = null, CancellationToken cancellation = default(CancellationToken)) =>
            Ask<Room>(to => to.SetTicket(ticket).SetJoinById(id), cancellation);

        /// <summary>Opens a new room and enters it.</summary>
        public Task<Room> CreateAsync(
            string name, string blueprint = null, string ticket = null,
            CancellationToken cancellation = default(CancellationToken)) =>
            Ask<Room>(to => to.SetTicket(ticket).InitCreate().SetName(name).SetBlueprint(blueprint), cancellation);

        /// <summary>
        /// Returns the room that the account was in when it logged in, once its mirror is ready. Returns null if it was
        /// in none.
        /// </summary>
        public Task<Room> RejoinAsync(CancellationToken cancellation = default(CancellationToken)) =>
            context.Waiters.Until(() => loggedIn.IsDone && !isRejoining, () => Room, cancellation);

        /// <summary>Leaves the room. In combat, this can take up to 10 seconds.</summary>
        public Task LeaveAsync(CancellationToken cancellation = default(CancellationToken)) =>
            Ask<object>(to => to.SetLeave(), cancellation);

        /// <summary>Replaces the room's mirror with a fresh snapshot. Only tests and checks need this.</summary>
        public Task<Room> ResyncAsync(CancellationToken cancellation = default(CancellationToken)) =>
            Ask<Room>(to => to.SetResync(), cancellation, isResync: true);

        /// <summary>
        /// Runs the handler <c>on.NAME</c> of a service, at most once, and returns its answer. The address is "name" or
        /// "name/key".
        /// </summary>
        public Task<Value> CallAsync(
            string address, string name, Value message = default(Value),
            CancellationToken cancellation = default(CancellationToken))
        {
            Outcome outcome = calls.Add(new Request { Cancellation = cancellation }, to =>
                values.Write(to.InitCall().SetAddress(address).InitMessage(), name, message, connection.MaxMessageBytes));
            return context.Waiters.For(outcome, done => done.Answer, cancellation);
        }

        /// <summary>
        /// Waits until the condition is true, which is checked in each poll. It fails if the login ends first.
        /// </summary>
        public Task UntilAsync(Func<bool> condition, CancellationToken cancellation = default(CancellationToken))
        {
            if (condition == null) throw new ArgumentNullException(nameof(condition));
            return context.Waiters.Until<object>(
                () => condition() || (connection.EndCause == null ? false : throw connection.EndCause.Copy()),
                () => null, cancellation);
        }

        /// <summary>
        /// Ends the login, and fails the tasks that wait. Without <see cref="LeaveAsync"/> first, the avatar
        /// stays for the server's grace time.
        /// </summary>
        public void Close()
        {
            connection.End(new Refusal("closed"));
            if (!connection.IsPolling) Poll();
        }

        /// <summary>The same as <see cref="Close"/>.</summary>
        public void Dispose() => Close();

        private Task<T> Ask<T>(Action<Wire.ClientMessage.Builder> fill, CancellationToken cancellation, bool isResync = false)
        {
            Outcome outcome = requests.Add(new Request { Cancellation = cancellation, IsResync = isResync }, to =>
            {
                fill(to);
                return null;
            });
            return context.Waiters.For(outcome, done => (T)done.Result, cancellation);
        }
    }
}
