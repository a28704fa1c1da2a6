using System.Runtime.InteropServices;

// These mirror phalanx.h, which documents each field.
namespace Phalanx {
    /// <summary>When something happens: on a tick, or once a count of turns has reached At.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Due {
        public int At;
        internal int inTurns;

        public bool InTurns => inTurns != 0;
        public bool IsNever => At == int.MaxValue;
    }

    /// <summary>What a unit is in itself, whatever form or side it has just now.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Life {
        public int OwnType, OwnTeam;
        internal int prop;
        public int Summoner;
        public Due Ends;

        public bool IsProp => prop != 0;
    }

    /// <summary>A dead unit that an ability can still be cast on, or that is to rise.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Corpse {
        public int Unit, Type, Team;
        public MapPoint At;
        public int RotsAt;
        public Due Rises;
        public MapPoint RisesWhere;
        public int RisesWithHp, RaisedBy;
    }

    public enum Side { Allies, Enemies, Everyone }

    /// <summary>A circle that an action has left. Its first three fields name it for the whole match.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Zone {
        public int LeftTick, Source, Order, Definition, Team;
        public Side Side;
        public MapPoint At;
        public int Radius;
        public Due Ends;
    }

    /// <summary>A cast time or a channel that is going on.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Cast {
        public int Unit, Ability, Target;
        public MapPoint Point;
        public int EndsAt, NextPulseAt;
        internal int aimHidden;

        /// <summary>Under fog an enemy's aim is hidden, and then Target and Point mean nothing.</summary>
        public bool IsAimHidden => aimHidden != 0;
        public bool IsChannel => NextPulseAt != 0;
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Cooldown {
        public int Ability, ReadyAt;
        internal int charges;
        public int RechargedAt;

        /// <summary>Null for an ability without charges.</summary>
        public int? Charges => charges >= 0 ? charges : (int?)null;
    }

    /// <summary>An attack or a cast in flight. Its first three fields name it, unless fog hides its source.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Projectile {
        public int LaunchTick, Source, Order, SourceType;
        internal int ability;
        public int Target;
        public MapPoint At;
        internal MapPoint goal;
        internal int goalHidden;

        /// <summary>Null for an attack.</summary>
        public int? Ability => ability >= 0 ? ability : (int?)null;
        /// <summary>Where it flies to. Under fog an enemy's is null.</summary>
        public MapPoint? Goal => goalHidden == 0 ? goal : (MapPoint?)null;
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct CarriedItem {
        public int Item, Count, Equipped;
    }

    public enum LogKind {
        Attack = 1,
        Cast,
        Damage,
        Heal,
        Share,
        Change,
        Apply,
        Remove,
        LoseStacks,
        Suppress,
        Resume,
        Death,
        Summon,
        Turn,
        Limit,
        CastStart,
        Interrupt,
        Move,
        Survive,
        Miss,
        Terrain,
        Arrive,
        Order,
        Motive,
        Zone,
        Rise,
        Transform,
        Convert,
        Cooldown,
        Copy,
        Channel,
    }

    /// <summary>A line of the combat log. event.proto says what the fields mean for each kind.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct LogEntry {
        public int Tick;
        public LogKind Kind;
        public int Cause, Source, Target, Definition, EffectUid, Subject, Amount, Raw, Reacted, Absorbed;
    }
}
