using System;

namespace Troupe
{
    /// <summary>A token bucket that keeps a client's inputs and calls within a gateway's default limits.</summary>
    internal sealed class RateLimiter
    {
        // By default, a gateway disconnects a client that sends more than 100 messages a second, after a burst of 300.
        // These rates are lower, to leave room for requests and for a network that delivers several messages at once.
        private const double PerSecond = 80, Burst = 100;

        // A gateway counts a large input or call as one message for each so many bytes of its body.
        private const double BytesPerMessage = 64, BytesPerMessageToScript = 128;

        // The bytes of an encoded input that are not its body, and so are not counted.
        private const int EnvelopeBytes = 60;

        private double tokens = Burst;
        private double refilledAt = double.NegativeInfinity;

        /// <summary>Returns whether a message of this size may be sent now, and counts it if so.</summary>
        public bool TryTake(double nowMs, int bytes, bool isToScript = false)
        {
            tokens = Math.Min(Burst, tokens + (nowMs - refilledAt) * PerSecond / 1000);
            refilledAt = nowMs;
            if (tokens < 1) return false;
            double unit = isToScript ? BytesPerMessageToScript : BytesPerMessage;
            tokens -= Math.Max(1, Math.Ceiling((bytes - EnvelopeBytes) / unit));
            return true;
        }
    }
}
