/* The Phalanx client for C, and for any language that can call C. docs/c.md is its guide.
 *
 * A client belongs to one thread at a time. No call blocks, but for phx_close while a name is being looked
 * up. Text is UTF-8. Amounts and positions are in thousandths. A call that fails says why in phx_last_error.
 *
 * Later releases add functions, constants and kinds of event, and add fields at the end of the structs that
 * say so. They change nothing else here. */
#ifndef PHALANX_PHALANX_H
#define PHALANX_PHALANX_H

/* NOLINTBEGIN(modernize-*, readability-identifier-naming): this is C. */
#include <stdint.h>

#if defined(_WIN32) && defined(PHX_BUILDING)
#define PHX_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define PHX_API __attribute__((visibility("default")))
#else
#define PHX_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* It rises when something is added. A library serves programs that were built for its version or a lower one.
 */
#define PHX_VERSION 5
PHX_API int32_t phx_version(void);
/* Of the last call that failed on this thread. It holds until the next one fails. */
PHX_API const char* phx_last_error(void);

typedef struct phx_client phx_client;

enum {
  PHX_LOCKSTEP = 1,
  PHX_SPECTATE = 2,
  PHX_TLS = 4,
  PHX_NO_EVENTS = 8,
  PHX_NO_ZSTD = 16,
  PHX_NO_RECONNECT = 32,
  /* A server may not send the client, and so its token, to an address that is not in the options. */
  PHX_NO_REDIRECTS = 64,
  /* A lockstep client that is refused for its revision, or for fog, fails, and does not go on as a mirror. */
  PHX_NO_MIRROR_FALLBACK = 128
};

/* Zero is the default for every field but `size`. It may grow. */
typedef struct phx_options {
  /* sizeof(phx_options) */
  uint32_t size;
  /* Any of PHX_LOCKSTEP and its neighbours. */
  uint32_t flags;
  /* "HOST:PORT", or null to use your own sockets. */
  const char* address;
  const char* match;
  const char* token;
  /* With it, TLS trusts the authorities in this PEM file and not the system's. It implies PHX_TLS. */
  const char* ca_file;
  /* Names your build in the server's desync reports. */
  const char* build;
  /* Asks for the first free seat of this team, or with 0 of any. */
  int32_t team;
  /* As a mirror, get one message in this many ticks. */
  int32_t every_ticks;
  /* How long one outage may last; 180,000 by default. */
  int32_t reconnect_for_ms;
  /* Spoils one cell just before this tick is checked, to try out the handling of desyncs. */
  int32_t corrupt_at_tick;
  /* More servers that may have the match or know where it is: "HOST:PORT,HOST:PORT". Any of them may be sent
   * the token. */
  const char* other_addresses;
  /* The name that every server's certificate must be for. With none, it is the host in the address that you
   * gave, even after that server has redirected the client. It implies PHX_TLS. */
  const char* server_name;
  /* Asks for this very seat, whatever `team` is. */
  int32_t seat;
  /* Watches, and under fog asks for this team's view. A spectator's token decides that by itself. */
  int32_t view;
} phx_options;

/* Null for options that make no sense. Trouble with the connection comes later, as events. */
PHX_API phx_client* phx_open(const phx_options* options);
/* It says no goodbye, so the server keeps the seat for a return: see phx_leave. Null is fine. */
PHX_API void phx_close(phx_client* client);

/* ---- The battle ---- */

typedef struct phx_unit {
  int32_t id;
  /* The form that it has, as an id in PHX_UNIT_TYPES, and the team that it fights for. phx_life has its own.
   */
  int32_t type;
  int32_t team;
  int32_t x;
  int32_t y;
  /* An enemy, the ally that a unit with no attack follows, or 0. */
  int32_t target;
  int32_t hp;
  int32_t max_hp;
  int32_t shield;
  /* Bits from the lowest: act, move, cast, item, targeting, sight. */
  uint32_t blocked;
} phx_unit;

typedef struct phx_effect {
  /* Never used again in the match. */
  int32_t uid;
  /* An id in PHX_EFFECTS. */
  int32_t effect;
  int32_t holder;
  int32_t source;
  int32_t stacks;
  int32_t is_suppressed;
  int32_t applied_tick;
  /* A tick, or a value of the holder's phx_read_turns_ended. INT32_MAX for no end. */
  int32_t ends_at;
} phx_effect;

/* The last verified state, and the one before. */
enum { PHX_CURRENT = 0, PHX_PREVIOUS = 1 };

/* These three write at most `room` items, and give how many there are, or -1. Units are by id, and effects by
 * holder. docs/state.md lists the tables; one that has no such column gives 0. */
