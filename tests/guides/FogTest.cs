using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using Phalanx;

// Watches team 1's view of a recording of tests/client/dusk.toml, and asks for lockstep.
static class FogTest {
    static void Expect(string expected, string actual) {
        if (expected != actual) throw new Exception($"expected {expected}, got {actual}");
    }

    static void Main(string[] args) {
        using (var game = new Game(new Options { Address = args[0], View = 1, Lockstep = true })) {
            var told = new List<string>();
            game.Failed += failure => { throw new Exception(failure.Message); };
            game.Died += unit => told.Add($"died {unit.Id}");
            game.CameIntoSight += unit => told.Add($"came {unit.Id}");
            game.LeftSight += unit => told.Add($"left {unit.Id}");
            game.FoundDead += unit => told.Add($"found {unit.Id} at {unit.X}");
            for (; !game.Status.IsFinished; Thread.Sleep(2)) game.Poll();
            Expect("came 4, died 3, left 4, found 4 at 33000", string.Join(", ", told));
            Expect("1 0 fog_needs_mirror 60",
                $"{game.View} {game.DelayTicks} {game.MirrorReason} {game.Status.VerifiedTicks}");

            Frame frame = game.Current;
            Sighting rogue = frame.Sightings().Single(each => each.Unit == 4);
            Expect("rogue 2 KnownDead 40 33000",
                $"{game.Name(Catalog.UnitTypes, rogue.Type)} {rogue.Team} {rogue.Status} {rogue.LeftTick} {rogue.At.X}");
            Expect(
                "InSight SeenBefore NeverSeen", $"{frame.SightAt(35, 1)} {frame.SightAt(6, 1)} {frame.SightAt(36, 1)}");
            Expect("120 SeenBefore", $"{frame.SightCells().Count} {frame.SightCells()[46]}");
        }
    }
}
