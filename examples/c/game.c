/* usage: game HOST:PORT [CORRUPT_AT_TICK [TLS_SERVER_NAME]]
 *        game --local COMPILED_SCENARIO RECORDING [SPEED] */
#include <inttypes.h>
#include <phalanx/phalanx.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef _WIN32
#include <windows.h>
static void wait_a_frame(void) { Sleep(16); }
#else
#include <poll.h>
static void wait_a_frame(void) { (void)poll(NULL, 0, 16); }
#endif

static void attack(phx_client* client) {
  enum { room = 256 };
  phx_unit units[room];
  phx_command command = {.kind = PHX_ATTACK};
  const phx_status* status = phx_get_status(client);
  const int32_t count = phx_read_units(client, PHX_CURRENT, units, room);
  for (int32_t i = (count < room ? count : room) - 1; i >= 0; --i) {
    if (units[i].team != status->team) command.target = units[i].id;
    if (phx_read_owner(client, PHX_CURRENT, units[i].id) == status->seat) command.unit = units[i].id;
  }
  if (command.unit != 0 && phx_send(client, &command) == 0) printf("not sent: %s\n", phx_last_error());
}

/* Gives 1 at an end that this client has verified. */
static int handle(phx_client* client, const phx_event* event) {
  static const char* const links[] = {"connecting", "online", "reconnecting", "closed"};
  switch (event->kind) {
    case PHX_EVENT_JOINED: printf("joined as team %d\n", phx_get_status(client)->team); break;
    case PHX_EVENT_FRAME:
      if (event->tick % 100 == 10) attack(client);
      break;
    case PHX_EVENT_EFFECT_ADDED:
      printf("unit %d has %s @%d\n", event->effect.holder,
             phx_name(client, PHX_EFFECTS, event->effect.effect), event->effect.uid);
      break;
    case PHX_EVENT_DEATH: printf("unit %d died\n", event->unit.id); break;
    case PHX_EVENT_FATE: printf("command %" PRIu64 ": %s\n", event->sequence, event->text); break;
    case PHX_EVENT_DESYNC:
      printf("desync on tick %d: %s %s\n", event->tick, event->text, event->detail);
      break;
    case PHX_EVENT_LINK: printf("link: %s\n", links[event->subject]); break;
    case PHX_EVENT_FAILED: printf("failed: %s\n", event->detail); break;
    case PHX_EVENT_ENDED:
      printf("ended on tick %d: %s, hash %016" PRIx64 ", %d ticks verified\n", event->tick, event->text,
             event->hash, phx_get_status(client)->verified_ticks);
      return event->amount;
    default: break;
  }
  return 0;
}

static phx_client* open_local(const char* path) {
  FILE* file = fopen(path, "rb");
  if (file == NULL) perror(path);
  const long size = file != NULL && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : 0;
  uint8_t* bytes = size > 0 && size <= INT32_MAX ? malloc((size_t)size) : NULL;
  const size_t count =
      bytes != NULL && fseek(file, 0, SEEK_SET) == 0 ? fread(bytes, 1, (size_t)size, file) : 0;
  if (file != NULL) (void)fclose(file);
  phx_client* client = phx_open_local(NULL, bytes, (int32_t)count, 0);
  free(bytes);
  return client;
}

static int write_recording(phx_client* client, const char* path) {
  const uint8_t* bytes = NULL;
  const int32_t count = phx_save(client, &bytes);
  FILE* file = count > 0 ? fopen(path, "wb") : NULL;
  const int is_written = file != NULL && fwrite(bytes, (size_t)count, 1, file) == 1;
  if (file != NULL && fclose(file) == 0 && is_written) return 1;
  printf("%s could not be written\n", path);
  return 0;
}

int main(int argc, char** argv) {
  const int is_local = argc > 3 && strcmp(argv[1], "--local") == 0;
  const phx_options options = {.size = sizeof options,
                               .address = argc > 1 ? argv[1] : "127.0.0.1:7777",
                               .corrupt_at_tick = argc > 2 ? (int32_t)strtol(argv[2], NULL, 10) : 0,
                               .server_name = argc > 3 ? argv[3] : NULL};
  phx_client* client = is_local ? open_local(argv[2]) : phx_open(&options);
  if (client == NULL || (is_local && argc > 4 && phx_set_speed(client, strtod(argv[4], NULL)) < 0)) {
    puts(phx_last_error());
    phx_close(client);
    return 2;
  }
  int is_verified = 0;
  while (!phx_get_status(client)->is_finished) {
    const int32_t events = phx_poll(client);
    if (events < 0) break;
    for (int32_t i = 0; i < events; ++i) is_verified |= handle(client, phx_get_event(client, i));
    /* Draw here: each unit of PHX_CURRENT, at phx_blend() of the way from where PHX_PREVIOUS has it. */
    (void)fflush(stdout);
    wait_a_frame();
  }
  if (is_local) is_verified &= write_recording(client, argv[3]);
  phx_close(client);
  return is_verified ? 0 : 1;
}
