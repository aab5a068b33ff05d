using System;
using System.Security.Cryptography;

namespace Troupe.Transport
{
    /// <summary>
    /// Carries the stream in binary WebSocket messages, over TCP or TLS. The platform's own client is not used, because
    /// it allocates for each message, and on Mono it cannot be given trusted certificates.
    /// </summary>
    internal sealed class WebSocketTransport : ITransport
    {
        private const int ChunkBytes = 16384;
        private const int MaxHeaderBytes = 8;
        private const int MaskBytes = 4;
        private const int FinalBit = 0x80;
        private const int MaskBit = 0x80;

        // The second byte of a frame holds a length up to 125, or else says how many bytes do.
        private const int MaxShortLength = 125;
        private const int InTwoBytes = 126;
        private const int InEightBytes = 127;

        private static readonly byte[] NormalClosure = { 0x03, 0xe8 };

        private readonly ITransport inner;
        private readonly RandomNumberGenerator random = RandomNumberGenerator.Create();
        private readonly ByteQueue received = new ByteQueue();
        private readonly ByteQueue outgoing = new ByteQueue();
        private readonly byte[] chunk = new byte[MaxHeaderBytes + ChunkBytes];
        private readonly byte[] masks = new byte[256 * MaskBytes];
        private WebSocketHandshake handshake;
        private int nextMask;
        private long payloadLeft;

        public WebSocketTransport(Uri url, ITransport inner)
        {
            this.inner = inner;
            handshake = new WebSocketHandshake(url, random);
            inner.Send(handshake.Request, 0, handshake.Request.Length);
        }

        private enum Opcode
        {
            Continuation = 0,
            Binary = 2,
            Close = 8,
            Ping = 9,
            Pong = 10,
        }

        public bool IsOpen => handshake == null && CloseReason == null;

        public string CloseReason { get; private set; }

        public int Receive(byte[] buffer, int offset, int count)
        {
            bool hasRead = false;
            while (CloseReason == null)
            {
                if (payloadLeft > 0 && received.Count > 0)
                {
                    int size = received.Read(buffer, offset, (int)Math.Min(count, payloadLeft));
                    payloadLeft -= size;
                    return size;
                }
                if (handshake != null ? TakeAnswer() : TakeHeader()) continue;

                // Reading only once keeps a flood of pings from holding the game's thread.
                if (hasRead || !ReadInner()) break;
                hasRead = true;
            }
            return 0;
        }

        public void Send(byte[] buffer, int offset, int count)
        {
            if (CloseReason == null && !outgoing.TryWrite(buffer, offset, count)) CloseReason = CloseReasons.Overflow;
        }

        public void Flush()
        {
            while (IsOpen && outgoing.Count > 0)
            {
                int size = Math.Min(outgoing.Count, ChunkBytes);
                SendFrame(Opcode.Binary, outgoing.Bytes, outgoing.Start, size);
                outgoing.Drop(size);
            }
            inner.Flush();
        }

        public void Dispose()
        {
            Flush();
            if (IsOpen) SendFrame(Opcode.Close, NormalClosure, 0, NormalClosure.Length);
            CloseReason = CloseReason ?? CloseReasons.ByClient;
            inner.Dispose();
            random.Dispose();
        }

        private bool ReadInner()
        {
            int size = inner.Receive(chunk, 0, ChunkBytes);
            received.TryWrite(chunk, 0, size);
            if (size == 0) CloseReason = inner.CloseReason;
            if (handshake != null && CloseReason == CloseReasons.ByNode) CloseReason += ", so this port may need TLS or have no WebSocket";
            return size > 0;
        }

        private bool TakeAnswer()
        {
            string answer = WebSocketHandshake.TakeAnswer(received);
            if (answer == null)
            {
                return received.Count > WebSocketHandshake.MaxAnswerBytes && Close("the WebSocket's answer is too long");
            }
            CloseReason = handshake.FindFailure(answer);
            handshake = null;
            return true;
        }

        /// <summary>Takes a data frame's header or a whole control frame. Returns false if more must come first.</summary>
        private bool TakeHeader()
        {
            if (received.Count < 2) return false;
            byte[] bytes = received.Bytes;
            int first = bytes[received.Start], second = bytes[received.Start + 1];
            int headerSize = second == InEightBytes ? 10 : second == InTwoBytes ? 4 : 2;
            if (received.Count < headerSize) return false;
            long size = headerSize == 2 ? second : 0;
            for (int i = 2; i < headerSize; ++i) size = (size << 8) | bytes[received.Start + i];

            // A reserved bit makes the opcode an unknown one.
            var opcode = (Opcode)(first & ~FinalBit);
            bool isData = opcode == Opcode.Binary || opcode == Opcode.Continuation;
            bool isControl = opcode >= Opcode.Close && opcode <= Opcode.Pong && first >= FinalBit && size <= MaxShortLength;
            if (second >= MaskBit || size < 0 || !(isData || isControl)) return Close("a WebSocket frame is malformed");
            if (isControl && received.Count < headerSize + size) return false;

            received.Drop(headerSize);
            if (isData) payloadLeft = size;
            else TakeControl(opcode, (int)size);
            return true;
        }

        private void TakeControl(Opcode opcode, int size)
        {
            if (opcode == Opcode.Ping) SendFrame(Opcode.Pong, received.Bytes, received.Start, size);
            if (opcode == Opcode.Close)
            {
                SendFrame(Opcode.Close, NormalClosure, 0, NormalClosure.Length);
                CloseReason = CloseReasons.ByNode;
            }
            received.Drop(size);
        }

        private void SendFrame(Opcode opcode, byte[] payload, int offset, int count)
        {
            int at = 0;
            chunk[at++] = (byte)(FinalBit | (int)opcode);
            chunk[at++] = (byte)(MaskBit | Math.Min(count, InTwoBytes));
            if (count > MaxShortLength)
            {
                chunk[at++] = (byte)(count >> 8);
                chunk[at++] = (byte)count;
            }
            if (nextMask == 0) random.GetBytes(masks);
            Buffer.BlockCopy(masks, nextMask, chunk, at, MaskBytes);
            at += MaskBytes;
            for (int i = 0; i < count; ++i) chunk[at++] = (byte)(payload[offset + i] ^ masks[nextMask + (i % MaskBytes)]);
            nextMask = (nextMask + MaskBytes) % masks.Length;
            inner.Send(chunk, 0, at);
        }

        private bool Close(string reason)
        {
            CloseReason = reason;
            return true;
        }
    }
}
