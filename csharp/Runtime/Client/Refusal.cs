using System;
using System.Diagnostics.CodeAnalysis;

namespace Troupe
{
    /// <summary>Why a request, an input or a connection failed. The SDK's tasks fail with one.</summary>
    [SuppressMessage("Naming", "CA1710", Justification = "It has this name in every SDK, and events carry it too.")]
    public sealed class Refusal : Exception
    {
        public Refusal(string reason, string detail = "")
            : base(string.IsNullOrEmpty(detail) ? reason : $"{reason}: {detail}")
        {
            Reason = reason;
            Detail = detail ?? "";
        }

        /// <summary>A name that code can compare, such as "roomFull" or "onCooldown".</summary>
        public string Reason { get; }

        /// <summary>An explanation for people to read. It may be empty.</summary>
        public string Detail { get; }

        internal static Refusal TooLarge(int maxBytes) => new Refusal("tooLarge", $"a message may have {maxBytes} bytes");

        /// <summary>Refusals are shared, but throwing one stores a stack trace in it. So each task throws a copy.</summary>
        internal Refusal Copy() => new Refusal(Reason, Detail);
    }
}
