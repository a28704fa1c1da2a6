using System.Runtime.InteropServices;

namespace Phalanx {
    /// <summary>Who gives a seat's orders. StandIn is the computer in a human's seat.</summary>
    public enum SeatPlayer { Human, Computer, StandIn }

    /// <summary>Only an attack-move stays in its queue once it has begun.</summary>
    public enum OrderStage { Waiting, Walking, Fighting }

    /// <summary>A place from which orders are given.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Seat {
        public int Number, Team;
        public SeatPlayer Player;
        internal int conceded, endedTurn;

        public bool HasConceded => conceded != 0;
        /// <summary>It has ended the turn, and its team has not.</summary>
        public bool HasEndedTurn => endedTurn != 0;
    }

    /// <summary>A command that a unit has yet to carry out, or that the computer gave.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct UnitOrder {
        public CommandKind Kind;
        public int Target, Subject, X, Y;
        public OrderStage Stage;
    }

    /// <summary>What the computer, or its own conduct, had a unit do. The end of a turn has only its Seat.</summary>
    public struct Decision {
        public int Unit, Seat;
        public UnitOrder Order;
        /// <summary>Such as "finish" or "retreat".</summary>
        public string Motive;
        /// <summary>The unit that the motive is about, and the score of this choice.</summary>
        public int Concerns, Score;
    }

    /// <summary>What a seat said, which may be this client's own.</summary>
    public struct SeatMessage {
        public int Seat, Tick;
        /// <summary>Any bytes that a player chose, so check them before use.</summary>
        public byte[] Payload;
        public bool ToAll;
        /// <summary>Why nobody got what this client said, or an empty text.</summary>
        public string Refusal;
    }
}
