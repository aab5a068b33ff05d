using System.Collections.Generic;
using Troupe.Capnp;

// The messages of schema/protocol.capnp that reach a game, as copies that it may keep.
namespace Troupe
{
    /// <summary>An amount of "exp", "gold" or anything else that the content pays.</summary>
    public sealed class Item
    {
        private Item(Wire.Amount.Reader from)
        {
            Name = from.Name;
            Amount = from.Amount;
        }

        public string Name { get; }
        public long Amount { get; }

        internal static Item[] ListOf(ListReader<Wire.Amount.Reader> from) => from.ToArray(one => new Item(one));
    }

    /// <summary>What an account has stored.</summary>
    public sealed class Profile
    {
        internal Profile(Wire.Profile.Reader from)
        {
            Level = (int)from.Level;
            Balances = Item.ListOf(from.Balances);
            LastRoom = from.LastRoom;
            Loadout = new Loadout(from.Loadout);
        }

        public int Level { get; }
        public IReadOnlyList<Item> Balances { get; }

        /// <summary>The blueprint of the last world that the player left.</summary>
        public string LastRoom { get; }

        public Loadout Loadout { get; }
    }

    /// <summary>The skills and operators that the game's backend allows. If a list is null, the content decides.</summary>
    public sealed class Loadout
    {
        internal Loadout(Wire.Loadout.Reader from)
        {
            Skills = from.HasSkills ? from.Skills.ToArray(id => id) : null;
            Operators = from.HasOperators ? from.Operators.ToArray(id => id) : null;
        }

        public IReadOnlyList<uint> Skills { get; }
        public IReadOnlyList<uint> Operators { get; }
    }

    /// <summary>A stored change of the profile.</summary>
    public sealed class Reward
    {
        internal Reward(Wire.Reward.Reader from)
        {
            Items = Item.ListOf(from.Items);
            Profile = new Profile(from.Profile);
        }

        /// <summary>The amounts are negative for a debit. The list is empty if only the loadout changed.</summary>
        public IReadOnlyList<Item> Items { get; }

        /// <summary>The profile after the change.</summary>
        public Profile Profile { get; }
    }

    /// <summary>How a room ended for the player.</summary>
    public sealed class Settlement
    {
        internal Settlement(Wire.Settlement.Reader from)
        {
            Room = from.Room;
            Result = from.Result;
            Score = from.Score;
            Seconds = (int)from.Seconds;
            Rewards = Item.ListOf(from.Rewards);
        }

        public ulong Room { get; }

        /// <summary>"win" or "lose" in a battle.</summary>
        public string Result { get; }

        public long Score { get; }
        public int Seconds { get; }
        public IReadOnlyList<Item> Rewards { get; }
    }

    /// <summary>A player's chat line. Never treat it as markup or rich text.</summary>
    public sealed class Chat
    {
        internal Chat(Wire.Chat.Reader from)
        {
            Player = from.Player;
            Name = from.Name;
            DisplayName = from.DisplayNameUtf8.Count > 0 ? from.DisplayName : Name;
            Text = from.Text;
        }

        public uint Player { get; }

        /// <summary>The speaker's account.</summary>
        public string Name { get; }

        /// <summary>The name to show. It is <see cref="Name"/> unless the login token gave another.</summary>
        public string DisplayName { get; }

        public string Text { get; }
    }

    /// <summary>Describes a room or a blueprint. A blueprint has no id.</summary>
    public sealed class RoomInfo
    {
        public RoomInfo()
        {
        }

        internal RoomInfo(Wire.RoomInfo.Reader from)
        {
            Id = from.Id;
            Name = from.Name;
            Blueprint = from.Blueprint;
            Kind = from.Kind;
            Players = (int)from.Players;
            Capacity = (int)from.Capacity;
        }

        public ulong Id { get; set; }
        public string Name { get; set; } = "";
        public string Blueprint { get; set; } = "";

        /// <summary>"world", "battle", "script", or a kind that the game has added.</summary>
        public string Kind { get; set; } = "";

        public int Players { get; set; }
        public int Capacity { get; set; }
    }

    /// <summary>A page of the public rooms.</summary>
    public sealed class RoomList
    {
        internal RoomList(Wire.RoomList.Reader from)
        {
            Rooms = from.Rooms.ToArray(room => new RoomInfo(room));
            More = from.More;
            Blueprints = from.Blueprints.ToArray(room => new RoomInfo(room));
        }

        public IReadOnlyList<RoomInfo> Rooms { get; }

        /// <summary>Whether there are rooms with higher ids.</summary>
        public bool More { get; }

        /// <summary>The blueprints from which rooms can be opened.</summary>
        public IReadOnlyList<RoomInfo> Blueprints { get; }
    }
}
