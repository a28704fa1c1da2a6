using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Phalanx {
    /// <summary>Hexes have their points up, and odd rows lie half a cell to the right.</summary>
    public enum GridShape { Square, Hex }

    public enum MapMovement { Free, Cells }

    [Flags]
    public enum TerrainBlocks : uint { Move = 1, Sight = 2, Projectile = 4 }

    [StructLayout(LayoutKind.Sequential)]
    public struct MapCell {
        public int Column, Row;
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct MapPoint {
        public int X, Y;
    }

    /// <summary>A kind of ground. Its name and its meta are in Catalog.Terrains.</summary>
    public struct TerrainType {
        public string Symbol;
        /// <summary>Effect is held by whoever stands on it, or is -1.</summary>
        public int Cost, Effect;
        public TerrainBlocks Blocks;
    }

    /// <summary>Where the cells lie. A Frame has their terrain. X grows with the column, and Y with the row.</summary>
    public sealed class BattleMap {
        public const int Floor = 0, Wall = 1;

        readonly Native.Client client;
        readonly Native.Map map;

        internal BattleMap(Native.Client client, IntPtr address) {
            this.client = client;
            map = Structs<Native.Map>.Read(address);
            Native.Terrain[] natives = Structs<Native.Terrain>.ReadArray(map.Terrains, map.TerrainCount);
            var terrains = new TerrainType[map.TerrainCount];
            for (int i = 0; i < terrains.Length; i++) {
                Native.Terrain seen = natives[i];
                terrains[i] = new TerrainType {
                    Symbol = Native.FromUtf8(seen.Symbol),
                    Cost = seen.Cost,
                    Blocks = seen.Blocks,
                    Effect = seen.Effect,
                };
            }
            Terrains = terrains;
        }

        /// <summary>By id.</summary>
        public IReadOnlyList<TerrainType> Terrains { get; }
        public GridShape Grid => map.Grid;
        public MapMovement Movement => map.Movement;
        /// <summary>How many neighbours a unit can step to on square cells: 4 or 8.</summary>
        public int Steps => map.Steps;
        public int Width => map.Width;
        public int Height => map.Height;
        /// <summary>From a cell's centre to its neighbour's.</summary>
        public int CellSize => map.CellSize;
        public int RowHeight => map.RowHeight;

        public MapPoint Centre(int column, int row) {
            Native.Checked(Native.phx_cell_centre(client, column, row, out MapPoint centre));
            return centre;
        }

        /// <summary>It may be outside the map.</summary>
        public MapCell CellAt(int x, int y) {
            Native.Checked(Native.phx_cell_at(client, x, y, out MapCell cell));
            return cell;
        }
    }
}
