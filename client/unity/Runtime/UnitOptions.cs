using System;
using System.Runtime.InteropServices;

// These are copies of what phalanx.h documents, so a game may keep them.
namespace Phalanx {
    /// <summary>A cell, and the ap that a move to it costs.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct ReachableCell {
        public MapCell Cell;
        public int Ap;
    }

    public sealed class MoveOptions {
        /// <summary>"done" if the unit can move at all, or why not.</summary>
        public readonly string Verdict;
        /// <summary>In turns, where units stand on cells: the cheapest first, beginning with its own.</summary>
        public readonly ReachableCell[] Cells;
        /// <summary>In turns, with free movement: how far it can pay to walk over ground that costs 1.</summary>
        public readonly int Distance;
        public readonly bool IsCut;

        internal MoveOptions(Native.MoveOptions move) {
            Verdict = Native.FromUtf8(move.Verdict);
            Cells = Structs<ReachableCell>.ReadArray(move.Cells, move.CellCount);
            Distance = move.Distance;
            IsCut = move.IsCut != 0;
        }
    }

    /// <summary>Whom a unit can attack, or cast an ability on.</summary>
    public sealed class ActionOptions {
        /// <summary>-1 for the attack.</summary>
        public readonly int Ability;
        /// <summary>"done" if only the want of a target could stop it, or why not.</summary>
        public readonly string Verdict;
        /// <summary>The nearest first.</summary>
        public readonly int[] Targets;
        /// <summary>For an ability that is aimed at a point, where units stand on cells.</summary>
        public readonly MapCell[] Cells;
        public readonly bool IsCut;

        internal ActionOptions(Native.ActionOptions action) {
            Ability = action.Ability;
            Verdict = Native.FromUtf8(action.Verdict);
            Targets = Structs<int>.ReadArray(action.Targets, action.TargetCount);
            Cells = Structs<MapCell>.ReadArray(action.Cells, action.CellCount);
            IsCut = action.IsCut != 0;
        }
    }

    /// <summary>What a unit could do if a command for it ran on the tick after Tick.</summary>
    public sealed class UnitOptions {
        public readonly int Unit, Tick;
        /// <summary>"done" if it takes this seat's commands now. Otherwise it is why not, or "try_again", and the lists
        /// are empty.</summary>
        public readonly string Verdict;
        public readonly MoveOptions Move;
        public readonly ActionOptions Attack;
        public readonly ActionOptions[] Abilities;

        internal UnitOptions(IntPtr address) {
            var options = Structs<Native.UnitOptions>.Read(address);
            Unit = options.Unit;
            Tick = options.Tick;
            Verdict = Native.FromUtf8(options.Verdict);
            Move = new MoveOptions(options.Move);
            Attack = new ActionOptions(options.Attack);
            Abilities =
                Array.ConvertAll(Structs<Native.ActionOptions>.ReadArray(options.Abilities, options.AbilityCount),
                    each => new ActionOptions(each));
        }
    }
}
