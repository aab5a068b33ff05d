using System;
using System.Collections.Generic;
using Troupe.Transport;

namespace Troupe
{
    /// <summary>Where and as whom a client logs in. The client reads these once, when it is made.</summary>
    public sealed class ClientOptions
    {
        /// <summary>A gateway, such as <c>udp://play.example.com:7700</c>. The scheme names the transport.</summary>
        public string Url { get; set; }

        /// <summary>More gateways, which are tried in turn.</summary>
        public IReadOnlyList<string> Urls { get; set; }

        /// <summary>An account's name, if the server allows guests.</summary>
        public string Guest { get; set; }

        /// <summary>A login token, in place of <see cref="Guest"/>.</summary>
        public string Token { get; set; }

        /// <summary>Whether the client may also resume on the gateways that the server names.</summary>
        public bool Discover { get; set; } = true;

        /// <summary>How long to keep trying to resume.</summary>
        public double PatienceMs { get; set; } = 30000;

        /// <summary>Opens the transports, and says which certificates they trust.</summary>
        public Dialer Dialer { get; set; } = new Dialer();

        /// <summary>Lets a test replace the system's clock.</summary>
        internal Func<double> Clock { get; set; }

        internal ClientOptions Copy() => (ClientOptions)MemberwiseClone();
    }

    /// <summary>The state of a client's login.</summary>
    public enum ClientState
    {
        /// <summary><see cref="Client.ConnectAsync"/> has not been called.</summary>
        Idle,

        /// <summary>The client is logging in for the first time, or resuming.</summary>
        Connecting,

        /// <summary>The client is logged in and connected.</summary>
        Online,

        /// <summary>The login is over. To play again, make another client.</summary>
        Ended,
    }
}