PHX_API int32_t phx_read_units(phx_client* client, int32_t frame, phx_unit* units, int32_t room);
PHX_API int32_t phx_read_effects(phx_client* client, int32_t frame, phx_effect* effects, int32_t room);
PHX_API int32_t phx_read_column(phx_client* client, int32_t frame, const char* table, const char* column,
                                int32_t* cells, int32_t room);
/* 0, or -1 if there is no such unit or attribute, or if fog hides it. */
PHX_API int32_t phx_read_attribute(phx_client* client, int32_t frame, int32_t unit, const char* name,
                                   int32_t* value);
/* Draw each unit this far, from 0 to 1, from where it was to where it is. */
PHX_API double phx_blend(phx_client* client);

enum {
  PHX_UNIT_TYPES,
  PHX_EFFECTS,
  PHX_ABILITIES,
  PHX_ITEMS,
  PHX_DAMAGE_TYPES,
  PHX_ATTRIBUTES,
  PHX_COMMANDS,
  PHX_TERRAINS
};

/* Null if the list has no such id. It holds until phx_close. */
PHX_API const char* phx_name(phx_client* client, int32_t list, int32_t id);
/* -1 if the list has no such name. */
PHX_API int32_t phx_find(phx_client* client, int32_t list, const char* name);
/* A text, number or flag of a definition's `meta` table, as text, or null. It holds until the next such call.
 */
PHX_API const char* phx_meta(phx_client* client, int32_t list, int32_t id, const char* key);

/* ---- Seats and orders ---- */

/* PHX_STAND_IN is the computer in a human's seat. */
enum { PHX_HUMAN, PHX_COMPUTER, PHX_STAND_IN };

typedef struct phx_seat {
  int32_t number;
  int32_t team;
  /* Who plays it just now: PHX_HUMAN or one of its neighbours. */
  int32_t player;
  int32_t has_conceded;
  /* It has ended the turn, and its team has not. */
  int32_t has_ended_turn;
} phx_seat;

/* Writes at most `room` seats, by number, and gives how many there are, or -1. It works while the match
 * deploys. */
PHX_API int32_t phx_read_seats(phx_client* client, phx_seat* seats, int32_t room);
/* As phx_meta, for what the backend gave a seat or the match. Each holds until the next call of any of the
 * three. */
PHX_API const char* phx_seat_meta(phx_client* client, int32_t seat, const char* key);
PHX_API const char* phx_match_meta(phx_client* client, const char* key);

/* These three give -1 on failure. This is the seat that owns a unit just now, or that a dead one was born to,
 * or 0 for nobody. */
PHX_API int32_t phx_read_owner(phx_client* client, int32_t frame, int32_t unit);
/* 1 if the seat's team has the turn, the seat has not ended it, and it owns a unit that may act. */
PHX_API int32_t phx_is_turn_of(phx_client* client, int32_t frame, int32_t seat);
/* The clock on which a unit's durations and cooldowns in turns run: its own by initiative, and otherwise that
 * of the team that it was born to. */
PHX_API int32_t phx_read_turns_ended(phx_client* client, int32_t frame, int32_t unit);

/* Only an attack-move stays in its queue once it has begun. */
enum { PHX_QUEUED, PHX_WALKING, PHX_FIGHTING };

/* Its fields are those of phx_command. */
typedef struct phx_order {
  int32_t kind;
  int32_t target;
  int32_t subject;
  int32_t x;
  int32_t y;
  /* PHX_QUEUED or one of its neighbours. */
  int32_t stage;
} phx_order;

/* Writes at most `room` of the orders that a unit has yet to carry out, and gives how many there are, or -1.
 */
PHX_API int32_t phx_read_orders(phx_client* client, int32_t frame, int32_t unit, phx_order* orders,
                                int32_t room);

/* ---- The map: x grows with the column, and y with the row ---- */

typedef struct phx_point {
  int32_t x;
  int32_t y;
} phx_point;

typedef struct phx_cell {
  int32_t column;
  int32_t row;
} phx_cell;

/* The first two ids in PHX_TERRAINS. */
enum { PHX_FLOOR, PHX_WALL };
/* Hexes have their points up, and odd rows lie half a cell to the right. */
enum { PHX_SQUARE, PHX_HEX };
enum { PHX_FREE, PHX_CELLS };

typedef struct phx_terrain {
  /* One character, or empty. */
  const char* symbol;
  /* Of entering a cell. */
  int32_t cost;
  /* Bits from the lowest: move, sight, projectile. */
  uint32_t blocks;
  /* Held by whoever stands on it: an id in PHX_EFFECTS, or -1. */
  int32_t effect;
} phx_terrain;

