using System.Runtime.InteropServices;

// These mirror phalanx.h, which documents each field.
namespace Phalanx {
    /// <summary>A length of time, in ticks or in turns. A Count of 0 is no time at all.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Duration {
        public int Count;
        internal int inTurns;

        public bool InTurns => inTurns != 0;
        public bool IsPermanent => Count == int.MaxValue;
    }

    /// <summary>What a command to cast an ability names: nothing, a unit for Cast, or a point for CastAt.</summary>
    public enum Aim { Self, Unit, Point }

    /// <summary>An ability as the rules define it, before any cooldown_scale.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct AbilityFacts {
        public Aim Aim;
        internal int range;
        public int Area, Mana, Ap;
        public Duration Cooldown, CastTime, Channel;
        public int Charges;
        public Duration Recharge;
        internal int automatic, straightWidth;

        /// <summary>Null if there is no limit.</summary>
        public int? Range => range >= 0 ? range : (int?)null;
        public bool IsAutomatic => automatic != 0;
        /// <summary>Null unless its projectile flies straight.</summary>
        public int? StraightWidth => straightWidth >= 0 ? straightWidth : (int?)null;
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct EffectFacts {
        public Duration Duration;
        public int MaxStacks;
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct ItemFacts {
        internal int consume, equip, worn;

        /// <summary>The effect of consuming it, or null if it cannot be consumed.</summary>
        public int? Consume => consume >= 0 ? consume : (int?)null;
        /// <summary>The effect of wearing it, if any.</summary>
        public int? Equip => equip >= 0 ? equip : (int?)null;
        public bool CanBeWorn => worn != 0;
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Turn {
        public int Team, Unit, BeganTick, TickLimit;
        internal int ticksLeft;

        /// <summary>Until it ends by itself, or null if it has no limit.</summary>
        public int? TicksLeft => ticksLeft >= 0 ? ticksLeft : (int?)null;
    }
}
