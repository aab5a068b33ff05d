using Troupe.Capnp;

namespace Troupe.Transport
{
    /// <summary>
    /// Numbers and encrypts the datagrams of one connection. It decrypts the other side's, and drops repeats.
    /// </summary>
    internal sealed class DatagramCipher
    {
        private const int RememberedNumbers = 64;

        private readonly ulong connection;
        private readonly ChaCha20Poly1305 sealer;
        private readonly ChaCha20Poly1305 opener;
        private readonly byte[] nonce = new byte[ChaCha20.NonceBytes];
        private uint lastSent;
        private uint highestAccepted;

        // Bit n is set if the number that is n below the highest was accepted. No datagram has the number 0.
        private ulong accepted = 1;

        public DatagramCipher(ulong connection, byte[] ownKey, byte[] otherKey, uint lastSent = 0)
        {
            this.connection = connection;
            this.lastSent = lastSent;
            sealer = new ChaCha20Poly1305(ownKey);
            opener = new ChaCha20Poly1305(otherKey);
        }

        /// <summary>Completes a datagram around its body. Returns its size, or 0 if all numbers are used.</summary>
        public int Seal(byte[] datagram, int bodySize)
        {
            if (lastSent == uint.MaxValue) return 0;
            LittleEndian.Write(datagram, Datagram.ConnectionAt, 8, connection);
            LittleEndian.Write(datagram, Datagram.NumberAt, 4, ++lastSent);
            LittleEndian.Write(nonce, 0, 4, lastSent);
            sealer.Seal(nonce, datagram, Datagram.BodyAt, bodySize);
            return Datagram.BodyAt + bodySize + ChaCha20Poly1305.TagBytes;
        }

        /// <summary>
        /// Decrypts a datagram in place, and returns the size of its body, or 0 if it must be dropped.
        /// <paramref name="advance"/> is how far its number is above the highest before: 0 if it is
        /// not the newest, and more than 1 if a number was skipped.
        /// </summary>
        public int Open(byte[] datagram, int size, out uint advance)
        {
            advance = 0;
            int bodySize = size - Datagram.BodyAt - ChaCha20Poly1305.TagBytes;
            if (bodySize <= 0 || size > Datagram.MaxBytes) return 0;
            uint number = LittleEndian.UInt32(datagram, Datagram.NumberAt);
            if (LittleEndian.UInt64(datagram, Datagram.ConnectionAt) != connection || !IsFresh(number)) return 0;
            LittleEndian.Write(nonce, 0, 4, number);
            if (!opener.TryOpen(nonce, datagram, Datagram.BodyAt, bodySize)) return 0;

            if (number > highestAccepted)
            {
                advance = number - highestAccepted;
                accepted = advance < RememberedNumbers ? accepted << (int)advance : 0;
                highestAccepted = number;
            }
            accepted |= 1UL << (int)(highestAccepted - number);
            return bodySize;
        }

        private bool IsFresh(uint number)
        {
            if (number > highestAccepted) return true;
            uint age = highestAccepted - number;
            return age < RememberedNumbers && (accepted & (1UL << (int)age)) == 0;
        }
    }
}