/* It may grow. */
typedef struct phx_map {
  /* By id in PHX_TERRAINS. */
  const phx_terrain* terrains;
  int32_t terrain_count;
  /* PHX_SQUARE or PHX_HEX. */
  int32_t grid;
  /* PHX_FREE or PHX_CELLS. */
  int32_t movement;
  /* How many neighbours a unit can step to on square cells: 4 or 8. */
  int32_t steps;
  /* In cells. */
  int32_t width;
  int32_t height;
  /* From a cell's centre to its neighbour's, and from one row's centres to the next row's. */
  int32_t cell_size;
  int32_t row_height;
  /* The centre of cell [0, 0]. */
  phx_point origin;
} phx_map;

/* Null on an open field, and until the client is deploying or has joined. It holds until phx_close. */
PHX_API const phx_map* phx_get_map(phx_client* client);
/* These four give -1 if there is no map. A cell's terrain is the one that it has in that frame, and is
 * PHX_WALL outside the map. */
PHX_API int32_t phx_terrain_at(phx_client* client, int32_t frame, int32_t column, int32_t row);
/* Writes the terrain of at most `room` cells, row by row, and gives how many there are. */
PHX_API int32_t phx_read_terrain(phx_client* client, int32_t frame, uint8_t* cells, int32_t room);
PHX_API int32_t phx_cell_centre(phx_client* client, int32_t column, int32_t row, phx_point* centre);
/* The cell may be outside the map. */
PHX_API int32_t phx_cell_at(phx_client* client, int32_t x, int32_t y, phx_cell* cell);
/* Writes at most `room` points of a unit's way, and gives how many there are, or -1. They are its corners or,
 * with PHX_CELLS, each cell's centre. In real time they lead from where it stands to where it is going, and
 * in turns they are those of its last move. There are none if it stands, or only closes in on its target. */
PHX_API int32_t phx_read_path(phx_client* client, int32_t frame, int32_t unit, phx_point* points,
                              int32_t room);

/* ---- Lives, corpses, zones and abilities ---- */

/* When something happens: on a tick, or once a count of turns has reached `at`. INT32_MAX is never. */
typedef struct phx_due {
  int32_t at;
  int32_t in_turns;
} phx_due;

/* What a unit is in itself, whatever form or side it has just now. */
typedef struct phx_life {
  int32_t own_type;
  int32_t own_team;
  /* It is alive, and a thing, such as a trap, that keeps no team alive. */
  int32_t is_prop;
  int32_t summoner;
  /* When a summon is dismissed. Turns are its phx_read_turns_ended. */
  phx_due ends;
} phx_life;

/* 0, or -1 if no such unit has been in the battle, or a long battle has forgotten it. */
PHX_API int32_t phx_read_life(phx_client* client, int32_t frame, int32_t unit, phx_life* life);

/* A dead unit that an ability can still be cast on, or that is to rise. */
typedef struct phx_corpse {
  int32_t unit;
  int32_t type;
  int32_t team;
  phx_point at;
  /* When it can no longer be picked: a tick or, for a corpse_time in turns, a count of its team's turns. */
  int32_t rots_at;
  /* Turns are those that its team has played. The fields below mean nothing if it is never to rise. */
  phx_due rises;
  phx_point rises_where;
  int32_t rises_with_hp;
  int32_t raised_by;
} phx_corpse;

enum { PHX_ALLIES, PHX_ENEMIES, PHX_EVERYONE };

/* A circle that an action has left on the ground. The first three fields name it for the whole match. */
typedef struct phx_zone {
  int32_t left_tick;
  int32_t source;
  int32_t order;
  /* An id in PHX_EFFECTS. */
  int32_t effect;
  int32_t team;
  /* Whom it reaches, as that team sees it: PHX_ALLIES or one of its neighbours. */
  int32_t side;
  phx_point at;
  int32_t radius;
  /* Turns are those that the team has ended. */
  phx_due ends;
} phx_zone;

/* A cast time or a channel that is going on. A time is a tick, or a value of phx_read_turns_ended. */
typedef struct phx_cast {
  int32_t unit;
  /* An id in PHX_ABILITIES. */
  int32_t ability;
  /* If this is 0, it is aimed at `point`. */
  int32_t target;
  phx_point point;
  int32_t ends_at;
  /* When a channel lands next. It is 0 during a cast time. */
  int32_t next_pulse_at;
  /* Under fog an enemy's aim is hidden, and then `target` and `point` mean nothing. */
  int32_t is_aim_hidden;
} phx_cast;

/* How one of a unit's abilities stands. Its times are as in phx_cast. */
typedef struct phx_cooldown {
  int32_t ability;
  int32_t ready_at;
  /* How many are left, or -1 for an ability without charges. */
  int32_t charges;
  /* When the next charge comes back, or 0 if it has all. */
  int32_t recharged_at;
} phx_cooldown;

