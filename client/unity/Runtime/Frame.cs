using System;
using System.Collections.Generic;

namespace Phalanx {
    /// <summary>The battle at one tick. Its Units and Effects hold until the next Poll. A call that takes a list
    /// replaces what is in that one, and otherwise makes a new one.</summary>
    public sealed class Frame {
        readonly Native.Client client;
        readonly int which;
        Unit[] units = new Unit[0];
        Effect[] effects = new Effect[0];
        int unitCount, effectCount;

        internal Frame(Native.Client client, int which) {
            this.client = client;
            this.which = which;
        }

        /// <summary>The living, by id.</summary>
        public ArraySegment<Unit> Units => new ArraySegment<Unit>(units, 0, unitCount);

        /// <summary>By holder, and then in held order.</summary>
        public ArraySegment<Effect> Effects => new ArraySegment<Effect>(effects, 0, effectCount);

        /// <summary>Null unless it is alive.</summary>
        public Unit? Find(int id) {
            for (int low = 0, high = unitCount; low < high;) {
                int middle = low + (high - low) / 2;
                if (units[middle].Id == id) return units[middle];
                if (units[middle].Id < id) low = middle + 1;
                else high = middle;
            }
            return null;
        }

        /// <summary>The present value of one, such as "mana". Null if there is no such unit or attribute, or if fog
        /// hides it.</summary>
        public int? Attribute(int unit, string name) {
            if (Native.phx_read_attribute(client, which, unit, Texts.Encode(name), out int value) != 0) return null;
            return value;
        }

        /// <summary>The seat that owns a unit just now, or that a dead one was born to, or 0 if it is
        /// nobody's.</summary>
        public int Owner(int unit) => Native.Checked(Native.phx_read_owner(client, which, unit));

        /// <summary>Whether the seat's team has the turn, the seat has not ended it, and it owns a unit that may
        /// act.</summary>
        public bool IsTurnOf(int seat) => Native.Checked(Native.phx_is_turn_of(client, which, seat)) != 0;

        /// <summary>The clock on which a unit's times in turns run: its own by initiative, and otherwise its own
        /// team's.</summary>
        public int TurnsEnded(int unit) => Native.Checked(Native.phx_read_turns_ended(client, which, unit));

        /// <summary>What a unit has yet to do, the first first.</summary>
        public List<UnitOrder> Orders(int unit, List<UnitOrder> into = null) {
            return Lists<UnitOrder>.Read(into, this, unit,
                (frame, id, items) => Native.phx_read_orders(frame.client, frame.which, id, items, items.Length));
        }

        /// <summary>Null unless the unit has been in the battle. It may be dead, until it is forgotten.</summary>
        public Life? Life(int unit) {
            if (Native.phx_read_life(client, which, unit, out Life life) != 0) return null;
            return life;
        }

        public List<Corpse> Corpses(List<Corpse> into = null) {
            return Lists<Corpse>.Read(into, this, 0,
                (frame, _, items) => Native.phx_read_corpses(frame.client, frame.which, items, items.Length));
        }

        /// <summary>Those that actions have left, the oldest first.</summary>
        public List<Zone> Zones(List<Zone> into = null) {
            return Lists<Zone>.Read(into, this, 0,
                (frame, _, items) => Native.phx_read_zones(frame.client, frame.which, items, items.Length));
        }

        public List<Cast> Casts(List<Cast> into = null) {
            return Lists<Cast>.Read(into, this, 0,
                (frame, _, items) => Native.phx_read_casts(frame.client, frame.which, items, items.Length));
        }

        /// <summary>A unit keeps those of each form that it has had.</summary>
        public List<Cooldown> Cooldowns(int unit, List<Cooldown> into = null) {
            return Lists<Cooldown>.Read(into, this, unit,
                (frame, id, items) => Native.phx_read_cooldowns(frame.client, frame.which, id, items, items.Length));
        }

        /// <summary>The oldest first.</summary>
        public List<Projectile> Projectiles(List<Projectile> into = null) {
            return Lists<Projectile>.Read(into, this, 0,
                (frame, _, items) => Native.phx_read_projectiles(frame.client, frame.which, items, items.Length));
        }

        public List<CarriedItem> Inventory(int unit, List<CarriedItem> into = null) {
            return Lists<CarriedItem>.Read(into, this, unit,
                (frame, id, items) => Native.phx_read_inventory(frame.client, frame.which, id, items, items.Length));
        }

