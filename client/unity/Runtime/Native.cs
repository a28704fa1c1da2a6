using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Phalanx {
    /// <summary>phalanx.h. The library never calls back, so nothing here needs a JIT.</summary>
    internal static partial class Native {
#if UNITY_IOS && !UNITY_EDITOR
        const string Library = "__Internal";
#else
        const string Library = "phalanx";
#endif
        const CallingConvention C = CallingConvention.Cdecl;
        public const int Version = 5;
        /// <summary>A phx_command is so many ints, and then its arguments.</summary>
        public const int CommandFields = 7, MaxArguments = 16;

        public enum EventKind {
            Joined = 1,
            Frame,
            Spawn,
            Death,
            EffectAdded,
            EffectChanged,
            EffectRemoved,
            Hit,
            Fate,
            Desync,
            Link,
            Phase,
            Deployment,
            Ended,
            Failed,
            Miss,
            Terrain,
            Seat,
            Decision,
            Said,
            Rise,
            UnitChanged,
            ZoneAdded,
            ZoneRemoved,
            CameIntoSight,
            LeftSight,
            FoundDead,
            Options,
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct Options {
            public uint Size, Flags;
            public IntPtr Address, Match, Token, CaFile, Build;
            public int Team, EveryTicks, ReconnectForMs, CorruptAtTick;
            public IntPtr OtherAddresses, ServerName;
            public int Seat, View;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct Event {
            public EventKind Kind;
            public int Tick;
            public ulong Sequence, Hash;
            public IntPtr Text, Detail;
            public Unit Unit;
            public Effect Effect;
            public int Source, Target, Subject, Amount, Absorbed;
            public MapCell Cell;
            public int Seat;
            public UnitOrder Order;
            public Zone Zone;
            public IntPtr Options;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct MoveOptions {
            public IntPtr Verdict, Cells;
            public int CellCount, Distance, IsCut;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct ActionOptions {
            public IntPtr Verdict, Targets, Cells;
            public int TargetCount, CellCount, Ability, IsCut;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct UnitOptions {
            public IntPtr Verdict;
            public int Unit, Tick;
            public MoveOptions Move;
            public ActionOptions Attack;
            public IntPtr Abilities;
            public int AbilityCount;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct Terrain {
            public IntPtr Symbol;
            public int Cost;
            public TerrainBlocks Blocks;
            public int Effect;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct Map {
            public IntPtr Terrains;
            public int TerrainCount;
            public GridShape Grid;
            public MapMovement Movement;
            public int Steps, Width, Height, CellSize, RowHeight;
            public MapPoint Origin;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct Deployment {
            public IntPtr Units;
            public ulong ReadyTeams;
            public int UnitCount, MinX, MinY, MaxX, MaxY, TimeLeftMs;
            public IntPtr ReadySeats, AlliedUnits;
            public int ReadySeatCount, AlliedUnitCount;
        }

        /// <summary>All of phx_status. The texts stay out of Status, since a later call frees them.</summary>
        [StructLayout(LayoutKind.Sequential)]
        public struct WholeStatus {
            public Status Status;
            public IntPtr Address, MirrorReason;
            public int View, DelayTicks;
        }

        public sealed class Client : SafeHandle {
            public Client() : base(IntPtr.Zero, true) {}

            public override bool IsInvalid => handle == IntPtr.Zero;

            protected override bool ReleaseHandle() {
                phx_close(handle);
                return true;
            }
        }

        public static byte[] ToUtf8(string text) => text == null ? null : Encoding.UTF8.GetBytes(text + "\0");

        public static string FromUtf8(IntPtr text) => Texts.Decode(text);

        public static PhalanxException LastError() => new PhalanxException(FromUtf8(phx_last_error()));

        public static int Checked(int answer) => answer >= 0 ? answer : throw LastError();

        [DllImport(Library, CallingConvention = C)]
        public static extern int phx_version();
        [DllImport(Library, CallingConvention = C)]
        static extern IntPtr phx_last_error();
        [DllImport(Library, CallingConvention = C)]
        public static extern Client phx_open(ref Options options);
        [DllImport(Library, CallingConvention = C)]
        static extern void phx_close(IntPtr client);
        [DllImport(Library, CallingConvention = C)]
        public static extern int phx_poll(Client client);
        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr phx_get_event(Client client, int index);
        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr phx_get_status(Client client);
        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr phx_get_deployment(Client client);
        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr phx_get_map(Client client);
        [DllImport(Library, CallingConvention = C)]
        public static extern double phx_blend(Client client);
        [DllImport(Library, CallingConvention = C)]
        public static extern int phx_ready(Client client);
        [DllImport(Library, CallingConvention = C)]
        public static extern int phx_surrender(Client client);
        [DllImport(Library, CallingConvention = C)]
        public static extern int phx_leave(Client client);

        [DllImport(Library, CallingConvention = C)]
        public static extern int phx_read_units(Client client, int frame, [Out] Unit[] units, int room);
        [DllImport(Library, CallingConvention = C)]
        public static extern int phx_read_effects(Client client, int frame, [Out] Effect[] effects, int room);
        [DllImport(Library, CallingConvention = C)]
        public static extern int phx_read_column(
            Client client, int frame, byte[] table, byte[] column, [Out] int[] cells, int room);
        [DllImport(Library, CallingConvention = C)]
        public static extern int phx_read_attribute(Client client, int frame, int unit, byte[] name, out int value);
        [DllImport(Library, CallingConvention = C)]
        public static extern int phx_terrain_at(Client client, int frame, int column, int row);
        [DllImport(Library, CallingConvention = C)]
        public static extern int phx_read_terrain(Client client, int frame, [Out] byte[] cells, int room);
        [DllImport(Library, CallingConvention = C)]
        public static extern int phx_cell_centre(Client client, int column, int row, out MapPoint centre);
        [DllImport(Library, CallingConvention = C)]
        public static extern int phx_cell_at(Client client, int x, int y, out MapCell cell);
        [DllImport(Library, CallingConvention = C)]
        public static extern int phx_read_path(Client client, int frame, int unit, [Out] MapPoint[] points, int room);
        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr phx_name(Client client, Catalog list, int id);
        [DllImport(Library, CallingConvention = C)]
        public static extern int phx_find(Client client, Catalog list, byte[] name);
        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr phx_meta(Client client, Catalog list, int id, byte[] key);
        [DllImport(Library, CallingConvention = C)]
        public static extern ulong phx_send_group(Client client, int[] command, int[] units, int count, uint flags);
        [DllImport(Library, CallingConvention = C)]
        public static extern int phx_say(Client client, byte[] bytes, int count, int toAll);
        [DllImport(Library, CallingConvention = C)]
        public static extern int phx_read_seats(Client client, [Out] Seat[] seats, int room);
        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr phx_seat_meta(Client client, int seat, byte[] key);
        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr phx_match_meta(Client client, byte[] key);
        [DllImport(Library, CallingConvention = C)]
        public static extern int phx_read_owner(Client client, int frame, int unit);
        [DllImport(Library, CallingConvention = C)]
        public static extern int phx_is_turn_of(Client client, int frame, int seat);
        [DllImport(Library, CallingConvention = C)]
        public static extern int phx_read_turns_ended(Client client, int frame, int unit);
        [DllImport(Library, CallingConvention = C)]
        public static extern int phx_read_orders(
            Client client, int frame, int unit, [Out] UnitOrder[] orders, int room);
        [DllImport(Library, CallingConvention = C)]
        public static extern int phx_read_life(Client client, int frame, int unit, out Life life);
        [DllImport(Library, CallingConvention = C)]
        public static extern int phx_read_corpses(Client client, int frame, [Out] Corpse[] corpses, int room);
        [DllImport(Library, CallingConvention = C)]
        public static extern int phx_read_zones(Client client, int frame, [Out] Zone[] zones, int room);
        [DllImport(Library, CallingConvention = C)]
        public static extern int phx_read_casts(Client client, int frame, [Out] Cast[] casts, int room);
        [DllImport(Library, CallingConvention = C)]
        public static extern int phx_read_cooldowns(
            Client client, int frame, int unit, [Out] Cooldown[] cooldowns, int room);
        [DllImport(Library, CallingConvention = C)]
        public static extern int phx_read_projectiles(
            Client client, int frame, [Out] Projectile[] projectiles, int room);
        [DllImport(Library, CallingConvention = C)]
        public static extern int phx_read_inventory(
            Client client, int frame, int unit, [Out] CarriedItem[] items, int room);
        [DllImport(Library, CallingConvention = C)]
        public static extern int phx_read_ability_facts(Client client, int ability, out AbilityFacts facts);
        [DllImport(Library, CallingConvention = C)]
        public static extern int phx_read_ability_effects(Client client, int ability, [Out] int[] effects, int room);
        [DllImport(Library, CallingConvention = C)]
        public static extern int phx_read_effect_facts(Client client, int effect, out EffectFacts facts);
        [DllImport(Library, CallingConvention = C)]
        public static extern int phx_read_item_facts(Client client, int item, out ItemFacts facts);
        [DllImport(Library, CallingConvention = C)]
        public static extern int phx_takes_command(Client client, CommandKind kind);
        [DllImport(Library, CallingConvention = C)]
        public static extern int phx_effect_time_left(Client client, int frame, ref Effect effect, out Duration left);
        [DllImport(Library, CallingConvention = C)]
        public static extern int phx_cast_time_left(Client client, int frame, int unit, out Duration left);
        [DllImport(Library, CallingConvention = C)]
        public static extern int phx_cooldown_left(Client client, int frame, int unit, int ability, out Duration left);
        [DllImport(Library, CallingConvention = C)]
        public static extern int phx_recharge_left(Client client, int frame, int unit, int ability, out Duration left);
        [DllImport(Library, CallingConvention = C)]
        public static extern int phx_read_turn(Client client, int frame, out Turn turn);
        [DllImport(Library, CallingConvention = C)]
        public static extern int phx_ask_options(Client client, int unit);
        [DllImport(Library, CallingConvention = C)]
        public static extern int phx_read_sightings(Client client, int frame, [Out] Sighting[] sightings, int room);
        [DllImport(Library, CallingConvention = C)]
        public static extern int phx_sight_at(Client client, int frame, int column, int row);
        [DllImport(Library, CallingConvention = C)]
        public static extern int phx_read_sight(Client client, int frame, [Out] CellSight[] cells, int room);
        [DllImport(Library, CallingConvention = C)]
        public static extern int phx_read_log(Client client, [Out] LogEntry[] entries, int room);
        [DllImport(Library, CallingConvention = C)]
        public static extern int phx_place(Client client, Placement[] units, int count);
        [DllImport(Library, CallingConvention = C)]
        public static extern int phx_set_token(Client client, byte[] token);
    }
}
