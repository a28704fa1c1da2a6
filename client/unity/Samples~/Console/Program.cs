// usage: game.exe HOST:PORT [CORRUPT_AT_TICK]
using System;
using System.Linq;
using System.Threading;
using Phalanx;

static class Program {
    static void Attack(Game game) {
        int team = game.Status.Team, seat = game.Status.Seat;
        Unit ours = game.Current.Units.FirstOrDefault(unit => game.Current.Owner(unit.Id) == seat);
        Unit enemy = game.Current.Units.FirstOrDefault(unit => unit.Team != team);
        if (ours.Id != 0) game.Send(new Command { Kind = CommandKind.Attack, Unit = ours.Id, Target = enemy.Id });
    }

    static int Main(string[] args) {
        var options = new Options();
        if (args.Length > 0) options.Address = args[0];
        if (args.Length > 1) options.CorruptAtTick = int.Parse(args[1]);

        bool isVerified = false;
        using (var game = new Game(options)) {
            game.Joined += () => Console.WriteLine($"joined as team {game.Status.Team}");
            game.EffectAdded += effect => Console.WriteLine(
                $"unit {effect.Holder} has {game.Name(Catalog.Effects, effect.Definition)} @{effect.Uid}");
            game.Died += unit => Console.WriteLine($"unit {unit.Id} died");
            game.Ticked += tick => {
                if (tick % 100 == 10 && !game.Status.IsFinished) Attack(game);
            };
            game.Judged += fate => Console.WriteLine($"command {fate.Sequence}: {fate.Verdict}");
            game.Desynced += cell => Console.WriteLine($"desync on tick {cell.Tick}: {cell.Table} {cell.Column}");
            game.LinkChanged += link => Console.WriteLine($"link: {link.ToString().ToLowerInvariant()}");
            game.Failed += failure => Console.WriteLine($"failed: {failure.Message}");
            game.Ended += end => {
                isVerified = end.IsVerified;
                Console.WriteLine($"ended on tick {end.Tick}: {end.Reason}, hash {end.Hash:x16}, " +
                                  $"{game.Status.VerifiedTicks} ticks verified");
            };

            while (!game.Status.IsFinished) {
                game.Poll();
                // Draw here: each unit of game.Current, at game.Blend of the way from game.Previous.Find(unit.Id).
                Thread.Sleep(16);
            }
        }
        return isVerified ? 0 : 1;
    }
}
