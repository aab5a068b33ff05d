using System;

namespace Troupe.Transport
{
    /// <summary>The smoothed round trip of RFC 6298.</summary>
    internal sealed class RoundTrip
    {
        private const double MinMarginMs = 20;

        private double smoothedMs = 100;
        private double variationMs = 50;
        private bool hasSample;

        public int TimeoutMs => (int)(smoothedMs + Math.Max(4 * variationMs, MinMarginMs));

        public void AddSample(int ms)
        {
            variationMs = hasSample ? (0.75 * variationMs) + (0.25 * Math.Abs(smoothedMs - ms)) : ms / 2.0;
            smoothedMs = hasSample ? (0.875 * smoothedMs) + (0.125 * ms) : ms;
            hasSample = true;
        }
    }
}
