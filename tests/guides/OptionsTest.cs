using System;
using System.Linq;
using System.Threading;
using Phalanx;

// Plays team 1 of tests/server/scenarios/reach.toml, on a server whose turns last 100 s.
static class OptionsTest {
    static void Expect(string expected, string actual) {
        if (expected != actual) throw new Exception($"expected {expected}, got {actual}");
    }

    static void Await(Game game, Func<bool> holds) {
        for (game.Poll(); !holds(); game.Poll()) Thread.Sleep(2);
    }

    static void Main(string[] args) {
        using (var game = new Game(new Options { Address = args[0], Team = 1 })) {
            UnitOptions options = null;
            game.Failed += failure => { throw new Exception(failure.Message); };
            game.OptionsListed += listed => options = listed;
            Await(game, () => game.Status.Tick > 0);
            game.AskOptions(1);
            Await(game, () => options != null);
            Expect("done 1 not_for_players", $"{options.Verdict} {options.Unit} {options.Attack.Verdict}");
            Expect("0:0 1:1000 2:2000",
                string.Join(" ", options.Move.Cells.Select(each => $"{each.Cell.Column}:{each.Ap}")));
            Expect("True False", $"{game.Takes(CommandKind.Move)} {game.Takes(CommandKind.Attack)}");

            ActionOptions curse = options.Abilities.Single();
            AbilityFacts facts = game.AbilityFacts(curse.Ability).Value;
            Expect("Unit 9000 1000 2 True False",
                $"{facts.Aim} {facts.Range} {facts.Ap} {facts.Cooldown.Count} {facts.Cooldown.InTurns} {facts.StraightWidth.HasValue}");
            int cursed = game.AbilityEffects(curse.Ability).Single();
            Expect(
                "3 1", $"{game.EffectFacts(cursed).Value.Duration.Count} {game.EffectFacts(cursed).Value.MaxStacks}");
            CarriedItem ring = game.Current.Inventory(1).Single();
            ItemFacts worn = game.ItemFacts(ring.Item).Value;
            Expect("2 1 warded False",
                $"{ring.Count} {ring.Equipped} {game.Name(Catalog.Effects, worn.Equip.Value)} {worn.Consume.HasValue}");

            game.Send(new Command { Kind = CommandKind.Cast, Unit = 1, Subject = curse.Ability,
                Target = curse.Targets.Single() });
            Frame frame = game.Current;
            Await(game, () => frame.Effects.Any(each => each.Definition == cursed));
            Duration left = frame.TimeLeft(frame.Effects.Single(each => each.Definition == cursed)).Value;
            Expect("3 True 2 0",
                $"{left.Count} {left.InTurns} {frame.CooldownLeft(1, curse.Ability).Value.Count} {frame.RechargeLeft(1, curse.Ability).Value.Count}");
            Expect("True False 0",
                $"{frame.TimeLeft(frame.Effects.First()).Value.IsPermanent} {frame.CastTimeLeft(1).HasValue} {frame.Projectiles().Count}");
            Turn turn = frame.Turn().Value;
            Expect("1 3000 3000", $"{turn.Team} {turn.TickLimit} {turn.TicksLeft + game.Status.Tick}");
        }
    }
}
