using System;
using System.Collections.Generic;
using Troupe.Transport;

namespace Troupe
{
    /// <summary>A transport to one gateway, which may still be connecting.</summary>
    internal sealed class Dial
    {
        public Dial(Gateway gateway, ITransport transport, double startedAt)
        {
            Gateway = gateway;
            Transport = transport;
            StartedAt = startedAt;
        }

        public Gateway Gateway { get; }
        public ITransport Transport { get; }
        public double StartedAt { get; }
    }

    /// <summary>
    /// Opens transports to gateways, several at a time if necessary. So an address that never answers, such as a
    /// private one, does not delay the others.
    /// </summary>
    internal sealed class Dials
    {
        private const double TimeoutMs = 5000;

        // If a dial has had no answer for this long, the next address is dialled in parallel.
        private const double HeadStartMs = 1000;

        // Oldest first.
        private readonly List<Dial> dials = new List<Dial>();

        // A node sends nothing before the login. But a transport must be read to advance its handshake and to notice a
        // close.
        private readonly byte[] ignored = new byte[1];
        private readonly Dialer dialer;
        private readonly Gateways gateways;
        private readonly Action<Gateway, string> onFailure;

        public Dials(Dialer dialer, Gateways gateways, Action<Gateway, string> onFailure)
        {
            this.dialer = dialer ?? throw new ArgumentException("a client needs a Dialer");
            this.gateways = gateways;
            this.onFailure = onFailure;
        }

        public void StartIfDue(double nowMs)
        {
            Gateway gateway = gateways.Preferred;
            if (gateway == null || gateway.ReadyAt > nowMs)
            {
                bool hasHeadStart = dials.Count > 0 && nowMs - dials[dials.Count - 1].StartedAt < HeadStartMs;
                gateway = hasHeadStart ? null : gateways.Next(nowMs);
            }
            if (gateway == null) return;
            dials.Add(new Dial(gateway, dialer.Dial(gateway.Url), nowMs));
            gateway.ReadyAt = double.PositiveInfinity;
        }

        /// <summary>
        /// Advances the dials, and returns one that is open, or null. The caller then owns its transport, and must set
        /// its gateway's <see cref="Gateway.ReadyAt"/>.
        /// </summary>
        public Dial TakeOpen(double nowMs)
        {
            for (int index = 0; index < dials.Count; ++index)
            {
                Dial dial = dials[index];
                ITransport transport = dial.Transport;
                if (!transport.IsOpen) transport.Receive(ignored, 0, ignored.Length);
                transport.Flush();
                if (!transport.IsOpen && transport.CloseReason == null && nowMs - dial.StartedAt < TimeoutMs) continue;
                dials.RemoveAt(index--);
                if (transport.IsOpen) return dial;
                onFailure(dial.Gateway, transport.CloseReason ?? "no answer");
                transport.Dispose();
            }
            return null;
        }

        public void Stop()
        {
            dials.ForEach(dial => dial.Transport.Dispose());
            dials.Clear();
        }
    }
}
