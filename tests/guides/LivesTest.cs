using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using Phalanx;

// Watches a recording of the first 50 ticks of tests/client/coven.toml.
static class LivesTest {
    static void Expect(string expected, string actual) {
        if (expected != actual) throw new Exception($"expected {expected}, got {actual}");
    }

    static void Main(string[] args) {
        using (var game = new Game(new Options { Address = args[0] })) {
            var told = new List<string>();
            var log = new List<LogEntry>();
            game.Failed += failure => { throw new Exception(failure.Message); };
            game.Rose += unit => told.Add($"rose {unit.Id}");
            game.UnitChanged += unit => told.Add($"{game.Name(Catalog.UnitTypes, unit.Type)} {unit.Id}/{unit.Team}");
            game.ZoneAdded += added => told.Add($"zone {added.Radius}");
            for (; !game.Status.IsFinished; Thread.Sleep(2)) {
                game.Poll();
                log.AddRange(game.Log());
            }
            Expect("zone 2000, sheep 3/2, ogre 4/1, ogre 3/2, rose 2", string.Join(", ", told));
            Expect("45 3",
                string.Join(", ",
                    log.Where(each => each.Kind == LogKind.Channel).Select(each => $"{each.Tick} {each.Target}")));

            Frame frame = game.Current;
            Life totem = frame.Life(6).Value;
            Expect("True 1 66 False", $"{totem.IsProp} {totem.Summoner} {totem.Ends.At} {totem.Ends.InTurns}");
            Expect("2 1 False", $"{frame.Life(4).Value.OwnTeam} {frame.Owner(4)} {frame.Life(7).HasValue}");
            Corpse imp = frame.Corpses().Single();
            Expect("5 14000 158 True", $"{imp.Unit} {imp.At.X} {imp.RotsAt} {imp.Rises.IsNever}");
            Zone zone = frame.Zones().Single();
            Expect("scorched Enemies 4000 64",
                $"{game.Name(Catalog.Effects, zone.Definition)} {zone.Side} {zone.At.Y} {zone.Ends.At}");
            Cast cast = frame.Casts().Single();
            Expect("1 3 True 60", $"{cast.Unit} {cast.Target} {cast.IsChannel} {cast.EndsAt}");
            Cooldown blink = frame.Cooldowns(1).Single(each => each.Charges.HasValue);
            Expect("1 92", $"{blink.Charges} {blink.RechargedAt}");
        }
    }
}
