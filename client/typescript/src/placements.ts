import { encodeFrame, type Request } from "./frames.js";
import type { Deployment } from "./protocol.js";

/** Where a unit is to stand, in thousandths. */
export interface Place {
  unit: number;
  x: number;
  y: number;
}

/** "unanswered" means that the deployment or the client ended first. Tick 0 shows where the units stand. */
export type PlacementAnswer = { status: "taken" | "unanswered" } | { status: "refused"; message: string };

/**
 * Sends one placement at a time. Only the last that the server took is sure to change nothing when it is
 * sent again after a reconnect.
 */
export class Placements {
  private readonly queue: { request: Request; resolve(answer: PlacementAnswer): void }[] = [];
  private stage: "offline" | "idle" | "asking" | "closed" = "offline";

  constructor(private readonly send: (request: Request) => void) {}

  add(places: readonly Place[], ready: boolean): Promise<PlacementAnswer> {
    const units = places.map(({ unit, x, y }) => ({ unit, x, y }));
    const request: Request = { case: "placement", value: { units, ready } };
    // A bad number throws here, at its author, and not when its turn comes.
    encodeFrame(request);
    return new Promise((resolve) => {
      if (this.stage === "closed") return resolve({ status: "unanswered" });
      this.queue.push({ request, resolve });
      this.sendNext();
    });
  }

  take({ isAnswer, refusal }: Deployment): void {
    if (this.stage === "asking" && isAnswer) {
      this.queue.shift()?.resolve(refusal ? { status: "refused", message: refusal } : { status: "taken" });
      this.stage = "idle";
    }
    if (this.stage === "offline") this.stage = "idle";
    this.sendNext();
  }

  disconnected(): void {
    if (this.stage !== "closed") this.stage = "offline";
  }

  close(): void {
    this.stage = "closed";
    for (const entry of this.queue.splice(0)) entry.resolve({ status: "unanswered" });
  }

  private sendNext(): void {
    if (this.stage !== "idle" || this.queue.length === 0) return;
    this.stage = "asking";
    this.send(this.queue[0].request);
  }
}
