using System;
using System.IO;
using System.Threading;
using Phalanx;

// Plays one compiled scenario in real time and one in turns, through saves and loads, and leaves their recordings.
static class LocalTest {
    static void Expect(object expected, object actual) {
        if (!expected.Equals(actual)) throw new Exception($"expected {expected}, got {actual}");
    }

    static void ExpectRefusal(string words, Action action) {
        string message = "no error";
        try {
            action();
        } catch (PhalanxException error) {
            message = error.Message;
        }
        if (!message.Contains(words)) throw new Exception($"expected {words}, got {message}");
    }

    static Game Open(LocalBattle battle) => new Game(new Options { Local = battle, Team = 2 });

    static void PollUntil(Game game, Func<bool> isDone) {
        for (game.Poll(); !isDone(); game.Poll()) Thread.Sleep(1);
    }

    static ulong PlayOut(Game game) {
        game.Failed += failure => { throw new Exception(failure.Message); };
        game.SetSpeed(1000);
        PollUntil(game, () => game.Status.IsFinished);
        return game.Status.Hash;
    }

    // The army walks east into the fog, and every turn is played by a game that was loaded from the last one's save.
    static byte[] PlayInTurns(byte[] compiled) {
        LocalBattle battle = LocalBattle.Start(compiled);
        int sighted = 0;
        for (int turn = 0;; ++turn) {
            using (var game = new Game(new Options { Local = battle })) {
                game.Failed += failure => { throw new Exception(failure.Message); };
                game.CameIntoSight += unit => ++sighted;
                game.Poll();
                Expect(1, game.View);
                Expect(true, game.IsMyTurn);
                foreach (Unit unit in game.Current.Units) {
                    if (turn == 0) Expect(1, unit.Team);
                    if (unit.Team == 1)
                        game.Send(
                            new Command { Kind = CommandKind.Move, Unit = unit.Id, X = unit.X + 2000, Y = unit.Y });
                }
                string verdict = null;
                ulong end = game.Send(new Command { Kind = CommandKind.EndTurn });
                game.Judged += fate => verdict = fate.Sequence == end ? fate.Verdict : verdict;
                game.SetSpeed(20);
                PollUntil(game, () => game.Status.IsFinished || (verdict != null && game.IsMyTurn));
                Expect("done", verdict);
                if (game.Status.IsFinished) {
                    Expect(true, sighted > 0);
                    return game.Save();
                }
                battle = LocalBattle.Load(game.Save());
            }
        }
    }

    static byte[] PlayInRealTime(byte[] compiled) {
        byte[] saved, recording;
        int tick;
        ulong hash;
        using (Game game = Open(LocalBattle.Start(compiled, 9))) {
            PollUntil(game, () => game.Status.Tick >= 3);
            game.SetPaused(true);
            tick = game.Status.Tick;
            PollUntil(game, () => game.Status.Phase == Phase.Paused);
            saved = game.Save();
            game.SetPaused(false);
            hash = PlayOut(game);
            ExpectRefusal("from 0.01 to 1000", () => game.SetSpeed(0));
        }
        using (Game game = Open(LocalBattle.Load(saved))) {
            game.Poll();
            Expect(tick, game.Status.Tick);
            Expect(2, game.Status.Team);
            Expect(hash, PlayOut(game));
            recording = game.Save();
        }
        using (Game game = Open(LocalBattle.Play(recording))) {
            Expect(hash, PlayOut(game));
            ExpectRefusal("cannot be saved", () => game.Save());
        }
        ExpectRefusal("not a compiled scenario", () => Open(LocalBattle.Start(saved)));
        ExpectRefusal("cannot be loaded", () => Open(LocalBattle.Load(new byte[0])));
        return recording;
    }

    static void Main() {
        File.WriteAllBytes("demo.phx", PlayInRealTime(File.ReadAllBytes("demo.phxs")));
        File.WriteAllBytes("mission.phx", PlayInTurns(File.ReadAllBytes("mission.phxs")));
    }
}
