import { Client, CommandKind } from "@phalanx/client";

const client = new Client({
  url: new URLSearchParams(location.search).get("server") ?? "ws://127.0.0.1:7779",
});
const show = (text: string) => (document.body.textContent = text);

client.on("tick", ({ state }) => show(`tick ${state.tick}: ${state.units.length} units. Click to charge.`));
client.on("link", (state) => show(state));

addEventListener("click", () => {
  const units = client.state?.units.filter(({ seat }) => seat === client.seat).map(({ id }) => id);
  if (units?.length) void client.send({ kind: CommandKind.ATTACK_MOVE, units, x: 0, y: 0 });
});

void client.finished.then(({ verifiedTicks, failure }) =>
  show(failure?.message ?? `${verifiedTicks} ticks verified`),
);
