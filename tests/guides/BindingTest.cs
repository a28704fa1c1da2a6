using System;
using System.Collections.Generic;
using System.Net;
using System.Net.Sockets;
using System.Threading;
using Phalanx;

// Plays binding.toml through the parts of the binding that the sample leaves out.
static class BindingTest {
    static void Expect<T>(T expected, T actual) {
        if (!Equals(expected, actual)) throw new Exception($"expected {expected}, got {actual}");
    }

    static string Refusal(Action action) {
        try {
            action();
        } catch (PhalanxException error) {
            return error.Message;
        }
        return "nothing";
    }

    static void Main(string[] args) {
        Expect(true, Refusal(() => new Game(new Options { Address = "nowhere" })).Contains("nowhere"));
        var hangsUp = new TcpListener(IPAddress.Loopback, 0);
        hangsUp.Start();
        hangsUp.AcceptSocketAsync().ContinueWith(accepted => accepted.Result.Close());
        var options = new Options {
            Address = hangsUp.LocalEndpoint.ToString(),
            OtherAddresses = new[] { args[0] },
            CaFile = "cert.pem",
            ServerName = "battle.test",
            Team = 1,
            Lockstep = true,
        };
        using (var game = new Game(options)) {
            var story = new List<string>();
            Action<Func<bool>> pollUntil = done => {
                for (; !done(); Thread.Sleep(2)) game.Poll();
            };
            game.DeploymentChanged += refusal => {
                if (refusal != "") story.Add("refused");
            };
            game.Spawned += unit => story.Add($"spawn {unit.Id} at {unit.X},{unit.Y} hp {unit.Hp}");
            game.EffectAdded += effect => story.Add($"add #{effect.Uid} to {effect.Holder} by {effect.Source}");
            game.Hit += hit => story.Add($"hit {hit.Target} for {hit.Amount} #{hit.EffectUid}");
            var misses = new HashSet<string>();
            game.Missed += miss =>
                misses.Add($"{miss.Source} missed {miss.Target} by {miss.Definition} #{miss.EffectUid}");
            game.EffectRemoved += effect => story.Add($"remove #{effect.Uid}");
            game.Died += unit => story.Add($"death {unit.Id}");
            game.Ended += end => story.Add($"winner {end.Winner} {end.IsVerified}");
            game.Failed += failure => { throw new Exception(failure.Message); };

            pollUntil(() => game.Deployment != null);
            Expect(args[0], game.Address);
            Expect(true, game.Status.IsLockstep);
            Expect("-9000 4000 1 -5000",
                $"{game.Deployment.MinX} {game.Deployment.MaxY} {game.Deployment.Units.Length} {game.Deployment.Units[0].X}");
            game.Place(new Placement { Unit = 1, X = 7000 });
            game.Place(new Placement { Unit = 1, X = -2000, Y = 1500 });
            game.Ready();
            pollUntil(() => game.Current.Units.Count == 2);
            int mage = game.Current.Find(1).Value.Type;
            Expect("Mage ✨ -1.25",
                game.Meta(Catalog.UnitTypes, mage, "title") + " " + game.Meta(Catalog.UnitTypes, mage, "scale"));
            Expect("a command has from 0 to 16 arguments",
                Refusal(() => game.Send(new Command { Arguments = new int[17] })));
            game.Send(
                new Command { Kind = CommandKind.Cast, Unit = 1, Subject = game.Find(Catalog.Abilities, "brûlure") });
            pollUntil(() => game.Status.IsFinished);

            Expect(
                "refused; spawn 1 at -2000,1500 hp 100000; spawn 2 at 5000,0 hp 5000; add #1 to 1 by 1; add #2 to 2 by 1; " +
                    "hit 2 for 3000 #2; hit 2 for 3000 #2; remove #2; death 2; winner 1 True",
                string.Join("; ", story));
            int blur = game.Find(Catalog.Effects, "blur");
            Expect($"2 missed 1 by {blur} #1", string.Join("; ", misses));
            Expect(20000, game.Current.Attribute(1, "mana"));
            Expect(null, game.Current.Attribute(2, "mana"));
            Expect(2000, game.Previous.Find(2).Value.Hp);
            Expect("6000 0", string.Join(" ", game.Current.Column("roster", "dealt")));

            // What a game keeps is not written over by later calls, and a list of its own is replaced whole.
            int[] kept = game.Current.Column("roster", "dealt");
            var teams = new List<int> { 7, 8, 9 };
            game.Current.Column("roster", "team", teams);
            game.Current.Column("roster", "dealt", new List<int>());
            Expect("6000 0, 1 2", string.Join(" ", kept) + ", " + string.Join(" ", teams));

            // These are more than the binding remembers.
            for (int i = 0; i < 30; i++) Expect(-1, game.Find(Catalog.Effects, new string('é', 100000 + i)));
            Expect("brûlure", game.Name(Catalog.Abilities, game.Find(Catalog.Abilities, "brûlure")));
        }
    }
}
