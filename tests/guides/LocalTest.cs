using System;
using System.IO;
using System.Threading;
using Phalanx;

// Plays the compiled scenario that it is given through a pause, a save and a load, and then watches it again.
static class LocalTest
{
    static void Expect(object expected, object actual)
    {
        if (!expected.Equals(actual)) throw new Exception($"expected {expected}, got {actual}");
    }

    static void ExpectRefusal(string words, Action action)
    {
        string message = "no error";
        try { action(); }
        catch (PhalanxException error) { message = error.Message; }
        if (!message.Contains(words)) throw new Exception($"expected {words}, got {message}");
    }

    static Game Open(LocalBattle battle) => new Game(new Options { Local = battle, Team = 2 });

    static void PollUntil(Game game, Func<bool> isDone)
    {
        for (game.Poll(); !isDone(); game.Poll()) Thread.Sleep(1);
    }

    static ulong PlayOut(Game game)
    {
        game.Failed += failure => { throw new Exception(failure.Message); };
        game.SetSpeed(1000);
        PollUntil(game, () => game.Status.IsFinished);
        return game.Status.Hash;
    }

    static void Main(string[] args)
    {
        byte[] compiled = File.ReadAllBytes(args[0]), saved, recording;
        int tick;
        ulong hash;
        using (Game game = Open(LocalBattle.Start(compiled, 9)))
        {
            PollUntil(game, () => game.Status.Tick >= 3);
            game.SetPaused(true);
            tick = game.Status.Tick;
            PollUntil(game, () => game.Status.Phase == Phase.Paused);
            saved = game.Save();
            game.SetPaused(false);
            hash = PlayOut(game);
            ExpectRefusal("from 0.01 to 1000", () => game.SetSpeed(0));
        }
        using (Game game = Open(LocalBattle.Load(saved)))
        {
            game.Poll();
            Expect(tick, game.Status.Tick);
            Expect(2, game.Status.Team);
            Expect(hash, PlayOut(game));
            File.WriteAllBytes(args[1], recording = game.Save());
        }
        using (Game game = Open(LocalBattle.Play(recording)))
        {
            Expect(hash, PlayOut(game));
            ExpectRefusal("cannot be saved", () => game.Save());
        }
        ExpectRefusal("not a compiled scenario", () => Open(LocalBattle.Start(saved)));
        ExpectRefusal("cannot be loaded", () => Open(LocalBattle.Load(new byte[0])));
    }
}
