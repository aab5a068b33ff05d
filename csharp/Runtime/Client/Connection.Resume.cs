using System;

namespace Troupe
{
    // This part of the class notices a failed gateway, and resumes on another.
    internal sealed partial class Connection
    {
        private const double LoginTimeoutMs = 5000;
        private const double PingIntervalMs = 1000, PingTimeoutMs = 3000;

        // A first login that no node answers gives up sooner, because its address may be wrong.
        private const double FirstLoginPatienceMs = 3000;

        // A game that loads a scene does not poll, and its transport does no work meanwhile. So the
        // timeouts run on a clock that counts at most this much of each gap between two polls.
        private const double MaxCountedGapMs = 250;

        private readonly Gateways gateways;
        private readonly Dials dials;

        // These are on the system's clock.
        private double lastPollAt, pingedAt;

        // These are on the clock of the timeouts.
        private double polledMs, loginSentAt, heardAt, offlineSince;

        // The last reason why the client is offline. It is reported if the client gives up.
        private Refusal lastFailure;
        private bool wasAnswered, awaitsPong;

        /// <summary>The last round trip to the gateway.</summary>
        public double LatencyMs { get; private set; }

        private bool IsOutOfPatience
        {
            get
            {
                double offlineMs = polledMs - offlineSince;
                return offlineMs >= options.PatienceMs || (!wasAnswered && offlineMs >= FirstLoginPatienceMs && gateways.HaveAllFailed);
            }
        }

        public void Start()
        {
            lastPollAt = context.NowMs;
            dials.StartIfDue(polledMs);
            State = ClientState.Connecting;
        }

        public void End(Refusal cause)
        {
            if (State == ClientState.Ended) return;
            State = ClientState.Ended;
            EndCause = cause;
            dials.Stop();
            Flush();
            CloseActive();
            listener.OnEnd(cause);
        }

        private void CountTime()
        {
            double now = context.NowMs;
            if (State != ClientState.Idle) polledMs += Math.Min(now - lastPollAt, MaxCountedGapMs);
            lastPollAt = now;
        }

        /// <summary>While offline: logs in on an open transport, or gives up, or dials the next gateway.</summary>
        private void Connect()
        {
            if (State != ClientState.Connecting) return;
            active = dials.TakeOpen(polledMs);
            if (active != null)
            {
                loginSentAt = polledMs;
                LogIn();
            }
            else if (lastFailure != null && IsOutOfPatience)
            {
                End(lastFailure);
            }
            else
            {
                dials.StartIfDue(polledMs);
            }
        }

        private void OnDialFailure(Gateway gateway, string why)
        {
            gateway.Fail(polledMs);

            // Keep a node's own reason, which says more than an address that does not answer.
            if (lastFailure == null || !wasAnswered) lastFailure = RefusalFor(gateway, why);
        }

        private void CloseActive()
        {
            active?.Transport.Dispose();
            active = null;
        }

        private void GoOnline(Wire.Welcome.Reader welcome)
        {
            State = ClientState.Online;
            awaitsPong = false;
            pingedAt = double.NegativeInfinity;
            dials.Stop();
            gateways.OnWelcome(active.Gateway);
            if (options.Discover) gateways.Learn(welcome.Gateways, active.Gateway);
        }

        private void OnPong()
        {
            if (awaitsPong) LatencyMs = context.NowMs - pingedAt;
            awaitsPong = false;
        }

        private void OnGoodbye(Wire.Goodbye.Reader goodbye)
        {
            var cause = new Refusal(goodbye.Reason, goodbye.Detail);
            gateways.Preferred = gateways.Preferred ?? active.Gateway;
            if (options.Discover) gateways.Learn(goodbye.Gateways, active.Gateway);
            if (goodbye.Resumable) Reconnect(cause);
            else End(cause);
        }

        private void KeepAlive()
        {
            if (active == null)
            {
                Connect();
            }
            else if (active.Transport.CloseReason != null)
            {
                DropTransport(wasAnswered ? active.Transport.CloseReason : ExplainEarlyClose());
            }
            else if (State == ClientState.Connecting)
            {
                if (polledMs - loginSentAt >= LoginTimeoutMs) DropTransport("no answer to the login");
            }
            else if (awaitsPong)
            {
                if (polledMs - heardAt >= PingTimeoutMs) DropTransport("no answer to a ping");
            }
            else if (lastPollAt - pingedAt >= PingIntervalMs)
            {
                pingedAt = context.NowMs;
                heardAt = polledMs;
                awaitsPong = true;
                BeginRequest().SetPing();
                Send(builder.Framed);
            }
        }

        /// <summary>A TLS port closes without an answer when it gets unencrypted bytes.</summary>
        private string ExplainEarlyClose()
        {
            if (decoder.IsInMessage) return WrongPort;
            string why = active.Transport.CloseReason;
            return active.Gateway.Url.Scheme == "tcp" ? why + ", so this port may need TLS or WebSocket" : why;
        }

        private Refusal RefusalFor(Gateway gateway, string why) =>
            new Refusal(wasAnswered ? "connectionLost" : "unreachable", $"{gateway.Url}: {why}");

        private void DropTransport(string why) => Reconnect(RefusalFor(active.Gateway, why));

        private void Reconnect(Refusal cause)
        {
            bool wasOnline = State == ClientState.Online;
            if (wasOnline)
            {
                offlineSince = polledMs;
                gateways.OnLoss(active.Gateway, polledMs);
            }
            else
            {
                active.Gateway.Fail(polledMs, isBusy: cause.Reason == "busy" || cause.Reason == "issuerUnavailable");
            }
            lastFailure = cause;
            State = ClientState.Connecting;
            CloseActive();
            if (wasOnline) listener.OnDisconnect(cause);
            Connect();
        }
    }
}
