using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using Phalanx;

// Plays tests/client/keep.toml to its end, and reads its map.
static class MapTest {
    static void Expect(string expected, string actual) {
        if (expected != actual) throw new Exception($"expected {expected}, got {actual}");
    }

    static string Text(MapCell cell) => $"{cell.Column},{cell.Row}";

    static void Main(string[] args) {
        using (var game = new Game(new Options { Address = args[0] })) {
            if (game.Map != null) throw new Exception("there is a map before joining");
            var changes = new List<string>();
            game.TerrainChanged += (cell, terrain) =>
                changes.Add($"{Text(cell)} {game.Name(Catalog.Terrains, terrain)}");
            game.Failed += failure => { throw new Exception(failure.Message); };
            for (; !game.Status.IsFinished; Thread.Sleep(2)) game.Poll();

            BattleMap map = game.Map;
            Expect("Square Cells 4 5x3 2000 2000",
                $"{map.Grid} {map.Movement} {map.Steps} {map.Width}x{map.Height} {map.CellSize} {map.RowHeight}");
            TerrainType mud = map.Terrains[game.Find(Catalog.Terrains, "mud")];
            Expect("True 2500 soaked", $"{mud.Symbol == "≈"} {mud.Cost} {game.Name(Catalog.Effects, mud.Effect)}");
            Expect("Move, Projectile", map.Terrains[2].Blocks.ToString());
            Expect("2000 12000", $"{map.Centre(4, 1).X} {map.Centre(4, 1).Y}");
            Expect("4,1 floor", string.Join("; ", changes));
            Expect("0 1", $"{game.Current.TerrainAt(4, 1)} {game.Current.TerrainAt(-1, 0)}");
            Expect("010000101003010", string.Concat(game.Current.TerrainCells()));
            Expect("0,0 0,1 0,2 1,2 2,2 2,1 2,0 3,0 4,0",
                string.Join(" ", game.Current.Path(1).Select(at => Text(map.CellAt(at.X, at.Y)))));
        }
    }
}
