using System;
using System.Collections.Generic;
using System.Threading;
using Troupe.Capnp;

namespace Troupe
{
    /// <summary>A request or a call, ready to be sent.</summary>
    internal sealed class Request
    {
        public uint Number { get; set; }
        public ArraySegment<byte> Framed { get; set; }
        public Outcome Outcome { get; } = new Outcome();

        /// <summary>A request that is cancelled while it is still queued is not sent.</summary>
        public CancellationToken Cancellation { get; set; }

        /// <summary>Whether a snapshot answers it.</summary>
        public bool IsResync { get; set; }
    }

    /// <summary>
    /// Requests wait here until the client is online and it is their turn. A request that is in flight when the
    /// connection breaks may have been carried out, so it is never sent again.
    /// </summary>
    internal abstract class RequestQueue
    {
        private const int Capacity = 64;

        private readonly Queue<Request> unsent = new Queue<Request>();
        private readonly List<Request> inFlight = new List<Request>();
        private readonly MessageBuilder builder = new MessageBuilder();
        private readonly Connection connection;
        private readonly int maxInFlight;

        protected RequestQueue(Connection connection, int maxInFlight)
        {
            this.connection = connection;
            this.maxInFlight = maxInFlight;
        }

        /// <summary>
        /// Queues a request. <paramref name="fill"/> writes it, and returns null or why it cannot be made.
        /// </summary>
        public Outcome Add(Request request, Func<Wire.ClientMessage.Builder, Refusal> fill)
        {
            request.Number = connection.NextRequest();
            Refusal refusal = connection.EndCause
                ?? (unsent.Count >= Capacity ? new Refusal("requestPending") : null)
                ?? fill(Wire.ClientMessage.Init(builder.Begin()).SetRequest(request.Number))
                ?? (connection.Fits(builder.Framed) ? null : Refusal.TooLarge(connection.MaxMessageBytes));
            if (refusal != null)
            {
                request.Outcome.Reject(refusal);
                return request.Outcome;
            }
            request.Framed = new ArraySegment<byte>(builder.Framed.ToArray());
            unsent.Enqueue(request);
            SendDue();
            return request.Outcome;
        }

        /// <summary>
        /// Removes the request with this number and returns its outcome, or null if it is not in this queue.
        /// </summary>
        public Outcome Take(uint number)
        {
            for (int index = 0; index < inFlight.Count; ++index)
            {
                Request request = inFlight[index];
                if (request.Number != number) continue;
                inFlight.RemoveAt(index);
                return request.Outcome;
            }
            return null;
        }

        public void SendDue()
        {
            while (connection.State == ClientState.Online && unsent.Count > 0 && inFlight.Count < maxInFlight)
            {
                if (unsent.Peek().Cancellation.IsCancellationRequested)
                {
                    unsent.Dequeue();
                    continue;
                }
                if (!TryTakeTurn(unsent.Peek())) return;
                Request request = unsent.Dequeue();
                inFlight.Add(request);
                connection.Send(request.Framed);
            }
        }

        /// <summary>Fails the requests in flight when the connection is lost. The others wait for the resume.</summary>
        public void Suspend(Refusal cause)
        {
            foreach (Request request in inFlight) request.Outcome.Reject(cause);
            inFlight.Clear();
        }

        public void End(Refusal cause)
        {
            Suspend(cause);
            while (unsent.Count > 0) unsent.Dequeue().Outcome.Reject(cause);
        }

        /// <summary>Returns whether the gateway's limits allow the request now, and counts it if so.</summary>
        protected abstract bool TryTakeTurn(Request request);
    }

    /// <summary>The queue of joins, leaves and other requests. The server takes only one at a time.</summary>
    internal sealed class Requests : RequestQueue
    {
        // A gateway counts a room list or a snapshot as ten messages, so requests are spaced out.
        private const double PauseMs = 100, Burst = 5;

        private readonly Context context;
        private double freeAt = double.NegativeInfinity;

        public Requests(Context context, Connection connection) : base(connection, 1) => this.context = context;

        /// <summary>The number of the join or resync that is resolved when the room's snapshot arrives.</summary>
        public uint AwaitingSnapshot { get; set; }

        protected override bool TryTakeTurn(Request request)
        {
            double now = context.NowMs;
            if (now < freeAt) return false;
            freeAt = Math.Max(freeAt, now - Burst * PauseMs) + PauseMs;
            if (request.IsResync) AwaitingSnapshot = request.Number;
            return true;
        }
    }

    /// <summary>The queue of calls to services. Several can be in flight, and they do not delay other requests.</summary>
    internal sealed class Calls : RequestQueue
    {
        // A gateway refuses a call while this many are unanswered.
        private const int MaxInFlight = 32;

        private readonly Context context;
        private readonly RateLimiter rateLimiter;

        public Calls(Context context, Connection connection, RateLimiter rateLimiter) : base(connection, MaxInFlight)
        {
            this.context = context;
            this.rateLimiter = rateLimiter;
        }

        protected override bool TryTakeTurn(Request request) => rateLimiter.TryTake(context.NowMs, request.Framed.Count);
    }
}