/* These four write at most `room` items, and give how many there are, or -1. A unit keeps the cooldowns of
 * each form that it has had. */
PHX_API int32_t phx_read_corpses(phx_client* client, int32_t frame, phx_corpse* corpses, int32_t room);
PHX_API int32_t phx_read_zones(phx_client* client, int32_t frame, phx_zone* zones, int32_t room);
PHX_API int32_t phx_read_casts(phx_client* client, int32_t frame, phx_cast* casts, int32_t room);
PHX_API int32_t phx_read_cooldowns(phx_client* client, int32_t frame, int32_t unit, phx_cooldown* cooldowns,
                                   int32_t room);

/* An attack or a cast in flight. The first three fields name it for the whole match, unless fog hides its
 * source. */
typedef struct phx_projectile {
  int32_t launch_tick;
  int32_t source;
  int32_t order;
  /* The source's type at the launch. */
  int32_t source_type;
  /* An id in PHX_ABILITIES, or -1 for an attack. */
  int32_t ability;
  /* 0 for one that flies to a point. */
  int32_t target;
  phx_point at;
  /* That point, or where its target last stood. Under fog an enemy's is hidden, and means nothing. */
  phx_point goal;
  int32_t is_goal_hidden;
} phx_projectile;

typedef struct phx_carried_item {
  /* An id in PHX_ITEMS. */
  int32_t item;
  int32_t count;
  /* How many of them are worn. */
  int32_t equipped;
} phx_carried_item;

/* These two are as the four above. */
PHX_API int32_t phx_read_projectiles(phx_client* client, int32_t frame, phx_projectile* projectiles,
                                     int32_t room);
PHX_API int32_t phx_read_inventory(phx_client* client, int32_t frame, int32_t unit, phx_carried_item* items,
                                   int32_t room);

/* ---- Facts about the rules, and time left. A server of 0.1.0 gives no facts. ---- */

/* A length of time. A `count` of 0 is no time at all, and INT32_MAX has no end. */
typedef struct phx_span {
  int32_t count;
  /* Otherwise it counts ticks. */
  int32_t in_turns;
} phx_span;

/* What a command to cast an ability names: nothing, a unit for PHX_CAST, or a point for PHX_CAST_AT. */
enum { PHX_AIM_SELF, PHX_AIM_UNIT, PHX_AIM_POINT };

/* An ability as the rules define it, before any cooldown_scale. */
typedef struct phx_ability_facts {
  /* PHX_AIM_SELF or one of its neighbours. */
  int32_t aim;
  /* -1 if there is no limit. */
  int32_t range;
  /* The radius around the target or the point that it reaches, or 0 if it has no such circle. */
  int32_t area;
  int32_t mana;
  int32_t ap;
  phx_span cooldown;
  phx_span cast_time;
  phx_span channel;
  /* 0 for an ability without charges. */
  int32_t charges;
  phx_span recharge;
  /* A unit also casts it by itself. */
  int32_t is_automatic;
  /* -1 unless its projectile flies straight. */
  int32_t straight_width;
} phx_ability_facts;

typedef struct phx_effect_facts {
  phx_span duration;
  int32_t max_stacks;
} phx_effect_facts;

typedef struct phx_item_facts {
  /* The effects of consuming it and of wearing it: each an id in PHX_EFFECTS, or -1. */
  int32_t consume;
  int32_t equip;
  int32_t can_be_worn;
} phx_item_facts;

/* These three give 0, or -1 if there are no facts for that id. They work while the match deploys. */
PHX_API int32_t phx_read_ability_facts(phx_client* client, int32_t ability, phx_ability_facts* facts);
PHX_API int32_t phx_read_effect_facts(phx_client* client, int32_t effect, phx_effect_facts* facts);
PHX_API int32_t phx_read_item_facts(phx_client* client, int32_t item, phx_item_facts* facts);
/* Writes at most `room` of the effects that an ability applies, and gives how many there are, or -1. */
PHX_API int32_t phx_read_ability_effects(phx_client* client, int32_t ability, int32_t* effects, int32_t room);
/* 1 if the match takes this kind of command from players, 0 if not, or -1. */
PHX_API int32_t phx_takes_command(phx_client* client, int32_t kind);

/* These four give 0, or -1 if the frame or the facts lack what is asked about. Turns are the unit's own. An
 * effect from an aura, a zone or the terrain has no end while its holder stays there. */
PHX_API int32_t phx_effect_time_left(phx_client* client, int32_t frame, const phx_effect* effect,
                                     phx_span* left);
