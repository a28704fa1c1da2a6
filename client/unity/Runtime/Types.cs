using System;
using System.Runtime.InteropServices;

// These mirror phalanx.h, which documents each field. Amounts and positions are in thousandths.
namespace Phalanx {
    public enum Link { Connecting, Online, Reconnecting, Closed }

    public enum Phase { Waiting, Deploying, Running, Paused, Stalled, Over }

    /// <summary>The lists of the catalog. An id is a position in one.</summary>
    public enum Catalog { UnitTypes, Effects, Abilities, Items, DamageTypes, Attributes, Commands, Terrains }

    public enum CommandKind {
        Move,
        Attack,
        Stop,
        Cast,
        Consume,
        Equip,
        Unequip,
        Drop,
        EndTurn,
        Custom = 10,
        CastAt,
        AttackMove = 14
    }

    [Flags]
    public enum Control : uint { Act = 1, Move = 2, Cast = 4, Item = 8, Targeting = 16, Sight = 32 }

    /// <summary>Type is the form that it has, and Team the side that it fights for. Frame.Life has its own.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Unit {
        public int Id, Type, Team, X, Y, Target, Hp, MaxHp, Shield;
        public Control Blocked;
    }

    /// <summary>One instance of a buff or a debuff. Its Uid is never used again in the match.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Effect {
        public int Uid, Definition, Holder, Source, Stacks;
        internal int suppressed;
        public int AppliedTick, EndsAt;

        public bool IsSuppressed => suppressed != 0;
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Status {
        public ulong Hash, ReceivedBytes;
        public Link Link;
        public Phase Phase;
        internal int finished;
        public int Team, Tick, TickRate, ActiveTeam, VerifiedTicks, Desyncs, Reconnects, RoundTripMicroseconds;
        internal int lockstep;
        public int Seat, ActiveUnit, MaxSayBytes, MaxGroupUnits;

        public bool IsFinished => finished != 0;
        /// <summary>False for a mirror, which a lockstep client becomes on a server of another revision, and under
        /// fog.</summary>
        public bool IsLockstep => lockstep != 0;
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Placement {
        public int Unit, X, Y, Type;
    }

    public struct Hit {
        public int Source, Target, DamageType, Amount, Absorbed, EffectUid;
    }

    /// <summary>An attack that its target evaded, by the effect Definition.</summary>
    public struct Miss {
        public int Source, Target, Definition, EffectUid;
    }

    public struct Fate {
        public ulong Sequence;
        public int Tick;
        /// <summary>"done", or why not.</summary>
        public string Verdict;
    }

    /// <summary>A cell that was wrong, and has been mended.</summary>
    public struct Desync {
        public int Tick, Row;
        public string Table, Column;
    }

    public struct Ending {
        public int Tick, Winner;
        public ulong Hash;
        public string Reason;
        public bool IsVerified;
    }

    public struct Failure {
        public string Reason, Message;
    }

    public sealed class Deployment {
        public Placement[] Units;
        /// <summary>The team's other units, which this seat cannot move and must keep clear of.</summary>
        public Placement[] AlliedUnits;
        /// <summary>The teams whose seats are all ready. Team 1 is the lowest bit.</summary>
        public ulong ReadyTeams;
        public int[] ReadySeats;
        public int MinX, MinY, MaxX, MaxY, TimeLeftMilliseconds;
    }

    public struct Command {
        public CommandKind Kind;
        /// <summary>Subject is an ability, an item or a game's own command.</summary>
        public int Unit, Target, Subject, X, Y;
        public int[] Arguments;
        /// <summary>A group, in place of Unit.</summary>
        public int[] Units;
        /// <summary>In real time: do this after the orders that the unit already has.</summary>
        public bool Queue;
    }

    public sealed class Options {
        /// <summary>"HOST:PORT"</summary>
        public string Address = "127.0.0.1:7777";
        /// <summary>More servers that may have the match or know where it is. Any may be sent the token.</summary>
        public string[] OtherAddresses;
        /// <summary>The name that every server's certificate must be for. It implies Tls.</summary>
        public string ServerName;
        public string Match, Token, CaFile, Build;
        public bool Lockstep, Spectate, Tls;
        public bool Events = true, Zstd = true, Reconnect = true, FollowRedirects = true, MirrorFallback = true;
        /// <summary>0 is the default for each.</summary>
        public int Team, EveryTicks, ReconnectForMilliseconds, CorruptAtTick;
        /// <summary>Asks for this very seat, whereas Team asks for the first free seat of that team.</summary>
        public int Seat;
        /// <summary>Watches, and under fog asks for this team's view.</summary>
        public int View;
        /// <summary>With this the game has no server, and Address does not count.</summary>
        public LocalBattle Local;
    }

    public sealed class PhalanxException : Exception {
        public PhalanxException(string message) : base(message) {}
    }
}
