using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using Phalanx;

// Takes both human seats of tests/client/allies.toml or of initiative.toml.
static class SeatsTest {
    static readonly List<Game> games = new List<Game>();

    static void Expect(string expected, string actual) {
        if (expected != actual) throw new Exception($"expected {expected}, got {actual}");
    }

    static Game Join(string address, int seat) {
        var game = new Game(new Options { Address = address, Seat = seat });
        game.Failed += failure => { throw new Exception(failure.Message); };
        games.Add(game);
        return game;
    }

    static void PollUntil(Func<bool> done) {
        for (; !done(); Thread.Sleep(2)) games.ForEach(game => game.Poll());
    }

    static void Allies(Game two, Game one) {
        var verdicts = new List<string>();
        var heard = new List<string>();
        var conceded = new List<int>();
        two.Judged += fate => verdicts.Add(fate.Verdict);
        one.Said += said => heard.Add($"{said.Seat} {BitConverter.ToString(said.Payload)} {said.ToAll}");
        one.SeatChanged += conceded.Add;
        PollUntil(() => one.Status.Tick > 0 && two.Status.Tick > 0);
        Expect("1 2", $"{two.Status.Team} {two.Status.Seat}");
        Expect("1 1 Human; 2 1 Human; 3 2 Computer",
            string.Join("; ", two.Seats.Select(seat => $"{seat.Number} {seat.Team} {seat.Player}")));
        Expect("1 2 2 0 3", string.Join(" ", Enumerable.Range(1, 5).Select(two.Current.Owner)));
        two.Send(new Command { Kind = CommandKind.Stop, Units = new[] { 1, 2 } });
        two.Send(new Command { Kind = CommandKind.AttackMove, Units = new[] { 2, 3 }, X = 15000 });
        two.Send(new Command { Kind = CommandKind.Move, Unit = 2, X = 1000, Y = -2000, Queue = true });
        two.Say(new byte[] { 7, 0, 255 }, true);
        PollUntil(() => verdicts.Count == 3 && heard.Count == 1);
        Expect("not_your_unit done done", string.Join(" ", verdicts));
        Expect("2 07-00-FF True", heard[0]);
        List<UnitOrder> orders = two.Current.Orders(2);
        Expect("AttackMove Walking, Move -2000", $"{orders[0].Kind} {orders[0].Stage}, {orders[1].Kind} {orders[1].Y}");
        two.Surrender();
        PollUntil(() => conceded.Count > 0);
        Expect("2 False True", $"{conceded[0]} {one.Seats[0].HasConceded} {one.Seats[1].HasConceded}");
    }

    static void Initiative(Game one, Game two) {
        var decisions = new List<string>();
        one.Decided += made => decisions.Add($"{made.Order.Kind} {made.Unit} {made.Seat} {made.Motive}");
        PollUntil(() => one.IsMyTurn);
        one.Send(new Command { Kind = CommandKind.EndTurn });
        PollUntil(() => two.IsMyTurn);
        Expect("2 1 0", $"{two.Status.ActiveUnit} {two.Current.TurnsEnded(1)} {two.Current.TurnsEnded(2)}");
        two.Send(new Command { Kind = CommandKind.EndTurn });
        PollUntil(() => decisions.Count == 2);
        Expect("Attack 3 0 harm; EndTurn 0 3 ", string.Join("; ", decisions));
    }

    static void Main(string[] args) {
        if (args[0] == "allies") Allies(Join(args[1], 2), Join(args[1], 1));
        else Initiative(Join(args[1], 1), Join(args[1], 2));
        games.ForEach(game => game.Dispose());
    }
}