/* Of the unit's cast time, or of its channel once that has begun. */
PHX_API int32_t phx_cast_time_left(phx_client* client, int32_t frame, int32_t unit, phx_span* left);
PHX_API int32_t phx_cooldown_left(phx_client* client, int32_t frame, int32_t unit, int32_t ability,
                                  phx_span* left);
/* Until the next charge comes back. */
PHX_API int32_t phx_recharge_left(phx_client* client, int32_t frame, int32_t unit, int32_t ability,
                                  phx_span* left);

typedef struct phx_turn {
  int32_t team;
  /* 0 unless turns go by initiative and, under fog, the unit is in sight. */
  int32_t unit;
  int32_t began_tick;
  /* How many ticks it may last, or 0 for no limit, and how many of those are left, or -1. */
  int32_t tick_limit;
  int32_t ticks_left;
} phx_turn;

/* 0, or -1 in real time. */
PHX_API int32_t phx_read_turn(phx_client* client, int32_t frame, phx_turn* turn);

/* ---- What a unit may do now. Each verdict is "done", or why not, as in PHX_EVENT_FATE. ---- */

typedef struct phx_reachable_cell {
  phx_cell cell;
  /* What a move to it costs. */
  int32_t ap;
} phx_reachable_cell;

typedef struct phx_move_options {
  /* "done" if the unit can move at all. */
  const char* verdict;
  /* In turns, with PHX_CELLS: each that it can reach and pay for, the cheapest first. The first is its own.
   */
  const phx_reachable_cell* cells;
  int32_t cell_count;
  /* In turns, with free movement: how far it can pay to walk over ground that costs 1. */
  int32_t distance;
  /* The list stops short at a limit. */
  int32_t is_cut;
} phx_move_options;

/* Whom a unit can attack, or cast an ability on. */
typedef struct phx_action_options {
  /* "done" if only the want of a target could stop it. */
  const char* verdict;
  /* The units or corpses that a command could name, the nearest first. */
  const int32_t* targets;
  /* With PHX_AIM_POINT and PHX_CELLS: each cell that it could be aimed at. */
  const phx_cell* cells;
  int32_t target_count;
  int32_t cell_count;
  /* An id in PHX_ABILITIES, or -1 for the attack. */
  int32_t ability;
  /* A list stops short at a limit. */
  int32_t is_cut;
} phx_action_options;

/* What a unit could do if a command for it ran on the tick after `tick`. It may grow. */
typedef struct phx_unit_options {
  /* "done" if the unit takes this seat's commands now. Otherwise the lists are empty, and with "try_again"
   * the server would not answer just now. */
  const char* verdict;
  int32_t unit;
  int32_t tick;
  phx_move_options move;
  phx_action_options attack;
  /* One for each ability of the unit's present form. */
  const phx_action_options* abilities;
  int32_t ability_count;
} phx_unit_options;

/* 0 or -1. PHX_EVENT_OPTIONS answers it. It needs a connection, and is lost with one. */
PHX_API int32_t phx_ask_options(phx_client* client, int32_t unit);

/* ---- Fog: a team's view has only the units in its sight, and 0 for what it hides of them ---- */

/* One that dies unseen stays PHX_OUT_OF_SIGHT. */
enum { PHX_IN_SIGHT, PHX_OUT_OF_SIGHT, PHX_KNOWN_DEAD };

/* What the team knows of a unit that it has seen. */
typedef struct phx_sighting {
  int32_t unit;
  /* What it was born as, and to. */
  int32_t type;
  int32_t team;
  /* PHX_IN_SIGHT or one of its neighbours. */
  int32_t status;
  /* When it last came into sight, and when it last left it or was seen dead. */
  int32_t came_tick;
  int32_t left_tick;
  /* Where it is, or else where it was last seen. */
  phx_point at;
} phx_sighting;

/* Writes at most `room` sightings, by unit, and gives how many there are, or -1. A client that gets
 * everything has none. */
PHX_API int32_t phx_read_sightings(phx_client* client, int32_t frame, phx_sighting* sightings, int32_t room);

enum { PHX_CELL_NEVER_SEEN, PHX_CELL_SEEN_BEFORE, PHX_CELL_IN_SIGHT };

/* These two are as phx_terrain_at and phx_read_terrain, and give PHX_CELL_IN_SIGHT or one of its neighbours.
 * A client that gets everything has all cells in sight. */
PHX_API int32_t phx_sight_at(phx_client* client, int32_t frame, int32_t column, int32_t row);
PHX_API int32_t phx_read_sight(phx_client* client, int32_t frame, uint8_t* cells, int32_t room);

/* ---- What happens ---- */

/* There will be no other links. */
enum { PHX_CONNECTING, PHX_ONLINE, PHX_RECONNECTING, PHX_CLOSED };
enum { PHX_WAITING, PHX_DEPLOYING, PHX_RUNNING, PHX_PAUSED, PHX_STALLED, PHX_OVER };

