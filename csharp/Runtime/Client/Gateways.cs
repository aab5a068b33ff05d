using System;
using System.Collections.Generic;
using System.Linq;
using Troupe.Capnp;
using Troupe.Transport;

namespace Troupe
{
    /// <summary>An address at which a client can log in or resume, and the state of its retries.</summary>
    internal sealed class Gateway
    {
        private const double RetryPauseMs = 250;
        private const double FirstBusyPauseMs = 500, MaxBusyPauseMs = 8000;

        private readonly Random random;
        private double busyPauseMs = FirstBusyPauseMs;

        public Gateway(Uri url, bool isConfigured, Random random)
        {
            Url = url;
            IsConfigured = isConfigured;
            this.random = random;
        }

        public Uri Url { get; }

        /// <summary>It came from the client's options, so it is never forgotten.</summary>
        public bool IsConfigured { get; }

        /// <summary>The cluster has named it. So it is one node's own address, and not a proxy for several nodes.</summary>
        public bool IsAdvertised { get; set; }

        public bool HasFailed { get; private set; }

        /// <summary>When it may be dialled again. Infinity while a transport to it is open or opening.</summary>
        public double ReadyAt { get; set; }

        /// <summary>
        /// Records a failure, and sets the time of the next try. After `busy` the pause doubles each time. It has a
        /// random part, so that clients do not all return together.
        /// </summary>
        public void Fail(double nowMs, bool isBusy = false)
        {
            HasFailed = true;
            ReadyAt = nowMs + (isBusy ? busyPauseMs * (1 - random.NextDouble() / 2) : RetryPauseMs);
            if (isBusy) busyPauseMs = Math.Min(2 * busyPauseMs, MaxBusyPauseMs);
        }

        public void Reset()
        {
            ReadyAt = 0;
            busyPauseMs = FirstBusyPauseMs;
        }
    }

    /// <summary>The gateways that a client knows: those from its options, and those that the cluster named last.</summary>
    internal sealed class Gateways
    {
        private const int MaxAdvertised = 256;

        // Mono seeds a Random from the time, so clients that start together would get the same numbers.
        private readonly Random random = new Random(Guid.NewGuid().GetHashCode());
        private List<Gateway> all;

        public Gateways(IEnumerable<string> urls)
        {
            all = urls.Select(GatewayUrl.Parse).Distinct().Select(url => new Gateway(url, true, random)).ToList();
            if (all.Count == 0) throw new ArgumentException("a client needs a gateway's address in Url or Urls");
        }

        /// <summary>
        /// The gateway to try first, or null. That is the one that sent the last `welcome`. If there is none, it is the
        /// first one that answered at all.
        /// </summary>
        public Gateway Preferred { get; set; }

        public bool HaveAllFailed => all.TrueForAll(gateway => gateway.HasFailed);

        /// <summary>Returns the gateway that has been ready for longest, so that each gets its turn, or null.</summary>
        public Gateway Next(double nowMs)
        {
            Gateway next = null;
            foreach (Gateway gateway in all)
            {
                if (gateway.ReadyAt <= nowMs && (next == null || gateway.ReadyAt < next.ReadyAt)) next = gateway;
            }
            return next;
        }

        public void OnWelcome(Gateway gateway)
        {
            Preferred = gateway;
            all.ForEach(each => each.Reset());
        }

        /// <summary>
        /// Records a lost connection. A proxy has other nodes behind it, so it is dialled again at once. A node's own
        /// address waits, so that the others are tried first.
        /// </summary>
        public void OnLoss(Gateway gateway, double nowMs)
        {
            if (gateway.IsAdvertised && all.Count > 1) gateway.Fail(nowMs);
        }

        /// <summary>
        /// Replaces the gateways that the cluster named before. Each client shuffles them, so that the clients of a
        /// drained node spread over the other nodes.
        /// </summary>
        public void Learn(ListReader<Wire.Address.Reader> addresses, Gateway from)
        {
            // A node that cannot reach its database names none.
            if (addresses.Count == 0) return;
            List<Gateway> advertised = addresses.ToArray(address => UrlOf(address, from.Url)).Where(url => url != null)
                .Distinct().OrderBy(_ => random.Next()).Take(MaxAdvertised)
                .Select(url => all.Find(known => known.Url == url) ?? new Gateway(url, false, random)).ToList();
            advertised.ForEach(gateway => gateway.IsAdvertised = true);
            all = all.Where(gateway => gateway.IsConfigured).Except(advertised).Concat(advertised).ToList();
            if (Preferred != null && Preferred.IsAdvertised && !advertised.Contains(Preferred)) Preferred = null;
        }

        /// <summary>Returns null if the address is not valid in a URL.</summary>
        private static Uri UrlOf(Wire.Address.Reader address, Uri like)
        {
            try
            {
                return GatewayUrl.Of(like, address.Host, address.Port);
            }
            catch (Exception error) when (error is UriFormatException || error is ArgumentException)
            {
                return null;
            }
        }
    }
}
