using System.Runtime.InteropServices;

// These mirror phalanx.h, which documents each field.
namespace Phalanx {
    /// <summary>One that dies unseen stays OutOfSight.</summary>
    public enum SightingStatus { InSight, OutOfSight, KnownDead }

    /// <summary>What a team under fog knows of a unit that it has seen.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Sighting {
        public int Unit, Type, Team;
        public SightingStatus Status;
        public int CameTick, LeftTick;
        /// <summary>Where it is, or else where it was last seen.</summary>
        public MapPoint At;
    }

    public enum CellSight : byte { NeverSeen, SeenBefore, InSight }
}