/* It may grow. */
typedef struct phx_status {
  /* The server's, of `tick`. */
  uint64_t hash;
  uint64_t received_bytes;
  /* PHX_CONNECTING or one of its neighbours. */
  int32_t link;
  /* PHX_WAITING or one of its neighbours. */
  int32_t phase;
  /* PHX_EVENT_ENDED or PHX_EVENT_FAILED has come. */
  int32_t is_finished;
  /* 0 for a spectator. */
  int32_t team;
  int32_t tick;
  int32_t tick_rate;
  /* Whose turn it is, or 0. */
  int32_t active_team;
  int32_t verified_ticks;
  int32_t desyncs;
  int32_t reconnects;
  /* -1 until a heartbeat has been answered. */
  int32_t round_trip_us;
  /* 0 for a mirror, which a lockstep client becomes on a server of another revision, and under fog. */
  int32_t is_lockstep;
  /* 0 for a spectator. */
  int32_t seat;
  /* Whose turn it is if turns go by initiative, or 0. */
  int32_t active_unit;
  /* The server's limits on phx_say and phx_send_group. */
  int32_t max_say_bytes;
  int32_t max_group_units;
  /* "HOST:PORT" of the connection or of the next attempt. It is empty for the server that a null address in
   * the options stands for. */
  const char* address;
  /* Why a lockstep client has become a mirror: "simulation_revision", "fog_needs_mirror", or empty. */
  const char* mirror_reason;
  /* Under fog: the team whose view the client gets, and whose ids it uses. 0 if it gets everything. */
  int32_t view;
  /* Under fog: how far a spectator who gets everything is kept behind. */
  int32_t delay_ticks;
} phx_status;

/* It holds until the next such call. */
PHX_API const phx_status* phx_get_status(phx_client* client);

/* Pass over a kind that you do not know. */
enum {
  /* Before the spawns of the first state. */
  PHX_EVENT_JOINED = 1,
  /* A new state, after the six kinds below that tell how it differs. */
  PHX_EVENT_FRAME,
  /* `unit`. One that rises from the dead spawns again. */
  PHX_EVENT_SPAWN,
  PHX_EVENT_DEATH,
  /* `effect` */
  PHX_EVENT_EFFECT_ADDED,
  PHX_EVENT_EFFECT_CHANGED,
  PHX_EVENT_EFFECT_REMOVED,
  /* `source` hit `target` for `amount`, of which shields took `absorbed`. `subject` is in PHX_DAMAGE_TYPES,
   * and `effect.uid` is the instance that dealt it, or 0. */
  PHX_EVENT_HIT,
  /* The command `sequence` was judged on `tick`. `text` is "done", or why not. */
  PHX_EVENT_FATE,
  /* One wrong cell of `tick`, which has been mended: `text` is its table, `detail` its column, `subject` the
   * last cell of its row's key. Both texts are empty if the server could not be asked. */
  PHX_EVENT_DESYNC,
  /* `subject` is the new link, or the new phase. */
  PHX_EVENT_LINK,
  PHX_EVENT_PHASE,
  /* phx_get_deployment has news. `detail` is why a placement was refused, or empty. */
  PHX_EVENT_DEPLOYMENT,
  /* On `tick`, with `hash`. `text` is the reason, `detail` the server's words, `subject` the winner or 0, and
   * `amount` 1 if the client has verified that state. */
  PHX_EVENT_ENDED,
  /* `text` is the reason, such as "seat_taken", and `detail` says it for a person. */
  PHX_EVENT_FAILED,
  /* `target` evaded the attack of `source`, by its `effect.effect`, of instance `effect.uid`. Misses come
   * among the hits. */
  PHX_EVENT_MISS,
  /* `cell` now has the terrain `subject`. These come before the spawns of their state, and on joining for
   * each cell that has changed since the battle began. */
  PHX_EVENT_TERRAIN,
  /* phx_read_seats has news of `seat`. It does not come for the state on joining. */
  PHX_EVENT_SEAT,
  /* The computer, or its own conduct, gave the unit `source` an `order`. `text` is the motive, such as
   * "finish" or "retreat", `target` the unit that this is about, and `amount` the score. For PHX_END_TURN
   * there is only the `seat`. */
  PHX_EVENT_DECISION,
  /* `seat` said the `amount` bytes at `text`, after `tick`. They may be any bytes, so check them before use.
   * `subject` is 1 if they were for everyone. `detail` is why nobody got what this client said, or empty. */
  PHX_EVENT_SAID,
  /* `unit` had died before. It comes just after that unit's PHX_EVENT_SPAWN, and not on joining. */
  PHX_EVENT_RISE,
  /* `unit` has another form, team or owner. These come among the spawns. */
  PHX_EVENT_UNIT_CHANGED,
  /* `zone` */
  PHX_EVENT_ZONE_ADDED,
  PHX_EVENT_ZONE_REMOVED,
  /* `unit`. Under fog these come in place of a spawn and a death for a unit that was not born and did not
     die. */
  PHX_EVENT_CAME_INTO_SIGHT,
  PHX_EVENT_LEFT_SIGHT,
  /* The team has come upon the corpse of `unit`, which had left its sight. It has an id, a type, a team and a
     place. */
  PHX_EVENT_FOUND_DEAD,
  /* `options` answers phx_ask_options. */
  PHX_EVENT_OPTIONS
};