        /// <summary>Null if the frame has no such effect. It and the next three are also null without the server's
        /// facts.</summary>
        public Duration? TimeLeft(Effect effect) =>
            Native.phx_effect_time_left(client, which, ref effect, out Duration left) == 0 ? left : (Duration?)null;

        /// <summary>Of a unit's cast time, or of its channel once that has begun. Null unless it is casting.</summary>
        public Duration? CastTimeLeft(int unit) =>
            Native.phx_cast_time_left(client, which, unit, out Duration left) == 0 ? left : (Duration?)null;

        /// <summary>Null if the unit has no such ability, or if fog hides it.</summary>
        public Duration? CooldownLeft(int unit, int ability) =>
            Native.phx_cooldown_left(client, which, unit, ability, out Duration left) == 0 ? left : (Duration?)null;

        /// <summary>The same until the next charge comes back.</summary>
        public Duration? RechargeLeft(int unit, int ability) =>
            Native.phx_recharge_left(client, which, unit, ability, out Duration left) == 0 ? left : (Duration?)null;

        /// <summary>Whose turn it is, and its timer. Null in real time.</summary>
        public Turn? Turn() => Native.phx_read_turn(client, which, out Turn turn) == 0 ? turn : (Turn?)null;

        /// <summary>Under fog: each unit that the team has seen, by id.</summary>
        public List<Sighting> Sightings(List<Sighting> into = null) {
            return Lists<Sighting>.Read(into, this, 0,
                (frame, _, items) => Native.phx_read_sightings(frame.client, frame.which, items, items.Length));
        }

        /// <summary>Whether the team sees a cell or has seen it. Throws if there is no map.</summary>
        public CellSight SightAt(int column, int row) {
            return (CellSight)Native.Checked(Native.phx_sight_at(client, which, column, row));
        }

        /// <summary>The same for every cell, row by row.</summary>
        public List<CellSight> SightCells(List<CellSight> into = null) {
            return Lists<CellSight>.Read(into, this, 0,
                (frame, _, items) => Native.phx_read_sight(frame.client, frame.which, items, items.Length));
        }

        /// <summary>Any column of the state, such as the "windup" of "units".</summary>
        public int[] Column(string table, string column) {
            byte[] tableName = Texts.Encode(table), columnName = Texts.Encode(column);
            var cells = new int[Native.Checked(Native.phx_read_column(client, which, tableName, columnName, null, 0))];
            Native.phx_read_column(client, which, tableName, columnName, cells, cells.Length);
            return cells;
        }

        public List<int> Column(string table, string column, List<int> into) {
            var name = new KeyValuePair<byte[], byte[]>(Texts.Encode(table), Texts.Encode(column));
            return Lists<int>.Read(into, this, name,
                (frame, named, items) =>
                    Native.phx_read_column(frame.client, frame.which, named.Key, named.Value, items, items.Length));
        }

        /// <summary>A cell's terrain on this tick. It is BattleMap.Wall outside the map. Throws if there is no
        /// map.</summary>
        public int TerrainAt(int column, int row) => Native.Checked(Native.phx_terrain_at(client, which, column, row));

        /// <summary>The terrain of every cell, row by row. Throws if there is no map.</summary>
        public List<byte> TerrainCells(List<byte> into = null) {
            return Lists<byte>.Read(into, this, 0,
                (frame, _, items) => Native.phx_read_terrain(frame.client, frame.which, items, items.Length));
        }

        /// <summary>The corners of a unit's way or, on cells, each cell's centre. In real time they lead from where it
        /// stands, and in turns they are of its last move. There are none if it stands, or only closes in on
        /// its target.</summary>
        public List<MapPoint> Path(int unit, List<MapPoint> into = null) {
            return Lists<MapPoint>.Read(into, this, unit,
                (frame, id, items) => Native.phx_read_path(frame.client, frame.which, id, items, items.Length));
        }

        // The arrays are used again, so that a tick leaves the collector nothing.
        internal void Read() {
            unitCount = Lists<Unit>.Fill(ref units, client, which,
                (from, frame, items) => Native.phx_read_units(from, frame, items, items.Length));
            effectCount = Lists<Effect>.Fill(ref effects, client, which,
                (from, frame, items) => Native.phx_read_effects(from, frame, items, items.Length));
        }
    }
}
