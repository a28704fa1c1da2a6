using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Phalanx {
    /// <summary>One client's side of a match. It belongs to one thread, and raises its events from Poll.</summary>
    public sealed partial class Game : IDisposable {
        readonly Native.Client client;
        readonly int[] sent = new int[Native.CommandFields + Native.MaxArguments];
        BattleMap map;
        int eventCount, eventsRaised;
        bool isPolling;

        /// <summary>Trouble with the connection comes later, as LinkChanged and Failed.</summary>
        public Game(Options options) {
            if (Native.phx_version() < Native.Version)
                throw new PhalanxException("the native library is older than this package");
            client = Open(options);
            Current = new Frame(client, 0);
            Previous = new Frame(client, 1);
        }

        public event Action Joined;
        /// <summary>Also for each unit that is there on joining, and each time that one rises from the dead.</summary>
        public event Action<Unit> Spawned;
        /// <summary>The unit had died before. It comes just after its Spawned.</summary>
        public event Action<Unit> Rose;
        /// <summary>It has another form, team or owner.</summary>
        public event Action<Unit> UnitChanged;
        public event Action<Zone> ZoneAdded, ZoneRemoved;
        public event Action<Unit> Died;
        /// <summary>Under fog these come in place of Spawned and Died for a unit that was not born and did not
        /// die.</summary>
        public event Action<Unit> CameIntoSight, LeftSight;
        /// <summary>The team has come upon the corpse of a unit that had left its sight.</summary>
        public event Action<Unit> FoundDead;
        public event Action<Effect> EffectAdded, EffectChanged, EffectRemoved;
        public event Action<Hit> Hit;
        public event Action<Miss> Missed;
        /// <summary>With a cell and its new terrain. Also for each cell that has changed before joining.</summary>
        public event Action<MapCell, int> TerrainChanged;
        /// <summary>With the tick of each new state, after the events that tell how it differs.</summary>
        public event Action<int> Ticked;
        /// <summary>With the number of a seat of which Seats has news. It does not come for the state on
        /// joining.</summary>
        public event Action<int> SeatChanged;
        public event Action<Decision> Decided;
        public event Action<SeatMessage> Said;
        /// <summary>Answers AskOptions.</summary>
        public event Action<UnitOptions> OptionsListed;
        public event Action<Fate> Judged;
        public event Action<Desync> Desynced;
        public event Action<Link> LinkChanged;
        public event Action<Phase> PhaseChanged;
        /// <summary>With why a placement was refused, or an empty text.</summary>
        public event Action<string> DeploymentChanged;
        public event Action<Ending> Ended;
        public event Action<Failure> Failed;

        /// <summary>The last verified state. A Poll that brings several ticks shows the last to all their
        /// events.</summary>
        public Frame Current { get; }
        public Frame Previous { get; }

        /// <summary>Draw each unit this far, from 0 to 1, from Previous to Current.</summary>
        public float Blend => (float)Native.phx_blend(client);

        public Status Status => Structs<Status>.Read(Native.phx_get_status(client));

        /// <summary>"HOST:PORT" of the connection, or of the next attempt.</summary>
        public string Address => Native.FromUtf8(WholeStatus.Address);

        /// <summary>Why a lockstep client has become a mirror: "simulation_revision", "fog_needs_mirror", or
        /// empty.</summary>
        public string MirrorReason => Native.FromUtf8(WholeStatus.MirrorReason);

        /// <summary>Under fog: the team whose view the client gets, and whose ids it uses. 0 if it gets
        /// everything.</summary>
        public int View => WholeStatus.View;

        /// <summary>Under fog: how far a spectator who gets everything is kept behind.</summary>
        public int DelayTicks => WholeStatus.DelayTicks;

        Native.WholeStatus WholeStatus => Structs<Native.WholeStatus>.Read(Native.phx_get_status(client));

        /// <summary>By number, each with who plays it now. It is there while the match deploys.</summary>
        public Seat[] Seats => ReadSeats().ToArray();

        public List<Seat> ReadSeats(List<Seat> into = null) {
            return Lists<Seat>.Read(
                into, client, 0, (from, _, items) => Native.phx_read_seats(from, items, items.Length));
        }

        /// <summary>The combat log of the ticks that the last Poll took, with its casts, teleports and
        /// copies.</summary>
        public List<LogEntry> Log(List<LogEntry> into = null) {
            return Lists<LogEntry>.Read(
                into, this, 0, (game, _, items) => Native.phx_read_log(game.client, items, items.Length));
        }

        public bool IsMyTurn => Current.IsTurnOf(Status.Seat);

        /// <summary>Null on an open field, and until the client is deploying or has joined.</summary>
        public BattleMap Map {
            get {
                if (map != null) return map;
                IntPtr address = Native.phx_get_map(client);
                return address == IntPtr.Zero ? null : map = new BattleMap(client, address);
            }
        }

        /// <summary>Null unless the match is deploying. Each call makes a new copy.</summary>
        public Deployment Deployment {
            get {
                IntPtr address = Native.phx_get_deployment(client);
                if (address == IntPtr.Zero) return null;
                var seen = Structs<Native.Deployment>.Read(address);
                return new Deployment {
                    Units = Structs<Placement>.ReadArray(seen.Units, seen.UnitCount),
                    AlliedUnits = Structs<Placement>.ReadArray(seen.AlliedUnits, seen.AlliedUnitCount),
                    ReadySeats = Structs<int>.ReadArray(seen.ReadySeats, seen.ReadySeatCount),
                    ReadyTeams = seen.ReadyTeams,
                    TimeLeftMilliseconds = seen.TimeLeftMs,
                    MinX = seen.MinX,
                    MinY = seen.MinY,
                    MaxX = seen.MaxX,
                    MaxY = seen.MaxY,
                };
            }
        }

        /// <summary>Call it every frame, also in menus. It never blocks. If a handler throws, the next call goes on
        /// with the event after.</summary>
        public void Poll() {
            if (isPolling) return;
            if (eventsRaised == eventCount) {
                eventCount = Native.Checked(Native.phx_poll(client));
                eventsRaised = 0;
                if (eventCount == 0) return;
                Current.Read();
                Previous.Read();
            }
            isPolling = true;
            try {
                while (eventsRaised < eventCount && !client.IsClosed)
                    Raise(Structs<Native.Event>.Read(Native.phx_get_event(client, eventsRaised++)));
            } finally {
                isPolling = false;
            }
        }

        /// <summary>Gives the sequence number of its one Fate. It survives a reconnect, and runs at most
        /// once.</summary>
        public ulong Send(Command command) {
            int argumentCount = command.Arguments?.Length ?? 0;
            sent[0] = (int)command.Kind;
            sent[1] = command.Unit;
            sent[2] = command.Target;
            sent[3] = command.Subject;
            sent[4] = command.X;
            sent[5] = command.Y;
            sent[6] = argumentCount;
            for (int i = 0; i < Math.Min(argumentCount, Native.MaxArguments); i++)
                sent[Native.CommandFields + i] = command.Arguments[i];
            ulong sequence =
                Native.phx_send_group(client, sent, command.Units, command.Units?.Length ?? 0, command.Queue ? 1u : 0);
            return sequence != 0 ? sequence : throw Native.LastError();
        }

        public void Place(params Placement[] units) => Native.Checked(Native.phx_place(client, units, units.Length));

        public void Ready() => Native.Checked(Native.phx_ready(client));

        public void Surrender() => Native.Checked(Native.phx_surrender(client));

        /// <summary>Sends a small message of the game's own to the seat's team, or to everyone. Said answers it. It
        /// throws without a connection, and is lost with one.</summary>
        public void Say(byte[] payload, bool toAll = false) {
            Native.Checked(Native.phx_say(client, payload, payload.Length, toAll ? 1 : 0));
        }

        /// <summary>Asks what one of the seat's units may do now. OptionsListed answers it. It throws without a
        /// connection, and is lost with one.</summary>
        public void AskOptions(int unit) => Native.Checked(Native.phx_ask_options(client, unit));

        /// <summary>Says goodbye for good. Poll on until the status is finished.</summary>
        public void Leave() => Native.Checked(Native.phx_leave(client));

        /// <summary>For the connections to come.</summary>
        public void SetToken(string token) => Native.Checked(Native.phx_set_token(client, Native.ToUtf8(token)));

        /// <summary>Null if the list has no such id.</summary>
        public string Name(Catalog list, int id) => Native.FromUtf8(Native.phx_name(client, list, id));

        /// <summary>-1 if the list has no such name.</summary>
        public int Find(Catalog list, string name) => Native.phx_find(client, list, Texts.Encode(name));

        /// <summary>A text, number or flag of a definition's meta table, or null.</summary>
        public string Meta(Catalog list, int id, string key) {
            return Native.FromUtf8(Native.phx_meta(client, list, id, Texts.Encode(key)));
        }

        /// <summary>The same of what the backend gave a seat, such as its "name".</summary>
        public string SeatMeta(int seat, string key) {
            return Native.FromUtf8(Native.phx_seat_meta(client, seat, Texts.Encode(key)));
        }

        public string MatchMeta(string key) => Native.FromUtf8(Native.phx_match_meta(client, Texts.Encode(key)));

        /// <summary>Null if there is no such id, or if the server gives no facts, as that of 0.1.0 does not.</summary>
        public AbilityFacts? AbilityFacts(int ability) =>
            Native.phx_read_ability_facts(client, ability, out AbilityFacts facts) == 0 ? facts : (AbilityFacts?)null;

        public EffectFacts? EffectFacts(int effect) =>
            Native.phx_read_effect_facts(client, effect, out EffectFacts facts) == 0 ? facts : (EffectFacts?)null;

        public ItemFacts? ItemFacts(int item) =>
            Native.phx_read_item_facts(client, item, out ItemFacts facts) == 0 ? facts : (ItemFacts?)null;

        /// <summary>The effects that an ability applies. Throws if it has no facts.</summary>
        public List<int> AbilityEffects(int ability, List<int> into = null) {
            return Lists<int>.Read(into, this, ability,
                (game, id, items) => Native.phx_read_ability_effects(game.client, id, items, items.Length));
        }

        /// <summary>Whether the match takes this kind of command from players.</summary>
        public bool Takes(CommandKind kind) => Native.Checked(Native.phx_takes_command(client, kind)) != 0;

        public void Dispose() => client.Dispose();

        static Native.Client Open(Options options) {
            var pinned = new List<GCHandle>();
            Func<string, IntPtr> pin = text => {
                if (string.IsNullOrEmpty(text)) return IntPtr.Zero;
                pinned.Add(GCHandle.Alloc(Native.ToUtf8(text), GCHandleType.Pinned));
                return pinned[pinned.Count - 1].AddrOfPinnedObject();
            };
            if (string.IsNullOrEmpty(options.Address)) throw new PhalanxException("the options have no address");
            try {
                var native = new Native.Options {
                    Size = (uint)Marshal.SizeOf<Native.Options>(),
                    Flags = (options.Lockstep ? 1u : 0) | (options.Spectate ? 2u : 0) | (options.Tls ? 4u : 0) |
                            (options.Events ? 0 : 8u) | (options.Zstd ? 0 : 16u) | (options.Reconnect ? 0 : 32u) |
                            (options.FollowRedirects ? 0 : 64u) | (options.MirrorFallback ? 0 : 128u),
                    Address = pin(options.Address),
                    Match = pin(options.Match),
                    Token = pin(options.Token),
                    CaFile = pin(options.CaFile),
                    Build = pin(options.Build),
                    Team = options.Team,
                    EveryTicks = options.EveryTicks,
                    ReconnectForMs = options.ReconnectForMilliseconds,
                    CorruptAtTick = options.CorruptAtTick,
                    OtherAddresses = pin(string.Join(",", options.OtherAddresses ?? new string[0])),
                    ServerName = pin(options.ServerName),
                    Seat = options.Seat,
                    View = options.View,
                };
                Native.Client opened = options.Local?.Open(ref native) ?? Native.phx_open(ref native);
                return opened.IsInvalid ? throw Native.LastError() : opened;
            } finally {
                foreach (GCHandle each in pinned) each.Free();
            }
        }

        void Raise(Native.Event e) {
            switch (e.Kind) {
                case Native.EventKind.Joined: Joined?.Invoke(); break;
                case Native.EventKind.Frame: Ticked?.Invoke(e.Tick); break;
                case Native.EventKind.Spawn: Spawned?.Invoke(e.Unit); break;
                case Native.EventKind.Rise: Rose?.Invoke(e.Unit); break;
                case Native.EventKind.UnitChanged: UnitChanged?.Invoke(e.Unit); break;
                case Native.EventKind.ZoneAdded: ZoneAdded?.Invoke(e.Zone); break;
                case Native.EventKind.ZoneRemoved: ZoneRemoved?.Invoke(e.Zone); break;
                case Native.EventKind.Death: Died?.Invoke(e.Unit); break;
                case Native.EventKind.CameIntoSight: CameIntoSight?.Invoke(e.Unit); break;
                case Native.EventKind.LeftSight: LeftSight?.Invoke(e.Unit); break;
                case Native.EventKind.FoundDead: FoundDead?.Invoke(e.Unit); break;
                case Native.EventKind.EffectAdded: EffectAdded?.Invoke(e.Effect); break;
                case Native.EventKind.EffectChanged: EffectChanged?.Invoke(e.Effect); break;
                case Native.EventKind.EffectRemoved: EffectRemoved?.Invoke(e.Effect); break;
                case Native.EventKind.Terrain: TerrainChanged?.Invoke(e.Cell, e.Subject); break;
                case Native.EventKind.Link: LinkChanged?.Invoke((Link)e.Subject); break;
                case Native.EventKind.Phase: PhaseChanged?.Invoke((Phase)e.Subject); break;
                case Native.EventKind.Deployment: DeploymentChanged?.Invoke(Native.FromUtf8(e.Detail)); break;
                case Native.EventKind.Seat: SeatChanged?.Invoke(e.Seat); break;
                case Native.EventKind.Options: OptionsListed?.Invoke(new UnitOptions(e.Options)); break;
                case Native.EventKind.Decision:
                    Decided?.Invoke(new Decision {
                        Unit = e.Source,
                        Seat = e.Seat,
                        Order = e.Order,
                        Motive = Native.FromUtf8(e.Text),
                        Concerns = e.Target,
                        Score = e.Amount,
                    });
                    break;
                case Native.EventKind.Said:
                    Said?.Invoke(new SeatMessage {
                        Seat = e.Seat,
                        Tick = e.Tick,
                        Payload = Structs<byte>.ReadArray(e.Text, e.Amount),
                        ToAll = e.Subject != 0,
                        Refusal = Native.FromUtf8(e.Detail),
                    });
                    break;
                case Native.EventKind.Hit:
                    Hit?.Invoke(new Hit {
                        Source = e.Source,
                        Target = e.Target,
                        DamageType = e.Subject,
                        Amount = e.Amount,
                        Absorbed = e.Absorbed,
                        EffectUid = e.Effect.Uid,
                    });
                    break;
                case Native.EventKind.Miss:
                    Missed?.Invoke(new Miss {
                        Source = e.Source,
                        Target = e.Target,
                        Definition = e.Effect.Definition,
                        EffectUid = e.Effect.Uid,
                    });
                    break;
                case Native.EventKind.Fate:
                    Judged?.Invoke(
                        new Fate { Sequence = e.Sequence, Tick = e.Tick, Verdict = Native.FromUtf8(e.Text) });
                    break;
                case Native.EventKind.Desync:
                    Desynced?.Invoke(new Desync {
                        Tick = e.Tick,
                        Row = e.Subject,
                        Table = Native.FromUtf8(e.Text),
                        Column = Native.FromUtf8(e.Detail),
                    });
                    break;
                case Native.EventKind.Ended:
                    Ended?.Invoke(new Ending {
                        Tick = e.Tick,
                        Winner = e.Subject,
                        Hash = e.Hash,
                        Reason = Native.FromUtf8(e.Text),
                        IsVerified = e.Amount != 0,
                    });
                    break;
                case Native.EventKind.Failed:
                    Failed?.Invoke(
                        new Failure { Reason = Native.FromUtf8(e.Text), Message = Native.FromUtf8(e.Detail) });
                    break;
            }
        }
    }
}