/* `tick` is that of the current state unless its kind says otherwise. Other fields that the kind does not
 * name are 0, or empty text. It may grow. */
typedef struct phx_event {
  int32_t kind;
  int32_t tick;
  uint64_t sequence;
  uint64_t hash;
  const char* text;
  const char* detail;
  phx_unit unit;
  phx_effect effect;
  int32_t source;
  int32_t target;
  int32_t subject;
  int32_t amount;
  int32_t absorbed;
  phx_cell cell;
  int32_t seat;
  phx_order order;
  phx_zone zone;
  const phx_unit_options* options;
} phx_event;

/* Call it every frame, also in menus. It gives the number of events, or -1. */
PHX_API int32_t phx_poll(phx_client* client);
/* It holds until the next phx_poll. */
PHX_API const phx_event* phx_get_event(phx_client* client, int32_t index);

/* These are the numbers of EventKind in event.proto, which says what an entry's fields mean for each. */
enum {
  PHX_LOG_ATTACK = 1,
  PHX_LOG_CAST,
  PHX_LOG_DAMAGE,
  PHX_LOG_HEAL,
  PHX_LOG_SHARE,
  PHX_LOG_CHANGE,
  PHX_LOG_APPLY,
  PHX_LOG_REMOVE,
  PHX_LOG_LOSE_STACKS,
  PHX_LOG_SUPPRESS,
  PHX_LOG_RESUME,
  PHX_LOG_DEATH,
  PHX_LOG_SUMMON,
  PHX_LOG_TURN,
  PHX_LOG_LIMIT,
  PHX_LOG_CAST_START,
  PHX_LOG_INTERRUPT,
  PHX_LOG_MOVE,
  PHX_LOG_SURVIVE,
  PHX_LOG_MISS,
  PHX_LOG_TERRAIN,
  PHX_LOG_ARRIVE,
  PHX_LOG_ORDER,
  PHX_LOG_MOTIVE,
  PHX_LOG_ZONE,
  PHX_LOG_RISE,
  PHX_LOG_TRANSFORM,
  PHX_LOG_CONVERT,
  PHX_LOG_COOLDOWN,
  PHX_LOG_COPY,
  PHX_LOG_CHANNEL
};

typedef struct phx_log_entry {
  int32_t tick;
  /* PHX_LOG_ATTACK or one of its neighbours. Pass over a kind that you do not know. */
  int32_t kind;
  int32_t cause;
  int32_t source;
  int32_t target;
  /* An id in PHX_EFFECTS, or -1. */
  int32_t effect;
  int32_t effect_uid;
  int32_t subject;
  int32_t amount;
  int32_t raw;
  int32_t reacted;
  int32_t absorbed;
} phx_log_entry;

/* The combat log of the ticks that the last phx_poll took, for what no state shows, such as casts, teleports
 * and copies. It writes at most `room` entries, and gives how many there are, or -1. */
PHX_API int32_t phx_read_log(phx_client* client, phx_log_entry* entries, int32_t room);

/* ---- Playing ---- */

enum {
  PHX_MOVE = 0,
  PHX_ATTACK = 1,
  PHX_STOP = 2,
  PHX_CAST = 3,
  PHX_CONSUME = 4,
  PHX_EQUIP = 5,
  PHX_UNEQUIP = 6,
  PHX_DROP = 7,
  PHX_END_TURN = 8,
  PHX_CUSTOM = 10,
  PHX_CAST_AT = 11,
  PHX_ATTACK_MOVE = 14
};

typedef struct phx_command {
  int32_t kind;
  int32_t unit;
  int32_t target;
  /* An id in PHX_ABILITIES, PHX_ITEMS or PHX_COMMANDS. */
  int32_t subject;
  int32_t x;
  int32_t y;
  int32_t argument_count;
  int32_t arguments[16];
} phx_command;

/* Gives the sequence number of its one PHX_EVENT_FATE, or 0. It survives a reconnect, and runs at most once.
 */
