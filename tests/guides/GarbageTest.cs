using System;
using System.Collections.Generic;
using System.Threading;
using Phalanx;

// Plays garbage.toml with all that a game does on a frame, and counts the bytes that this takes from the heap.
sealed class GarbageTest {
    const int Witch = 1, Runner = 2, Archer = 3, Room = 4096;

    // The frames go on until they have met each of these, since doing nothing would also take no bytes.
    enum Met {
        Unit,
        Effect,
        Attribute,
        Name,
        Meta,
        Life,
        Order,
        Cooldown,
        Item,
        Path,
        TimeLeft,
        Corpse,
        Zone,
        Cast,
        Projectile,
        Sighting,
        SightCell,
        Terrain,
        Column,
        Seat,
        Log,
        Tick,
        Hit,
        Miss,
        Spawn,
        Death,
        EffectAdded,
        EffectRemoved,
        ZoneAdded,
        Done,
        Refused,
    }

    readonly bool[] met = new bool[Enum.GetValues(typeof(Met)).Length];
    readonly List<UnitOrder> orders = new List<UnitOrder>(Room);
    readonly List<Cooldown> cooldowns = new List<Cooldown>(Room);
    readonly List<CarriedItem> items = new List<CarriedItem>(Room);
    readonly List<MapPoint> path = new List<MapPoint>(Room);
    readonly List<Corpse> corpses = new List<Corpse>(Room);
    readonly List<Zone> zones = new List<Zone>(Room);
    readonly List<Cast> casts = new List<Cast>(Room);
    readonly List<Projectile> projectiles = new List<Projectile>(Room);
    readonly List<Sighting> sightings = new List<Sighting>(Room);
    readonly List<CellSight> sight = new List<CellSight>(Room);
    readonly List<byte> terrain = new List<byte>(Room);
    readonly List<int> numbers = new List<int>(Room);
    readonly List<Seat> seats = new List<Seat>(Room);
    readonly List<LogEntry> log = new List<LogEntry>(Room);
    readonly int[] group = { Runner };
    readonly Game game;
    int nextOrderTick = 1;

    GarbageTest(Game game) {
        this.game = game;
        game.Failed += failure => { throw new Exception(failure.Message); };
        game.Ticked += tick => Note(Met.Tick, true);
        game.Hit += hit => Note(Met.Hit, hit.Amount > 0);
        game.Missed += miss => Note(Met.Miss, miss.Target == Witch);
        game.Spawned += unit => Note(Met.Spawn, true);
        game.Died += unit => Note(Met.Death, true);
        game.EffectAdded += effect => Note(Met.EffectAdded, true);
        game.EffectRemoved += effect => Note(Met.EffectRemoved, true);
        game.ZoneAdded += zone => Note(Met.ZoneAdded, zone.Radius == 2000);
        game.Judged += fate => Note(fate.Verdict == "done" ? Met.Done : Met.Refused, true);
    }

    void Note(Met what, bool holds) => met[(int)what] |= holds;

    void ReadUnit(Frame frame, Unit unit) {
        Note(Met.Unit, game.Previous.Find(unit.Id).HasValue && game.Blend >= 0 && frame.Owner(unit.Id) == 1);
        Note(Met.Attribute, frame.Attribute(unit.Id, "max_mana") == 30000);
        Note(Met.Name, game.Name(Catalog.UnitTypes, unit.Type) == "witch");
        Note(Met.Meta, game.Meta(Catalog.UnitTypes, unit.Type, "title") == "Witch ✨");
        Note(Met.Life, frame.Life(unit.Id).HasValue && frame.TurnsEnded(unit.Id) == 0);
        Note(Met.Order, frame.Orders(unit.Id, orders).Count > 0);
        Note(Met.Item, frame.Inventory(unit.Id, items).Count > 0);
        Note(Met.Path, frame.Path(unit.Id, path).Count > 0);
        foreach (Cooldown each in frame.Cooldowns(unit.Id, cooldowns)) {
            Note(Met.Cooldown, frame.CooldownLeft(unit.Id, each.Ability).HasValue &&
                                   game.AbilityFacts(each.Ability).HasValue &&
                                   game.AbilityEffects(each.Ability, numbers).Count > 0);
        }
    }

