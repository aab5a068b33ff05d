using System;

namespace Troupe
{
    /// <summary>Paces a client's inputs and calls, so that it stays within a gateway's default limits.</summary>
    internal sealed class Allowance
    {
        // A gateway cuts off a client at 100 messages a second with a burst of 300. The margin is for
        // requests, and for a network that bunches messages.
        private const double PerSecond = 80, Burst = 100;

        // A gateway counts one message for every so many bytes of an input's or a call's body.
        private const double BytesPerMessage = 64, BytesPerMessageToScript = 128;

        // What an encoded input has around the body that is counted.
        private const int EnvelopeBytes = 60;

        private double left = Burst;
        private double countedAt = double.NegativeInfinity;

        /// <summary>Whether a message of this size may go now. If so, it is counted.</summary>
        public bool TryTake(double nowMs, int bytes, bool isToScript = false)
        {
            left = Math.Min(Burst, left + (nowMs - countedAt) * PerSecond / 1000);
            countedAt = nowMs;
            if (left < 1) return false;
            double unit = isToScript ? BytesPerMessageToScript : BytesPerMessage;
            left -= Math.Max(1, Math.Ceiling((bytes - EnvelopeBytes) / unit));
            return true;
        }
    }
}
