using System;
using System.Threading.Tasks;
using Troupe.Transport;

namespace Troupe.Tests
{
    /// <summary>A player who walks to and fro in a town of its own.</summary>
    internal sealed class Pacer : IDisposable
    {
        private Receipt move;
        private bool isMoving;
        private int startX;

        public Pacer(string url, Dialer dialer, bool discovers = false)
        {
            string name = "p" + Guid.NewGuid().ToString("N").Substring(0, 12);
            Client = new Client(new ClientOptions { Url = url, Guest = name, Dialer = dialer, Discover = discovers });
            Client.OnDisconnect += _ => ++Disconnects;
            Await(Client.ConnectAsync());
        }

        public Client Client { get; }

        public World Town { get; private set; }

        public int Disconnects { get; private set; }

        /// <summary>How many moves the room has made.</summary>
        public int Moves { get; private set; }

        public Pacer Join()
        {
            Await(Client.CreateAsync(Client.Account, "town"));
            Town = (World)Client.Room;
            startX = Town.Self.X;
            return this;
        }

        public Pacer AwaitUdp()
        {
            Check.Eventually("it moves to UDP", () => Client.IsOnUdp, Client.Poll);
            return this;
        }

        /// <summary>Polls, and makes the next move once the last is done.</summary>
        public void Frame()
        {
            Client.Poll();
            if (isMoving && !move.IsDone) return;

            // A resume can lose a move's result. Pace checks by the player's cell that such a move was made.
            if (isMoving && move.Refusal != null && move.Refusal.Reason != "answerLost") throw move.Refusal;
            if (isMoving) ++Moves;
            move = Town.Move(Moves % 2 == 0 ? Direction.Right : Direction.Left);
            isMoving = true;
        }

        /// <summary>Makes so many more moves, and checks that none so far was lost or made twice.</summary>
        public void Pace(int moves)
        {
            int end = Moves + moves;
            Check.Eventually("the room makes the moves", () => Moves == end, Frame);
            Check.That(Client.Room == Town, "the mirror is the same");
            Check.Equal(startX + (Moves % 2), Town.Self.X);
        }

        public void Await(Task task)
        {
            Check.Eventually("the node answers", () => task.IsCompleted, Client.Poll);
            task.GetAwaiter().GetResult();
        }

        public void Dispose() => Client.Dispose();
    }
}