    void ReadFrame(Frame frame) {
        foreach (Unit unit in frame.Units) ReadUnit(frame, unit);
        foreach (Effect effect in frame.Effects) {
            Note(Met.Effect, game.Name(Catalog.Effects, effect.Definition) == "blur");
            Note(Met.TimeLeft, frame.TimeLeft(effect).HasValue);
        }
        foreach (Cast cast in frame.Casts(casts)) Note(Met.Cast, frame.CastTimeLeft(cast.Unit).HasValue);
        Note(Met.Corpse, frame.Corpses(corpses).Count > 0);
        Note(Met.Zone, frame.Zones(zones).Count > 0);
        Note(Met.Projectile, frame.Projectiles(projectiles).Count > 0);
        Note(Met.Sighting, frame.Sightings(sightings).Count > 0 && game.View == 1);
        Note(Met.SightCell, frame.SightCells(sight).Count == 144 && frame.SightAt(4, 4) == CellSight.InSight);
        Note(Met.Terrain, frame.TerrainCells(terrain).Count == 144 && game.Map.CellAt(0, 0).Row == 0);
        Note(Met.Column, frame.Column("units", "x", numbers).Count == frame.Units.Count);
        Note(Met.Seat, game.ReadSeats(seats).Count == 2 && game.Address != "" && game.Deployment == null);
        Note(Met.Log, game.Log(log).Count > 0 && !frame.Turn().HasValue);
    }

    void SendOrders() {
        if (game.Status.Tick < nextOrderTick) return;
        nextOrderTick = game.Status.Tick + 30;
        int curse = game.Find(Catalog.Abilities, "curse");
        game.Send(new Command { Kind = CommandKind.Cast, Unit = Witch, Subject = curse, Target = Archer });
        game.Send(new Command { Kind = CommandKind.Stop, Unit = Archer });
        game.Send(new Command { Kind = CommandKind.Move, Units = group, X = 10000, Y = 9000 });
        game.Send(new Command { Kind = CommandKind.Move, Unit = Runner, X = 1000, Y = 9000, Queue = true });
    }

    bool HasMetAll() {
        foreach (bool each in met) {
            if (!each) return false;
        }
        return true;
    }

    long BytesOfFrames(int ticks) {
        Array.Clear(met, 0, met.Length);
        int first = game.Status.Tick;
        long before = GC.GetAllocatedBytesForCurrentThread();
        for (; game.Status.Tick < first + ticks || !HasMetAll(); Thread.Sleep(2)) {
            if (game.Status.Tick > first + 5000) throw new Exception($"it met no {(Met)Array.IndexOf(met, false)}");
            game.Poll();
            ReadFrame(game.Current);
            SendOrders();
        }
        return GC.GetAllocatedBytesForCurrentThread() - before;
    }

    static void Main(string[] args) {
        using (var game = new Game(new Options { Address = args[0], Team = 1 })) {
            var test = new GarbageTest(game);
            for (; game.Status.Tick == 0; Thread.Sleep(2)) game.Poll();
            long first = test.BytesOfFrames(300), steady = test.BytesOfFrames(300);
            // A rare verdict may come up late, and takes memory once. Garbage would show in every round.
            for (int round = 0; round < 4 && steady != 0; round++) steady = test.BytesOfFrames(300);
            Console.WriteLine($"{first} bytes to warm up, and then {steady}");
            if (first == 0) throw new Exception("this runtime does not count its bytes");
            if (steady != 0) throw new Exception($"steady frames took {steady} bytes");
        }
    }
}