PHX_API uint64_t phx_send(phx_client* client, const phx_command* command);

/* In real time: do it after the orders that the unit already has. */
enum { PHX_QUEUE = 1 };

/* As phx_send, with `flags` of 0 or PHX_QUEUE. With a `count` above 0 it is one command for all these units,
 * and the command's own `unit` must be 0. */
PHX_API uint64_t phx_send_group(phx_client* client, const phx_command* command, const int32_t* units,
                                int32_t count, uint32_t flags);

typedef struct phx_placement {
  int32_t unit;
  int32_t x;
  int32_t y;
  /* From the server only. */
  int32_t type;
} phx_placement;

/* The seat's units and its zone, edges included. It may grow. */
typedef struct phx_deployment {
  const phx_placement* units;
  /* The teams whose seats are all ready. Team 1 is the lowest bit. */
  uint64_t ready_teams;
  int32_t unit_count;
  int32_t min_x;
  int32_t min_y;
  int32_t max_x;
  int32_t max_y;
  int32_t time_left_ms;
  const int32_t* ready_seats;
  /* The team's other units, which this seat cannot move and must keep clear of. */
  const phx_placement* allied_units;
  int32_t ready_seat_count;
  int32_t allied_unit_count;
} phx_deployment;

/* Null unless the match is deploying. It holds until the next such call. */
PHX_API const phx_deployment* phx_get_deployment(phx_client* client);

/* These and all below give 0 or -1, unless they say otherwise. */
PHX_API int32_t phx_place(phx_client* client, const phx_placement* units, int32_t count);
PHX_API int32_t phx_ready(phx_client* client);
PHX_API int32_t phx_surrender(phx_client* client);
/* Sends a small message of the game's own to the seat's team, or to everyone. PHX_EVENT_SAID answers it. It
 * needs a connection, and is lost with one. */
PHX_API int32_t phx_say(phx_client* client, const uint8_t* bytes, int32_t count, int32_t to_all);
/* Says goodbye for good. Poll on until the status is finished. */
PHX_API int32_t phx_leave(phx_client* client);
/* For the connections to come. */
PHX_API int32_t phx_set_token(phx_client* client, const char* token);

/* ---- Your own sockets: after each phx_poll, write the output and then obey the request ---- */

enum { PHX_NO_REQUEST, PHX_CONNECT, PHX_HANG_UP };

/* Gives the number of bytes, or -1. They hold until the next such call. */
PHX_API int32_t phx_take_output(phx_client* client, const uint8_t** bytes);
/* PHX_CONNECT asks you to drop any connection and open one to the status's `address`. */
PHX_API int32_t phx_take_request(phx_client* client);
/* The name that this connection's certificate must be for, or null on failure. It is empty for the name of
 * the server that you chose yourself. It holds until the next such call. */
PHX_API const char* phx_get_server_name(phx_client* client);
PHX_API int32_t phx_connected(phx_client* client);
PHX_API int32_t phx_receive(phx_client* client, const uint8_t* bytes, int32_t count);
/* The connection is gone, or could not be made. */
PHX_API int32_t phx_disconnected(phx_client* client, const char* why);

/* ---- With no server; docs/local.md is the guide ---- */

/* These three stand in the place of phx_open, and the battle then runs inside phx_poll. They copy the bytes,
 * and give null for any that are cut, damaged or of another kind. The options may be null. Of them only
 * `seat`, `team`, `view`, `corrupt_at_tick`, PHX_SPECTATE and PHX_NO_EVENTS count. */

/* Begins a battle from what `phalanx compile` wrote. The computer plays every seat but the player's. A `seed`
 * of 0 keeps the file's. */
PHX_API phx_client* phx_open_local(const phx_options* options, const uint8_t* bytes, int32_t count,
                                   uint64_t seed);
/* Goes on from what phx_save gave, in the same seat and not paused. */
PHX_API phx_client* phx_open_saved(const phx_options* options, const uint8_t* bytes, int32_t count);
/* Plays any release's recording to a spectator. */
PHX_API phx_client* phx_open_recording(const phx_options* options, const uint8_t* bytes, int32_t count);

/* The next three give -1 for a served match. */
PHX_API int32_t phx_set_paused(phx_client* client, int32_t is_paused);
/* From 0.01 to 1000 times the rules' tick rate. A poll runs 32 ticks at most. */
PHX_API int32_t phx_set_speed(phx_client* client, double speed);
/* The recording so far, which is the save. After PHX_EVENT_ENDED it is complete. Gives the number of bytes,
 * which hold until the next such call, or -1 while a recording is being played. */
PHX_API int32_t phx_save(phx_client* client, const uint8_t** bytes);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*, readability-identifier-naming) */

#endif
