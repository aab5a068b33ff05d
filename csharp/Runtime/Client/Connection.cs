using System;
using System.IO;
using System.Linq;
using Troupe.Capnp;
using Troupe.Transport;
using Which = Troupe.Wire.ServerMessage.Which;

namespace Troupe
{
    /// <summary>What a <see cref="Connection"/> asks of its client and tells it.</summary>
    internal interface IConnectionListener
    {
        /// <summary>The room that the player was last in, or 0.</summary>
        ulong RoomId { get; }

        void OnWelcome(Wire.Welcome.Reader welcome);

        void OnRoomData(RoomData data);

        void OnMessage(Wire.ServerMessage.Reader message);

        /// <summary>All the bytes that have arrived are read.</summary>
        void OnRead();

        /// <summary>The transport is lost, and the connection will try to resume.</summary>
        void OnDisconnect(Refusal cause);

        /// <summary>The login is over, or could not be made.</summary>
        void OnEnd(Refusal cause);
    }

    /// <summary>Keeps one login connected. This part of the class sends and receives on the current transport.</summary>
    internal sealed partial class Connection
    {
        // Used if the node does not send its limit.
        private const int DefaultMaxMessageBytes = 4096;

        // This limit makes a poll end even if bytes arrive faster than the game reads them.
        private const int MaxBytesPerPoll = 4 << 20;

        private const string WrongPort = "the answer is not in Troupe's protocol, so this port may need TLS or WebSocket";

        private readonly Context context;
        private readonly ClientOptions options;
        private readonly IConnectionListener listener;
        private readonly Decoder decoder = new Decoder();
        private readonly MessageBuilder builder = new MessageBuilder();
        private readonly KeptScenes scenes = new KeptScenes();

        // The transport that sent the login. Only one at a time may, since a newer login replaces an older.
        private Dial active;
        private string account;
        private byte[] secret;
        private ulong lastLeft;
        private uint lastRequest;

        public Connection(Context context, ClientOptions options, IConnectionListener listener)
        {
            if (string.IsNullOrEmpty(options.Guest) == string.IsNullOrEmpty(options.Token))
            {
                throw new ArgumentException("a client needs either a Guest or a Token");
            }
            this.context = context;
            this.options = options;
            this.listener = listener;
            var urls = new[] { options.Url }.Where(url => url != null).Concat(options.Urls ?? Array.Empty<string>());
            gateways = new Gateways(urls);
            dials = new Dials(options.Dialer, gateways, OnDialFailure);
        }

        public ClientState State { get; private set; }

        /// <summary>Why the login is over, or null while it lasts.</summary>
        public Refusal EndCause { get; private set; }

        /// <summary>The gateway disconnects a client that sends a longer message.</summary>
        public int MaxMessageBytes { get; private set; } = DefaultMaxMessageBytes;

        /// <summary>During a poll, sent messages are collected and written together at its end.</summary>
        public bool IsPolling { get; set; }

        public bool IsOnUdp => active?.Transport is IUdpTransport udp && udp.IsOnUdp;

        public uint NextRequest() => ++lastRequest;

        public bool Fits(ArraySegment<byte> framed) => framed.Count - Decoder.HeaderBytes <= MaxMessageBytes;

        public void Send(ArraySegment<byte> framed)
        {
            active?.Transport.Send(framed.Array, framed.Offset, framed.Count);
            if (!IsPolling) Flush();
        }

        public void Flush() => active?.Transport.Flush();

        /// <summary>Reads what has arrived, and then checks the timeouts.</summary>
        public void Update()
        {
            CountTime();
            Dial from = active;
            try
            {
                if (from != null) Read(from);
            }
            catch (InvalidDataException error)
            {
                End(new Refusal("unreadable", $"{from.Gateway.Url}: {(wasAnswered ? error.Message : WrongPort)}"));
            }
            KeepAlive();
        }

        private Wire.ClientMessage.Builder BeginRequest() => Wire.ClientMessage.Init(builder.Begin()).SetRequest(NextRequest());

        private void LogIn()
        {
            Wire.Login.Builder login = BeginRequest().InitLogin()
                .SetVersion(Wire.ProtocolConstants.ProtocolVersion).SetUdp(active.Transport is IUdpTransport)
                .SetKeepsScenes(true).SetKeptScenes(scenes.StartConnection());
            if (account != null)
            {
                login.InitResume().SetAccount(account).SetSecret(new ArraySegment<byte>(secret))
                    .SetRoom(listener.RoomId).SetLastLeft(lastLeft);
            }
            else if (string.IsNullOrEmpty(options.Token))
            {
                login.SetGuest(options.Guest);
            }
            else
            {
                login.SetToken(options.Token);
            }
            decoder.Clear();
            Send(builder.Framed);
        }

        private void Read(Dial from)
        {
            int total = 0;
            while (total < MaxBytesPerPoll)
            {
                ArraySegment<byte> space = decoder.Space();
                int count = from.Transport.Receive(space.Array, space.Offset, space.Count);
                if (count == 0) break;
                total += count;
                heardAt = polledMs;
                decoder.Filled(count);
                while (decoder.TryRead(out Wire.ServerMessage.Reader message))
                {
                    wasAnswered = true;
                    Receive(message);
                    if (active != from) return;
                }
            }
            if (total > 0 && !decoder.IsInMessage) listener.OnRead();
        }

        private void Receive(Wire.ServerMessage.Reader message)
        {
            if (scenes.TryRead(message, out RoomData data))
            {
                listener.OnRoomData(data);
                return;
            }
            switch (message.Which)
            {
                case Which.Pong: OnPong(); break;
                case Which.Welcome: OnWelcome(message.Welcome); break;
                case Which.Goodbye: OnGoodbye(message.Goodbye); break;
                case Which.KeptScene: DropTransport("the node named a scene that the client does not have"); break;
                case Which.MovedToUdp: MoveToUdp(); break;
                default:
                    if (message.Which == Which.Left) lastLeft = message.Left.Room;
                    listener.OnMessage(message);
                    break;
            }
        }

        private void OnWelcome(Wire.Welcome.Reader welcome)
        {
            account = welcome.Account;
            secret = welcome.ResumeSecret.ToArray();
            MaxMessageBytes = (int)Math.Min(welcome.MaxMessageBytes, Message.MaxBytes);
            if (MaxMessageBytes == 0) MaxMessageBytes = DefaultMaxMessageBytes;
            if (welcome.HasUdp && active.Transport is IUdpTransport udp)
            {
                Wire.UdpOffer.Reader offer = welcome.Udp;
                udp.AcceptOffer(offer.Host, offer.Port, offer.Connection, offer.ClientKey.ToArray(), offer.NodeKey.ToArray());
            }
            GoOnline(welcome);
            listener.OnWelcome(welcome);
        }

        private void MoveToUdp()
        {
            var udp = active.Transport as IUdpTransport ?? throw Message.Malformed("moves to UDP, which nobody asked for");
            BeginRequest().SetMovedToUdp();
            Send(builder.Framed);
            udp.MoveToUdp();
        }
    }
}
